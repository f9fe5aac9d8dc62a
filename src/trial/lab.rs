//! A pool of warm sandboxes. Each is opened, and set up, when a trial first needs it.

use std::sync::{Arc, Mutex};

use super::host_tools::Versions;
use super::run::Trial;
use super::workspace::Workspace;
use super::{Key, Plan, Record};
use crate::base::{Cancel, Result, lock};
use crate::sandbox::{Provider, Sandbox};

pub struct Lab {
    provider: Box<dyn Provider>,
    identity: String,
    /// `None` in containers, where the image's id says it all.
    host_versions: Option<Versions>,
    pool: Mutex<Pool>,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Bench>,
    opened: usize,
}

struct Bench {
    workspace: Arc<Mutex<Workspace>>,
    setup: Option<Key>,
}

/// One trial to run.
pub struct Order {
    pub plan: Arc<Plan>,
    /// How many runs of the test are wanted.
    pub runs: usize,
    pub setup: Option<Arc<Plan>>,
    /// Stops the trial.
    pub cancel: Cancel,
    /// Stops the setup too, which other trials would have used.
    pub cancel_setup: Cancel,
}

impl Lab {
    pub(super) fn new(provider: Box<dyn Provider>, limits: &crate::sandbox::Limits, is_host: bool) -> Self {
        let identity = format!("{} {limits:?}", provider.identity());
        Self { provider, identity, host_versions: is_host.then(Versions::default), pool: Mutex::default() }
    }

    pub fn is_host(&self) -> bool {
        self.host_versions.is_some()
    }

    pub(super) fn identity(&self) -> &str {
        &self.identity
    }

    pub(super) fn host_versions(&self) -> Option<&Versions> {
        self.host_versions.as_ref()
    }

    /// A sandbox outside the pool.
    pub(super) fn open(&self, cancel: &Cancel) -> Result<Box<dyn Sandbox>> {
        let worker = {
            let mut pool = lock(&self.pool);
            pool.opened += 1;
            pool.opened - 1
        };
        self.provider.open(worker, cancel)
    }

    /// Runs a trial, handing `record` each observation as soon as it is made. If a setup step fails,
    /// that is the one observation, and its stage says so.
    pub fn run(&self, order: &Order, record: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let setup = order.setup.as_ref().map(|plan| plan.key);
        let (warm, outdated) = {
            let mut pool = lock(&self.pool);
            let outdated: Vec<_> = pool.idle.extract_if(.., |bench| bench.setup != setup).collect();
            (pool.idle.pop(), outdated)
        };
        drop(outdated);
        let workspace = match warm {
            Some(bench) => bench.workspace,
            None => {
                let workspace = Arc::new(Mutex::new(Workspace::new(self.open(&order.cancel_setup)?)));
                if let Some(plan) = &order.setup {
                    let trial =
                        Trial::new(Arc::clone(&workspace), Arc::clone(plan), order.cancel_setup.clone());
                    if let Some(failure) = trial.run_without_test()? {
                        return record(failure);
                    }
                }
                workspace
            }
        };
        let ended = Trial::new(Arc::clone(&workspace), Arc::clone(&order.plan), order.cancel.clone())
            .run(order.runs, record);
        // A sandbox that failed is not trusted again.
        if !ended.as_ref().is_err_and(|error| error.fault() == crate::base::Fault::CannotRun) {
            lock(&self.pool).idle.push(Bench { workspace, setup });
        }
        ended
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        // Removing a container takes a while.
        let idle = std::mem::take(&mut lock(&self.pool).idle);
        std::thread::scope(|scope| idle.into_iter().for_each(|bench| drop(scope.spawn(|| drop(bench)))));
    }
}
