use std::process::{Child, Output};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};

use super::{Cancel, Context, Error, Result};

/// Waits for a helper program of hunt's own, ending it if it takes too long or is no longer wanted.
pub fn output_of(child: Child, patience: Duration, cancel: &Cancel) -> Result<Output> {
    let (pid, start) = (Pid::from_child(&child), Instant::now());
    let (sender, finished) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output()));
    loop {
        match finished.recv_timeout(Cancel::POLL) {
            Err(RecvTimeoutError::Timeout) if cancel.is_cancelled() || start.elapsed() > patience => {
                let _ = rustix::process::kill_process(pid, Signal::TERM);
                return cancel.check().and(Err(Error::cannot_run("a program did not answer")));
            }
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.or_cannot("wait for a program")?.or_cannot("wait for a program"),
        }
    }
}
