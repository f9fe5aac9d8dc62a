//! A step's output, however much there is of it.

use std::collections::VecDeque;
use std::io::{self, Write};

use bstr::ByteSlice;

/// A log keeps this much of its start, and as much of its end.
const KEPT_BYTES: usize = 2 << 20;
const SHOWN_LINES: usize = 15;
const SHOWN_WIDTH: usize = 240;

#[derive(Default)]
pub struct Log {
    start: Vec<u8>,
    end: VecDeque<u8>,
    left_out: usize,
}

impl Log {
    pub fn note(&mut self, line: &str) {
        self.push(format!("{line}\n").as_bytes());
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend_from_slice(start);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(KEPT_BYTES);
        self.end.drain(..excess);
        self.left_out += excess;
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.left_out > 0 {
            self.start.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A log as text, without colours.
pub fn plain_text(log: &[u8]) -> String {
    console::strip_ansi_codes(&log.to_str_lossy()).replace("\r\n", "\n")
}

pub fn shorten(line: &str) -> String {
    console::truncate_str(line, SHOWN_WIDTH, "…").into_owned()
}

/// The last lines of a log; or, since build tools like to close with advice, those around `reason`
/// if it comes earlier.
pub fn telling_end(log: &[u8], reason: &str) -> String {
    let text = plain_text(log);
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = lines.len().saturating_sub(SHOWN_LINES);
    // The reason may have lost a path from its start, and anything from its end.
    let clue = reason.trim_end_matches('…');
    let telling = lines.iter().position(|line| !clue.is_empty() && line.contains(clue));
    let first = telling.map_or(last, |at| at.saturating_sub(2).min(last));
    let shown = lines[first..].iter().take(SHOWN_LINES).map(|line| format!("  │ {}\n", shorten(line)));
    shown.collect()
}
