//! Starts commands under a supervisor, and waits for them.

use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use tempfile::NamedTempFile;

use super::scratch::{OWNER_VARIABLE, kill_processes_of};
use super::supervisor::{self, Confinement, Ending};
use crate::base::{Cancel, Context, Error, GIT_LOCATION_VARIABLES, Result};
use crate::sandbox::{Command, Conversation, Exit};

/// Linux takes no single argument of 128 KiB or more.
const LONGEST_ARGUMENT: usize = 100_000;

pub struct Launcher {
    supervisor: PathBuf,
    confinement: Confinement,
    slot: PathBuf,
    workspace: PathBuf,
}

impl Launcher {
    pub fn new(supervisor: PathBuf, confinement: Confinement, slot: &Path, workspace: &Path) -> Self {
        Self { supervisor, confinement, slot: slot.to_owned(), workspace: workspace.to_owned() }
    }

    pub fn run(
        &self,
        command: &Command,
        timeout: Duration,
        log: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Exit> {
        let mut process = self.start(command, Stdio::null()).or_cannot("start a step")?;
        let start = Instant::now();
        let is_overdue = || cancel.is_cancelled() || start.elapsed() > timeout;
        let was_stopped = process.copy_output(log, &is_overdue).or_cannot("read a step's output")?;
        let ending = serde_json::from_reader(&process.lifeline);
        if ending.is_err() {
            kill_processes_of(&self.slot);
        }
        cancel.check()?;
        match ending {
            Ok(Ending::OutOfMemory) => Ok(Exit::OutOfMemory),
            Ok(Ending::Exited(_)) if was_stopped => Ok(Exit::TimedOut),
            Ok(Ending::Exited(code)) => Ok(Exit::Code(code)),
            Ok(Ending::Failed(cause)) => Err(cause).or_cannot("start a step"),
            Err(_) => Err(Error::cannot_run("the process that watched over a step was killed")),
        }
    }

    pub fn spawn(&self, command: &Command) -> Result<Box<dyn Conversation>> {
        Ok(Box::new(self.start(command, Stdio::piped()).or_cannot("start a process")?))
    }

    fn start(&self, command: &Command, input: Stdio) -> io::Result<Process> {
        std::fs::create_dir_all(&self.workspace)?;
        let (lifeline, far_end) = UnixStream::pair()?;
        let mut supervisor = std::process::Command::new(&self.supervisor);
        supervisor.arg0("hunt").arg(supervisor::ARGUMENT).arg(serde_json::to_string(&self.confinement)?);

        // A missing folder is the command's failure, as it is in a container, and not the sandbox's.
        let script =
            format!("cd ./{} || exit 127; {}", crate::base::shell_word(&command.folder), command.script);
        let mut script_file = None;
        if script.len() > LONGEST_ARGUMENT {
            let file = script_file.insert(NamedTempFile::new_in(&self.slot)?);
            file.write_all(script.as_bytes())?;
            supervisor.arg(file.path());
        } else {
            supervisor.arg("-c").arg(script);
        }
        for name in GIT_LOCATION_VARIABLES {
            supervisor.env_remove(name);
        }
        // The ceiling keeps a step's git from finding a repository above the scratch folder.
        supervisor.env("GIT_CEILING_DIRECTORIES", &self.slot).envs(command.env.iter().cloned());
        supervisor.env(OWNER_VARIABLE, &self.slot).current_dir(&self.workspace);
        let mut child =
            supervisor.stdin(input).stdout(Stdio::piped()).stderr(OwnedFd::from(far_end)).spawn()?;
        let output = child.stdout.take().ok_or(ErrorKind::BrokenPipe)?;
        Ok(Process { child, output, lifeline, _script_file: script_file })
    }
}

struct Process {
    child: Child,
    output: ChildStdout,
    lifeline: UnixStream,
    _script_file: Option<NamedTempFile>,
}

impl Process {
    fn stop(&self) {
        let _ = self.lifeline.shutdown(Shutdown::Write);
    }

    /// Copies until the supervisor has finished. Returns whether it had to be told to stop.
    fn copy_output(&mut self, log: &mut dyn Write, is_overdue: &dyn Fn() -> bool) -> io::Result<bool> {
        let pause = Timespec { tv_sec: 0, tv_nsec: Cancel::POLL.subsec_nanos().into() };
        let mut buffer = vec![0; 64 << 10];
        let mut was_stopped = false;
        loop {
            let mut ready =
                [PollFd::new(&self.output, PollFlags::IN), PollFd::new(&self.lifeline, PollFlags::IN)];
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut ready, Some(&pause)))?;
            let [has_output, has_ended] = ready.map(|source| !source.revents().is_empty());
            if has_output {
                match self.output.read(&mut buffer)? {
                    0 => return Ok(was_stopped),
                    count => log.write_all(&buffer[..count])?,
                }
            }
            let is_overdue = is_overdue();
            if has_ended && (!has_output || is_overdue) {
                return Ok(was_stopped);
            }
            if is_overdue && !was_stopped {
                was_stopped = true;
                self.stop();
            }
        }
    }
}

impl Read for Process {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.output.read(buffer)
    }
}

impl Write for Process {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.child.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Conversation for Process {}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
        let _ = self.child.wait();
    }
}
