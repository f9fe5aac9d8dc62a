//! Brings a sandbox's files to a given tree by sending only the difference.

use std::collections::HashSet;

use bstr::{BStr, BString, ByteSlice};

use crate::base::{Cancel, Result};
use crate::recipe::Cache;
use crate::repo::{File, FileKind, Tree};
use crate::sandbox::{Command, Entry, Found, Kind, Sandbox, Survey};

pub struct Workspace {
    pub sandbox: Box<dyn Sandbox>,
    laid: Tree,
    /// The workspace just after `laid` was written.
    pristine: Survey,
    caches: Vec<Cache>,
}

impl Workspace {
    pub fn new(sandbox: Box<dyn Sandbox>) -> Self {
        Self { sandbox, laid: Tree::default(), pristine: Survey::new(), caches: Vec::new() }
    }

    /// Makes the workspace hold `wanted` and nothing else, whatever earlier steps did to it.
    pub fn lay(&mut self, wanted: Tree, cancel: &Cancel) -> Result<()> {
        // If this is interrupted, nothing is taken for intact next time.
        let pristine = std::mem::take(&mut self.pristine);
        let found = self.sandbox.survey()?;
        let mut folders = HashSet::new();
        for (path, file) in wanted.iter() {
            let itself = (file.kind == FileKind::Folder).then_some(path);
            itself.into_iter().chain(Tree::parents(path).rev()).all(|folder| folders.insert(folder));
        }
        let is_right = |path: &BStr, now: &Found| {
            is_intact(pristine.get(path), now)
                && if now.is_folder {
                    folders.contains(path)
                } else {
                    wanted.get(path) == self.laid.get(path)
                }
        };
        let wrong: HashSet<&BStr> = found
            .iter()
            .map(|(path, now)| (path.as_bstr(), now))
            .filter(|(path, now)| !is_right(path, now))
            .map(|(path, _)| path)
            .collect();
        self.sandbox.remove(&outermost(&wrong))?;

        let stays =
            |path: &BStr| found.contains_key(path) && !wrong.contains(path) && !is_inside(&wrong, path);
        let missing = wanted.iter().filter(|(path, _)| !stays(path));
        self.sandbox.write(&mut missing.map(|(path, file)| entry(path, file, cancel)))?;
        self.sandbox.stamp()?;
        self.pristine = self.sandbox.survey()?;
        self.laid = wanted;
        Ok(())
    }

    pub fn laid(&self) -> &Tree {
        &self.laid
    }

    /// Writes `files` over whatever is there now, even a folder, or a link where they need a folder.
    pub fn put(&mut self, files: &Tree, cancel: &Cancel) -> Result<()> {
        let found = self.sandbox.survey()?;
        let mut obstacles = HashSet::new();
        for (path, _) in files.iter() {
            obstacles.extend(
                Tree::parents(path).filter(|parent| found.get(*parent).is_some_and(|it| !it.is_folder)),
            );
            obstacles.extend(found.contains_key(path).then_some(path));
        }
        self.sandbox.remove(&outermost(&obstacles))?;
        self.sandbox.write(&mut files.iter().map(|(path, file)| entry(path, file, cancel)))
    }

    /// The files that steps have made or changed since `checkpoint`, a survey of the tree now laid.
    pub fn written_files(&mut self, checkpoint: &Survey) -> Result<Vec<BString>> {
        let found = self.sandbox.survey()?.into_iter().filter(|(path, now)| {
            // Where it cannot be told, a file that was laid is taken for unchanged.
            !now.is_folder
                && !is_intact(checkpoint.get(path), now)
                && self.pristine.get(path).is_none_or(|before| before.fingerprint.is_some() && before != now)
        });
        let mut paths: Vec<_> = found.map(|(path, _)| path).collect();
        paths.sort();
        Ok(paths)
    }

    /// Goes back to `checkpoint`, an earlier survey, if that takes no more than deleting new files.
    pub fn rewind(&mut self, checkpoint: &Survey) -> Result<bool> {
        let found = self.sandbox.survey()?;
        if !checkpoint
            .iter()
            .all(|(path, before)| found.get(path).is_some_and(|now| is_intact(Some(before), now)))
        {
            return Ok(false);
        }
        let new = found.keys().filter(|path| !checkpoint.contains_key(*path)).map(|path| path.as_bstr());
        self.sandbox.remove(&outermost(&new.collect()))?;
        Ok(true)
    }

    /// Readies caches that this sandbox has not used yet.
    pub fn provide(&mut self, caches: &[Cache], cancel: &Cancel) -> Result<()> {
        for cache in caches {
            if self.caches.contains(cache) {
                continue;
            }
            match cache {
                Cache::Folder(path) => self.sandbox.persist(path)?,
                Cache::Variable(name) => {
                    let script = format!("mkdir -p {}", crate::base::shell_word(&self.cache_folder(name)));
                    let command = Command { script, ..Command::default() };
                    self.sandbox.run(
                        &command,
                        std::time::Duration::from_secs(60),
                        &mut std::io::sink(),
                        cancel,
                    )?;
                }
            }
            self.caches.push(cache.clone());
        }
        Ok(())
    }

    pub fn cache_folder(&self, variable: &str) -> String {
        format!("{}/{variable}", self.sandbox.folders().cache)
    }
}

fn is_intact(before: Option<&Found>, now: &Found) -> bool {
    now.fingerprint.is_some() && before == Some(now)
}

fn is_inside(folders: &HashSet<&BStr>, path: &BStr) -> bool {
    !folders.is_empty() && Tree::parents(path).any(|parent| folders.contains(parent))
}

fn outermost<'a>(paths: &HashSet<&'a BStr>) -> Vec<&'a BStr> {
    paths.iter().copied().filter(|path| !is_inside(paths, path)).collect()
}

fn entry(path: &BStr, file: &File, cancel: &Cancel) -> Result<Entry> {
    cancel.check()?;
    let kind = match file.kind {
        FileKind::Plain => Kind::File,
        FileKind::Executable => Kind::Executable,
        FileKind::Link => Kind::Link,
        FileKind::Folder => Kind::Folder,
    };
    Ok(Entry { path: path.to_owned(), kind, bytes: file.bytes(cancel)? })
}
