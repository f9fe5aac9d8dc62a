//! How a later layer, a file or a setting, changes what earlier ones said.

use super::node::{Entry, Node, Value};

/// Maps whose keys make sense only together.
const REPLACED_WHOLE: [&str; 2] = ["repo", "image"];

/// Under each top-level key, the keys of which only one may be given.
const RIVALS: [(&str, &[&str]); 3] = [
    ("regression", &["fix", "bad"]),
    ("repo", &["defects4j", "fast_import"]),
    ("fixes", &["run", "script", "rhai", "copy"]),
];

/// Lays `over` on `base`, which is at the keys `path`. Maps merge; anything else replaces.
pub fn merge(base: &mut Node, over: Node, path: &[&str]) {
    let is_replaced_whole = matches!(path, [key] if REPLACED_WHOLE.contains(key));
    match (&mut base.value, over.value) {
        (Value::Map(entries), Value::Map(overrides)) if !is_replaced_whole => {
            for entry in overrides.iter().filter(|entry| !entry.node.is_null()) {
                drop_rivals(entries, &entry.key.text, path);
            }
            for Entry { key, node } in overrides {
                merge(slot(entries, &key), node, &[path, &[&key.text]].concat());
            }
            (base.text, base.place) = (over.text, over.place);
        }
        (_, value) => *base = Node { value, ..over },
    }
}

/// Removes the entries that cannot stand beside `key` in the map at `path`.
pub fn drop_rivals(entries: &mut Vec<Entry>, key: &str, path: &[&str]) {
    let applies = |section: &str| matches!(path, [top] | [top @ "fixes", _] if *top == section);
    if let Some((_, rivals)) = RIVALS.iter().find(|(section, keys)| applies(section) && keys.contains(&key)) {
        entries.retain(|entry| entry.key.text == key || !rivals.contains(&entry.key.text.as_str()));
    }
}

/// The value of `key`, which is added as null if it is absent.
pub fn slot<'a>(entries: &'a mut Vec<Entry>, key: &Node) -> &'a mut Node {
    let index = entries.iter().position(|entry| entry.key.text == key.text).unwrap_or_else(|| {
        entries.push(Entry { key: key.clone(), node: key.with(Value::Null) });
        entries.len() - 1
    });
    &mut entries[index].node
}
