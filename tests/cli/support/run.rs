use std::fmt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::NamedTempFile;

/// A finished command.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Asserts that either output holds `text`, wherever lines were wrapped.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let words =
            |text: &str| text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
        assert!(words(&self.to_string()).contains(&words(text)), "`{text}` is missing from {self}");
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.to_string().contains(text), "`{text}` is in {self}");
        self
    }

    /// What the `--json` result says of one commit.
    #[track_caller]
    pub fn tried(&self, commit: &str) -> Value {
        let regression = self.regression();
        let found = regression["tried"].as_array().unwrap().iter().find(|tried| tried["commit"] == commit);
        found.unwrap_or_else(|| panic!("{commit} was not tried: {self}")).clone()
    }

    /// Asserts one field of the `--json` result.
    #[track_caller]
    pub fn has(&self, field: &str, value: impl Into<Value>) -> &Self {
        assert_eq!(self.regression()[field], value.into(), "`{field}` in {self}");
        self
    }

    /// The regression job's part of the last `--json` document.
    #[track_caller]
    pub fn regression(&self) -> Value {
        let document = serde_json::from_str::<Value>(self.stdout.lines().last().unwrap_or_default());
        document.unwrap_or_else(|cause| panic!("{cause}: {self}"))["regression"].take()
    }

    /// Asserts the `--json` outcome, and its candidates in any order.
    #[track_caller]
    pub fn answers(&self, outcome: &str, candidates: &[&String]) -> &Self {
        let regression = self.exits(if outcome == "no-regression" { 1 } else { 0 }).regression();
        let mut found: Vec<String> = serde_json::from_value(regression["candidates"].clone()).unwrap();
        let mut expected: Vec<String> = candidates.iter().map(|id| id.to_string()).collect();
        found.sort();
        expected.sort();
        assert_eq!((regression["outcome"].as_str(), found), (Some(outcome), expected), "{self}");
        self
    }

    #[track_caller]
    pub fn blames(&self, culprit: &String) -> &Self {
        self.answers("culprit", &[culprit])
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "exit {:?}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

/// A command in the background, killed when dropped.
pub struct Running {
    child: Child,
    outputs: [NamedTempFile; 2],
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let outputs = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [stdout, stderr] = outputs.each_ref().map(|file| file.reopen().unwrap());
        Self { child: command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap(), outputs }
    }

    /// What it has printed so far.
    pub fn so_far(&self) -> Run {
        let read = |file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        let [stdout, stderr] = self.outputs.each_ref().map(read);
        Run { code: None, stdout, stderr }
    }

    pub fn finish(mut self) -> Run {
        Run { code: self.child.wait().unwrap().code(), ..self.so_far() }
    }

    pub fn finish_by(self, signal: Signal) -> Run {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.finish()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
