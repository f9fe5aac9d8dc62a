//! Gives everything in the workspace one time, by the fastest means that the image offers.

use std::io::{self, BufReader, Seek};

use bstr::ByteSlice;

use super::paths::{self, WORKSPACE};
use super::session::Request;
use super::{ROOT, ShellSandbox};
use crate::base::{Context, Result};

const ACTION: &str = "set the times of the trial's files";

impl ShellSandbox {
    pub(super) fn stamp_workspace(&mut self) -> Result<()> {
        if self.has_file_tools {
            self.session.demand(&Request::new("hunt_stamp"), ACTION).map(drop)
        } else if self.has_touch {
            self.stamp_by_name()
        } else {
            self.stamp_by_rewriting()
        }
    }

    fn stamp_by_name(&mut self) -> Result<()> {
        let survey = self.survey_with_globs()?;
        let all = paths::from_root(&survey.keys().map(|path| path.as_bstr()).collect::<Vec<_>>())?;
        self.session.demand(&Request::new("hunt_set_clock"), ACTION)?;
        for request in paths::requests("hunt_stamp_these", &all) {
            self.session.demand(&request, ACTION)?;
        }
        Ok(())
    }

    fn stamp_by_rewriting(&mut self) -> Result<()> {
        self.make_folders(&[WORKSPACE])?;
        // An engine does one thing at a time with a container's files, so the download must end first.
        let download = || {
            let mut spool = tempfile::tempfile()?;
            io::copy(&mut self.container.download(&format!("{ROOT}/{WORKSPACE}")), &mut spool)?;
            spool.rewind().map(|()| tar::Archive::new(BufReader::new(spool)))
        };
        let mut old = download().or_cannot(ACTION)?;
        let mut new = self.new_archive()?;
        for entry in old.entries().or_cannot(ACTION)? {
            entry.and_then(|mut entry| new.copy(&mut entry)).or_cannot(ACTION)?;
            if new.is_full() {
                self.unpack(&mut new)?;
            }
        }
        self.unpack(&mut new)
    }
}
