//! What a trial showed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::sandbox::Exit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Fail,
    /// The test step ran out of time.
    Timeout,
    /// The test step ran out of memory.
    OutOfMemory,
    Unbuildable,
    TestUnbuildable,
    /// The test step ended, but without running the test.
    NotRun,
    /// A step said that this tree cannot be judged.
    Skipped,
}

impl Verdict {
    /// Finishes a sentence that starts "At this commit".
    fn describe(self) -> &'static str {
        match self {
            Self::Pass => "the test passes",
            Self::Fail => "the test fails",
            Self::Timeout => "the test times out",
            Self::OutOfMemory => "the test runs out of memory",
            Self::Unbuildable => "the source does not build",
            Self::TestUnbuildable => "the test does not build",
            Self::NotRun => "the test is not run",
            Self::Skipped => "the test cannot be judged",
        }
    }

    /// The same, with a place if `at` gives one, and the reason if there is one.
    pub fn explain(self, at: &str, reason: &str) -> String {
        format!("{}{at}{}{reason}", self.describe(), if reason.is_empty() { "" } else { ": " })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Setup,
    Fixes,
    Build,
    BuildTest,
    Test,
}

impl Stage {
    pub fn log_name(self) -> String {
        format!("{self}.log")
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub verdict: Verdict,
    /// The line that best tells why, or nothing.
    pub reason: String,
    /// The last step that ran.
    pub stage: Stage,
    pub command: String,
    /// How it ended; `None` if it was no command.
    pub exit: Option<Exit>,
    pub milliseconds: u64,
    /// From the test report; `None` if there was none.
    pub tests: Option<Vec<TestResult>>,
}

impl Observation {
    /// The verdict on a tree on which no step could be started.
    pub fn without_running(verdict: Verdict, reason: impl ToString) -> Self {
        let (reason, command) = (reason.to_string(), String::new());
        Self { verdict, reason, stage: Stage::Build, command, exit: None, milliseconds: 0, tests: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestResult {
    pub class: String,
    pub name: String,
    pub outcome: TestOutcome,
    pub message: String,
}

impl TestResult {
    pub fn id(&self) -> String {
        if self.class.is_empty() { self.name.clone() } else { format!("{}#{}", self.class, self.name) }
    }

    pub fn failure(&self) -> String {
        format!("{}: {}", self.name, self.message).trim_end_matches([':', ' ']).to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    Pass,
    Fail,
    Skipped,
}

/// An observation with its logs and reports, by file name.
pub struct Record {
    pub observation: Observation,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Record {
    /// The log of the last step that ran.
    pub fn last_log(&self) -> &[u8] {
        let name = self.observation.stage.log_name();
        self.files.iter().find(|(found, _)| *found == name).map_or(&[], |(_, log)| log)
    }
}
