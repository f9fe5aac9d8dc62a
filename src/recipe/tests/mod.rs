//! Loads recipes from files, and what the tests of every part of the loader share.

mod bughunter;
mod extends;
mod keys;
mod settings;

use std::path::PathBuf;

use miette::Diagnostic;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use super::{Recipe, Setting, Template, load};
use crate::base::{Error, Fault, Reads, Result};

/// The least that makes a recipe.
const JOB: &str = "regression: {bad: HEAD}\n";

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The name of the source that `error` points into, without its folder, and the text that it underlines.
pub fn blamed(error: &Error) -> (String, String) {
    assert_eq!(error.fault(), Fault::Input);
    let label = error.labels().and_then(|mut labels| labels.next()).expect("the error has a place");
    let contents = error.source_code().unwrap().read_span(label.inner(), 0, 0).unwrap();
    let name = contents.name().unwrap().rsplit('/').next().unwrap();
    (name.to_owned(), String::from_utf8_lossy(&contents.data()[..label.len()]).into_owned())
}

/// Checks that `error` says `words`, in its message or its help, and underlines `text`.
#[track_caller]
pub fn assert_blames(error: &Error, words: &str, text: &str) {
    let said = format!("{error}; {}", error.help().map(|help| help.to_string()).unwrap_or_default());
    assert!(said.contains(words), "expected {words:?} in {said:?}");
    assert_eq!(blamed(error).1, text, "{said}");
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = folder.path(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn load(&self, name: &str, settings: &[&str]) -> Result<Recipe> {
        let settings: Vec<_> =
            settings.iter().map(|setting| Setting::parse(setting)).collect::<Result<_>>()?;
        load(&self.path(name), &settings, &Reads::default())
    }
}

fn load_text(text: &str, settings: &[&str]) -> Result<Recipe> {
    Folder::with(&[("bug.yaml", text)]).load("bug.yaml", settings)
}

/// Loads `keys` beside a job.
fn load_keys(keys: &str) -> Result<Recipe> {
    load_text(&format!("{JOB}{keys}\n"), &[])
}

fn written(template: &Option<Template>) -> Option<&str> {
    template.as_ref().map(|template| template.written().text.as_str())
}

/// A checked value in one line, to compare.
fn shown(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
}
