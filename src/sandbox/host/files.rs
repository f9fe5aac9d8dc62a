//! The files of a host workspace. Writes go through a directory handle that refuses to follow a link
//! out of the workspace.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bstr::{BStr, BString, ByteSlice, ByteVec};
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use rustix::fs::{AtFlags, Timespec, Timestamps};

use crate::base::{Context, Result, remove_all};
use crate::sandbox::{Entry, Found, Kind, Survey, Visit};

/// Longer than the coarsest clock tick of a usual kernel.
const LONGEST_TICK: Duration = Duration::from_millis(12);

pub struct Files {
    root: PathBuf,
    /// A file outside the workspace by which to read the file system's clock.
    clock: PathBuf,
}

impl Files {
    pub fn new(root: PathBuf, clock: PathBuf) -> Self {
        Self { root, clock }
    }

    fn open(&self) -> io::Result<Dir> {
        if !fs::symlink_metadata(&self.root).is_ok_and(|found| found.is_dir()) {
            remove_all(&self.root)?;
            fs::create_dir_all(&self.root)?;
        }
        Dir::open_ambient_dir(&self.root, cap_std::ambient_authority())
    }

    fn read_clock(&self) -> io::Result<(i64, i64)> {
        // Truncating would make ext4 write the file to disk each time.
        let mut file = File::options().write(true).create(true).truncate(false).open(&self.clock)?;
        file.write_all(b".")?;
        file.metadata().map(|found| changed_at(&found))
    }

    /// A time later than every change so far, if the clock is fine enough to wait for.
    fn next_tick(&self) -> io::Result<(i64, i64)> {
        let (before, start) = (self.read_clock()?, Instant::now());
        loop {
            let now = self.read_clock()?;
            if now > before || start.elapsed() > LONGEST_TICK {
                return Ok(now);
            }
            std::thread::sleep(Duration::from_micros(300));
        }
    }

    pub fn survey(&self) -> io::Result<Survey> {
        self.open()?;
        let survey = self.survey_at(self.read_clock()?)?;
        // Waiting for the clock costs milliseconds, and is needed only just after a change.
        if survey.values().all(|found| found.fingerprint.is_some()) {
            Ok(survey)
        } else {
            self.survey_at(self.next_tick()?)
        }
    }

    fn survey_at(&self, now: (i64, i64)) -> io::Result<Survey> {
        let mut survey = Survey::new();
        self.walk(b"".as_bstr(), &mut |path, entry| {
            let found = entry.metadata()?;
            let mut hasher = DefaultHasher::new();
            (found.mode(), found.ino()).hash(&mut hasher);
            if !found.is_dir() {
                (found.size(), found.mtime(), found.mtime_nsec(), changed_at(&found)).hash(&mut hasher);
            }
            // A second change within one tick of the clock would leave the same times.
            let is_settled = found.is_dir() || changed_at(&found) < now;
            let fingerprint = is_settled.then(|| hasher.finish());
            survey.insert(path.to_owned(), Found { is_folder: found.is_dir(), fingerprint });
            Ok(())
        })?;
        Ok(survey)
    }

    pub fn stamp(&self) -> io::Result<()> {
        let (tv_sec, tv_nsec) = self.read_clock()?;
        let now = Timespec { tv_sec, tv_nsec: tv_nsec as _ };
        let times = Timestamps { last_access: now, last_modification: now };
        let root = self.open()?;
        self.walk(b"".as_bstr(), &mut |path, _| {
            Ok(rustix::fs::utimensat(&root, as_path(path), &times, AtFlags::SYMLINK_NOFOLLOW)?)
        })?;
        // A survey follows, which then need not walk twice.
        self.next_tick().map(drop)
    }

    fn walk(
        &self,
        top: &BStr,
        visit: &mut dyn FnMut(&BStr, &fs::DirEntry) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut folders = vec![top.to_owned()];
        while let Some(folder) = folders.pop() {
            let entries = match fs::read_dir(self.root.join(as_path(folder.as_bstr()))) {
                // Its changed permissions, or a new parent, already mark such a folder for deletion.
                Err(cause)
                    if matches!(cause.kind(), ErrorKind::PermissionDenied | ErrorKind::InvalidFilename) =>
                {
                    continue;
                }
                entries => entries?,
            };
            for entry in entries {
                let entry = entry?;
                let mut path = folder.clone();
                if !path.is_empty() {
                    path.push(b'/');
                }
                path.push_str(entry.file_name().as_encoded_bytes());
                match visit(path.as_bstr(), &entry) {
                    Err(cause) if cause.kind() == ErrorKind::PermissionDenied => continue,
                    visited => visited?,
                }
                if entry.file_type()?.is_dir() {
                    folders.push(path);
                }
            }
        }
        Ok(())
    }

    /// Whether `path` is there, and reached without leaving the workspace.
    fn holds(&self, path: &BStr) -> io::Result<bool> {
        Ok(self.open()?.symlink_metadata(as_path(path)).is_ok())
    }

    pub fn remove(&self, path: &BStr) -> io::Result<()> {
        if self.holds(path)? { remove_all(&self.root.join(as_path(path))) } else { Ok(()) }
    }

    pub fn write(&self, entries: &mut dyn Iterator<Item = Result<Entry>>) -> Result<()> {
        let root = self.open().or_cannot("open the trial's folder")?;
        for entry in entries {
            let entry = entry?;
            write_entry(&root, &entry).or_cannot(format_args!("write {}", entry.path))?;
        }
        Ok(())
    }

    pub fn read(&self, top: &BStr, visit: &mut Visit<'_>) -> Result<()> {
        for path in self.regular_files(top).or_cannot(format_args!("list {top}"))? {
            let file = File::open(self.root.join(as_path(path.as_bstr())));
            visit(path.as_bstr(), &mut file.or_cannot(format_args!("read {path}"))?)?;
        }
        Ok(())
    }

    fn regular_files(&self, top: &BStr) -> io::Result<Vec<BString>> {
        let mut paths = Vec::new();
        match self.open()?.symlink_metadata(Path::new(".").join(as_path(top))) {
            Ok(found) if found.is_file() => paths.push(top.to_owned()),
            Ok(found) if found.is_dir() => self.walk(top, &mut |path, entry| {
                paths.extend(entry.file_type()?.is_file().then(|| path.to_owned()));
                Ok(())
            })?,
            _ => {}
        }
        Ok(paths)
    }
}

fn write_entry(root: &Dir, entry: &Entry) -> io::Result<()> {
    let path = as_path(entry.path.as_bstr());
    let create = |mode| {
        let mut file = root.open_with(path, OpenOptions::new().write(true).create_new(true).mode(mode))?;
        file.write_all(&entry.bytes)
    };
    let write = || match entry.kind {
        Kind::Folder => root.create_dir_all(path),
        Kind::Link => root.symlink_contents(as_path(entry.bytes.as_bstr()), path),
        Kind::File => create(0o644),
        Kind::Executable => create(0o755),
    };
    match write() {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => root.remove_file(path)?,
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            root.create_dir_all(path.parent().unwrap_or(path))?
        }
        written => return written,
    }
    write()
}

fn as_path(path: &BStr) -> &Path {
    use std::os::unix::ffi::OsStrExt;
    Path::new(std::ffi::OsStr::from_bytes(path))
}

fn changed_at(found: &Metadata) -> (i64, i64) {
    (found.ctime(), found.ctime_nsec())
}
