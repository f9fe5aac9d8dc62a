//! A small process between hunt and the commands of one sandbox. It adopts their orphans, so that
//! none escapes, applies the limits, and ends everything when a command ends or hunt goes away.
//!
//! Its standard error is a socket to hunt, which carries a line of JSON for each [`Request`] one
//! way and for each [`Ending`] the other. The end of input there means that hunt is gone.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::system;
use crate::base::lock;

/// The first argument that makes hunt act as a supervisor.
pub const ARGUMENT: &str = "--supervise";

const MEMORY_POLL: Duration = Duration::from_millis(200);
/// How long a command that is told to stop has for cleaning up after itself.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Confinement {
    pub memory: u64,
    pub cpus: Option<usize>,
    pub worker: usize,
    pub is_offline: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Runs `sh`. Only one command runs at a time.
    Start {
        arguments: Vec<String>,
        folder: OsString,
        env: Vec<(String, String)>,
    },
    Stop,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    Exited(i32),
    OutOfMemory,
    Failed(String),
}

struct Running {
    shell: Pid,
    /// When its grace ends, if it has been told to stop.
    deadline: Option<Instant>,
    has_overrun: bool,
}

static RUNNING: Mutex<Option<Running>> = Mutex::new(None);

/// `arguments` are a [`Confinement`] as JSON.
pub fn main(arguments: &[OsString]) -> ExitCode {
    if let Err(cause) = serve(arguments) {
        report(&Ending::Failed(cause.to_string()));
    }
    ExitCode::SUCCESS
}

fn report(ending: &Ending) {
    // Nobody listens if hunt was killed.
    let _ = io::stderr().write_all(format!("{}\n", serde_json::json!(ending)).as_bytes());
}

fn serve(arguments: &[OsString]) -> io::Result<()> {
    let confinement = arguments.first().ok_or(ErrorKind::InvalidInput)?;
    let confinement: Confinement = serde_json::from_slice(confinement.as_encoded_bytes())?;
    // Without a terminal, a command can neither prompt nor take the user's Ctrl-C for its own failure.
    rustix::process::setsid()?;
    system::confine(&confinement)?;
    let lifeline = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    lifeline.set_read_timeout(Some(MEMORY_POLL))?;

    let (started, shells) = mpsc::channel();
    std::thread::spawn(move || listen(lifeline, confinement.memory, &started));
    for shell in shells {
        let (code, peak_memory) = system::wait_for(shell)?;
        let deadline = lock(&RUNNING).as_ref().and_then(|running| running.deadline);
        end_the_rest(shell, deadline);
        let has_overrun = lock(&RUNNING).take().is_some_and(|running| running.has_overrun);
        // The peak also catches an overrun that was too brief for the polling to see.
        let is_out_of_memory = has_overrun || peak_memory > confinement.memory;
        report(&if is_out_of_memory { Ending::OutOfMemory } else { Ending::Exited(code) });
    }
    Ok(())
}

/// Does what hunt asks, and watches the memory, until hunt is gone and the last command has ended.
fn listen(lifeline: UnixStream, memory: u64, started: &Sender<Pid>) {
    let (mut requests, mut line) = (BufReader::new(lifeline), Vec::new());
    loop {
        let read = requests.read_until(b'\n', &mut line);
        let is_quiet =
            read.is_err_and(|cause| matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut));
        let mut current = lock(&RUNNING);
        if is_quiet {
            current.iter_mut().for_each(|running| running.enforce(memory));
            continue;
        }
        match (serde_json::from_slice(&std::mem::take(&mut line)), &mut *current) {
            (Ok(Request::Start { arguments, folder, env }), _) => {
                let mut shell = Command::new("/bin/sh");
                shell.arg0("sh").args(arguments).current_dir(folder).envs(env);
                match shell.stderr(io::stdout()).process_group(0).spawn().map(|child| Pid::from_child(&child))
                {
                    Ok(shell) => {
                        *current = Some(Running { shell, deadline: None, has_overrun: false });
                        let _ = started.send(shell);
                    }
                    Err(cause) => report(&Ending::Failed(cause.to_string())),
                }
            }
            (Ok(Request::Stop), running) => running.iter_mut().for_each(Running::stop),
            (Err(_), None) => return,
            (Err(_), Some(running)) => {
                running.stop();
                running.enforce(memory);
                drop(current);
                std::thread::sleep(Duration::from_millis(10));
            }
        }
    }
}

impl Running {
    fn stop(&mut self) {
        if self.deadline.is_none() {
            self.deadline = Some(Instant::now() + GRACE);
            let _ = rustix::process::kill_process_group(self.shell, Signal::TERM);
        }
    }

    fn enforce(&mut self, memory: u64) {
        self.has_overrun |= system::descendants().iter().map(|process| process.memory).sum::<u64>() > memory;
        if self.has_overrun || self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            let _ = rustix::process::kill_process_group(self.shell, Signal::KILL);
            let _ = rustix::process::kill_process(self.shell, Signal::KILL);
        }
    }
}

/// Kills what is left of a command, once its `grace` is over or its own group has gone.
fn end_the_rest(group: Pid, grace: Option<Instant>) {
    // Waiting fails once there is no child left, and every orphan becomes a child.
    while let Ok(ended) = rustix::process::wait(WaitOptions::NOHANG) {
        if ended.is_some() {
            continue;
        }
        let is_cleaning_up = grace.is_some_and(|end| Instant::now() < end)
            && rustix::process::test_kill_process_group(group).is_ok();
        let kill =
            |process: &system::Descendant| rustix::process::kill_process(process.pid, Signal::KILL).is_ok();
        if !is_cleaning_up && system::descendants().iter().filter(|process| kill(process)).count() == 0 {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    // Where the system hands over no orphans, the group is all that can be found.
    let _ = rustix::process::kill_process_group(group, Signal::KILL);
}
