//! Asks the runner scripts what a step's output means. An exit code alone cannot tell a failing test
//! from one that did not compile, nor a passing test from one that never ran.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::observation::TestResult;
use super::{Stage, Verdict};
use crate::base::{Located, Result};
use crate::script::{Kind, Script, Scripts, built_in_names, to_script};

/// It knows no runner in particular, so it is asked last.
const FALLBACK: &str = "generic";

#[derive(Clone)]
pub struct Runners {
    scripts: Arc<[Script]>,
    digest: blake3::Hash,
}

/// A finished step, as scripts see it.
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FinishedStep {
    pub name: Stage,
    pub command: String,
    pub exit: i32,
    pub log: String,
    /// From the test report.
    pub tests: Vec<TestResult>,
}

impl Default for FinishedStep {
    fn default() -> Self {
        Self { name: Stage::Test, command: String::new(), exit: 0, log: String::new(), tests: Vec::new() }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    /// `None` leaves the verdict to the exit code and the test report.
    #[serde(default)]
    pub verdict: Option<Verdict>,
    #[serde(default)]
    pub reason: String,
}

impl Runners {
    pub fn load(scripts: &Scripts, own: &[Located]) -> Result<Self> {
        let mut names = built_in_names(Kind::Runner);
        names.sort_by_key(|name| *name == FALLBACK);
        let own = own.iter().map(|reference| scripts.load(Kind::Runner, reference));
        let all = own.chain(names.into_iter().map(|name| scripts.built_in(Kind::Runner, name)));
        let scripts: Arc<[Script]> = all.collect::<Result<_>>()?;
        let digest = blake3::hash(scripts.iter().map(Script::full_text).collect::<String>().as_bytes());
        Ok(Self { scripts, digest })
    }

    pub fn digest(&self) -> blake3::Hash {
        self.digest
    }

    /// The first verdict that a script gives; failing that, the first reason.
    pub fn read(&self, step: &FinishedStep) -> Result<Option<Reading>> {
        if step.exit == 0 && step.log.is_empty() {
            return Ok(None);
        }
        let (step, mut first) = (to_script(step), None);
        for script in self.scripts.iter() {
            match script.call_for::<Option<Reading>>("read", (step.clone(),))? {
                Some(reading) if reading.verdict.is_some() => return Ok(Some(reading)),
                reading => first = first.or(reading),
            }
        }
        Ok(first)
    }
}
