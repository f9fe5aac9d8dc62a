//! Moves files into the container.

use std::collections::{BTreeSet, HashSet};

use bstr::{BString, ByteSlice};

use super::ShellSandbox;
use super::archive::{Archive, FULL_BYTES};
use super::paths;
use super::session::Request;
use crate::base::{Context, Result};
use crate::sandbox::{Entry, Kind};

const ACTION: &str = "write files in the container";

const BLOCK_BYTES: usize = 512;

/// Entries, with paths from the root folder, that can be unpacked in any order.
#[derive(Default)]
struct Batch {
    entries: Vec<Entry>,
    files_and_links: HashSet<BString>,
    bytes: usize,
}

impl Batch {
    /// Tar programs put off making links, so nothing may replace one, or go through one, of the same archive.
    fn has_room_for(&self, entry: &Entry) -> bool {
        let mut touched = paths::parents(&entry.path).chain([entry.path.as_bstr()]);
        self.bytes < FULL_BYTES && !touched.any(|path| self.files_and_links.contains(path))
    }

    fn add(&mut self, entry: Entry) {
        if entry.kind != Kind::Folder {
            self.files_and_links.insert(entry.path.clone());
        }
        self.bytes += entry.bytes.len() + 2 * BLOCK_BYTES;
        self.entries.push(entry);
    }
}

impl ShellSandbox {
    pub(super) fn write_entries(&mut self, entries: &mut dyn Iterator<Item = Result<Entry>>) -> Result<()> {
        let mut batch = Batch::default();
        for entry in entries {
            let mut entry = entry?;
            entry.path = paths::one_from_root(entry.path.as_bstr())?;
            if !batch.has_room_for(&entry) {
                self.send_batch(&std::mem::take(&mut batch).entries)?;
            }
            batch.add(entry);
        }
        self.send_batch(&batch.entries)
    }

    /// Makes the folders at `paths`, from the root folder, unless they are there.
    pub(super) fn make_folders(&mut self, paths: &[&str]) -> Result<()> {
        let folder = |&path: &&str| Entry { path: path.into(), kind: Kind::Folder, bytes: Vec::new() };
        self.send_batch(&paths.iter().map(folder).collect::<Vec<_>>())
    }

    fn send_batch(&mut self, entries: &[Entry]) -> Result<()> {
        let (folders, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| entry.kind == Kind::Folder);
        let folders: Vec<_> = folders.iter().map(|folder| folder.path.clone()).collect();
        for request in paths::requests("hunt_if_present hunt_make_way", &folders) {
            self.session.demand(&request, ACTION)?;
        }
        // Left to itself, an engine would give the parents that it makes to root.
        let parents = entries.iter().flat_map(|entry| paths::parents(&entry.path));
        let needed: BTreeSet<_> = parents.chain(folders.iter().map(|path| path.as_bstr())).collect();
        let mut missing = Vec::new();
        for request in paths::requests("hunt_missing", &Vec::from_iter(needed)) {
            missing.extend(self.session.demand(&request, ACTION)?);
        }
        if missing.is_empty() && others.is_empty() {
            return Ok(());
        }

        let mut archive = self.new_archive()?;
        for path in paths::records(&missing) {
            archive.add(path, Kind::Folder, &[]).or_cannot(ACTION)?;
        }
        for entry in others {
            archive.add(&entry.path, entry.kind, &entry.bytes).or_cannot(ACTION)?;
        }
        self.unpack(&mut archive)
    }

    pub(super) fn new_archive(&self) -> Result<Archive> {
        // The container's own tar is told to use the time at which it unpacks.
        let time = if self.has_file_tools { None } else { Some(self.container.clock()?) };
        Ok(Archive::new(self.owner, time))
    }

    /// Sends what `archive` holds, leaving it empty.
    pub(super) fn unpack(&mut self, archive: &mut Archive) -> Result<()> {
        let bytes = archive.take().or_cannot(ACTION)?;
        if !self.has_file_tools {
            return self.container.upload(bytes);
        }
        self.session
            .feed(&Request::new("hunt_unpack").arg(bytes.len().to_string()), &bytes)?
            .or_cannot(ACTION)
    }
}
