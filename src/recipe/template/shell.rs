//! Follows a shell's quoting through the text of a command, to tell what surrounds each hole.

use std::collections::VecDeque;

use super::token::{self, Rule, Token};

/// Reserved words after which a command starts.
const COMMAND_PREFIXES: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "{", "!"];

/// Something that has been opened and not yet closed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame {
    /// `$( )`
    Substitution,
    Subshell,
    /// Between `case` and `esac`, where a `)` ends a pattern.
    Case,
    Backticks,
    /// Backticks within backticks, which are written with a backslash.
    InnerBackticks,
    SingleQuotes,
    DoubleQuotes,
    /// Bash's `$' '`.
    AnsiQuotes,
    /// `${ }`
    Parameter,
    /// One parenthesis of `$(( ))`, or one inside it.
    Arithmetic,
    Comment,
    Document(Document),
}

/// A here-document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub terminator: String,
    /// The shell expands nothing in it.
    pub is_quoted: bool,
    strips_tabs: bool,
}

impl Document {
    fn announced_by(token: Token<'_>) -> Self {
        let part = |rule| token.clone().into_inner().find(|part| part.as_rule() == rule);
        let written = part(Rule::terminator).map_or("", |terminator| terminator.as_str());
        Self {
            terminator: shlex::Shlex::new(written).next().unwrap_or_else(|| written.to_owned()),
            is_quoted: written.contains(['\'', '"', '\\']),
            strips_tabs: part(Rule::strip_tabs).is_some(),
        }
    }

