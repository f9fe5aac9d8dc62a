//! What a peer prints within its time, and when.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

pub struct Transcript {
    /// Each with the seconds since the start.
    pub lines: Vec<(f64, String)>,
    pub seconds: f64,
    pub was_stopped: bool,
}

impl Transcript {
    /// Fails with the last line if the command does.
    pub fn of(mut command: Command, budget: Duration) -> Result<Self, String> {
        let (reader, writer) = std::io::pipe().expect("a pipe");
        command.stdout(writer.try_clone().expect("a pipe")).stderr(writer).process_group(0);
        let (start, mut child) = (Instant::now(), command.spawn().expect("the peer starts"));
        // It holds the pipe open.
        drop(command);
        let (sender, printed) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        let mut lines = Vec::new();
        let was_stopped = loop {
            match printed.recv_timeout(budget.saturating_sub(start.elapsed())) {
                Ok(line) => lines.push((start.elapsed().as_secs_f64(), line)),
                Err(end) => break end == RecvTimeoutError::Timeout,
            }
        };
        let seconds = start.elapsed().as_secs_f64();
        // Even a peer that has finished may leave a mutant looping, which would slow the next.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        match child.wait().expect("the peer ends").code() {
            Some(1..) if !was_stopped => Err(lines.pop().unwrap_or_default().1),
            _ => Ok(Self { lines, seconds, was_stopped }),
        }
    }

    /// When the lines that `is_wanted` accepts were printed.
    pub fn times(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<f64> {
        self.lines.iter().filter(|(_, line)| is_wanted(line.trim())).map(|(time, _)| *time).collect()
    }
}
