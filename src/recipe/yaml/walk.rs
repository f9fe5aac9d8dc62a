//! Walks a document with serde, numbering its nodes in the order that they are met.
//!
//! The YAML library gives a scalar's type or its spelling, but not both, and a position only with an
//! error. So one walk learns the types, a second the spellings, and a third fails on purpose at a node
//! when its position is wanted.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::Document;
use super::place::YamlPlace;
use crate::base::Error;
use crate::recipe::node::{Entry, Node, Value};

/// Limits on a document once its aliases are expanded.
const MAX_NODES: usize = 20_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

pub struct Failure {
    pub error: serde_yaml::Error,
    /// Why the walk itself gave up, if it did.
    pub refusal: Option<Error>,
}

pub fn too_large() -> Error {
    Error::input("this YAML is too large").with_help(format!(
        "the limits are {MAX_NODES} values and {} MiB of text, with aliases expanded",
        MAX_TEXT_BYTES >> 20
    ))
}

pub fn read(document: &Arc<Document>) -> Result<Node, Failure> {
    let mut first = Walk::new(document);
    let root = first.run()?;
    if first.typed.is_empty() { Ok(root) } else { Walk { typed: first.typed, ..Walk::new(document) }.run() }
}

/// The byte of the document at which the node numbered `number` starts.
pub fn find(document: &Arc<Document>, number: usize) -> Option<usize> {
    let failure = Walk { wanted: Some(number), ..Walk::new(document) }.run().err()?;
    Some(failure.error.location()?.index())
}

/// The byte at which the value that `deserializer` is about to read starts.
pub fn position(deserializer: serde_yaml::Deserializer<'_>) -> Option<usize> {
    Some(deserializer.deserialize_any(Refuse).err()?.location()?.index())
}

struct Walk<'a> {
    document: &'a Arc<Document>,
    nodes: usize,
    text_bytes: usize,
    /// What a number is charged, since its spelling is not seen at first and can be very long.
    longest_number: usize,
    /// The booleans and numbers that have been met, by node.
    typed: HashMap<usize, Value>,
    wanted: Option<usize>,
    refusal: Option<Error>,
}

impl<'a> Walk<'a> {
    fn new(document: &'a Arc<Document>) -> Self {
        let digits = document.text().as_bytes().split(|byte| !byte.is_ascii_digit());
        let longest_number = digits.map(<[u8]>::len).max().unwrap_or(0);
        let typed = HashMap::new();
        Self { document, nodes: 0, text_bytes: 0, longest_number, typed, wanted: None, refusal: None }
    }

    fn run(&mut self) -> Result<Node, Failure> {
        let deserializer = serde_yaml::Deserializer::from_str(self.document.text());
        self.deserialize(deserializer).map_err(|error| Failure { error, refusal: self.refusal.take() })
    }

    fn refuse<E: de::Error>(&mut self, refusal: Error) -> E {
        E::custom(self.refusal.insert(refusal))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let number = self.nodes;
        self.nodes += 1;
        if self.wanted == Some(number) {
            deserializer.deserialize_any(Refuse)
        } else if self.typed.contains_key(&number) {
            deserializer.deserialize_str(Visit { walk: self, number })
        } else {
            deserializer.deserialize_any(Visit { walk: self, number })
        }
    }
}

struct Refuse;

impl Visitor<'_> for Refuse {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("nothing")
    }
}

struct Visit<'w, 'a> {
    walk: &'w mut Walk<'a>,
    number: usize,
}

impl Visit<'_, '_> {
    fn node<E: de::Error>(self, value: Value, text: &str) -> Result<Node, E> {
        self.walk.text_bytes += text.len();
        if self.walk.nodes > MAX_NODES || self.walk.text_bytes > MAX_TEXT_BYTES {
            return Err(self.walk.refuse(too_large()));
        }
        let document = Arc::clone(self.walk.document);
        let place = Arc::new(YamlPlace { document, number: self.number, text: text.to_owned() });
        Ok(Node { value, text: text.to_owned(), place })
    }

    fn typed<E: de::Error>(self, value: Value) -> Result<Node, E> {
        self.walk.typed.insert(self.number, value.clone());
        self.walk.text_bytes += self.walk.longest_number;
        self.node(value, "")
    }

    /// A number that JSON cannot hold is kept as text.
    fn number<E: de::Error>(self, number: Option<serde_json::Number>) -> Result<Node, E> {
        self.typed(number.map_or(Value::Text, Value::Number))
    }
}

impl<'de> Visitor<'de> for Visit<'_, '_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("text, a list or a map")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let value = self.walk.typed.remove(&self.number).unwrap_or(Value::Text);
        self.node(value, text)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.typed(Value::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.number(Some(value.into()))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.number(Some(value.into()))
    }

    fn visit_i128<E: de::Error>(self, _: i128) -> Result<Node, E> {
        self.number(None)
    }

    fn visit_u128<E: de::Error>(self, _: u128) -> Result<Node, E> {
        self.number(None)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.number(serde_json::Number::from_f64(value))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(Value::Null, "")
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self.walk)? {
            items.push(item);
        }
        self.node(Value::List(items), "")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(&mut *self.walk)? {
            entries.push(Entry { key, node: map.next_value_seed(&mut *self.walk)? });
        }
        self.node(Value::Map(entries), "")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        let error = Error::input("YAML reads this `!` as a tag, which recipes do not use");
        Err(self.walk.refuse(error.with_help("put quotes around text that starts with `!`")))
    }
}
