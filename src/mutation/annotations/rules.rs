//! The scripts that say what each `mutator-…` comment disables.

use std::collections::BTreeMap;

use super::comment_api::Comment;
use super::ruling::Ruling;
use super::syntax::{PREFIX, Written};
use crate::base::{Located, Result, did_you_mean};
use crate::mutation::selection::Selection;
use crate::script::{Kind, Script, Scripts, built_in_names};

pub struct Rules(BTreeMap<String, Rule>);

pub struct Rule {
    script: Script,
    /// The names of the words that come before the list of operators.
    pub parameters: Vec<String>,
}

impl Rules {
    /// The built-in rules, and the user's `own`.
    pub fn load(scripts: &Scripts, own: &[Located]) -> Result<Self> {
        let mut rules = Self(BTreeMap::new());
        for name in built_in_names(Kind::Annotation) {
            rules.add(scripts.built_in(Kind::Annotation, name)?)?;
        }
        for reference in own {
            rules.add(scripts.load(Kind::Annotation, reference)?)?;
        }
        Ok(rules)
    }

    /// It replaces any rule of the same name.
    pub(super) fn add(&mut self, script: Script) -> Result<()> {
        let name = script.constant::<Option<String>>("name")?.unwrap_or_else(|| script.name()).to_lowercase();
        let rule = Rule { parameters: script.constant("parameters")?, script };
        self.0.insert(name.trim_start_matches(PREFIX).to_owned(), rule);
        Ok(())
    }

    pub(super) fn find(&self, written: &Written) -> Result<&Rule> {
        let name = written.rule();
        self.0.get(&name).ok_or_else(|| {
            let guess = did_you_mean(&name, self.0.keys().map(String::as_str));
            let guess = guess.map(|guess| guess.replacen('`', &format!("`{PREFIX}"), 1) + " ");
            let help = guess.unwrap_or_default()
                + "`hunt script list annotation` shows the built-in rules, and `--annotations PATH` adds one";
            written.heading.error(format!("unknown annotation `{}`", written.heading.text)).with_help(help)
        })
    }
}

impl Rule {
    /// `None` if the comment is only a mark for another rule to find.
    pub(super) fn decide(&self, comment: Comment, selection: &Selection) -> Result<Option<Ruling>> {
        let annotation = &comment.annotations[comment.index];
        let place =
            format!("  met at {}:{}\n", annotation.heading.source().name, annotation.comment.node().line());
        let result = self.script.call("disables", (comment,)).map_err(|error| error.with_evidence(&place))?;
        if result.is_unit() {
            return Ok(None);
        }
        Ruling::read(result, selection).map(Some).ok_or_else(|| {
            self.script
                .error_at("disables", "`disables` returned the wrong thing")
                .with_help(
                    "return maps of `lines` (numbers or ranges), `nodes` and `exactly` (nodes), and \
                     `operators` and `warning` (texts)",
                )
                .with_evidence(&place)
        })
    }
}
