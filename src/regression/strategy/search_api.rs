//! `search` and sets of commits, as strategies see them. A commit is its position in the graph.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, INT};

use super::Clues;
use super::scores::Scores;
use crate::regression::search::{Assessment, Commits, Mark, Search, split};
use crate::repo::Graph;
use crate::script::NativeResult;

#[derive(Clone)]
pub struct SearchView {
    pub search: Arc<Search>,
    pub assessment: Arc<Assessment>,
    pub free: usize,
    pub options: Dynamic,
    pub clues: Clues,
}

impl SearchView {
    fn commit(&self, number: INT) -> NativeResult<usize> {
        position(number, &self.search.graph).ok_or_else(|| format!("there is no commit {number}").into())
    }

    fn split(&self, within: &Commits, weights: &Scores, odds: &Scores) -> Array {
        array(split(&self.search, within, &weights.0, &odds.0, self.free))
    }

    fn ones(&self) -> Scores {
        Scores::new(&self.search.graph, |_| 1.0)
    }
}

fn position(number: INT, graph: &Graph) -> Option<usize> {
    usize::try_from(number).ok().filter(|commit| *commit < graph.count())
}

fn array(commits: impl IntoIterator<Item = usize>) -> Array {
    commits.into_iter().map(|commit| Dynamic::from_int(commit as INT)).collect()
}

pub fn one_or_none(commit: Option<usize>) -> Dynamic {
    commit.map_or(Dynamic::UNIT, |commit| Dynamic::from_int(commit as INT))
}

/// The commits in a set, an array, a number or `()`; `None` for anything else.
pub fn commits_in(value: Dynamic, graph: &Graph) -> Option<Vec<usize>> {
    if let Some(set) = value.read_lock::<Commits>() {
        return Some(set.iter().collect());
    }
    let items = if value.is_array() { value.into_array().ok()? } else { vec![value] };
    items.iter().filter(|item| !item.is_unit()).map(|item| position(item.as_int().ok()?, graph)).collect()
}

pub fn install(engine: &mut Engine) {
    install_search(engine);
    install_sets(engine);
}

fn install_search(engine: &mut Engine) {
    type View<'a> = &'a mut SearchView;

    for (name, mark) in [("passed", Mark::Pass), ("failed", Mark::Fail), ("unjudged", Mark::Unjudged)] {
        engine.register_get(name, move |view: View| view.search.marked(mark));
    }
    engine
        .register_type_with_name::<SearchView>("Search")
        .register_get("free", |view: View| view.free as INT)
        .register_get("options", |view: View| view.options.clone())
        .register_get("clues", |view: View| view.clues.clone())
        .register_get("all", |view: View| Commits::all(&view.search.graph))
        .register_get("untried", |view: View| view.search.open())
        .register_get("running", |view: View| view.search.running.clone())
        .register_get("failed_differently", |view: View| view.search.failed_differently.clone())
        .register_get("suspects", |view: View| view.assessment.suspects.clone())
        .register_get("range", |view: View| view.assessment.range.clone())
        .register_get("is_bounded", |view: View| view.assessment.is_bounded())
        .register_get("is_solved", |view: View| view.assessment.is_solved)
        .register_get("candidates", |view: View| {
            Commits::of(&view.search.graph, view.assessment.candidates())
        })
        .register_get("positions", |view: View| Scores::new(&view.search.graph, |commit| commit as f64))
        .register_get("ages", |view: View| {
            let graph = &view.search.graph;
            Scores::new(graph, |commit| {
                graph.time(0).saturating_sub(graph.time(commit)).max(0) as f64 / 86_400.0
            })
        })
        .register_fn("set", |view: View, commits: Dynamic| -> NativeResult<Commits> {
            let commits =
                commits_in(commits, &view.search.graph).ok_or("these are not commits of this search")?;
            Ok(Commits::of(&view.search.graph, commits))
        })
        .register_fn("id", |view: View, commit: INT| {
            view.commit(commit).map(|at| view.search.graph.id(at).to_string())
        })
        .register_fn("parents", |view: View, commit: INT| {
            view.commit(commit).map(|at| array(view.search.graph.parents(at).iter().copied()))
        })
        .register_fn("split", |view: View, within: Commits| view.split(&within, &view.ones(), &view.ones()))
        .register_fn("split", |view: View, within: Commits, weights: Scores| {
            view.split(&within, &weights, &view.ones())
        })
        .register_fn("split", |view: View, within: Commits, weights: Scores, odds: Scores| {
            view.split(&within, &weights, &odds)
        });
}

fn install_sets(engine: &mut Engine) {
    type Set<'a> = &'a mut Commits;

    engine
        .register_type_with_name::<Commits>("Commits")
        .register_get("len", |set: Set| set.len() as INT)
        .register_get("is_empty", |set: Set| set.is_empty())
        .register_get("newest", |set: Set| one_or_none(set.iter().next()))
        .register_get("oldest", |set: Set| one_or_none(set.iter().next_back()))
        .register_fn("to_array", |set: Set| array(set.iter()))
        .register_fn("to_string", |set: Set| format!("{:?}", set.iter().collect::<Vec<_>>()))
        .register_fn("contains", |set: Set, commit: INT| {
            usize::try_from(commit).is_ok_and(|at| set.contains(at))
        })
        .register_fn("take", |set: Set, count: INT| {
            Commits::of(set.graph(), set.iter().take(count.max(0) as usize))
        })
        .register_fn("ancestors", Commits::ancestors)
        .register_fn("descendants", Commits::descendants)
        .register_fn("&", |a: Commits, b: Commits| a.and(&b))
        .register_fn("|", |a: Commits, b: Commits| a.or(&b))
        .register_fn("-", |a: Commits, b: Commits| a.without(&b));
}
