//! The results of a mutation job, in each of their forms.

pub mod difference;
pub mod go_mutesting;
pub mod html;
pub(super) mod json;
pub mod listing;
pub(super) mod progress;
mod snippet;
pub mod terminal;

use serde::{Serialize, Serializer};

use crate::mutation::{Finding, Judgement, Mutant, Status};

type Judged = (Mutant, Judgement);

fn having<'a>(finding: &'a Finding, statuses: &'a [Status]) -> impl Iterator<Item = &'a Judged> + Clone {
    finding.mutants.iter().filter(|(_, judgement)| statuses.contains(&judgement.status))
}

fn by_file(finding: &Finding) -> impl Iterator<Item = &[Judged]> + Clone {
    finding.mutants.chunk_by(|a, b| a.0.path == b.0.path)
}

/// Rounded down, so that neither 100% nor a gate's figure is shown before it is reached.
fn percent(score: Option<f64>) -> String {
    score.map_or_else(|| "–".to_owned(), |score| format!("{:.1}%", (score * 10.0 + 1e-9).floor() / 10.0))
}

fn place(mutant: &Mutant) -> String {
    format!("{}:{}", super::one_line(&mutant.path, 400), mutant.change.node().line())
}

/// "logging 12, generated 3"
fn filtered(finding: &Finding) -> String {
    finding.filtered.iter().map(|(filter, count)| format!("{filter} {count}")).collect::<Vec<_>>().join(", ")
}

/// A list whose items are made as they are written.
struct Streamed<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
