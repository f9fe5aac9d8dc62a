//! Refuses deep brackets before the YAML scanner sees them.
//!
//! For each token the scanner looks at every open bracket, and it reads the whole document before any
//! limit on depth applies: a megabyte of `[` would keep it busy for an hour.

use super::Document;
use crate::base::{Error, Result};

/// The most looks at an open bracket that a document may cost.
const MAX_WORK: usize = 10_000_000;

pub fn too_deep() -> Error {
    Error::input("lists and maps are nested too deeply here")
        .with_help("look for brackets that are never closed, or an alias inside its own anchor")
}

pub fn check(document: &Document) -> Result<()> {
    // Without parsing, a closing bracket is certain only if no quote, comment or tag can have begun since
    // it was opened. The others count as open for good, so the depth is never underestimated.
    let (mut closable, mut doubtful, mut work) = (0_usize, 0, 0);
    for (at, byte) in document.text().bytes().enumerate() {
        match byte {
            b'[' | b'{' => closable += 1,
            b']' | b'}' => closable = closable.saturating_sub(1),
            b'"' | b'\'' | b'#' | b'!' => doubtful += std::mem::take(&mut closable),
            b',' | b':' | b'?' | b'&' | b'*' | b'-' => {}
            _ => continue,
        }
        work += closable + doubtful;
        if work > MAX_WORK {
            let error = Error::input("there are too many brackets, or they are nested too deeply");
            return Err(
                document.error_at(at, error.with_help("move bulky data to a file, and list it in `files`"))
            );
        }
    }
    Ok(())
}
