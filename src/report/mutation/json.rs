//! The `mutate` part of the `--json` document. A listing may hold 100,000 mutants, so no tree is built.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Judged, Streamed, by_file};
use crate::mutation::{Counts, Finding, Status};

#[derive(Serialize)]
struct Part<'a, M, F> {
    score: Option<f64>,
    mutants: M,
    counts: BTreeMap<Status, usize>,
    files: F,
    reused: usize,
    flaky: &'a [String],
    filtered: &'a BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct MutantRow<'a> {
    id: &'a str,
    operator: &'a str,
    file: &'a str,
    line: usize,
    original: &'a str,
    replacement: &'a str,
    status: Status,
    column: usize,
    reason: &'a str,
    tests: &'a [String],
}

#[derive(Serialize)]
struct FileRow<'a> {
    file: &'a str,
    score: Option<f64>,
    counts: BTreeMap<Status, usize>,
}

pub fn part(finding: &Finding) -> impl Serialize {
    let counts = finding.counts();
    Part {
        score: counts.score(),
        mutants: Streamed(finding.mutants.iter().map(mutant_row)),
        counts: counts.0,
        files: Streamed(by_file(finding).map(file_row)),
        reused: finding.reused,
        flaky: &finding.flaky,
        filtered: &finding.filtered,
    }
}

fn mutant_row((mutant, judgement): &Judged) -> MutantRow<'_> {
    let node = mutant.change.node();
    MutantRow {
        id: &mutant.id,
        operator: mutant.operator_name(),
        file: &mutant.path,
        line: node.line(),
        original: node.text(),
        replacement: &mutant.change.replacement,
        status: judgement.status,
        column: node.column(),
        reason: &judgement.reason,
        tests: &judgement.tests,
    }
}

fn file_row(mutants: &[Judged]) -> FileRow<'_> {
    let counts = Counts::of(mutants.iter().map(|(_, judgement)| judgement));
    FileRow { file: &mutants[0].0.path, score: counts.score(), counts: counts.0 }
}
