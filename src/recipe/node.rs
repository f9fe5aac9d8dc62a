//! The tree that files and settings are read into. Each node knows where it was written.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Error, Located, Place, Result, Source, did_you_mean};

#[derive(Clone)]
pub struct Node {
    pub value: Value,
    /// A scalar as it was spelled, since `1.10` and `12e4567` may be names. For a list or map, its key.
    pub text: String,
    pub place: Arc<dyn Place>,
}

#[derive(Clone)]
pub enum Value {
    /// Stays in the tree until it is read, to hide what an earlier layer said.
    Null,
    Text,
    /// Text in which `${{` means nothing.
    Literal,
    Bool(bool),
    Number(serde_json::Number),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone)]
pub struct Entry {
    pub key: Node,
    pub node: Node,
}

impl Node {
    /// The bytes `part` of `source`, as text.
    pub fn excerpt(source: &Arc<Source>, part: Range<usize>) -> Self {
        let place = Arc::new(Excerpt { source: Arc::clone(source), start: part.start });
        Self { value: Value::Text, text: source.text[part].to_owned(), place }
    }

    /// Other text that errors blame on the whole of this node.
    pub fn derived(&self, text: impl Into<String>) -> Self {
        let place = Arc::new(Derived { place: Arc::clone(&self.place), length: self.text.len() });
        Self { value: Value::Text, text: text.into(), place }
    }

    /// Another value in the same place.
    pub fn with(&self, value: Value) -> Self {
        Self { value, text: self.text.clone(), place: Arc::clone(&self.place) }
    }

    pub fn located(&self) -> Located {
        Located::new(self.text.clone(), Arc::clone(&self.place))
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.located().error(message)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self.value, Value::Null | Value::List(_) | Value::Map(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The entries of a map; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// The value of `key`, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let entry = self.entries().iter().find(|entry| entry.key.text == key)?;
        Some(&entry.node).filter(|node| !node.is_null())
    }

    /// The error for a value of the wrong kind under `key`.
    pub fn mismatch(&self, key: &str, expected: &str) -> Error {
        let found = match &self.value {
            Value::Null => "an empty value".to_owned(),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
            _ if self.text.is_empty() => "empty text".to_owned(),
            _ if self.text.len() > 40 || self.text.contains('\n') => "text".to_owned(),
            _ => format!("`{}`", self.text),
        };
        self.error(format!("`{key}` takes {expected}, not {found}"))
    }

    pub fn refuse_unknown_keys(&self, known: &[&str]) -> Result<()> {
        match self.entries().iter().find(|entry| !known.contains(&entry.key.text.as_str())) {
            Some(entry) => Err(entry.key.unknown("key", known)),
            None => Ok(()),
        }
    }

    /// The error for text that is none of the `known` names of a `kind` of thing.
    pub fn unknown(&self, kind: &str, known: &[&str]) -> Error {
        let help = did_you_mean(&self.text, known.iter().copied())
            .unwrap_or_else(|| format!("the choices here are `{}`", known.join("`, `")));
        self.error(format!("unknown {kind} `{}`", self.text)).with_help(help)
    }
}

struct Excerpt {
    source: Arc<Source>,
    start: usize,
}

impl Place for Excerpt {
    fn source(&self) -> &Source {
        &self.source
    }

    fn span(&self, part: Range<usize>) -> Range<usize> {
        self.start + part.start..self.start + part.end
    }
}

struct Derived {
    place: Arc<dyn Place>,
    length: usize,
}

impl Place for Derived {
    fn source(&self) -> &Source {
        self.place.source()
    }

    fn span(&self, _: Range<usize>) -> Range<usize> {
        self.place.span(0..self.length)
    }
}
