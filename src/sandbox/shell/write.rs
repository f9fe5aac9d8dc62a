//! Moves files into the container, as tar archives of a bounded size.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read};

use bstr::{BString, ByteSlice};
use jiff::Timestamp;
use tar::{EntryType, Header};

use super::ShellSandbox;
use super::paths::{self, PATHS_IN_A_REQUEST, WORKSPACE};
use super::session::Request;
use crate::base::{Context, Result};
use crate::sandbox::{Entry, Kind};

const ACTION: &str = "write files in the container";

/// An archive is sent once it is this large.
const BATCH_BYTES: usize = 16 << 20;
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
        self.bytes < BATCH_BYTES && !touched.any(|path| self.files_and_links.contains(path))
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
        for request in paths::requests_on_present("hunt_make_way", &folders) {
            self.session.call(&request)?.or_cannot(ACTION)?;
        }
        // Left to itself, an engine would give the parents that it makes to root.
        let parents = entries.iter().flat_map(|entry| paths::parents(&entry.path));
        let needed: BTreeSet<_> = parents.chain(folders.iter().map(|path| path.as_bstr())).collect();
        let mut missing = Vec::new();
        for paths in Vec::from_iter(needed).chunks(PATHS_IN_A_REQUEST) {
            missing.extend(self.session.call(&Request::new("hunt_missing").args(paths))?.or_cannot(ACTION)?);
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
        self.unpack(archive)
    }

    fn new_archive(&self) -> Result<Archive> {
        // The container's own tar is told to use the time at which it unpacks.
        let time = if self.has_file_tools { None } else { Some(self.container.clock()?) };
        Ok(Archive { builder: tar::Builder::new(Vec::new()), owner: self.owner, time })
    }

    fn unpack(&mut self, archive: Archive) -> Result<()> {
        let bytes = archive.builder.into_inner().or_cannot(ACTION)?;
        if !self.has_file_tools {
            return self.container.upload(bytes);
        }
        self.session
            .feed(&Request::new("hunt_unpack").arg(bytes.len().to_string()), &bytes)?
            .or_cannot(ACTION)
    }

    /// Without `touch`, the only way to set a file's time is to write it again.
    pub(super) fn stamp_through_engine(&mut self) -> Result<()> {
        self.make_folders(&[WORKSPACE])?;
        let mut archive = self.new_archive()?;
        let (owner, time) = (archive.owner, archive.time);
        // An engine does one thing at a time with a container's files, so the download must end first.
        let mut spool = tempfile::tempfile().or_cannot(ACTION)?;
        let workspace = format!("{}/{WORKSPACE}", super::ROOT);
        io::copy(&mut self.container.download(&workspace), &mut spool).or_cannot(ACTION)?;
        io::Seek::rewind(&mut spool).or_cannot(ACTION)?;
        for entry in tar::Archive::new(io::BufReader::new(spool)).entries().or_cannot(ACTION)? {
            archive.copy(&mut entry.or_cannot(ACTION)?).or_cannot(ACTION)?;
            if archive.builder.get_ref().len() > BATCH_BYTES {
                let next = Archive { builder: tar::Builder::new(Vec::new()), owner, time };
                self.unpack(std::mem::replace(&mut archive, next))?;
            }
        }
        self.unpack(archive)
    }
}

struct Archive {
    builder: tar::Builder<Vec<u8>>,
    owner: (u64, u64),
    /// Every entry's modification time.
    time: Option<Timestamp>,
}

impl Archive {
    fn add(&mut self, path: &[u8], kind: Kind, bytes: &[u8]) -> io::Result<()> {
        match kind {
            Kind::File => self.append(path, EntryType::Regular, 0o644, &[], bytes),
            Kind::Executable => self.append(path, EntryType::Regular, 0o755, &[], bytes),
            Kind::Link => self.append(path, EntryType::Symlink, 0o777, bytes, &[]),
            Kind::Folder => self.append(path, EntryType::Directory, 0o755, &[], &[]),
        }
    }

    fn copy(&mut self, entry: &mut tar::Entry<impl Read>) -> io::Result<()> {
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        let (header, target) = (entry.header(), entry.link_name_bytes().unwrap_or_default());
        self.append(&entry.path_bytes(), header.entry_type(), header.mode()?, &target, &content)
    }

    fn append(
        &mut self,
        path: &[u8],
        kind: EntryType,
        mode: u32,
        target: &[u8],
        content: &[u8],
    ) -> io::Result<()> {
        if let Some(time) = self.time {
            // The header's own field drops the fraction, and a file must not look older than the last build.
            let exact = format!("{}.{:09}", time.as_second(), time.subsec_nanosecond());
            self.builder.append_pax_extensions([("mtime", exact.as_bytes())])?;
        }
        let mut header = self.header(kind, mode, content.len());
        // The library's setters tidy paths, and a link's target must stay as it was written.
        let fields = header.as_old_mut();
        self.set_name(&mut fields.name, EntryType::GNULongName, path)?;
        self.set_name(&mut fields.linkname, EntryType::GNULongLink, target)?;
        header.set_cksum();
        self.builder.append(&header, content)
    }

    /// Fills a header's `field`, putting a `name` that does not fit into an entry of its own.
    fn set_name(&mut self, field: &mut [u8; 100], overflow: EntryType, name: &[u8]) -> io::Result<()> {
        let fitting = name.len().min(field.len());
        field[..fitting].copy_from_slice(&name[..fitting]);
        if name.len() < field.len() {
            return Ok(());
        }
        let mut header = self.header(overflow, 0o644, name.len() + 1);
        self.builder.append_data(&mut header, "@LongLink", name.chain(&[0][..]))
    }

    fn header(&self, kind: EntryType, mode: u32, size: usize) -> Header {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(size as u64);
        header.set_uid(self.owner.0);
        header.set_gid(self.owner.1);
        header
    }
}
