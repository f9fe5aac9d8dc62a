//! Runs a step, and ends all that it started.

use std::io::Write;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::session::{Heard, Request, lost};
use super::{ROOT, ShellSandbox, paths};
use crate::base::{Cancel, Context, Error, Result, shell_word};
use crate::sandbox::{Command, Exit};

/// How often to ask whether the supervisor lives, and so how long an orphan may stay a zombie.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// How long the processes of a step may take to die.
pub const LONGEST_ENDING: Duration = Duration::from_secs(60);
/// The same, when the user is waiting for hunt to stop.
const LONGEST_CANCELLED_ENDING: Duration = Duration::from_secs(5);
/// What a step is said to exit with when it kills its supervisor, which alone could tell.
const KILLED: i32 = 128 + 9;

impl ShellSandbox {
    pub(super) fn run_step(
        &mut self,
        command: &Command,
        timeout: Duration,
        log: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Exit> {
        cancel.check()?;
        let supervisor = self.start_step(command)?;
        // Even when the log cannot be written, the step has to be ended and its output read.
        let mut logged = Ok(());
        let mut output = |bytes: &[u8]| {
            if logged.is_ok() {
                logged = log.write_all(bytes);
            }
            logged.is_ok()
        };
        let exit = self.follow_step(&supervisor, timeout, &mut output, cancel);
        let patience = if cancel.is_cancelled() { LONGEST_CANCELLED_ENDING } else { LONGEST_ENDING };
        // This also proves that the container outlived the step, and so was not what ended it.
        let memory_kills = self.end_processes(patience, &mut |bytes| _ = output(bytes));
        cancel.check()?;
        let (exit, memory_kills) = (exit?, memory_kills?);
        let lacked_memory = memory_kills > std::mem::replace(&mut self.memory_kills, memory_kills);
        logged.or_cannot("write a step's log")?;
        Ok(if lacked_memory && exit != Exit::Code(0) { Exit::OutOfMemory } else { exit })
    }

    /// Returns the process id of the step's supervisor.
    fn start_step(&mut self, command: &Command) -> Result<String> {
        self.session.send(&script_request("hunt_start", ".step", command)?)?;
        let mut complaints = Vec::new();
        let note = self.session.await_note(LONGEST_ENDING, &mut |bytes| complaints.extend(bytes))?;
        let cause = || complaints.lines().next().unwrap_or(b"`sh` failed").as_bstr();
        note.strip_prefix("started ").map(str::to_owned).ok_or_else(cause).or_cannot("start a step")
    }

    /// Passes on the step's output until it exits. It counts as timed out if hunt stops waiting,
    /// which it also does when cancelled or when `output` returns false.
    fn follow_step(
        &mut self,
        supervisor: &str,
        timeout: Duration,
        output: &mut dyn FnMut(&[u8]) -> bool,
        cancel: &Cancel,
    ) -> Result<Exit> {
        let start = Instant::now();
        // `None` while the shell owes an answer, so that questions cannot pile up.
        let mut next_check = None;
        while start.elapsed() <= timeout && !cancel.is_cancelled() {
            match self.session.listen(Cancel::POLL)? {
                Heard::Output(bytes) if !output(&bytes) => break,
                Heard::Output(_) | Heard::Nothing => {}
                Heard::Note(note) => match note.split_once(' ').unwrap_or((&note, "")) {
                    ("exited", code) => return code.parse().map(Exit::Code).map_err(lost),
                    ("gone", _) => return Ok(Exit::Code(KILLED)),
                    _ => next_check = Some(Instant::now() + CHECK_INTERVAL),
                },
            }
            if next_check.take_if(|due| *due <= Instant::now()).is_some() {
                self.session.send(&Request::new("hunt_check").arg(supervisor))?;
            }
        }
        Ok(Exit::TimedOut)
    }

    /// Kills all but the conversations. Returns how many processes have been killed for memory so far.
    fn end_processes(&mut self, patience: Duration, output: &mut dyn FnMut(&[u8])) -> Result<u64> {
        let start = Instant::now();
        let spared = self.conversation_sessions();
        let finish = Request::new("hunt_finish").arg(&spared);
        self.session.send(&finish)?;
        loop {
            let left = patience.saturating_sub(start.elapsed());
            let note = self.session.await_note(left, output)?;
            if let Some(count) = note.strip_prefix("finished ") {
                return count.parse().map_err(lost);
            }
            if note == "busy" {
                self.as_root()?.conclude(&Request::new("hunt_kill").arg("outside").arg(&spared), left)?;
                self.session.send(&finish)?;
            }
        }
    }
}

/// A request that `function` save `command` as `name`, the way that `hunt_save` does.
pub fn script_request(function: &str, name: &str, command: &Command) -> Result<Request> {
    let folder = paths::one_from_root(command.folder.as_str().into())?;
    let mut setting = format!("cd {} || exit 127\n", shell_word(&format!("{ROOT}/{folder}")));
    for (name, value) in &command.env {
        setting += &format!("export {}\n", shell_word(&format!("{name}={value}")));
    }
    if setting.contains('\0') || command.script.contains('\0') {
        return Err(Error::cannot_run("a command or its environment holds a zero byte"));
    }
    Ok(Request::new(function).arg(name).arg(setting).arg(&command.script))
}
