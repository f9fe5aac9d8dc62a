//! Paths as the shell and archives spell them: from hunt's root folder, so that none looks like an option.

use bstr::{BStr, BString, ByteSlice};

use super::session::Request;
use crate::base::{Error, Result};

pub const WORKSPACE: &str = "work";

/// Few enough that the longest paths fit in one command's arguments.
const PATHS_IN_A_REQUEST: usize = 200;

pub fn one_from_root(path: &BStr) -> Result<BString> {
    let parts = path.split_str("/").filter(|part| !matches!(*part, b"" | b"."));
    if path.starts_with(b"/") || path.contains(&0) || parts.clone().any(|part| part == b"..") {
        return Err(Error::cannot_run(format!("`{path}` is not inside the workspace")));
    }
    Ok(bstr::join("/", std::iter::once(WORKSPACE.as_bytes()).chain(parts)).into())
}

pub fn from_root(paths: &[&BStr]) -> Result<Vec<BString>> {
    paths.iter().map(|path| one_from_root(path)).collect()
}

/// The reverse of [`one_from_root`]; `None` for the workspace itself.
pub fn in_workspace(path: &[u8]) -> Option<&BStr> {
    Some(path.strip_prefix(WORKSPACE.as_bytes())?.strip_prefix(b"/")?.as_bstr())
}

/// The folders above `path`, outermost first.
pub fn parents(path: &[u8]) -> impl DoubleEndedIterator<Item = &BStr> {
    (0..path.len()).filter(|&at| path[at] == b'/').map(|at| path[..at].as_bstr())
}

/// Requests that between them run `command` on all of `paths`.
pub fn requests(command: &str, paths: &[impl AsRef<[u8]>]) -> impl Iterator<Item = Request> {
    paths.chunks(PATHS_IN_A_REQUEST).map(move |paths| Request::new(command).args(paths))
}

/// The records of `output`, each of which ends with a zero byte.
pub fn records(output: &[u8]) -> impl Iterator<Item = &BStr> {
    output.split_str("\0").filter(|record| !record.is_empty()).map(BStr::new)
}
