//! Copies each trial's logs and reports from the store to where the user can open them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::{Context, Result, remove_all};
use crate::repo::{Oid, short_id};
use crate::trial::Store;

pub struct Logs {
    root: PathBuf,
    /// By observation.
    folders: HashMap<i64, PathBuf>,
    runs: HashMap<Oid, usize>,
}

impl Logs {
    /// Clears the logs of the last run.
    pub fn start(out: &Path) -> Result<Self> {
        let root = out.join("trials");
        // `--out` may name a folder that holds other things.
        let is_ours = |name: &str| {
            name.split('.')
                .next()
                .is_some_and(|id| id.len() == 10 && id.bytes().all(|b| b.is_ascii_hexdigit()))
        };
        for entry in root.read_dir().into_iter().flatten().flatten() {
            if is_ours(&entry.file_name().to_string_lossy()) {
                remove_all(&entry.path()).or_cannot(format_args!("delete {}", entry.path().display()))?;
            }
        }
        Ok(Self { root, folders: HashMap::new(), runs: HashMap::new() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder with the files of `observation`, written the first time that it is asked for.
    pub fn export(&mut self, commit: Oid, observation: i64, store: &Store) -> Result<PathBuf> {
        if let Some(folder) = self.folders.get(&observation) {
            return Ok(folder.clone());
        }
        let run = self.runs.entry(commit).and_modify(|run| *run += 1).or_insert(1);
        let folder =
            self.root.join(if *run == 1 { short_id(commit) } else { format!("{}.{run}", short_id(commit)) });
        for (name, content) in store.files(observation)? {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&folder))
                .and_then(|()| std::fs::write(&path, content))
                .or_cannot(format_args!("write {}", path.display()))?;
        }
        self.folders.insert(observation, folder.clone());
        Ok(folder)
    }

    pub fn folder(&self, observation: i64) -> Option<&Path> {
        self.folders.get(&observation).map(PathBuf::as_path)
    }
}
