//! Which hunt a container belongs to, so that one hunt can clear up after another that died.

use std::collections::HashMap;

use bollard::models::{ContainerSummary, ContainerSummaryStateEnum as State};
use bollard::query_parameters::ListContainersOptions;
use jiff::Timestamp;
use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use super::Engine;
use crate::base::Result;

const MACHINE_LABEL: &str = "hunt.machine";
const PROCESS_LABEL: &str = "hunt.process";

/// A live hunt starts a container well within this time of creating it.
const LONGEST_START_SECONDS: i64 = 3600;

pub fn labels() -> HashMap<String, String> {
    HashMap::from([
        (MACHINE_LABEL.to_owned(), machine().unwrap_or_default()),
        (PROCESS_LABEL.to_owned(), std::process::id().to_string()),
    ])
}

/// A name for the processes whose ids mean the same as this one's, where the system gives one.
fn machine() -> Option<String> {
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = std::fs::read_link("/proc/self/ns/pid").ok()?;
    let facts = format!("{boot} {namespace:?} {:?}", rustix::system::uname().nodename());
    Some(blake3::hash(facts.as_bytes()).to_hex()[..32].to_owned())
}

impl Engine {
    /// A container goes by itself when its hunt dies, unless it had not started yet, was paused, or the
    /// engine went down too. `now` is by the engine's clock.
    pub(super) fn remove_abandoned(&self, now: Timestamp) -> Result<()> {
        let filters = HashMap::from([("label".to_owned(), vec![PROCESS_LABEL.to_owned()])]);
        let options = ListContainersOptions { all: true, filters: Some(filters), ..Default::default() };
        for container in self.ask("list containers", self.api.list_containers(Some(options)))? {
            if let Some(id) = container.id.as_ref().filter(|_| is_abandoned(&container, now)) {
                self.remove_container(id);
            }
        }
        Ok(())
    }
}

fn is_abandoned(container: &ContainerSummary, now: Timestamp) -> bool {
    let label = |name| container.labels.as_ref()?.get(name);
    let is_local = machine().is_some_and(|machine| label(MACHINE_LABEL) == Some(&machine));
    let process = label(PROCESS_LABEL).and_then(|id| Pid::from_raw(id.parse::<u32>().ok()?.try_into().ok()?));
    if is_local && process.is_some_and(|process| test_kill_process(process) == Err(Errno::SRCH)) {
        return true;
    }
    match container.state {
        Some(State::EXITED | State::DEAD) => true,
        Some(State::CREATED) => {
            container.created.is_some_and(|at| now.as_second() - at > LONGEST_START_SECONDS)
        }
        _ => false,
    }
}
