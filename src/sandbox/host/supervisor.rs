//! A small process between hunt and each command. It adopts the command's orphans, so that none
//! escapes, applies the limits, and ends everything when the command ends or hunt goes away.
//!
//! Its standard error is a socket to hunt: the end of input there means "stop", and what it writes
//! there is an [`Ending`].

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::system;

/// The first argument that makes hunt act as a supervisor.
pub const ARGUMENT: &str = "--supervise";

const MEMORY_POLL: Duration = Duration::from_millis(200);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Confinement {
    pub memory: u64,
    pub cpus: Option<usize>,
    pub worker: usize,
    pub is_offline: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    Exited(i32),
    OutOfMemory,
    Failed(String),
}

/// `arguments` are a [`Confinement`] as JSON, then the arguments for `sh`.
pub fn main(arguments: &[OsString]) -> ExitCode {
    let ending = supervise(arguments).unwrap_or_else(|cause| Ending::Failed(cause.to_string()));
    let report = serde_json::to_vec(&ending).unwrap_or_default();
    // Nobody listens if hunt was killed.
    let _ = io::stderr().write_all(&report);
    ExitCode::SUCCESS
}

fn supervise(arguments: &[OsString]) -> io::Result<Ending> {
    static IS_OUT_OF_MEMORY: AtomicBool = AtomicBool::new(false);

    let (confinement, arguments) = arguments.split_first().ok_or(ErrorKind::InvalidInput)?;
    let confinement: Confinement = serde_json::from_slice(confinement.as_encoded_bytes())?;
    // Without a terminal, a command can neither prompt nor take the user's Ctrl-C for its own failure.
    rustix::process::setsid()?;
    system::confine(&confinement)?;
    let lifeline = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    lifeline.set_read_timeout(Some(MEMORY_POLL))?;

    let mut shell = Command::new("/bin/sh");
    shell.arg0("sh").args(arguments).stderr(io::stdout()).process_group(0);
    let shell = Pid::from_child(&shell.spawn()?);
    std::thread::spawn(move || {
        let has_overrun = wait_for_stop_or_overrun(lifeline, confinement.memory);
        IS_OUT_OF_MEMORY.store(has_overrun, Ordering::SeqCst);
        let _ = rustix::process::kill_process_group(shell, Signal::KILL);
        let _ = rustix::process::kill_process(shell, Signal::KILL);
    });

    let status = loop {
        match rustix::io::retry_on_intr(|| rustix::process::wait(WaitOptions::empty()))? {
            Some((pid, status)) if pid == shell => break status,
            _ => {}
        }
    };
    end_the_rest(shell);
    // The peak also catches an overrun that was too brief for the polling to see.
    if IS_OUT_OF_MEMORY.load(Ordering::SeqCst) || system::peak_memory_of_children() > confinement.memory {
        return Ok(Ending::OutOfMemory);
    }
    Ok(Ending::Exited(status.exit_status().unwrap_or(128 + status.terminating_signal().unwrap_or(0))))
}

/// Whether it was an overrun.
fn wait_for_stop_or_overrun(mut lifeline: UnixStream, limit: u64) -> bool {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};

    while lifeline
        .read(&mut [0])
        .is_err_and(|cause| matches!(cause.kind(), WouldBlock | TimedOut | Interrupted))
    {
        if system::descendants().iter().map(|process| process.memory).sum::<u64>() > limit {
            return true;
        }
    }
    false
}

fn end_the_rest(group: Pid) {
    let _ = rustix::process::kill_process_group(group, Signal::KILL);
    // Waiting fails once there is no child left, and every orphan becomes a child.
    while let Ok(ended) = rustix::process::wait(WaitOptions::NOHANG) {
        if ended.is_none() {
            let mut is_any_within_reach = false;
            for process in system::descendants() {
                is_any_within_reach |= rustix::process::kill_process(process.pid, Signal::KILL).is_ok();
            }
            if !is_any_within_reach {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
