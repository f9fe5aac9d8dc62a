//! A scratch copy of a Go module, and hunt's runs on it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde::Deserialize;
use serde_json::Value;
use tempfile::TempDir;

use crate::Options;
use crate::common::output;

pub const WORKERS: &str = "2";

pub struct Subject<'a> {
    pub options: &'a Options,
    /// Go's cache goes by folder, so in a new one no mutant of an earlier run is found compiled.
    scratch: TempDir,
}

#[derive(Deserialize)]
pub struct Mutant {
    pub id: String,
    pub operator: String,
    pub file: String,
    pub line: usize,
    pub status: String,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub tests: Vec<String>,
}

impl<'a> Subject<'a> {
    /// Also warms Go's cache.
    pub fn copy(folder: &Path, options: &'a Options) -> Self {
        println!("{}", folder.file_name().unwrap_or_default().display());
        let subject = Self { options, scratch: tempfile::tempdir().expect("a scratch folder") };
        output(Command::new("cp").arg("-R").arg(folder).arg(subject.folder()));
        output(subject.command("go").args(["test", "./..."]));
        subject
    }

    pub fn folder(&self) -> PathBuf {
        self.beside("module")
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// What a stopped peer leaves behind goes with the scratch folder.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let temporary = self.beside("tmp");
        std::fs::create_dir_all(&temporary).expect("a writable folder");
        let mut command = Command::new(program);
        command.current_dir(self.folder()).env("TMPDIR", temporary).env("NO_COLOR", "1").stdin(Stdio::null());
        command
    }

    /// The mutants of a run with an empty store, and the seconds that it took.
    pub fn hunt(&self, arguments: &[&str]) -> (Vec<Mutant>, f64) {
        let own = tempfile::tempdir().expect("a scratch folder");
        let mut hunt = self.command(&self.options.hunt);
        hunt.args(["mutate", "--json", "--operators", "go-mutesting", "--jobs", WORKERS]).args(arguments);
        hunt.arg("--out").arg(own.path().join("out")).env("HUNT_CACHE_DIR", own.path().join("cache"));
        let start = Instant::now();
        let document = output(&mut hunt);
        let seconds = start.elapsed().as_secs_f64();
        (mutants_in(&document), seconds)
    }

    /// Puts `items` in an order that depends only on the seed and their names.
    pub fn shuffle<T>(&self, items: &mut [T], name: impl Fn(&T) -> &str) {
        let seed = self.options.seed;
        items
            .sort_by_cached_key(|item| *blake3::hash(format!("{seed} {}", name(item)).as_bytes()).as_bytes());
    }
}

pub fn mutants_in(document: &str) -> Vec<Mutant> {
    let mut document: Value = serde_json::from_str(document).expect("a JSON result");
    serde_json::from_value(document["mutate"]["mutants"].take()).expect("a list of mutants")
}

impl Mutant {
    /// The status, without the distinctions that only some ways to run can make.
    pub fn verdict(&self) -> &str {
        match self.status.as_str() {
            "timeout" => "killed",
            "not-covered" => "survived",
            other => other,
        }
    }
}

impl std::fmt::Display for Mutant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { id, operator, file, line, status, .. } = self;
        let why = self.tests.first().filter(|_| status == "killed").unwrap_or(&self.reason);
        write!(
            formatter,
            "{id} {file}:{line} {operator}: {status} {}",
            why.lines().next().unwrap_or_default()
        )
    }
}
