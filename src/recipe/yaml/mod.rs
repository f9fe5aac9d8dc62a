//! YAML, and so JSON, to nodes.

mod explain;
mod nesting;
mod place;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::{HashMap, HashSet};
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
    let mut root = walk::read(&document).map_err(|cause| explain::explain(&document, cause))?;
    refuse_reused_anchors(&document)?;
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
}

/// The YAML library confuses an anchor that is defined twice with the next new one, and says nothing.
fn refuse_reused_anchors(document: &Document) -> Result<()> {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?:^|[:,\[{-])[ \t]*(?<sign>[&*])(?<name>[\w-]+)").expect("the pattern is valid")
    });
    let (mut defined, mut redefined) = (HashSet::new(), HashMap::new());
    for mention in MENTION.captures_iter(document.text()) {
        let (at, (_, [sign, name])) = (mention.get_match().end() - 1, mention.extract());
        if sign == "&" && !defined.insert(name) {
            redefined.insert(name, at - name.len());
        } else if sign == "*"
            && let Some(&at) = redefined.get(name)
        {
            let error = Error::input(format!("the anchor `&{name}` is defined twice"));
            return Err(document.error_at(at, error.with_help("give each anchor a name of its own")));
        }
    }
    Ok(())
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
