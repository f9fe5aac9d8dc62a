//! The checksums by which go-mutesting knows mutants. They depend on Go's own printer and type
//! checker, so a helper that is built with the user's Go works them out.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::base::{Cancel, Context, Error, Result, output_of};
use crate::language::Mutation;

const HELPER: [(&str, &str); 3] = [
    ("main.go", include_str!("checksums/main.go")),
    ("placeholder.go", include_str!("checksums/placeholder.go")),
    ("sites.go", include_str!("checksums/sites.go")),
];
const ACTION: &str = "work out go-mutesting's checksums";
/// A whole file is printed for each mutant.
const PATIENCE: Duration = Duration::from_secs(3600);

pub fn of(
    top: &Path,
    project: &str,
    mutations: &[Mutation<'_>],
    cancel: &Cancel,
) -> Result<Vec<Option<String>>> {
    let scratch = tempfile::tempdir().or_cannot(ACTION)?;
    let (helper, question) = (scratch.path().join("checksums"), scratch.path().join("question.json"));
    for (name, text) in HELPER {
        std::fs::write(scratch.path().join(name), text).or_cannot(ACTION)?;
    }
    let mut build = Command::new("go");
    build.current_dir(scratch.path()).args(["build", "-o"]).arg(&helper).args(HELPER.map(|(name, _)| name));
    run(build.env("GO111MODULE", "off").stdin(Stdio::null()), cancel)?;

    let files = mutations.chunk_by(|a, b| a.file.path == b.file.path).map(|of_file| describe(top, of_file));
    std::fs::write(&question, files.collect::<Value>().to_string()).or_cannot(ACTION)?;
    let question = File::open(question).or_cannot(ACTION)?;
    // Imports are looked up from the project's module.
    let answer = run(Command::new(helper).current_dir(top.join(project)).stdin(question), cancel)?;
    let by_file: Vec<Vec<String>> = serde_json::from_slice(&answer).or_cannot(ACTION)?;
    Ok(by_file.into_iter().flatten().map(|checksum| (!checksum.is_empty()).then_some(checksum)).collect())
}

fn describe(top: &Path, of_file: &[Mutation<'_>]) -> Value {
    let mutant = |it: &Mutation<'_>| json!({"operator": it.operator, "start": it.changed.start, "end": it.changed.end});
    let (file, mutants) = (of_file[0].file, of_file.iter().map(mutant).collect::<Value>());
    json!({"path": top.join(&file.path).to_string_lossy(), "text": file.text, "mutants": mutants})
}

fn run(command: &mut Command, cancel: &Cancel) -> Result<Vec<u8>> {
    // The user's flags could let Go rewrite go.mod, or hide the standard library's sources from the helper.
    command.env("GOFLAGS", "-trimpath=false").env_remove("GOOS").env_remove("GOARCH");
    let help = "checksums need Go 1.18 or later on this machine; a blacklist of hunt's ids needs none";
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().or_cannot(ACTION);
    let output = output_of(child.map_err(|error| error.with_help(help))?, PATIENCE, cancel)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::cannot_run(format!("cannot {ACTION}")).with_help(help).with_evidence(complaint));
    }
    Ok(output.stdout)
}
