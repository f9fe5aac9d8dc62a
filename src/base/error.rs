use std::fmt::{self, Display};
use std::ops::Range;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};

use super::{Source, printable};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an error is, which decides the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A wrong command line, recipe or script.
    Input,
    /// The input is well formed, but the job cannot be done with it here.
    CannotRun,
    Interrupted,
}

/// What happened, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    fault: Fault,
    message: String,
    help: Option<String>,
    place: Option<(NamedSource<String>, Range<usize>)>,
    evidence: Option<String>,
}

impl Error {
    fn new(fault: Fault, message: impl Display) -> Self {
        let message = printable(&message.to_string());
        Self(Box::new(Details { fault, message, help: None, place: None, evidence: None }))
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(Fault::Input, message)
    }

    pub fn cannot_run(message: impl Display) -> Self {
        Self::new(Fault::CannotRun, message)
    }

    pub fn interrupted() -> Self {
        Self::new(Fault::Interrupted, "interrupted")
    }

    pub fn with_help(mut self, help: impl Display) -> Self {
        self.0.help = Some(printable(&help.to_string()));
        self
    }

    /// Adds text, such as the end of a log, to print below the diagnostic without wrapping.
    pub fn with_evidence(mut self, evidence: impl Display) -> Self {
        self.0.evidence = Some(printable(&evidence.to_string()));
        self
    }

    /// Points at the bytes `span` of `source`, unless the error already points somewhere.
    pub fn at(mut self, source: &Source, span: Range<usize>) -> Self {
        // One byte for another keeps the span true.
        let is_obeyed = |c: char| c.is_ascii_control() && !"\n\r\t".contains(c);
        let text = source.text.replace(is_obeyed, "?");
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
        self.0.place.get_or_insert((NamedSource::new(printable(&source.name), text), span));
        self
    }

    /// The same error, counted as another kind.
    pub fn as_fault(mut self, fault: Fault) -> Self {
        self.0.fault = fault;
        self
    }

    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    pub fn evidence(&self) -> Option<&str> {
        self.0.evidence.as_deref()
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.0.help.as_ref().map(|help| Box::new(help) as Box<dyn Display>)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.place.as_ref().map(|(source, _)| source as &dyn SourceCode)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (_, span) = self.0.place.as_ref()?;
        Some(Box::new(std::iter::once(LabeledSpan::underline(span.clone()))))
    }
}

/// Turns a library's error into hunt's.
pub trait Context<T> {
    /// Fails with "cannot `action`: cause".
    fn or_cannot(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn or_cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::cannot_run(format!("cannot {action}: {cause}")))
    }
}

/// "did you mean `x`?", if one of the `known` names is close to `typed`.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.8).then(|| format!("did you mean `{name}`?"))
}
