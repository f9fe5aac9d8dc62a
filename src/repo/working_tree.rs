//! The user's files as they are on disk, committed or not.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bstr::{BStr, BString, ByteSlice};

use super::{File, FileKind, Repo};
use crate::base::{Cancel, Context, Reads, Result};

impl Repo {
    /// Tracked files, and untracked ones that git does not ignore. A bare repository has none.
    pub fn working_paths(&self, cancel: &Cancel) -> Result<Vec<BString>> {
        self.list_working(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"], 0, cancel)
    }

    /// Those of [`Self::working_paths`] that differ from `HEAD`.
    pub fn uncommitted_paths(&self, cancel: &Cancel) -> Result<Vec<BString>> {
        let status =
            ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"];
        self.list_working(&status, "XY ".len(), cancel)
    }

    /// The file at `path`, if there is one. A link stays a link, as it would in a commit.
    pub fn working_file(&self, path: &BStr, reads: &Reads) -> Result<Option<File>> {
        let Some(root) = self.work_tree() else { return Ok(None) };
        let path = root.join(path.to_path_lossy());
        reads.note(&path);
        match read_file(&path, false) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
            file => file.or_cannot(format_args!("read {}", path.display())),
        }
    }

    /// Whether `HEAD` has this file or folder. The empty path is the root.
    pub fn is_committed(&self, path: &str) -> bool {
        let objects = crate::base::lock(&self.objects);
        path.is_empty()
            || objects.head().and_then(|head| head.peel_to_tree()?.get_path(Path::new(path))).is_ok()
    }

    pub fn ignores(&self, path: &Path) -> bool {
        crate::base::lock(&self.objects).is_path_ignored(path).unwrap_or(false)
    }

    fn list_working(&self, arguments: &[&str], path_column: usize, cancel: &Cancel) -> Result<Vec<BString>> {
        let Some(root) = self.work_tree() else { return Ok(Vec::new()) };
        let listing =
            self.git().args(["--work-tree".as_ref(), root.as_os_str()]).args(arguments).run(cancel)?;
        let paths = listing.split_str("\0").filter_map(|record| record.get(path_column..));
        let is_file = |path: &&[u8]| {
            fs::symlink_metadata(root.join(path.to_path_lossy())).is_ok_and(|found| !found.is_dir())
        };
        Ok(paths.filter(is_file).map(BString::from).collect())
    }
}

/// The file at `top`, or all the files below it, by their paths from `top`.
pub fn files_below(top: &Path, reads: &Reads) -> Result<Vec<(BString, File)>> {
    reads.note(top);
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(top)
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build()
    {
        let path = entry.or_cannot(format_args!("read {}", top.display()))?.into_path();
        reads.note(&path);
        let file = read_file(&path, path == top).or_cannot(format_args!("read {}", path.display()))?;
        let relative = path.strip_prefix(top).unwrap_or(&path).as_os_str().as_encoded_bytes();
        files.extend(file.map(|file| (relative.into(), file)));
    }
    Ok(files)
}

/// `None` for folders, sockets and the like.
pub fn read_file(path: &Path, follows_links: bool) -> std::io::Result<Option<File>> {
    let found = if follows_links { fs::metadata(path)? } else { fs::symlink_metadata(path)? };
    Ok(if found.is_symlink() {
        Some(File::new(FileKind::Link, fs::read_link(path)?.into_os_string().into_vec()))
    } else if found.is_file() {
        let kind =
            if found.permissions().mode() & 0o100 == 0 { FileKind::Plain } else { FileKind::Executable };
        Some(File::new(kind, fs::read(path)?))
    } else {
        None
    })
}
