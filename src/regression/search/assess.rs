//! Derives the answer from the verdicts. No strategy has a say in it, so none can make it wrong.

use super::{Commits, Mark, Search};

/// A failing commit and what lies behind it, walking back until the test passes or fails again.
#[derive(Clone, Debug, Default)]
pub struct Boundary {
    pub failing: usize,
    /// Commits on the way that cannot be judged.
    pub unjudged: Vec<usize>,
    /// Commits on the way that are yet to be tried.
    pub untried: Vec<usize>,
    /// Where the walk ended: commits that pass.
    pub passing: Vec<usize>,
    /// Where the walk ended: untried commits that should pass, since a later one does.
    pub presumed: Vec<usize>,
    /// Where the walk ended: commits that cannot be judged, but that the user calls good.
    pub vouched: Vec<usize>,
    /// Where the walk ended: commits that fail, but behind which the test never passes.
    pub older_failures: Vec<usize>,
}

impl Boundary {
    /// Whether the test passes somewhere behind it.
    pub fn is_bounded(&self) -> bool {
        !(self.passing.is_empty() && self.presumed.is_empty() && self.vouched.is_empty())
    }

    fn is_closed(&self) -> bool {
        self.untried.is_empty() && self.presumed.is_empty()
    }

    /// The commits that may have brought the bug in here.
    pub fn candidates(&self) -> impl Iterator<Item = usize> {
        [&self.unjudged, &self.untried].into_iter().flatten().copied().chain([self.failing])
    }
}

pub struct Assessment {
    /// The commits that no passing commit descends from.
    pub suspects: Commits,
    /// What the answer would rest on if the search ended now; none if the test has never passed.
    pub boundaries: Vec<Boundary>,
    /// Where the culprit is now being sought. Empty once the search is solved.
    pub range: Commits,
    /// Untried commits outside the range without which the answer is not proved.
    pub needed: Vec<usize>,
    /// Whether no further trial can narrow the answer.
    pub is_solved: bool,
}

impl Assessment {
    pub fn is_bounded(&self) -> bool {
        !self.boundaries.is_empty()
    }

    /// Newest first.
    pub fn candidates(&self) -> Vec<usize> {
        Commits::of(self.suspects.graph(), self.boundaries.iter().flat_map(Boundary::candidates))
            .iter()
            .collect()
    }
}

impl Search {
    pub fn assess(&self) -> Assessment {
        let graph = &self.graph;
        let floor = Commits::of(graph, (0..graph.count()).rev().take_while(|commit| graph.is_floor(*commit)));
        let suspects = Commits::all(graph).without(&self.marked(Mark::Pass).ancestors()).without(&floor);
        let (mut boundaries, open): (Vec<_>, Vec<_>) =
            self.boundaries(&suspects).into_iter().partition(|boundary| boundary.is_closed());

        // If the culprit cannot be judged, the failure first shows on each branch that grows from
        // it. Following them all makes the answer the same whichever branch the search came by.
        let unjudged =
            Commits::of(graph, boundaries.iter().flat_map(|closed| closed.unjudged.iter().copied()));
        let mut needed = self.untried_after(&unjudged, &suspects);
        let is_relevant = |open: &Boundary| {
            boundaries.is_empty() || open.unjudged.iter().any(|commit| unjudged.contains(*commit))
        };
        let sought =
            open.into_iter().filter(is_relevant).max_by_key(|open| (open.is_bounded(), open.failing));

        let range = Commits::of(graph, sought.iter().flat_map(Boundary::candidates));
        let is_solved = sought.is_none() && needed.is_empty() && !boundaries.is_empty();
        if let Some(sought) = sought.filter(Boundary::is_bounded) {
            if sought.untried.iter().all(|commit| self.running.contains(*commit)) {
                needed.extend(&sought.presumed);
            }
            boundaries.push(sought);
        }
        Assessment { suspects, boundaries, range, needed, is_solved }
    }

    /// The failing suspects that no older failure explains, and behind which a pass is known or may
    /// yet be found.
    fn boundaries(&self, suspects: &Commits) -> Vec<Boundary> {
        let mut found = Vec::new();
        // The boundaries, and the failures that descend from one.
        let mut explaining = Commits::none(&self.graph);
        let mut walk = Walk { search: self, suspects, states: vec![State::default(); self.graph.count()] };
        for failing in self.marked(Mark::Fail).and(suspects).iter().rev() {
            let Some(boundary) = walk.behind(failing, &explaining) else {
                explaining.set(failing, true);
                continue;
            };
            if boundary.is_bounded() || (!boundary.untried.is_empty() && boundary.older_failures.is_empty()) {
                explaining.set(failing, true);
                found.push(boundary);
            }
        }
        found
    }

    /// The first untried suspects after `unjudged`, looking past other unjudged ones but not past a
    /// failure.
    fn untried_after(&self, unjudged: &Commits, suspects: &Commits) -> Vec<usize> {
        if unjudged.is_empty() {
            return Vec::new();
        }
        let explained = self.marked(Mark::Fail).and(&unjudged.clone().descendants()).descendants();
        let (mut reached, mut untried) = (unjudged.clone(), Vec::new());
        for commit in suspects.clone().without(&explained).iter().rev() {
            if self.graph.parents(commit).iter().any(|parent| reached.contains(*parent)) {
                match self.mark(commit) {
                    Mark::Untried => untried.push(commit),
                    _ => reached.set(commit, true),
                }
            }
        }
        untried
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    is_reached: bool,
    /// It is an ancestor of a commit at which the walk ended, so it has nothing more to tell.
    is_shadowed: bool,
}

struct Walk<'a> {
    search: &'a Search,
    suspects: &'a Commits,
    /// Kept from one walk to the next, so that a short walk costs little in a long history.
    states: Vec<State>,
}

impl Walk<'_> {
    /// `None` if the walk meets one of the `explaining` failures.
    fn behind(&mut self, failing: usize, explaining: &Commits) -> Option<Boundary> {
        let (search, graph) = (self.search, &self.search.graph);
        let mut boundary = Boundary { failing, ..Boundary::default() };
        let (mut touched, mut pending, mut is_explained) = (vec![failing], 1, false);
        self.states[failing].is_reached = true;

        for commit in failing..graph.count() {
            let State { is_reached, is_shadowed } = self.states[commit];
            pending -= usize::from(is_reached);
            // A culprit's own parents must all be seen to pass.
            let counts = is_reached && (!is_shadowed || graph.parents(failing).contains(&commit));
            let mut ends_here = false;
            if counts && commit != failing {
                let list;
                (list, ends_here) = match search.mark(commit) {
                    Mark::Pass => (&mut boundary.passing, true),
                    Mark::Fail => (&mut boundary.older_failures, true),
                    Mark::Unjudged if graph.is_floor(commit) => (&mut boundary.vouched, true),
                    Mark::Unjudged => (&mut boundary.unjudged, false),
                    Mark::Untried if self.suspects.contains(commit) => (&mut boundary.untried, false),
                    Mark::Untried => (&mut boundary.presumed, true),
                };
                list.push(commit);
                is_explained = explaining.contains(commit);
            }
            for &parent in graph.parents(commit).iter().filter(|_| is_reached || is_shadowed) {
                let state = &mut self.states[parent];
                touched.push(parent);
                if is_shadowed || ends_here {
                    state.is_shadowed = true;
                } else if !std::mem::replace(&mut state.is_reached, true) {
                    pending += 1;
                }
            }
            if pending == 0 || is_explained {
                break;
            }
        }
        touched.into_iter().for_each(|commit| self.states[commit] = State::default());
        (!is_explained).then_some(boundary)
    }
}
