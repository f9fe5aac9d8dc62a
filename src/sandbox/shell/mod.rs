//! A sandbox made of one long-lived shell in a container. Asking an engine to start a process takes
//! longer than a whole trial should, so the shell does everything; `prelude.sh` is its half of the
//! protocol. What differs between engines is behind [`Container`] and [`Link`].

mod archive;
mod conversation;
mod paths;
mod read;
mod session;
mod stamp;
mod step;
mod survey;
mod write;

use std::io::{self, Read, Write};
use std::sync::{Arc, Weak};
use std::time::Duration;

use bstr::{BStr, ByteSlice};
use bytes::Bytes;
use jiff::Timestamp;

use self::conversation::ProcessSession;
use self::session::{Request, Session};
use super::{Command, Conversation, Entry, Exit, Folders, Sandbox, Survey, Visit};
use crate::base::{Cancel, Context, Error, Result};

/// Holds all of hunt's files. It must be there, and writable by the image's user, from the start.
pub const ROOT: &str = "/hunt";
/// Where the storage that outlasts the run is to be mounted.
pub const CACHE: &str = "/hunt/cache";

/// Without any of these, files go through the engine.
const FILE_TOOLS: [&str; 6] = ["tar", "find", "stat", "head", "touch", "mkdir"];

/// The input and the output of a process in a container.
pub trait Link: Send {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Gives `None` at the end of the output, and fails with `TimedOut` when `patience` runs out.
    fn receive(&mut self, patience: Duration) -> io::Result<Option<Bytes>>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum User {
    OfImage,
    Root,
}

/// The slow things that only an engine can do to a running container. Dropping it removes the container.
pub trait Container: Send + Sync {
    /// Starts another `sh`, in a process session of its own.
    fn shell(&self, user: User) -> Result<Box<dyn Link>>;

    /// Unpacks a tar archive in [`ROOT`], keeping its owners and times.
    fn upload(&self, archive: Vec<u8>) -> Result<()>;

    /// A tar archive of what is at `path`, whose names start with the path's last part.
    fn download(&self, path: &str) -> Box<dyn Read + '_>;

    fn clock(&self) -> Result<Timestamp>;
}

pub struct ShellSandbox {
    // Before the session, so that the container is gone, and not just going, once both are dropped.
    container: Arc<dyn Container>,
    session: Session,
    folders: Folders,
    /// The image's user and group.
    owner: (u64, u64),
    has_file_tools: bool,
    has_touch: bool,
    /// One for each conversation so far; dead once that is dropped.
    conversations: Vec<Weak<ProcessSession>>,
    /// How many processes the kernel had killed for memory when the last step ended.
    memory_kills: u64,
}

impl ShellSandbox {
    /// `link` leads to `sh`, running as the first process of `container`.
    pub fn open(container: Arc<dyn Container>, link: Box<dyn Link>) -> Result<Self> {
        let mut session = Session::start(link)?;
        let request = Request::new("hunt_describe").arg("rm").args(FILE_TOOLS);
        let description = session.demand(&request, "use the image's shell")?;
        let description = description.to_str_lossy();
        let mut lines = description.lines();
        let mut id = || lines.next().unwrap_or_default().parse().or_cannot("tell the image's user");
        let owner = (id()?, id()?);
        let missing: Vec<_> = lines.collect();
        if missing.contains(&"rm") {
            return Err(unfit_image("rm"));
        }
        let folders = Folders {
            workspace: format!("{ROOT}/{}", paths::WORKSPACE),
            tools: format!("{ROOT}/tools"),
            cache: CACHE.to_owned(),
        };
        let mut sandbox = Self {
            container,
            session,
            folders,
            owner,
            has_file_tools: missing.is_empty(),
            has_touch: !missing.contains(&"touch"),
            conversations: Vec::new(),
            memory_kills: 0,
        };
        sandbox.make_folders(&[paths::WORKSPACE, "tools"])?;
        Ok(sandbox)
    }

    /// A second shell, which runs as root. A step that used `sudo` leaves files and
    /// processes that the image's user can do nothing about.
    fn as_root(&self) -> Result<Session> {
        Session::start(self.container.shell(User::Root)?)
    }
}

pub fn unfit_image(tool: &str) -> Error {
    Error::cannot_run(format!("the image has no `{tool}`"))
        .with_help("hunt needs `sh` and `rm` on the image's PATH: use a fuller image, or add busybox to it")
}

impl Sandbox for ShellSandbox {
    fn folders(&self) -> &Folders {
        &self.folders
    }

    fn persist(&mut self, path: &str) -> Result<()> {
        let name = blake3::hash(path.trim_end_matches('/').as_bytes()).to_hex();
        let request = Request::new("hunt_persist").arg(path).arg(&name[..16]);
        self.session.demand(&request, format_args!("keep {path} in the cache")).map(drop)
    }

    fn survey(&mut self) -> Result<Survey> {
        if self.has_file_tools { self.survey_with_find() } else { self.survey_with_globs() }
    }

    fn stamp(&mut self) -> Result<()> {
        self.stamp_workspace()
    }

    fn remove(&mut self, paths: &[&BStr]) -> Result<()> {
        for request in paths::requests("hunt_if_present hunt_delete", &paths::from_root(paths)?) {
            if self.session.call(&request)?.is_err() {
                self.as_root()?.demand(&request, "delete files in the container")?;
            }
        }
        Ok(())
    }

    fn write(&mut self, entries: &mut dyn Iterator<Item = Result<Entry>>) -> Result<()> {
        self.write_entries(entries)
    }

    fn read(&mut self, paths: &[&BStr], visit: &mut Visit<'_>) -> Result<()> {
        self.read_files(paths::from_root(paths)?, visit)
    }

    fn run(
        &mut self,
        command: &Command,
        timeout: Duration,
        log: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Exit> {
        self.run_step(command, timeout, log, cancel)
    }

    fn spawn(&mut self, command: &Command) -> Result<Box<dyn Conversation>> {
        self.start_conversation(command)
    }

    fn free_space(&mut self) -> Result<Option<u64>> {
        let answer = self.session.call(&Request::new("stat -f -c '%a %S' ."))?;
        let product = |output: Vec<u8>| {
            let (blocks, size) = output.to_str().ok()?.trim().split_once(' ')?;
            Some(blocks.parse::<u64>().ok()?.saturating_mul(size.parse().ok()?))
        };
        Ok(answer.ok().and_then(product))
    }
}
