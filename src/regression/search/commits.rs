use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::repo::Graph;

/// A set of a graph's commits. It lists them newest first.
#[derive(Clone)]
pub struct Commits {
    graph: Arc<Graph>,
    members: FixedBitSet,
}

impl Commits {
    pub fn none(graph: &Arc<Graph>) -> Self {
        Self { graph: Arc::clone(graph), members: FixedBitSet::with_capacity(graph.count()) }
    }

    pub fn all(graph: &Arc<Graph>) -> Self {
        let mut all = Self::none(graph);
        all.members.insert_range(..);
        all
    }

    /// Numbers that are no commit of the graph are left out.
    pub fn of(graph: &Arc<Graph>, commits: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::none(graph);
        set.members.extend(commits.into_iter().filter(|commit| *commit < graph.count()));
        set
    }

    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    pub fn contains(&self, commit: usize) -> bool {
        self.members.contains(commit)
    }

    pub fn set(&mut self, commit: usize, is_member: bool) {
        self.members.set(commit, is_member);
    }

    pub fn len(&self) -> usize {
        self.members.count_ones(..)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_clear()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.members.ones()
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.members.intersect_with(&other.members);
        self
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.members.union_with(&other.members);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.members.difference_with(&other.members);
        self
    }

    /// These commits and their ancestors.
    pub fn ancestors(mut self) -> Self {
        for commit in self.members.minimum().unwrap_or(usize::MAX)..self.graph.count() {
            if self.members.contains(commit) {
                self.graph.parents(commit).iter().for_each(|parent| self.members.insert(*parent));
            }
        }
        self
    }

    /// These commits and their descendants.
    pub fn descendants(mut self) -> Self {
        for commit in (0..self.members.maximum().unwrap_or(0)).rev() {
            if self.graph.parents(commit).iter().any(|parent| self.members.contains(*parent)) {
                self.members.insert(commit);
            }
        }
        self
    }
}
