//! The results of a mutation run.

use std::time::Duration;

use serde_json::{Value, json};

use crate::mutation::{Finding, Judgement, Mutant, Observer, Progress};

pub fn json(finding: &Finding) -> Value {
    let mutant = |(mutant, judgement): &(Mutant, Judgement)| {
        let node = mutant.change.node();
        json!({
            "id": mutant.id, "operator": mutant.operator_name(), "file": &*mutant.path, "line": node.line(),
            "original": node.text(), "replacement": mutant.change.replacement, "status": judgement.status,
            "column": node.column(), "reason": judgement.reason, "tests": judgement.tests,
        })
    };
    json!({
        "score": finding.counts().score(), "mutants": finding.mutants.iter().map(mutant).collect::<Vec<_>>(),
        "reused": finding.reused, "flaky": finding.flaky, "filtered": finding.filtered,
    })
}

pub fn terminal(finding: &Finding, took: Duration) -> String {
    format!("{:?} in {took:.1?}\n", finding.counts().0)
}

impl Observer for super::Live {
    fn status(&self, message: &str) {
        self.status(message);
    }

    fn progress(&self, _: &Progress) {}
}
