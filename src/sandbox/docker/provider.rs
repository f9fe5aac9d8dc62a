//! Makes the containers of one image, and the volume that they share.

use std::collections::HashMap;
use std::sync::Arc;

use bollard::models::{
    ContainerCreateBody, HealthConfig, HostConfig, HostConfigLogConfig, Mount, MountType, SystemInfo,
    VolumeCreateRequest,
};
use bollard::query_parameters::{ListVolumesOptions, RemoveVolumeOptions};
use futures_util::TryFutureExt;
use jiff::Timestamp;

use super::container::EngineContainer;
use super::{CONFLICT, Engine, NOT_FOUND, explain, owner, status_of};
use crate::base::{Cancel, Context, Result};
use crate::sandbox::shell::{CACHE, ROOT, ShellSandbox};
use crate::sandbox::{Limits, Provider, Sandbox};

/// Marks a cache volume; its value is the image's id.
const CACHE_LABEL: &str = "hunt.cache";

pub struct Containers {
    engine: Engine,
    image_id: String,
    /// The limits, as the engine takes them.
    resources: HostConfig,
}

impl Engine {
    /// Makes containers of the image with the id `image_id`, after removing those of dead hunts.
    pub fn provider(&self, image_id: String, limits: Limits, workers: usize) -> Result<Containers> {
        let machine = self.describe()?;
        self.remove_abandoned(clock_of(&machine)?)?;
        Ok(Containers { engine: self.clone(), image_id, resources: resources(limits, &machine, workers) })
    }

    /// Removes the cache volumes that no running hunt uses. Returns how many there were.
    pub fn remove_caches(&self) -> Result<usize> {
        self.remove_abandoned(clock_of(&self.describe()?)?)?;
        let filters = HashMap::from([("label".to_owned(), vec![CACHE_LABEL.to_owned()])]);
        let listing = self.api.list_volumes(Some(ListVolumesOptions { filters: Some(filters) }));
        let mut removed = 0;
        for volume in self.ask("list volumes", listing)?.volumes.unwrap_or_default() {
            match self.runtime.block_on(self.api.remove_volume(&volume.name, None::<RemoveVolumeOptions>)) {
                Ok(()) => removed += 1,
                Err(cause) if matches!(status_of(&cause), Some(CONFLICT | NOT_FOUND)) => {}
                Err(cause) => {
                    Err(explain(cause)).or_cannot(format_args!("remove the volume {}", volume.name))?
                }
            }
        }
        Ok(removed)
    }

    pub(super) fn describe(&self) -> Result<SystemInfo> {
        self.ask("ask the container engine about its machine", self.api.info())
    }
}

pub fn clock_of(machine: &SystemInfo) -> Result<Timestamp> {
    machine.system_time.as_deref().unwrap_or_default().parse().or_cannot("read the container engine's clock")
}

fn resources(limits: Limits, machine: &SystemInfo, workers: usize) -> HostConfig {
    // An engine without root may be unable to limit memory, which matters only if the recipe asks.
    let total = machine.mem_total.filter(|_| machine.memory_limit != Some(false));
    let memory = limits.memory.or(total.map(|total| Limits::default_memory(total.unsigned_abs(), workers)));
    let memory = memory.map(|bytes| i64::try_from(bytes).unwrap_or(i64::MAX));
    // An engine refuses to allow more cores than it has.
    let cpus = limits.cpus.map(|cpus| machine.ncpu.map_or(cpus, |cores| cpus.min(cores as f64)));
    HostConfig {
        memory,
        // This counts memory and swap together.
        memory_swap: memory,
        nano_cpus: cpus.map(|cpus| (cpus * 1e9) as i64),
        network_mode: limits.network,
        ..Default::default()
    }
}

impl Containers {
    /// Makes the image's cache volume if it is not there, and returns its name.
    fn cache_volume(&self) -> Result<String> {
        let digest: String = self.image_id.trim_start_matches("sha256:").chars().take(24).collect();
        let name = format!("hunt-cache-{digest}");
        let labels = HashMap::from([(CACHE_LABEL.to_owned(), self.image_id.clone())]);
        let volume =
            VolumeCreateRequest { name: Some(name.clone()), labels: Some(labels), ..Default::default() };
        let Engine { api, .. } = &self.engine;
        // Podman refuses the second of two workers that ask at once.
        let create = api.create_volume(volume).or_else(|cause| api.inspect_volume(&name).map_err(|_| cause));
        self.engine.ask("create the cache volume", create)?;
        Ok(name)
    }

    fn settings(&self, cache_volume: String) -> ContainerCreateBody {
        let volume = |source, target: &str| Mount {
            typ: Some(MountType::VOLUME),
            source,
            target: Some(target.to_owned()),
            ..Default::default()
        };
        let host_config = HostConfig {
            // A nameless volume goes with its container, and is faster than the image's layered files.
            mounts: Some(vec![volume(None, ROOT), volume(Some(cache_volume), CACHE)]),
            auto_remove: Some(true),
            // Only as the first process is the shell safe from a step's signals.
            init: Some(false),
            // The engine would otherwise keep a copy of every log and archive on its disk.
            log_config: Some(HostConfigLogConfig { typ: Some("none".to_owned()), config: None }),
            ..self.resources.clone()
        };
        ContainerCreateBody {
            image: Some(self.image_id.clone()),
            entrypoint: Some(vec!["sh".to_owned()]),
            cmd: Some(vec!["-s".to_owned()]),
            labels: Some(owner::labels()),
            healthcheck: Some(HealthConfig { test: Some(vec!["NONE".to_owned()]), ..Default::default() }),
            // When hunt's connection closes, so does the shell's input, and the container ends.
            open_stdin: Some(true),
            stdin_once: Some(true),
            attach_stdin: Some(true),
            attach_stdout: Some(true),
            host_config: Some(host_config),
            ..Default::default()
        }
    }
}

impl Provider for Containers {
    fn identity(&self) -> &str {
        &self.image_id
    }

    fn open(&self, _worker: usize, cancel: &Cancel) -> Result<Box<dyn Sandbox>> {
        // A request that is dropped halfway could leave a container behind, so each is seen through.
        cancel.check()?;
        let container = EngineContainer::create(&self.engine, self.settings(self.cache_volume()?))?;
        cancel.check()?;
        let link = container.start()?;
        Ok(Box::new(ShellSandbox::open(Arc::new(container), link)?))
    }
}
