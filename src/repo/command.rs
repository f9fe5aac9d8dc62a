//! Runs the `git` command.

use std::ffi::OsStr;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use bstr::ByteSlice;
use regex::Regex;

use crate::base::{Cancel, Context, Error, GIT_LOCATION_VARIABLES, Result, output_of};

pub struct Git {
    command: Command,
    input: Vec<u8>,
}

impl Git {
    pub fn new() -> Self {
        let mut command = Command::new("git");
        for name in GIT_LOCATION_VARIABLES {
            command.env_remove(name);
        }
        // Without optional locks git leaves the index alone. libgit2 knows no replacement objects.
        command.args(["--no-optional-locks", "--no-replace-objects", "--literal-pathspecs"]);
        Self { command, input: Vec::new() }
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn config(self, key: &str, value: &str) -> Self {
        self.args(["-c", &format!("{key}={value}")])
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn inside(mut self, folder: &Path) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn input(self, input: Vec<u8>) -> Self {
        Self { input, ..self }
    }

    /// The command's output, if it succeeds.
    pub fn run(mut self, cancel: &Cancel) -> Result<Vec<u8>> {
        let mut complaints = tempfile::tempfile().or_cannot("create a temporary file")?;
        let stderr = complaints.try_clone().or_cannot("create a temporary file")?;
        let mut child =
            match self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr).spawn() {
                Err(cause) if cause.kind() == ErrorKind::NotFound => {
                    return Err(Error::cannot_run("cannot find `git`")
                        .with_help("install git and put it on the PATH"));
                }
                spawned => spawned.or_cannot("run git")?,
            };
        if let Some(mut stdin) = child.stdin.take().filter(|_| !self.input.is_empty()) {
            std::thread::spawn(move || stdin.write_all(&self.input));
        }
        let output = output_of(child, Duration::MAX, cancel)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        cancel.check()?;
        let mut text = Vec::new();
        complaints.rewind().and_then(|()| complaints.read_to_end(&mut text)).or_cannot("run git")?;
        Err(Error::cannot_run(format!("git failed: {}", without_password(text.to_str_lossy().trim()))))
    }
}

/// `text` with the credentials taken out of any URL in it.
pub fn without_password(text: &str) -> String {
    static CREDENTIALS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("://[^/ ]*@").expect("a valid pattern"));
    CREDENTIALS.replace_all(text, "://").into_owned()
}
