//! hunt as Go's cache program (`GOCACHEPROG`, from Go 1.24). It reads the user's build cache, so that
//! nothing is compiled twice, and writes only to its own, which it keeps small.

use std::fs;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

/// The first argument that makes hunt act as the cache program.
pub const ARGUMENT: &str = "--go-cache";

const MAX_BYTES: u64 = 1 << 30;
/// How often the size is looked at, and how long a file is safe after a build has asked for it.
const TRIM_INTERVAL: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
struct Request {
    #[serde(rename = "ID")]
    id: u64,
    #[serde(rename = "Command")]
    command: String,
    #[serde(default, rename = "ActionID")]
    action: String,
    #[serde(default, rename = "OutputID")]
    output: String,
    #[serde(default, rename = "BodySize")]
    body_size: u64,
}

/// A folder in Go's own layout: `ID-a` names an output, and `ID-d` holds one.
struct Cache(PathBuf);

pub fn main() -> ExitCode {
    let cache = |variable| Cache(std::env::var_os(variable).unwrap_or_default().into());
    match serve(&cache("GOCACHE"), &cache("HUNT_USERS_GOCACHE")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("hunt's cache for Go: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn serve(own: &Cache, users: &Cache) -> io::Result<()> {
    let answer = |response: Value| io::stdout().write_all(format!("{response}\n").as_bytes());
    let decode = |text: &str| BASE64_STANDARD.decode(text.trim_matches('"')).map_err(io::Error::other);
    answer(json!({"ID": 0, "KnownCommands": ["get", "put", "close"]}))?;
    let mut lines = io::stdin().lock().lines().filter(|line| !line.as_ref().is_ok_and(String::is_empty));
    while let Some(line) = lines.next() {
        let request: Request = serde_json::from_str(&line?)?;
        let action = hex::encode(decode(&request.action)?);
        let mut response = match request.command.as_str() {
            "get" => own
                .get(&action, true)
                .or_else(|| users.get(&action, false))
                .unwrap_or_else(|| json!({"Miss": true})),
            "put" => {
                let body = if request.body_size > 0 {
                    decode(&lines.next().transpose()?.unwrap_or_default())?
                } else {
                    Vec::new()
                };
                json!({"DiskPath": own.put(&action, &hex::encode(decode(&request.output)?), &body)?})
            }
            _ => {
                own.trim();
                json!({})
            }
        };
        response["ID"] = request.id.into();
        answer(response)?;
    }
    Ok(())
}

impl Cache {
    fn path(&self, id: &str, kind: char) -> PathBuf {
        self.0.join(id.get(..2).unwrap_or_default()).join(format!("{id}-{kind}"))
    }

    fn get(&self, action: &str, marks_use: bool) -> Option<Value> {
        let index = self.path(action, 'a');
        let entry = fs::read_to_string(&index).ok().filter(|_| self.0.is_absolute())?;
        let ["v1", _, output, size, nanoseconds] = entry.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (path, size) = (self.path(output, 'd'), size.parse::<u64>().ok()?);
        path.metadata().ok().filter(|found| found.is_file() && found.len() == size)?;
        for used in [&index, &path].into_iter().filter(|_| marks_use) {
            fs::File::open(used).and_then(|file| file.set_modified(SystemTime::now())).ok()?;
        }
        let time = jiff::Timestamp::from_nanosecond(nanoseconds.parse().ok()?).ok()?.to_string();
        Some(
            json!({"OutputID": BASE64_STANDARD.encode(hex::decode(output).ok()?), "Size": size, "Time": time, "DiskPath": path}),
        )
    }

    fn put(&self, action: &str, output: &str, body: &[u8]) -> io::Result<PathBuf> {
        let (path, now) = (self.path(output, 'd'), jiff::Timestamp::now().as_nanosecond());
        write_whole(&path, body)?;
        write_whole(
            &self.path(action, 'a'),
            format!("v1 {action} {output} {:>20} {now:>20}\n", body.len()).as_bytes(),
        )?;
        Ok(path)
    }

    /// Deletes the files that have gone unused longest, down to the limit.
    fn trim(&self) {
        let age = |found: &fs::Metadata| {
            found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
        };
        let marker = self.0.join("trimmed-by-hunt");
        if marker.metadata().is_ok_and(|found| age(&found) < TRIM_INTERVAL) || fs::write(&marker, "").is_err()
        {
            return;
        }
        let list = |folder: &Path| folder.read_dir().into_iter().flatten().flatten();
        let entries = list(&self.0).flat_map(|folder| list(&folder.path()));
        let mut files: Vec<_> = entries
            .filter_map(|entry| entry.metadata().ok().map(|it| (age(&it), it.len(), entry.path())))
            .collect();
        files.sort();
        let mut kept = 0;
        for (age, size, path) in files {
            kept += size;
            if kept > MAX_BYTES && age > TRIM_INTERVAL {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Other workers never see half a file.
fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    Ok(draft.persist(path).map(drop)?)
}
