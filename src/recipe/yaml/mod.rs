//! YAML, and so JSON, to nodes.

mod nesting;
mod place;
mod walk;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::node::{Entry, Node, Value};
use crate::base::{Error, Result, Source};

const MERGE_KEY: &str = "<<";

/// The YAML in a source: all of a file, or the end of an argument.
struct Document {
    source: Arc<Source>,
    start: usize,
}

/// Parses the text of `source` from the byte `start` on.
pub fn parse(source: &Arc<Source>, start: usize) -> Result<Node> {
    let document = Arc::new(Document { source: Arc::clone(source), start });
    nesting::check(&document)?;
    let mut root = walk::read(&document).map_err(|cause| document.explain(&cause))?;
    settle_keys(&mut root)?;
    Ok(root)
}

impl Document {
    fn text(&self) -> &str {
        &self.source.text[self.start..]
    }

    fn error_at(&self, at: usize, error: Error) -> Error {
        // An error at the very end has no character to underline.
        let at = (self.start + at).min(self.source.text.trim_end().len().saturating_sub(1));
        error.at(&self.source, at..at + 1)
    }

    fn explain(&self, cause: &walk::Failure) -> Error {
        static POSITION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r" at (line \d+ column \d+|position (?<byte>\d+))").expect("the pattern is valid")
        });
        let said = cause.error.to_string();
        let byte = POSITION.captures(&said).and_then(|found| found.name("byte")?.as_str().parse().ok());
        let mut at = byte.or(cause.error.location().map(|location| location.index())).unwrap_or(0);
        let error = if let Some(refusal) = &cause.refusal {
            refusal.clone()
        } else if said.contains("more than one document") {
            at = self.second_document();
            Error::input("a recipe is one YAML document, and a second starts here")
                .with_help("give each recipe a file of its own; `extends` shares what they have in common")
        } else if said.contains("recursion limit") {
            nesting::too_deep()
        } else if said.contains("repetition limit") {
            walk::too_large()
        } else {
            let help = if self.text().get(at..).is_some_and(|rest| rest.starts_with('\t')) {
                "indent with spaces, not tabs"
            } else {
                "check the indentation, and put quotes around text that holds `: ` or starts with punctuation"
            };
            Error::input(format!("this is not valid YAML: {}", POSITION.replace_all(&said, "")))
                .with_help(help)
        };
        self.error_at(at, error)
    }

    fn second_document(&self) -> usize {
        let second = serde_yaml::Deserializer::from_str(self.text()).nth(1);
        second.and_then(walk::position).unwrap_or(0)
    }
}

/// Refuses keys that are repeated or are not text, and replaces each `<<` by the entries that it names.
fn settle_keys(node: &mut Node) -> Result<()> {
    match &mut node.value {
        Value::List(items) => items.iter_mut().try_for_each(settle_keys),
        Value::Map(entries) => {
            let mut seen = HashSet::new();
            for Entry { key, node } in entries.iter_mut() {
                if !key.is_scalar() {
                    let help = "put quotes around text that starts with `{` or `[`";
                    return Err(key.error("a key must be text").with_help(help));
                }
                if !seen.insert(key.text.clone()) {
                    let error = key.error(format!("`{}` is given twice", key.text));
                    return Err(error.with_help("remove one of them, or join their values"));
                }
                settle_keys(node)?;
                // The key says best which list or map an error is about.
                if !node.is_scalar() {
                    *node = key.with(std::mem::replace(&mut node.value, Value::Null));
                }
            }
            if let Some(index) = entries.iter().position(|entry| entry.key.text == MERGE_KEY) {
                let merged = merged_entries(entries.remove(index).node)?;
                entries.extend(merged.into_iter().filter(|entry| seen.insert(entry.key.text.clone())));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn merged_entries(node: Node) -> Result<Vec<Entry>> {
    match node.value {
        Value::Map(entries) => Ok(entries),
        Value::List(maps) if maps.iter().all(Node::is_map) => {
            Ok(maps.iter().flat_map(Node::entries).cloned().collect())
        }
        _ => Err(node.mismatch(MERGE_KEY, "a map or a list of maps")),
    }
}
