//! What the repository can tell a strategy without a build.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use rhai::{Array, Dynamic, Engine, INT};

use crate::base::{Cancel, Result, lock};
use crate::regression::search::Commits;
use crate::repo::{Graph, Oid, Repo};
use crate::script::{NativeResult, raise, to_script};

/// Only this many of the newest commits are examined, so that the cost of clues is bounded.
const EXAMINED: usize = 5_000;

#[derive(Clone)]
pub struct Clues(Arc<Facts>);

struct Facts {
    graph: Arc<Graph>,
    /// `None` in a script's examples.
    repo: Option<Arc<Repo>>,
    fix: Option<Oid>,
    tests: Vec<String>,
    failure: Mutex<String>,
    touched: OnceLock<BTreeMap<String, Vec<usize>>>,
    cancel: Cancel,
}

impl Clues {
    pub fn new(
        graph: &Arc<Graph>,
        repo: Option<Arc<Repo>>,
        fix: Option<Oid>,
        tests: &[String],
        cancel: &Cancel,
    ) -> Self {
        let (graph, tests, cancel) = (Arc::clone(graph), tests.to_vec(), cancel.clone());
        Self(Arc::new(Facts {
            graph,
            repo,
            fix,
            tests,
            failure: Mutex::default(),
            touched: OnceLock::new(),
            cancel,
        }))
    }

    pub fn failure(&self) -> String {
        lock(&self.0.failure).clone()
    }

    /// Gives the output of the known failure, once there is one.
    pub fn set_failure(&self, log: String) {
        *lock(&self.0.failure) = log;
    }
}

impl Facts {
    /// Clues only speed a search up, so one that git cannot give (in a partial clone, say) is no error.
    fn ask<T: Default>(&self, question: impl FnOnce(&Repo) -> Result<T>) -> NativeResult<T> {
        let answer = self.repo.as_deref().map(question).and_then(Result::ok).unwrap_or_default();
        self.cancel.check().map(|()| answer).map_err(raise)
    }

    fn examined(&self) -> std::ops::Range<usize> {
        0..self.graph.count().min(EXAMINED)
    }

    fn touched(&self) -> NativeResult<&BTreeMap<String, Vec<usize>>> {
        if let Some(touched) = self.touched.get() {
            return Ok(touched);
        }
        let ids: Vec<Oid> = self.examined().map(|commit| self.graph.id(commit)).collect();
        let mut touched: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (commit, paths) in
            self.ask(|repo| repo.touched_paths(&ids, &self.cancel))?.into_iter().enumerate()
        {
            paths.into_iter().for_each(|path| touched.entry(path.to_string()).or_default().push(commit));
        }
        Ok(self.touched.get_or_init(|| touched))
    }

    fn changes(&self) -> NativeResult<Dynamic> {
        let changes =
            self.ask(|repo| self.fix.map_or(Ok(Vec::new()), |fix| repo.changes(self.graph.id(0), fix)))?;
        let described = changes.iter().filter_map(|change| {
            let hunks = change.old_lines.iter().map(|lines| serde_json::json!({"first": lines.start, "last": lines.end - 1}));
            Some(serde_json::json!({"path": change.old_path.as_ref()?.to_string(), "hunks": hunks.collect::<Vec<_>>()}))
        });
        Ok(to_script(described.collect::<Vec<_>>()))
    }

    fn blame(&self, path: &str, first: INT, last: INT) -> NativeResult<Commits> {
        let horizon = (self.graph.count() > EXAMINED).then(|| self.graph.id(EXAMINED));
        let lines = self.ask(|repo| repo.blame(self.graph.id(0), path, horizon, &self.cancel))?;
        let asked = lines.iter().take(last.max(0) as usize).skip(first.max(1) as usize - 1);
        Ok(Commits::of(&self.graph, asked.filter_map(|id| self.graph.position((*id)?))))
    }
}

pub fn install(engine: &mut Engine) {
    engine
        .register_type_with_name::<Clues>("Clues")
        .register_get("tests", |clues: &mut Clues| to_script(&clues.0.tests))
        .register_get("failure", |clues: &mut Clues| clues.failure())
        .register_get("changes", |clues: &mut Clues| clues.0.changes())
        .register_get("examined", |clues: &mut Clues| Commits::of(&clues.0.graph, clues.0.examined()))
        .register_get("paths", |clues: &mut Clues| -> NativeResult<Array> {
            Ok(clues.0.touched()?.keys().cloned().map(Dynamic::from).collect())
        })
        .register_fn("touching", |clues: &mut Clues, paths: Array| -> NativeResult<Commits> {
            let touched = clues.0.touched()?;
            let commits = paths.iter().filter_map(|path| touched.get(&path.to_string())).flatten();
            Ok(Commits::of(&clues.0.graph, commits.copied()))
        })
        .register_fn("blame", |clues: &mut Clues, path: &str, first: INT, last: INT| {
            clues.0.blame(path, first, last)
        });
}
