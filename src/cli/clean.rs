//! `hunt clean`

use super::Exit;
use crate::base::{Context, Error, Home, Part, Result, remove_all};
use crate::report::{self, counted};
use crate::sandbox::docker::Engine;
use crate::sandbox::host::clear_abandoned;

pub fn run() -> Result<Exit> {
    let home = Home::open()?;
    let Some(_alone) = home.claim_alone()? else {
        return Err(Error::cannot_run("another hunt is running").with_help("clean up after it has ended"));
    };
    clear_abandoned(&home)?;
    for part in [Part::Store, Part::Clones, Part::Caches, Part::Scratch] {
        let path = home.part_path(part);
        remove_all(&path).or_cannot(format_args!("delete {}", path.display()))?;
    }
    report::print(&format!("Deleted the store, clones and caches in {}\n", home.path().display()));
    // Most users have no engine, and so no volumes.
    if let Ok(engine) = Engine::connect() {
        report::print(&format!("Deleted {}\n", counted(engine.remove_caches()?, "cache volume")));
    }
    Ok(Exit::Answered)
}
