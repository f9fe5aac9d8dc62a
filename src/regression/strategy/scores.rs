//! A number for each commit, with arithmetic on all of them at once. It lets a script weigh 100,000
//! commits without a loop.

use std::sync::Arc;

use rhai::{Dynamic, Engine, FLOAT, INT};

use super::search_api::one_or_none;
use crate::regression::search::Commits;
use crate::repo::Graph;
use crate::script::NativeResult;

#[derive(Clone)]
pub struct Scores(pub Arc<[f64]>);

impl Scores {
    pub fn new(graph: &Graph, score: impl FnMut(usize) -> f64) -> Self {
        Self((0..graph.count()).map(score).collect())
    }

    fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }
}

/// For each commit, what `pick` makes of how many positions away the nearest member is: among the
/// older commits, and among the rest. A distance is infinite if there is no member on that side.
fn distances(set: &Commits, pick: fn(f64, f64) -> f64) -> Scores {
    let mut members = set.iter().map(|member| member as f64).peekable();
    let mut newer = f64::NEG_INFINITY;
    Scores::new(set.graph(), |commit| {
        let commit = commit as f64;
        newer = members.next_if_eq(&commit).unwrap_or(newer);
        pick(members.peek().unwrap_or(&f64::INFINITY) - commit, commit - newer)
    })
}

fn number(value: &Dynamic) -> NativeResult<f64> {
    value
        .as_float()
        .or_else(|_| value.as_int().map(|whole| whole as f64))
        .map_err(|found| format!("expected a number, found {found}").into())
}

pub fn install(engine: &mut Engine) {
    type Operation = fn(f64, f64) -> f64;

    let operations: [(&str, Operation); 7] = [
        ("+", |a, b| a + b),
        ("-", |a, b| a - b),
        ("*", |a, b| a * b),
        ("/", |a, b| a / b),
        ("**", f64::powf),
        ("min", f64::min),
        ("max", f64::max),
    ];
    for (name, apply) in operations {
        engine
            .register_fn(name, move |a: Scores, b: Scores| {
                Scores(a.0.iter().zip(&*b.0).map(|(a, b)| apply(*a, *b)).collect())
            })
            .register_fn(name, move |a: Scores, b: FLOAT| a.map(|a| apply(a, b)))
            .register_fn(name, move |a: Scores, b: INT| a.map(|a| apply(a, b as f64)))
            .register_fn(name, move |a: FLOAT, b: Scores| b.map(|b| apply(a, b)))
            .register_fn(name, move |a: INT, b: Scores| b.map(|b| apply(a as f64, b)));
    }
    engine
        .register_type_with_name::<Scores>("Scores")
        .register_indexer_get(|scores: &mut Scores, commit: INT| -> NativeResult<FLOAT> {
            let score = usize::try_from(commit).ok().and_then(|at| scores.0.get(at));
            score.copied().ok_or_else(|| format!("there is no commit {commit}").into())
        })
        .register_fn("sum", |scores: &mut Scores, set: Commits| {
            set.iter().map(|commit| scores.0[commit]).sum::<f64>()
        })
        .register_fn("best", |scores: &mut Scores, set: Commits| {
            one_or_none(set.iter().rev().max_by(|a, b| scores.0[*a].total_cmp(&scores.0[*b])))
        })
        .register_fn(
            "scores",
            |set: &mut Commits, inside: Dynamic, outside: Dynamic| -> NativeResult<Scores> {
                let (inside, outside) = (number(&inside)?, number(&outside)?);
                Ok(Scores::new(set.graph(), |commit| if set.contains(commit) { inside } else { outside }))
            },
        )
        .register_get("distances", |set: &mut Commits| distances(set, f64::min))
        .register_get("distances_back", |set: &mut Commits| distances(set, |to_older, _| to_older));
}
