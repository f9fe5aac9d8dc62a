//! One container, from its creation to its removal.

use std::io::{self, Read};
use std::time::Duration;

use bollard::exec::StartExecResults;
use bollard::models::{ContainerCreateBody, ExecConfig};
use bollard::query_parameters::{
    AttachContainerOptions, DownloadFromContainerOptions, RemoveContainerOptions, UploadToContainerOptions,
};
use bytes::Bytes;
use futures_util::StreamExt;
use jiff::Timestamp;

use super::link::{Attached, Download};
use super::provider::clock_of;
use super::{CONFLICT, Engine, status_of};
use crate::base::{Cancel, Context, Error, Result};
use crate::sandbox::shell::{self, CACHE, Container, Link, ROOT, User};

/// How long hunt waits to see a container go.
const LONGEST_REMOVAL: Duration = Duration::from_secs(20);

pub struct EngineContainer {
    engine: Engine,
    id: String,
}

impl EngineContainer {
    pub fn create(engine: &Engine, settings: ContainerCreateBody) -> Result<Self> {
        let created = engine.ask("create a container", engine.api.create_container(None, settings))?;
        let container = Self { engine: engine.clone(), id: created.id };
        container.upload_to("/", open_folders().or_cannot("prepare a container")?)?;
        Ok(container)
    }

    /// Attaches before starting, so that there is no moment at which the container could outlive hunt.
    pub fn start(&self) -> Result<Box<dyn Link>> {
        let Engine { api, .. } = &self.engine;
        let streams =
            AttachContainerOptions { stream: true, stdin: true, stdout: true, ..Default::default() };
        let start = async {
            let attached = api.attach_container(&self.id, Some(streams)).await?;
            api.start_container(&self.id, None).await.map(|_| attached)
        };
        let attached = self.engine.ask("start a container", start).map_err(|error| {
            let message = error.to_string();
            let lacks_shell = message.contains("executable file") && message.contains("not found");
            if lacks_shell { shell::unfit_image("sh") } else { error }
        })?;
        Ok(Box::new(Attached { input: attached.input, output: attached.output, engine: self.engine.clone() }))
    }

    fn upload_to(&self, folder: &str, archive: Vec<u8>) -> Result<()> {
        let options = UploadToContainerOptions { path: folder.to_owned(), ..Default::default() };
        let body = bollard::body_full(archive.into());
        let upload = self.engine.api.upload_to_container(&self.id, Some(options), body);
        self.engine.ask("write files in the container", upload)
    }
}

/// An archive that opens hunt's folders to the image's user, whose number is not known until it runs.
fn open_folders() -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for folder in [ROOT, CACHE] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Directory);
        header.set_mode(0o777);
        header.set_size(0);
        archive.append_data(&mut header, folder.trim_start_matches('/'), io::empty())?;
    }
    archive.into_inner()
}

impl Container for EngineContainer {
    fn shell(&self, user: User) -> Result<Box<dyn Link>> {
        const ACTION: &str = "start a process in the container";
        let Engine { api, .. } = &self.engine;
        let settings = ExecConfig {
            cmd: Some(vec!["sh".to_owned()]),
            user: (user == User::Root).then(|| "0".to_owned()),
            attach_stdin: Some(true),
            attach_stdout: Some(true),
            ..Default::default()
        };
        let exec = self.engine.ask(ACTION, api.create_exec(&self.id, settings))?;
        match self.engine.ask(ACTION, api.start_exec(&exec.id, None))? {
            StartExecResults::Attached { input, output } => {
                Ok(Box::new(Attached { input, output, engine: self.engine.clone() }))
            }
            StartExecResults::Detached => Err(Error::cannot_run(format!("cannot {ACTION}"))),
        }
    }

    fn upload(&self, archive: Vec<u8>) -> Result<()> {
        self.upload_to(ROOT, archive)
    }

    fn download(&self, path: &str) -> Box<dyn Read + '_> {
        let options = DownloadFromContainerOptions { path: path.to_owned() };
        let body = self.engine.api.download_from_container(&self.id, Some(options)).boxed();
        Box::new(Download { body, unread: Bytes::new(), engine: &self.engine })
    }

    fn clock(&self) -> Result<Timestamp> {
        clock_of(&self.engine.describe()?)
    }
}

impl Drop for EngineContainer {
    fn drop(&mut self) {
        self.engine.remove_container(&self.id);
    }
}

impl Engine {
    /// A container that cannot be removed now goes when its input closes, or at the start of the next run.
    pub(super) fn remove_container(&self, id: &str) {
        let options = RemoveContainerOptions { force: true, v: true, ..Default::default() };
        let remove = async {
            // A conflict means that the engine is already removing it.
            while let Err(cause) = self.api.remove_container(id, Some(options.clone())).await
                && status_of(&cause) == Some(CONFLICT)
            {
                tokio::time::sleep(Cancel::POLL).await;
            }
        };
        let _ = self.runtime.block_on(async { tokio::time::timeout(LONGEST_REMOVAL, remove).await });
    }
}
