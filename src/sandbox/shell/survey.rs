//! Lists the workspace.

use std::hash::{DefaultHasher, Hash, Hasher};

use bstr::ByteSlice;

use super::ShellSandbox;
use super::paths::{self, WORKSPACE};
use super::session::Request;
use crate::base::{Context, Result};
use crate::sandbox::{Found, Survey};

const USUAL_RECORD_BYTES: usize = 100;
const ACTION: &str = "list the trial's files";

impl ShellSandbox {
    pub(super) fn survey_with_find(&mut self) -> Result<Survey> {
        match self.session.call(&Request::new("hunt_survey"))? {
            Ok(listing) => parse(&listing).ok_or("`stat` printed something unexpected").or_cannot(ACTION),
            // A step left a folder that cannot be entered, or paths too long to name. With nothing
            // vouched for, the caller deletes those along with the rest.
            Err(_) => self.survey_with_globs(),
        }
    }

    /// Needs no command but the shell, and gives no fingerprints.
    pub(super) fn survey_with_globs(&mut self) -> Result<Survey> {
        self.make_folders(&[WORKSPACE])?;
        let listing = self.session.demand(&Request::new("hunt_list").arg(WORKSPACE), ACTION)?;
        let found = paths::records(&listing).filter_map(|record| {
            let found = Found { is_folder: record[0] == b'd', fingerprint: None };
            Some((paths::in_workspace(&record[1..])?.to_owned(), found))
        });
        Ok(found.collect())
    }
}

/// Reads what `hunt_survey` prints. Its times are all in UTC and of one width, so they compare as text.
fn parse(listing: &[u8]) -> Option<Survey> {
    let mut records = listing.strip_suffix(b"\n")?.split_str("\n//");
    let now = records.next()?;
    let mut survey = Survey::with_capacity(listing.len() / USUAL_RECORD_BYTES);
    for record in records {
        let mut fields = record.splitn_str(4, "|");
        let (identity, content, changed) = (fields.next()?, fields.next()?, fields.next()?);
        let Some(path) = paths::in_workspace(fields.next()?) else { continue };
        // The mode, in hexadecimal, starts with the type.
        let is_folder = identity.starts_with(b"4");
        let mut hasher = DefaultHasher::new();
        identity.hash(&mut hasher);
        if !is_folder {
            (content, changed).hash(&mut hasher);
        }
        // A second change within one tick of the clock would leave the same times.
        let is_settled = is_folder || changed < now;
        survey.insert(path.to_owned(), Found { is_folder, fingerprint: is_settled.then(|| hasher.finish()) });
    }
    Some(survey)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_in_the_current_tick_has_no_fingerprint() {
        let listing = "00:02.5\n//81a4 7|1 00:01.0|00:02.4|work/old\n//81a4 8|1 00:01.0|00:02.5|work/new\n";
        let survey = parse(listing.as_bytes()).unwrap();
        assert!(survey[b"old".as_bstr()].fingerprint.is_some());
        assert!(survey[b"new".as_bstr()].fingerprint.is_none());
    }
}
