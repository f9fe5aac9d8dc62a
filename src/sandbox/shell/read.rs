//! Moves files out of the container, as tar streams.

use std::collections::HashSet;
use std::io::Read;

use bstr::{BStr, BString, ByteSlice};

use super::{ROOT, ShellSandbox, paths};
use crate::base::{Context, Result};
use crate::sandbox::Visit;

const ACTION: &str = "read files in the container";

/// Hands each wanted file of a series of archives to a visitor, once.
struct Unpacker<'a, 'v> {
    visit: &'a mut Visit<'v>,
    wanted: HashSet<BString>,
    visited: HashSet<BString>,
    /// An archive holds the content of a file with several names only under the first.
    other_names: Vec<BString>,
}

impl Unpacker<'_, '_> {
    /// `folder` is what the archive's names are relative to: empty, or ending with a slash.
    fn unpack(&mut self, archive: &mut dyn Read, folder: &[u8]) -> Result<()> {
        for entry in tar::Archive::new(archive).entries().or_cannot(ACTION)? {
            let mut entry = entry.or_cannot(ACTION)?;
            let path = BString::from([folder, &entry.path_bytes()].concat());
            let is_wanted =
                paths::parents(&path).chain([path.as_bstr()]).any(|top| self.wanted.contains(top));
            let Some(name) = paths::in_workspace(&path).filter(|_| is_wanted) else { continue };
            let kind = entry.header().entry_type();
            if kind.is_hard_link() {
                self.other_names.push(path);
            } else if kind.is_file() && self.visited.insert(path.clone()) {
                (self.visit)(name, &mut entry)?;
            }
        }
        Ok(())
    }
}

impl ShellSandbox {
    /// `tops` are paths from the root folder.
    pub(super) fn read_files(&mut self, tops: Vec<BString>, visit: &mut Visit<'_>) -> Result<()> {
        let wanted = tops.iter().cloned().collect();
        let mut unpacker = Unpacker { visit, wanted, visited: HashSet::new(), other_names: Vec::new() };
        self.fetch(&tops, &mut unpacker)?;
        for path in std::mem::take(&mut unpacker.other_names) {
            if !unpacker.visited.contains(&path) {
                self.fetch(&[path], &mut unpacker)?;
            }
        }
        Ok(())
    }

    fn fetch(&mut self, tops: &[BString], unpacker: &mut Unpacker) -> Result<()> {
        if !self.has_file_tools {
            return self.fetch_through_engine(tops, unpacker);
        }
        for request in paths::requests("hunt_if_present hunt_pack", tops) {
            let mut reply = self.session.begin(&request)?;
            let unpacked = unpacker.unpack(&mut reply, b"");
            reply.finish()?.or_cannot(ACTION)?;
            unpacked?;
        }
        Ok(())
    }

    fn fetch_through_engine(&mut self, tops: &[BString], unpacker: &mut Unpacker) -> Result<()> {
        for request in paths::requests("hunt_if_present hunt_print_real", tops) {
            let present = self.session.demand(&request, ACTION)?;
            for top in paths::records(&present).map(nearest_nameable) {
                let folder = &top[..top.rfind('/').map_or(0, |slash| slash + 1)];
                unpacker.unpack(&mut self.container.download(&format!("{ROOT}/{top}")), folder.as_bytes())?;
            }
        }
        Ok(())
    }
}

/// `path`, or the nearest folder above it that can be named to an engine: all take only UTF-8, and Podman
/// takes it for a glob.
fn nearest_nameable(path: &BStr) -> &str {
    let mut outwards = std::iter::once(path).chain(paths::parents(path).rev());
    outwards
        .find_map(|path| path.to_str().ok().filter(|path| !path.contains(['*', '?', '[', '\\'])))
        .unwrap_or(paths::WORKSPACE)
}
