//! Tar archives in memory, with names of any length and any bytes.

use std::io::{self, Read};

use jiff::Timestamp;
use tar::{EntryType, Header};

use crate::sandbox::Kind;

/// An archive is sent once it is this large, which bounds the memory that a large tree takes.
pub const FULL_BYTES: usize = 16 << 20;

pub struct Archive {
    builder: tar::Builder<Vec<u8>>,
    owner: (u64, u64),
    /// Every entry's modification time.
    time: Option<Timestamp>,
}

impl Archive {
    pub fn new(owner: (u64, u64), time: Option<Timestamp>) -> Self {
        Self { builder: tar::Builder::new(Vec::new()), owner, time }
    }

    pub fn is_full(&self) -> bool {
        self.builder.get_ref().len() >= FULL_BYTES
    }

    /// The finished archive of all that was added since the last call.
    pub fn take(&mut self) -> io::Result<Vec<u8>> {
        std::mem::replace(&mut self.builder, tar::Builder::new(Vec::new())).into_inner()
    }

    pub fn add(&mut self, path: &[u8], kind: Kind, bytes: &[u8]) -> io::Result<()> {
        match kind {
            Kind::File => self.append(path, EntryType::Regular, 0o644, &[], bytes),
            Kind::Executable => self.append(path, EntryType::Regular, 0o755, &[], bytes),
            Kind::Link => self.append(path, EntryType::Symlink, 0o777, bytes, &[]),
            Kind::Folder => self.append(path, EntryType::Directory, 0o755, &[], &[]),
        }
    }

    pub fn copy(&mut self, entry: &mut tar::Entry<impl Read>) -> io::Result<()> {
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
