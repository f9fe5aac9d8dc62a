//! What a verdict depends on.

use std::fmt::Debug;

use bstr::{BStr, ByteSlice};

use super::plan::{Action, Plan};
use crate::base::PathFilter;
use crate::repo::{Oid, Tree};

/// Equal for two trials only if all that their verdicts depend on is.
pub type Key = blake3::Hash;

/// `surroundings` is all that the plan itself does not hold: the sandbox, its tools, the recipe's `vars`.
pub fn of(plan: &Plan, inputs: &PathFilter, commit: Oid, surroundings: &dyn Debug) -> Key {
    let mut hasher = blake3::Hasher::new();
    let mut add = |part: &dyn Debug| _ = hasher.update(format!("{part:?}\0").as_bytes());
    let whole = |tree: &Tree| tree.digest(|_| true);

    let edits: Tree =
        plan.variant.edits().iter().map(|edit| (edit.path.clone(), edit.file.clone())).collect();
    let counts =
        |path: &BStr| inputs.matches(path) || edits.get(path).is_some() || path.starts_with_str(".git/");
    add(&plan.variant.edited().digest(counts));
    if !plan.fixes.is_empty() {
        // A fix sees the files that the edits then replace.
        add(&(plan.variant.base().digest(|path| inputs.matches(path)), whole(&edits)));
    }
    for fix in &plan.fixes {
        let (code, reads_commit) = match &fix.action {
            Action::Run(command) => (format!("{command:?}"), false),
            Action::Put(files) => (whole(files).to_string(), false),
            Action::Script(script) => (script.full_text().to_owned(), script.uses_parameter("fix", 1)),
            Action::Inline(snippet) => {
                (snippet.source().text.clone(), snippet.source().text.contains("commit"))
            }
        };
        add(&(code, fix.may_fail, reads_commit.then_some(commit)));
    }
    plan.attachments.iter().for_each(|attached| add(&(whole(&attached.files), &attached.expected_at)));
    add(&(&plan.steps, &plan.env, &plan.preamble, &plan.workdir, &plan.reports, &plan.caches));
    add(&(plan.timeout, plan.prefers_bash, plan.runners.digest(), surroundings, env!("CARGO_PKG_VERSION")));
    hasher.finalize()
}
