//! The host's stand-in for an image id: what can be known of the tools that a trial's commands use.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use regex::{Captures, Regex};

use super::toolchains::words;
use crate::base::{Cancel, Reads, lock, output_of};

/// Files that are read as programs without being executable. Other files that a command names may
/// be ones that it writes, which would change the key of every trial.
const PROGRAM_ENDINGS: [&str; 9] = ["sh", "bash", "py", "js", "rb", "pl", "awk", "mk", "jar"];

const VERSION_PATIENCE: std::time::Duration = std::time::Duration::from_secs(20);

/// What version commands printed. Watch mode keeps it.
#[derive(Default)]
pub struct Versions(Mutex<HashMap<String, String>>);

impl Versions {
    pub fn of(&self, command: &str, cancel: &Cancel) -> String {
        let run = || {
            let mut shell = Command::new("/bin/sh");
            shell
                .args(["-c", command])
                .current_dir("/")
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let output = shell.spawn().ok().and_then(|child| output_of(child, VERSION_PATIENCE, cancel).ok());
            format!("{:?}", output.map(|output| blake3::hash(&[output.stdout, output.stderr].concat())))
        };
        lock(&self.0).entry(command.to_owned()).or_insert_with(run).clone()
    }
}

/// The programs outside the tree that commands name, as they were when a run first asked.
pub struct Programs {
    reads: Reads,
    known: Mutex<HashMap<String, Option<String>>>,
}

impl Programs {
    pub fn new(reads: Reads) -> Self {
        Self { reads, known: Mutex::default() }
    }

    /// `env` is what the commands get on top of hunt's own environment.
    pub fn describe(&self, commands: &str, env: &[(String, String)]) -> BTreeSet<String> {
        // Quotes may hold a nested command, or one path with spaces, so both readings count.
        let unquoted = commands.lines().filter_map(shlex::split).flatten().collect::<Vec<_>>();
        let unquoted = unquoted.iter().map(|word| word.trim_matches([';', '&', '|', '(', ')']));
        let mut known = lock(&self.known);
        let describe = |word: &str| {
            known.entry(expand(word, env)).or_insert_with_key(|word| self.identify(word)).clone()
        };
        words(commands).chain(unquoted).filter_map(describe).collect()
    }

    fn identify(&self, word: &str) -> Option<String> {
        let in_home = word.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let named = in_home.or_else(|| word.starts_with('/').then(|| PathBuf::from(word)));
        let path = named.clone().or_else(|| which::which(word).ok().filter(|_| !word.contains('/')))?;
        let found = path.metadata().ok().filter(|found| found.is_file())?;
        if found.mode() & 0o111 == 0 && !has_program_ending(&path) {
            return None;
        }
        // Scripts of the user's own change often, and within one tick of a coarse clock.
        if named.is_some() && found.len() < 1 << 20 {
            self.reads.note(&path);
            return Some(format!("{word} {}", blake3::hash(&std::fs::read(&path).ok()?)));
        }
        Some(format!(
            "{:?} {} {} {}",
            path.canonicalize().ok()?,
            found.len(),
            found.mtime(),
            found.mtime_nsec()
        ))
    }
}

/// `word` with the variables filled in whose values are known before the step starts.
fn expand(word: &str, env: &[(String, String)]) -> String {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\$(\w+|\{\w+\})").expect("a valid pattern"));
    let value = |found: &Captures<'_>| {
        let name = found[1].trim_matches(['{', '}']);
        let given = env.iter().rfind(|(given, _)| given == name).map(|(_, value)| value.clone());
        let inherited = || std::env::var(name).ok().filter(|_| !matches!(name, "PWD" | "OLDPWD" | "TMPDIR"));
        given.or_else(inherited).unwrap_or_else(|| found[0].to_owned())
    };
    VARIABLE.replace_all(word, value).into_owned()
}

fn has_program_ending(path: &Path) -> bool {
    path.extension().is_some_and(|ending| PROGRAM_ENDINGS.iter().any(|known| ending == *known))
}
