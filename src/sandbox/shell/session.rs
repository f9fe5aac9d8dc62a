//! Talks to one long-lived shell. Its output is a single stream, in which lines that start with an
//! unguessable marker are notes to hunt.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, Instant};

use bstr::{BString, ByteSlice, ByteVec};
use bytes::{Buf, Bytes, BytesMut};

use super::Link;
use crate::base::{Context, Error, Result};

const PRELUDE: &str = include_str!("prelude.sh");

/// How long a shell may say nothing while it works on files.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub struct Session {
    link: Box<dyn Link>,
    marker: Vec<u8>,
    unread: BytesMut,
    /// Whether hunt stopped waiting for an answer. One that came late would be taken for the next.
    is_out_of_step: bool,
}

pub enum Heard {
    Output(Bytes),
    Note(String),
    Nothing,
}

/// A line for the shell: a function of the prelude, and its arguments.
pub struct Request(Vec<u8>);

impl Request {
    /// `command` is shell code, and is not quoted.
    pub fn new(command: &str) -> Self {
        Self(command.into())
    }

    pub fn arg(mut self, word: impl AsRef<[u8]>) -> Self {
        self.0.push_str(" '");
        self.0.push_str(word.as_ref().replace("'", r"'\''"));
        self.0.push(b'\'');
        self
    }

    pub fn args(self, words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        words.into_iter().fold(self, Self::arg)
    }
}

/// What a function printed, or how it complained.
pub type Answer<T> = Result<T, BString>;

impl Session {
    /// Takes over a shell that reads its commands from `link`.
    pub fn start(mut link: Box<dyn Link>) -> Result<Self> {
        let random = || RandomState::new().hash_one(());
        let key = format!("{:016x}{:016x}", random(), random());
        link.send(format!("exec 2>/dev/null; hunt_key={key}\n{PRELUDE}").as_bytes()).map_err(lost)?;
        Ok(Self { link, marker: format!("\x1e{key}").into(), unread: BytesMut::new(), is_out_of_step: false })
    }

    pub fn send(&mut self, request: &Request) -> Result<()> {
        self.send_data(&[&request.0, &b"\n"[..]].concat())
    }

    fn send_data(&mut self, bytes: &[u8]) -> Result<()> {
        if self.is_out_of_step {
            return Err(self.give_up());
        }
        self.link.send(bytes).inspect_err(|_| self.is_out_of_step = true).map_err(lost)
    }

    fn give_up(&mut self) -> Error {
        self.is_out_of_step = true;
        lost("it does not answer")
    }

    /// The link, and what has arrived over it but was not heard yet.
    pub fn into_link(self) -> (Box<dyn Link>, Bytes) {
        (self.link, self.unread.freeze())
    }

    pub fn listen(&mut self, patience: Duration) -> Result<Heard> {
        loop {
            if let Some(heard) = take(&mut self.unread, &self.marker) {
                return Ok(heard);
            }
            match self.link.receive(patience) {
                Ok(Some(bytes)) => self.unread.extend_from_slice(&bytes),
                Ok(None) => return Err(lost("it has stopped")),
                Err(cause) if cause.kind() == ErrorKind::TimedOut => return Ok(Heard::Nothing),
                Err(cause) => return Err(lost(cause)),
            }
        }
    }

    /// Hands `output` all that comes before the next note.
    pub fn await_note(&mut self, patience: Duration, output: &mut dyn FnMut(&[u8])) -> Result<String> {
        let start = Instant::now();
        while let Some(left) = patience.checked_sub(start.elapsed()) {
            match self.listen(left)? {
                Heard::Output(bytes) => output(&bytes),
                Heard::Note(note) => return Ok(note),
                Heard::Nothing => {}
            }
        }
        Err(self.give_up())
    }

    /// Has the shell itself, and not a subshell, run `request` as its last.
    pub fn conclude(mut self, request: &Request, patience: Duration) -> Result<()> {
        self.send(&Request([&request.0[..], b"; hunt_note done; exit"].concat()))?;
        self.await_note(patience, &mut |_| ()).map(drop)
    }

