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
    idle: Vec<Warm>,
    opened: usize,
}

struct Warm {
    workspace: Arc<Mutex<Workspace>>,
    setup: Option<Key>,
}

/// A sandbox that goes back to the pool when this is dropped.
pub(super) struct Lease {
    pub workspace: Arc<Mutex<Workspace>>,
    setup: Option<Key>,
    /// `None` once the sandbox has failed, since it is not trusted again.
    lab: Option<Arc<Lab>>,
}

impl Lease {
    pub fn note<T>(&mut self, ended: &Result<T>) {
        self.lab
            .take_if(|_| ended.as_ref().is_err_and(|error| error.fault() == crate::base::Fault::CannotRun));
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(lab) = &self.lab {
            lock(&lab.pool).idle.push(Warm { workspace: Arc::clone(&self.workspace), setup: self.setup });
        }
    }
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

    /// A sandbox in which `setup` has run, or else the setup step that failed.
    pub(super) fn lease(
        self: &Arc<Self>,
        setup: Option<&Arc<Plan>>,
        cancel: &Cancel,
    ) -> Result<Result<Lease, Record>> {
        let key = setup.map(|plan| plan.key);
        let (warm, outdated) = {
            let mut pool = lock(&self.pool);
            let outdated: Vec<_> = pool.idle.extract_if(.., |warm| warm.setup != key).collect();
            (pool.idle.pop(), outdated)
        };
        drop(outdated);
        let workspace = match warm {
            Some(warm) => warm.workspace,
            None => {
                let workspace = Arc::new(Mutex::new(Workspace::new(self.open(cancel)?)));
                if let Some(plan) = setup
                    && let Some(failure) =
                        Trial::new(Arc::clone(&workspace), Arc::clone(plan), cancel.clone()).run_once()?
                {
                    return Ok(Err(failure));
                }
                workspace
            }
        };
        Ok(Ok(Lease { workspace, setup: key, lab: Some(Arc::clone(self)) }))
    }

    /// Runs a trial, handing `record` each observation as soon as it is made. If a setup step fails,
    /// that is the one observation, and its stage says so.
    pub fn run(self: &Arc<Self>, order: &Order, record: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let mut lease = match self.lease(order.setup.as_ref(), &order.cancel_setup)? {
            Ok(lease) => lease,
            Err(failure) => return record(failure),
        };
        let ended = Trial::new(Arc::clone(&lease.workspace), Arc::clone(&order.plan), order.cancel.clone())
            .run(order.runs, record);
        lease.note(&ended);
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
