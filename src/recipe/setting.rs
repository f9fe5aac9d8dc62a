//! Changes to a recipe from the command line.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::merge::{drop_rivals, merge, slot};
use super::node::{Entry, Node, Value};
use super::schema::Shape;
use super::yaml;
use crate::base::{Result, Source};

const SET_FLAG: &str = "--set";
const MAX_KEY_PARTS: usize = 32;

/// A value for one key of a recipe. Its relative paths start from the current folder.
#[derive(Clone)]
pub struct Setting {
    /// The parts of the dotted key.
    key: Vec<Node>,
    value: Node,
}

impl Setting {
    /// Reads the `KEY=VALUE` of `--set`.
    pub fn parse(argument: &str) -> Result<Self> {
        let whole = argument_node(SET_FLAG, argument);
        let help = "write it like `timeout=5m` or `steps.test='make check'`";
        let Some((dotted, _)) = argument.split_once('=') else {
            return Err(whole.error("a setting needs `=` between its key and its value").with_help(help));
        };
        let path: Vec<&str> = dotted.split('.').collect();
        if path.contains(&"") || path.len() > MAX_KEY_PARTS {
            return Err(whole.error(format!("`{dotted}` is not a key")).with_help(help));
        }
        let source = argument_source(SET_FLAG, argument);
        let (mut key, mut start) = (Vec::new(), 0);
        for part in &path {
            key.push(Node::excerpt(&source, start..start + part.len()));
            start += part.len() + 1;
        }
        Ok(Self { key, value: parse_value(&source, start, &Shape::at(&path))? })
    }

    /// Sets `key` to exactly `value`, which was given with `flag`.
    pub fn text(flag: &str, key: &str, value: &str) -> Self {
        let node = if Shape::at(&key.split('.').collect::<Vec<_>>()).is_data() {
            argument_node(flag, value)
        } else {
            scalar(&argument_source(flag, value), 0)
        };
        Self::from_flag(key, node)
    }

    /// Sets `key` to a list of exactly `values`, which were given with `flag`.
    pub fn list(flag: &str, key: &str, values: &[String]) -> Self {
        let items = values.iter().map(|value| argument_node(flag, value)).collect();
        Self::from_flag(key, argument_node(flag, &values.join(" ")).with(Value::List(items)))
    }

    fn from_flag(key: &str, value: Node) -> Self {
        Self { key: key.split('.').map(|part| value.derived(part)).collect(), value }
    }

    fn path(&self) -> Vec<&str> {
        self.key.iter().map(|part| part.text.as_str()).collect()
    }

    pub(super) fn is_under(&self, key: &str) -> bool {
        self.key[0].text == key
    }

    pub(super) fn apply(&self, root: &mut Node) -> Result<()> {
        self.apply_from(root, &self.path(), 0)
    }

    /// Follows the key on from its part numbered `depth`, making the lists and maps that are missing.
    fn apply_from(&self, node: &mut Node, path: &[&str], depth: usize) -> Result<()> {
        let Some(part) = self.key.get(depth) else {
            merge(node, self.value.clone(), path);
            return Ok(());
        };
        let (above, is_removal) = (&path[..depth], self.value.is_null());
        let index = part.text.parse::<usize>().ok();
        // A short form is written out before the key goes into it.
        if index.is_some() && Shape::at(above).takes_list() && !matches!(node.value, Value::List(_)) {
            *node = node.with(Value::List(if node.is_null() { Vec::new() } else { vec![node.clone()] }));
        }
        if matches!(above, ["fixes", _]) && node.is_scalar() {
            *node = node.with(Value::Map(vec![Entry { key: node.derived("run"), node: node.clone() }]));
        }
        match &mut node.value {
            Value::List(items) => {
                // One past the end adds an item.
                let places = items.len() + usize::from(!is_removal);
                let Some(index) = index.filter(|&index| index < places) else {
                    let (list, length) = (above.join("."), items.len());
                    let help =
                        format!("it is a list of {length}, numbered from 0; `{list}.{length}` adds an item");
                    return Err(part.error(format!("`{list}` has no item `{}`", part.text)).with_help(help));
                };
                if is_removal && depth + 1 == path.len() {
                    items.remove(index);
                    return Ok(());
                }
                if index == items.len() {
                    items.push(part.with(Value::Null));
                }
                self.apply_from(&mut items[index], path, depth + 1)
            }
            Value::Map(entries) => {
                if !is_removal {
                    drop_rivals(entries, &part.text, above);
                }
                self.apply_from(slot(entries, part), path, depth + 1)
            }
            _ if is_removal => Ok(()),
            _ => {
                *node = self.key[depth.saturating_sub(1)].with(Value::Map(Vec::new()));
                self.apply_from(node, path, depth)
            }
        }
    }
}

impl fmt::Debug for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.value.place.source();
        write!(formatter, "{} from {} {:?}", self.path().join("."), source.name, source.text)
    }
}

/// The value that starts at the byte `start`. It is YAML only where it looks like something that the key
/// takes, so that commands need no second layer of quotes.
fn parse_value(source: &Arc<Source>, start: usize, shape: &Shape) -> Result<Node> {
    let node = Node::excerpt(source, start..source.text.len());
    let text = node.text.as_str();
    let could_be_text = shape.takes_text() || shape.is_data();
    let is_within =
        |open, close| text.starts_with(open) && (!could_be_text || text.trim_end().ends_with(close));
    let is_yaml = (is_within('[', ']') && (shape.takes_list() || shape.is_data()))
        || (is_within('{', '}') && (shape.takes_map() || shape.is_data()))
        || ((is_within('"', '"') || is_within('\'', '\'')) && shape.is_data());
    match text {
        "" | "null" => Ok(node.with(Value::Null)),
        _ if is_yaml => {
            let parsed = yaml::parse(source, start)?;
            Ok(if parsed.is_scalar() { parsed } else { node.with(parsed.value) })
        }
        _ => Ok(scalar(source, start)),
    }
}

/// The text from the byte `start` on, as a boolean or a number if all of it spells one in YAML.
fn scalar(source: &Arc<Source>, start: usize) -> Node {
    let node = Node::excerpt(source, start..source.text.len());
    match yaml::parse(source, start) {
        Ok(parsed) if parsed.is_scalar() && parsed.text == node.text => node.with(parsed.value),
        _ => node,
    }
}

fn argument_source(flag: &str, text: &str) -> Arc<Source> {
    Arc::new(Source { name: flag.to_owned(), text: text.to_owned(), folder: PathBuf::new() })
}

pub(super) fn argument_node(flag: &str, text: &str) -> Node {
    Node::excerpt(&argument_source(flag, text), 0..text.len())
}
