//! go-mutesting's config file.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::read::{field, items};
use super::{places, yaml};
use crate::base::{Error, Located, Reads, Result};

const KEYS: [&str; 6] = [
    "skip_without_test",
    "skip_with_build_tags",
    "json_output",
    "html_output",
    "silent_mode",
    "exclude_dirs",
];

#[derive(Clone, Debug, Default)]
pub struct GoMutestingConfig {
    pub wants_json: bool,
    pub wants_html: bool,
    pub is_silent: bool,
    /// go-mutesting passes over unknown keys, so a config that has one must still work.
    pub warnings: Vec<Error>,
    skips_untested: bool,
    skips_tagged: bool,
    excluded_prefixes: Vec<String>,
}

impl GoMutestingConfig {
    pub(super) fn read(written: &Located, reads: &Reads) -> Result<Self> {
        let source = reads.source(&places::local_path(written)).map_err(|error| written.point(error))?;
        let root = yaml::parse(&Arc::new(source), 0)?;
        if !root.is_map() && !root.is_null() {
            let help = format!("it is a map whose keys are `{}`", KEYS.join("`, `"));
            return Err(root.error("this is not a go-mutesting config").with_help(help));
        }
        let is_on = |key| field::<bool>(&root, key).map(Option::unwrap_or_default);
        let unknown = root.entries().iter().filter(|entry| !KEYS.contains(&entry.key.text.as_str()));
        let prefixes = items::<Located>(field(&root, "exclude_dirs")?);
        Ok(Self {
            wants_json: is_on("json_output")?,
            wants_html: is_on("html_output")?,
            is_silent: is_on("silent_mode")?,
            warnings: unknown.map(|entry| entry.key.unknown("key", &KEYS)).collect(),
            skips_untested: is_on("skip_without_test")?,
            skips_tagged: is_on("skip_with_build_tags")?,
            excluded_prefixes: prefixes
                .iter()
                .map(|it| it.text.trim_start_matches("./").to_owned())
                .collect(),
        })
    }

    /// Whether the source at `on_disk`, which the user would type as `typed`, is left alone.
    pub fn skips(&self, typed: &str, on_disk: &Path) -> bool {
        static BUILD_TAG: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m)^//(go:build|\s*\+build)").expect("the pattern is valid"));
        let absolute = on_disk.to_string_lossy();
        let is_excluded = |prefix: &String| typed.starts_with(prefix) || absolute.starts_with(prefix);
        // As in go-mutesting, either key asks for a test file, and the tags that count are that file's.
        let lacks_fit_test = || {
            let test = std::fs::read(format!("{}_test.go", absolute.trim_end_matches(".go")));
            test.map_or(true, |test| self.skips_tagged && BUILD_TAG.is_match(&test))
        };
        self.excluded_prefixes.iter().any(is_excluded)
            || ((self.skips_untested || self.skips_tagged) && lacks_fit_test())
    }
}
