//! The promises of the `Sandbox` trait, held against the host and against each kind of image.

mod container;
mod files;
mod processes;

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Duration;

use bstr::{BStr, BString, ByteSlice};
use hunt::base::{Cancel, Home, Result};
use hunt::sandbox::docker::Engine;
use hunt::sandbox::host::Host;
use hunt::sandbox::{Command, Entry, Exit, Kind, Limits, Provider, Sandbox};

use crate::support::engine::{Image, require_engine};

const NO_LIMITS: Limits = Limits { memory: None, cpus: None, network: None };
const AMPLE_TIME: Duration = Duration::from_secs(300);

/// A sandbox, with shorthands that fail the test when it fails.
pub struct Subject {
    sandbox: Box<dyn Sandbox>,
    provider: Box<dyn Provider>,
    gives_fingerprints: bool,
    _home: Option<tempfile::TempDir>,
}

impl Subject {
    fn of(provider: impl Provider + 'static) -> Self {
        let sandbox = provider.open(0, &Cancel::default()).unwrap();
        Self { sandbox, provider: Box::new(provider), gives_fingerprints: true, _home: None }
    }

    fn host() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let host =
            Host::new(Home::at(folder.path()).unwrap(), env!("CARGO_BIN_EXE_hunt").into(), NO_LIMITS, 1);
        Self { _home: Some(folder), ..Self::of(host.unwrap()) }
    }

    fn container(image: &str, limits: Limits) -> Self {
        Self::of(Engine::connect().unwrap().provider(image.to_owned(), limits, 1).unwrap())
    }

    /// Replaces the sandbox with another from the same provider.
    fn reopen(&mut self) {
        self.sandbox = self.provider.open(1, &Cancel::default()).unwrap();
    }

    fn try_run(&mut self, command: &Command, timeout: Duration) -> Result<(Exit, BString)> {
        let mut log = Vec::new();
        Ok((self.sandbox.run(command, timeout, &mut log, &Cancel::default())?, log.into()))
    }

    #[track_caller]
    fn run(&mut self, text: &str) -> (Exit, BString) {
        self.try_run(&script(text), AMPLE_TIME).unwrap()
    }

    /// The output of a script that must succeed.
    #[track_caller]
    fn output(&mut self, text: &str) -> BString {
        let (exit, log) = self.run(text);
        assert_eq!(exit, Exit::Code(0), "{text}: {log}");
        log
    }

    #[track_caller]
    fn write(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.sandbox.write(&mut entries.into_iter().map(Ok)).unwrap();
    }

    #[track_caller]
    fn remove(&mut self, paths: &[&str]) {
        self.sandbox.remove(&paths.iter().map(BStr::new).collect::<Vec<_>>()).unwrap();
    }

    #[track_caller]
    fn read(&mut self, paths: &[impl AsRef<[u8]>]) -> BTreeMap<BString, BString> {
        let mut files = BTreeMap::new();
        let paths: Vec<_> = paths.iter().map(|path| path.as_ref().as_bstr()).collect();
        let read = self.sandbox.read(&paths, &mut |path, content| {
            content.read_to_end(files.entry(path.to_owned()).or_insert_with(BString::default)).unwrap();
            Ok(())
        });
        read.unwrap();
        files
    }

    /// What a survey finds, in order.
    #[track_caller]
    fn listing(&mut self) -> Vec<BString> {
        let mut paths: Vec<_> = self.sandbox.survey().unwrap().into_keys().collect();
        paths.sort();
        paths
    }
}

fn script(text: &str) -> Command {
    Command { script: text.to_owned(), ..Command::default() }
}

fn entry(kind: Kind, path: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> Entry {
    Entry { path: path.as_ref().into(), kind, bytes: bytes.as_ref().into() }
}

fn file(path: impl AsRef<[u8]>, content: impl AsRef<[u8]>) -> Entry {
    entry(Kind::File, path, content)
}

/// Makes a test of each function, for the `subject` that is in scope.
macro_rules! tests {
    ($area:ident: $($name:ident)*) => {
        $(#[test]
        fn $name() {
            if let Some(mut subject) = subject() {
                $area::$name(&mut subject);
            }
        })*
    };
}

macro_rules! promises_of_every_sandbox {
    () => {
        tests! { files:
            what_is_written_can_be_surveyed_and_read_under_any_name
            writing_replaces_files_and_links_in_order
            large_files_and_many_files_arrive_whole
            a_failed_transfer_leaves_the_sandbox_usable
            reading_gives_each_regular_file_under_each_of_its_names
            no_link_leads_a_write_or_a_removal_out_of_the_workspace
            locked_folders_can_be_surveyed_and_removed
            a_workspace_that_a_step_deleted_comes_back_empty
            a_fingerprint_changes_with_any_touch_and_only_then
            written_files_are_fresh_and_stamping_gives_all_one_time
        }
        tests! { processes:
            a_step_has_its_folder_its_environment_and_no_input
            a_script_and_its_output_may_be_long_and_hold_any_bytes
            a_step_handles_signals_as_it_would_in_a_terminal
            nothing_that_a_step_started_outlives_it
            a_step_that_never_stops_printing_times_out
            cancelling_interrupts_a_step_and_spares_the_sandbox
            a_conversation_lives_through_steps_until_it_is_dropped
            tools_last_as_long_as_the_sandbox_and_the_cache_longer
        }
    };
}

macro_rules! image {
    ($name:ident, $image:expr, fingerprints: $gives_fingerprints:expr) => {
        mod $name {
            use super::*;

            fn subject() -> Option<Subject> {
                static IMAGE: OnceLock<String> = OnceLock::new();
                let image = require_engine().then(|| IMAGE.get_or_init(|| $image.import()))?;
                Some(Subject {
                    gives_fingerprints: $gives_fingerprints,
                    ..Subject::container(image, NO_LIMITS)
                })
            }

            promises_of_every_sandbox!();
            tests! { container:
                no_signal_from_a_step_breaks_the_sandbox
                orphans_are_collected_while_a_step_runs
                running_out_of_memory_is_reported_and_survived
            }
        }
    };
}

mod host {
    use super::*;

    fn subject() -> Option<Subject> {
        Some(Subject::host())
    }

    promises_of_every_sandbox!();
}

image!(busybox, Image::busybox(), fingerprints: true);
image!(dash_without_root, Image::gnu("dash").without_root(), fingerprints: true);
image!(bash, Image::gnu("bash"), fingerprints: true);
image!(without_tar_and_find, Image::minimal("bash").without_root(), fingerprints: false);
