//! Numbered scratch folders. A lock shows that one is in use, so that after a crash the next run can
//! tell what to clear. The numbers repeat from run to run, which keeps path-keyed build caches warm.

use std::path::{Path, PathBuf};

use super::system;
use crate::base::{Context, Home, Lock, Part, Result, remove_all};

/// Set in every process that a sandbox starts, to the path of its slot.
pub const OWNER_VARIABLE: &str = "HUNT_SANDBOX";

pub struct Slot {
    path: PathBuf,
    _lock: Lock,
}

impl Slot {
    /// The first free slot, empty.
    pub fn claim(home: &Home) -> Result<Self> {
        let scratch = home.part(Part::Scratch)?;
        let mut number = 0;
        loop {
            if let Some(slot) = Self::take(scratch.join(number.to_string()))? {
                return Ok(slot);
            }
            number += 1;
        }
    }

    fn take(path: PathBuf) -> Result<Option<Self>> {
        let Some(lock) = Lock::try_take(&path.with_extension("lock"))? else { return Ok(None) };
        if path.exists() {
            kill_processes_of(&path);
            remove_all(&path).or_cannot(format_args!("delete {}", path.display()))?;
        }
        Ok(Some(Self { path, _lock: lock }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // What cannot be deleted now, the next run tries again.
        let _ = remove_all(&self.path);
    }
}

/// Ends the processes, and deletes the files, of runs that were killed.
pub fn clear_abandoned(home: &Home) -> Result<()> {
    let scratch = home.part(Part::Scratch)?;
    for entry in scratch.read_dir().or_cannot(format_args!("read {}", scratch.display()))?.flatten() {
        if entry.path().extension().is_none() {
            Slot::take(entry.path())?;
        }
    }
    Ok(())
}

/// For processes whose supervisor is gone.
pub fn kill_processes_of(slot: &Path) {
    let mut marker = std::ffi::OsString::from(format!("{OWNER_VARIABLE}="));
    marker.push(slot);
    system::kill_marked(&marker);
}