    /// Starts a function, whose reply must be finished before the next request.
    pub fn begin(&mut self, request: &Request) -> Result<Reply<'_>> {
        self.send(&Request([b"hunt_call ", &request.0[..]].concat()))?;
        Ok(Reply { session: self, chunk: Bytes::new(), end: None })
    }

    pub fn call(&mut self, request: &Request) -> Result<Answer<Vec<u8>>> {
        let mut reply = self.begin(request)?;
        let mut output = Vec::new();
        // `finish` tells why reading failed.
        let _ = reply.read_to_end(&mut output);
        Ok(reply.finish()?.map(|()| output))
    }

    /// Calls a function whose failure reads "cannot `action`".
    pub fn demand(&mut self, request: &Request, action: impl Display) -> Result<Vec<u8>> {
        self.call(request)?.or_cannot(action)
    }

    /// Calls a function that says `ready`, and then reads `data`.
    pub fn feed(&mut self, request: &Request, data: &[u8]) -> Result<Answer<()>> {
        let mut reply = self.begin(request)?;
        match reply.session.await_note(LONGEST_SILENCE, &mut |_| ())? {
            note if note == "ready" => reply.session.send_data(data)?,
            status => reply.end = Some(Ok(status)),
        }
        reply.finish()
    }
}

/// Reads as a function's output.
pub struct Reply<'a> {
    session: &'a mut Session,
    chunk: Bytes,
    /// The function's status, once the output is over.
    end: Option<Result<String>>,
}

impl Reply<'_> {
    /// Makes `chunk` the next piece of output.
    fn advance(&mut self) {
        match self.session.listen(LONGEST_SILENCE) {
            Ok(Heard::Output(bytes)) => self.chunk = bytes,
            Ok(Heard::Note(status)) => self.end = Some(Ok(status)),
            Ok(Heard::Nothing) => self.end = Some(Err(self.session.give_up())),
            Err(error) => self.end = Some(Err(error)),
        }
    }

    /// Skips what is left of the output.
    pub fn finish(mut self) -> Result<Answer<()>> {
        let status = loop {
            match self.end.take() {
                Some(status) => break status?,
                None => self.advance(),
            }
        };
        let mut complaints = BString::default();
        self.session.await_note(LONGEST_SILENCE, &mut |bytes| complaints.push_str(bytes))?;
        if complaints.is_empty() {
            complaints = format!("exit code {status}").into();
        }
        Ok(if status == "0" { Ok(()) } else { Err(complaints.lines().next().unwrap_or_default().into()) })
    }
}

impl Read for Reply<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            match &self.end {
                None => self.advance(),
                Some(Ok(_)) => return Ok(0),
                Some(Err(error)) => return Err(io::Error::other(error.clone())),
            }
        }
        (&mut self.chunk).reader().read(buffer)
    }
}

/// Takes output or a note from the front of `unread`, leaving what may be the start of a note.
fn take(unread: &mut BytesMut, marker: &[u8]) -> Option<Heard> {
    let output_length = unread.find(marker).unwrap_or_else(|| {
        let cut_short = (1..marker.len()).rev().find(|&length| unread.ends_with(&marker[..length]));
        unread.len() - cut_short.unwrap_or(0)
    });
    if output_length > 0 {
        return Some(Heard::Output(unread.split_to(output_length).freeze()));
    }
    let end = unread.find_byte(b'\n')?;
    let line = unread.split_to(end + 1);
    Some(Heard::Note(line[marker.len()..end].to_str_lossy().into_owned()))
}

pub fn lost(cause: impl Display) -> Error {
    Error::cannot_run(format!("lost the container: {cause}"))
        .with_help("check that the container engine is running; the same command resumes")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_note_is_told_from_output_wherever_the_stream_is_cut(output in "[\x1eke\n]{0,20}", size in 1..12_usize) {
            let (mut unread, mut heard, mut notes) = (BytesMut::new(), Vec::new(), Vec::new());
            for piece in format!("{output}\x1ekeyexited 0\n").as_bytes().chunks(size) {
                unread.extend_from_slice(piece);
                while let Some(next) = take(&mut unread, b"\x1ekey") {
                    match next {
                        Heard::Output(bytes) => heard.extend(bytes),
                        Heard::Note(note) => notes.push(note),
                        Heard::Nothing => {}
                    }
                }
            }
            prop_assert_eq!(heard, output.as_bytes());
            prop_assert_eq!(notes, ["exited 0"]);
        }
    }
}