    pub fn is_ended_by(&self, line: &str) -> bool {
        self.terminator == if self.strips_tabs { line.trim_start_matches('\t') } else { line }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Position {
    #[default]
    CommandStart,
    WordStart,
    InsideWord,
}

#[derive(Default)]
pub struct Shell {
    frames: Vec<Frame>,
    /// Here-documents that begin on the next line, each with the number of frames that were open at its `<<`.
    announced: VecDeque<(Document, usize)>,
    /// Shells disagree on where some here-document so far begins or ends.
    has_ambiguous_document: bool,
    position: Position,
    /// How many frames are backticks or here-documents. The shell finds their ends before it reads
    /// what is in them.
    enclosures: usize,
    /// Which frame is the open backticks.
    backticks: Option<usize>,
}

/// `command` with each `prefix` of a path replaced by the folder `below` the one that `variable` holds.
pub fn replace_path_prefix(command: &str, prefix: &str, variable: &str, below: &str) -> String {
    let (mut shell, mut replaced, mut rest) = (Shell::default(), String::new(), command);
    while let Some((before, after)) = rest.split_once(prefix) {
        shell.read_to_hole(before);
        replaced += &format!("{before}{}/{below}", shell.as_one_word(variable));
        rest = after;
    }
    replaced + rest
}

impl Shell {
    /// Reads the text up to a hole, and returns the kind of its last token.
    pub fn read_to_hole(&mut self, mut text: &str) -> Option<Rule> {
        let mut last = None;
        while let Some(token) = token::first(self.entry_rule(), text) {
            let rule = token.as_rule();
            text = &text[token.as_str().len()..];
            self.read(token);
            if rule == Rule::newline {
                text = self.skip_ended_documents(text);
            }
            last = Some(rule);
        }
        self.position = Position::InsideWord;
        last
    }

    pub fn innermost(&self) -> Option<&Frame> {
        self.frames.last()
    }

    /// `expansion`, such as `$HOME`, with the quotes that it needs here to expand to one word.
    pub fn as_one_word(&self, expansion: &str) -> String {
        match self.innermost() {
            Some(Frame::DoubleQuotes | Frame::Document(_)) => expansion.to_owned(),
            Some(Frame::SingleQuotes) => format!("'\"{expansion}\"'"),
            Some(Frame::AnsiQuotes) => format!("'\"{expansion}\"$'"),
            _ => format!("\"{expansion}\""),
        }
    }

    pub fn is_in_backticks(&self) -> bool {
        self.backticks.is_some()
    }

    /// Whether text in the innermost here-document might be read as more than its content.
    pub fn is_document_in_doubt(&self) -> bool {
        self.enclosures > 1 || self.has_ambiguous_document
    }

    fn entry_rule(&self) -> Rule {
        match self.innermost() {
            Some(Frame::SingleQuotes | Frame::Comment) => Rule::verbatim_token,
            Some(Frame::Document(document)) if document.is_quoted => Rule::verbatim_token,
            Some(Frame::Document(_)) => Rule::document_token,
            Some(Frame::DoubleQuotes) => Rule::double_quoted_token,
            Some(Frame::AnsiQuotes) => Rule::ansi_quoted_token,
            Some(Frame::Parameter) => Rule::parameter_token,
            Some(Frame::Arithmetic) => Rule::arithmetic_token,
            _ => Rule::command_token,
        }
    }

    fn read(&mut self, token: Token<'_>) {
        let position = std::mem::replace(&mut self.position, Position::InsideWord);
        let entry = self.entry_rule();
        match (token.as_rule(), self.innermost()) {
            (Rule::backtick, _) => match self.backticks {
                Some(depth) => (depth..self.frames.len()).for_each(|_| self.close()),
                None if entry != Rule::verbatim_token => self.open(Frame::Backticks),
                None => {}
            },
            (Rule::escaped, _) => self.read_escaped(token.as_str()),
            (Rule::single_quote, Some(Frame::SingleQuotes | Frame::AnsiQuotes)) => self.close(),
            (Rule::single_quote, Some(Frame::Parameter)) if self.is_quoted_at(self.frames.len() - 1) => {}
            (Rule::single_quote, _) if entry != Rule::verbatim_token => self.open(Frame::SingleQuotes),
            (Rule::double_quote, _) => self.toggle(Frame::DoubleQuotes),
            (Rule::ansi_quote, _) => self.open(Frame::AnsiQuotes),
            (Rule::open_parameter, _) => self.open(Frame::Parameter),
            (Rule::open_substitution, _) => self.open(Frame::Substitution),
            (Rule::open_arithmetic | Rule::open_double_paren, _) => {
                self.open(Frame::Arithmetic);
                self.open(Frame::Arithmetic);
            }
            (Rule::open_paren, Some(Frame::Arithmetic)) => self.open(Frame::Arithmetic),
            (Rule::open_paren, _) => self.open(Frame::Subshell),
            (Rule::close_paren, Some(Frame::Substitution | Frame::Subshell | Frame::Arithmetic)) => {
                self.close()
            }
            (Rule::close_brace, _) => self.close(),
            (Rule::hash, _) if position != Position::InsideWord => self.open(Frame::Comment),
            (Rule::here_document, _) => {
                self.announced.push_back((Document::announced_by(token), self.frames.len()))
            }
            (Rule::newline, Some(Frame::Comment)) => {
                self.close();
                self.start_line();
            }
            (Rule::newline, _) if entry == Rule::command_token => self.start_line(),
            (Rule::separator | Rule::close_paren, _) => self.position = Position::CommandStart,
            (Rule::blank, _) if position == Position::InsideWord => self.position = Position::WordStart,
            (Rule::blank | Rule::continuation, _) => self.position = position,
            (Rule::word, _) if position == Position::CommandStart => self.read_command_name(token.as_str()),
            _ => {}
        }
    }

    /// Backticks remove some backslashes before the command in them is read.
    fn read_escaped(&mut self, escaped: &str) {
        match (escaped, self.backticks) {
            ("\\`", Some(_)) => self.toggle(Frame::InnerBackticks),
            ("\\\"", Some(depth)) if self.is_quoted_at(depth) => self.toggle(Frame::DoubleQuotes),
            _ => {}
        }
    }

    fn read_command_name(&mut self, name: &str) {
        match name {
            "case" => self.open(Frame::Case),
            "esac" if self.innermost() == Some(&Frame::Case) => self.close(),
            _ if COMMAND_PREFIXES.contains(&name) => self.position = Position::CommandStart,
            _ => {}
        }
    }

    /// Whether the frame at `depth` was opened in double quotes, or in a here-document, which reads alike.
    fn is_quoted_at(&self, depth: usize) -> bool {
        let outer = self.frames[..depth].iter().rfind(|frame| **frame != Frame::Parameter);
        matches!(outer, Some(Frame::DoubleQuotes | Frame::Document(_)))
    }

    fn start_line(&mut self) {
        self.position = Position::CommandStart;
        if let Some((document, depth)) = self.announced.pop_front() {
            self.has_ambiguous_document |=
                depth != self.frames.len() || document.terminator.contains(['$', '\\', '\'', '"', '\n']);
            self.open(Frame::Document(document));
        }
    }

    /// `text`, which starts a line, without the terminators that it begins with.
    fn skip_ended_documents<'a>(&mut self, mut text: &'a str) -> &'a str {
        while let Some(Frame::Document(document)) = self.innermost()
            && let Some((line, rest)) = text.split_once('\n')
            && document.is_ended_by(line)
        {
            self.close();
            self.start_line();
            text = rest;
        }
        text
    }

    fn toggle(&mut self, frame: Frame) {
        if self.innermost() == Some(&frame) { self.close() } else { self.open(frame) }
    }

    fn open(&mut self, frame: Frame) {
        if matches!(frame, Frame::Substitution | Frame::Subshell | Frame::Backticks | Frame::InnerBackticks) {
            self.position = Position::CommandStart;
        }
        if frame == Frame::Backticks {
            self.backticks = Some(self.frames.len());
        }
        self.enclosures += usize::from(matches!(frame, Frame::Backticks | Frame::Document(_)));
        self.frames.push(frame);
    }

    fn close(&mut self) {
        let frame = self.frames.pop();
        self.has_ambiguous_document |=
            self.announced.back().is_some_and(|(_, depth)| *depth > self.frames.len());
        self.enclosures -= usize::from(matches!(frame, Some(Frame::Backticks | Frame::Document(_))));
        match frame {
            Some(Frame::Backticks) => self.backticks = None,
            Some(Frame::Subshell) => self.position = Position::WordStart,
            _ => {}
        }
    }
}
