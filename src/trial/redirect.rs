//! Points paths into the user's working tree at the trial's copy instead. A command such as
//! `cd /home/me/shop && make check`, or a `PATH` that holds the project's `bin`, would otherwise test
//! today's code at every commit, and write into the user's files.

use regex::{Captures, Regex};

use crate::repo::Repo;

/// Stands for the tree's path until a sandbox has been chosen.
pub const TREE_MARK: &str = "\u{1}tree\u{1}";

/// Variables that say where the user is, and not where the code is.
const NOT_REDIRECTED: [&str; 4] = ["PWD", "OLDPWD", "_", "HUNT_CACHE_DIR"];

pub struct Redirect<'a> {
    repo: &'a Repo,
    /// Matches the root, with what comes just before it and the rest of the path.
    paths: Regex,
}

impl<'a> Redirect<'a> {
    /// `None` if there is nothing to redirect. A home folder that is a repository holds the tools too.
    pub fn for_text(repo: &'a Repo, texts: &[&str]) -> Option<Self> {
        let root = repo.work_tree().filter(|root| dirs::home_dir().as_deref() != Some(root))?;
        let root = root.to_str()?.trim_end_matches('/');
        texts.iter().find(|text| text.contains(root))?;
        let pattern = format!(r#"(^|[\s'"`=:;&|(]|-[a-zA-Z]){}([^\s'"`;&|()<>:]*)"#, regex::escape(root));
        Some(Self { repo, paths: Regex::new(&pattern).ok()? })
    }

    /// Only what is committed has a counterpart in the copy: a virtual environment, say, stays.
    pub fn apply(&self, text: &str) -> String {
        let redirect = |found: &Captures<'_>| {
            let is_inside = found[2].is_empty() || found[2].starts_with('/');
            match is_inside && self.repo.is_committed(found[2].trim_matches('/')) {
                true => format!("{}{TREE_MARK}{}", &found[1], &found[2]),
                false => found[0].to_owned(),
            }
        };
        self.paths.replace_all(text, redirect).into_owned()
    }
}

/// The variables that steps on the host inherit, and that may need redirecting.
pub fn inherited() -> Vec<(String, String)> {
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    variables
        .filter(|(name, value)| {
            value.contains('/') && !NOT_REDIRECTED.contains(&name.as_str()) && !name.starts_with("GIT_")
        })
        .collect()
}
