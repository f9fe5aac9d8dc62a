//! `hunt script new`, `test`, `list` and `show`

use std::path::{Path, PathBuf};

use console::style;

use super::Exit;
use super::init::write_new;
use crate::base::{Cancel, Error, Located, Reads, Result, did_you_mean, printable, shell_word};
use crate::report::{self, counted, json};
use crate::script::{Kind, Script, Scripts, built_in_names, starter};
use crate::{language, mutation, regression, trial};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a working script, with examples, to start from
    New {
        kind: Kind,
        /// Its path; `.rhai` is added if missing
        name: PathBuf,
    },
    /// Check scripts against their own examples
    Test {
        /// Paths, or names of built-in scripts [default: all that are built in]
        scripts: Vec<String>,
    },
    /// List the built-in scripts
    List {
        kind: Option<Kind>,
        /// Print the list as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a built-in script, to read or to copy
    Show { kind: Kind, name: String },
}

pub fn run(command: Command, cancel: &Cancel) -> Result<Exit> {
    let apis = [
        trial::install_script_api,
        regression::install_script_api,
        language::install_script_api,
        mutation::install_script_api,
    ];
    let scripts = Scripts::new(&apis, rhai::Map::new().into(), Reads::default(), cancel.clone());
    match command {
        Command::New { kind, name } => new(kind, &name)?,
        Command::Test { scripts: references } => return test(&scripts, &references, cancel),
        Command::List { kind, json } => list(&scripts, kind, json)?,
        Command::Show { kind, name } => report::print(&scripts.built_in(kind, &name)?.source().text),
    }
    Ok(Exit::Answered)
}

fn new(kind: Kind, name: &Path) -> Result<()> {
    let has_ending = name.extension().is_some_and(|ending| ending == "rhai");
    let path = if has_ending { name.to_owned() } else { name.with_added_extension("rhai") };
    write_new(&path, &starter(kind))?;
    let path = shell_word(&path.to_string_lossy());
    report::print(&format!("Wrote {path}\nNext: hunt script test {path}\n"));
    Ok(())
}

fn built_in() -> impl Iterator<Item = (Kind, &'static str)> {
    Kind::ALL.into_iter().flat_map(|kind| built_in_names(kind).into_iter().map(move |name| (kind, name)))
}

fn list(scripts: &Scripts, only: Option<Kind>, as_json: bool) -> Result<()> {
    let mut rows = Vec::new();
    for (kind, name) in built_in().filter(|(kind, _)| only.is_none_or(|only| only == *kind)) {
        rows.push((kind, name, scripts.built_in(kind, name)?.constant::<String>("description")?));
    }
    if as_json {
        report::print(&json::scripts(&rows));
        return Ok(());
    }
    for group in rows.chunk_by(|a, b| a.0 == b.0) {
        report::print(&format!("{}\n", style(group[0].0.plural()).bold()));
        group
            .iter()
            .for_each(|(_, name, description)| report::print(&format!("  {name:<20}{description}\n")));
    }
    Ok(())
}

/// A name may belong to scripts of several kinds.
fn find(scripts: &Scripts, reference: &str) -> Result<Vec<Script>> {
    if reference.contains(['/', '.']) {
        return Ok(vec![scripts.compile(Located::whole(Reads::default().source(Path::new(reference))?))?]);
    }
    let named: Vec<_> = built_in().filter(|(_, name)| *name == reference).collect();
    if named.is_empty() {
        let help = did_you_mean(reference, built_in().map(|(_, name)| name));
        let error = Error::input(format!("there is no built-in script `{reference}`"));
        return Err(error.with_help(help.unwrap_or_else(|| "a path needs its `.rhai`".to_owned())));
    }
    named.into_iter().map(|(kind, name)| scripts.built_in(kind, name)).collect()
}

fn test(scripts: &Scripts, references: &[String], cancel: &Cancel) -> Result<Exit> {
    let mut wanted = Vec::new();
    for reference in references {
        wanted.extend(find(scripts, reference)?);
    }
    if references.is_empty() {
        wanted = built_in().map(|(kind, name)| scripts.built_in(kind, name)).collect::<Result<_>>()?;
    }
    let mut exit = Exit::Answered;
    for script in &wanted {
        let name = printable(&script.source().source().name);
        let results = match script.kind() {
            Some(Kind::Strategy) => regression::test_strategy(script, cancel)?,
            Some(Kind::Toolchain) => trial::test_toolchain(script, cancel)?,
            Some(Kind::Runner) => trial::test_runner(script)?,
            Some(Kind::Fix) => trial::test_fix(script, scripts, cancel)?,
            Some(Kind::Operator) => mutation::test_operator(script)?,
            Some(Kind::Filter) => mutation::test_filter(script)?,
            Some(Kind::Annotation) => mutation::test_annotation(script, scripts)?,
            None => {
                let functions =
                    Kind::ALL.map(|kind| format!("`{}` for a {kind}", kind.signature())).join(", ");
                return Err(Error::input(format!("{name} is no kind of script"))
                    .with_help(format!("define {functions}")));
            }
        };
        let is_sound = results.iter().all(Option::is_none);
        let symbol = if is_sound { style("✓").green() } else { style("✗").red() };
        report::print(&format!("{symbol} {name}: {}\n", counted(results.len(), "example")));
        for (number, wrong) in
            (1..).zip(&results).filter_map(|(number, wrong)| Some((number, wrong.as_ref()?)))
        {
            report::print(&format!("    example {number}: {}\n", printable(wrong)));
            exit = Exit::Missed;
        }
    }
    Ok(exit)
}
