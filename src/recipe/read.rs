//! Reads nodes into types. Each type states its JSON Schema beside its reader, to keep the two alike.
//!
//! Serde would lose where each value was written, and word its errors for programmers.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::Template;
use super::node::{Entry, Node, Value};
use crate::base::{Located, Result};

pub trait Read: Sized {
    /// `key` is the nearest key above the node, for messages.
    fn read(node: &Node, key: &str) -> Result<Self>;
}

/// Declares a map with fixed keys: its fields, their reader and their schema.
/// Any key may be absent, since another layer may give it.
macro_rules! section {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(schemars::JsonSchema)]
        $(#[$meta])*
        #[schemars(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: Option<$type>,)*
        }

        impl $crate::recipe::read::Read for $name {
            fn read(node: &$crate::recipe::node::Node, key: &str) -> $crate::base::Result<Self> {
                let known = [$(stringify!($field)),*];
                if !node.is_map() {
                    let help = format!("its keys are `{}`", known.join("`, `"));
                    return Err(node.mismatch(key, "a map").with_help(help));
                }
                node.refuse_unknown_keys(&known)?;
                Ok(Self { $($field: $crate::recipe::read::field(node, stringify!($field))?,)* })
            }
        }
    };
}

/// Gives a type a schema that is written out, or that is built from the schemas of other types.
macro_rules! described_by {
    ($name:ident $(<$($parameter:ident),+>)?, |$generator:pat_param| $schema:expr) => {
        impl$(<$($parameter: schemars::JsonSchema),+>)? schemars::JsonSchema for $name$(<$($parameter),+>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
    ($name:ident, $schema:tt) => {
        described_by!($name, |_| schemars::json_schema!($schema));
    };
}

pub(super) use {described_by, section};

pub fn field<T: Read>(map: &Node, key: &str) -> Result<Option<T>> {
    map.get(key).map(|node| T::read(node, key)).transpose()
}

/// The text of a scalar, which may be empty.
pub fn any_text(node: &Node, key: &str) -> Result<Located> {
    if !node.is_scalar() {
        let help = "put quotes around text that starts with `[` or `{`, or that holds `: `";
        return Err(node.mismatch(key, "text").with_help(help));
    }
    if node.text.contains('\0') {
        return Err(node.error(format!("`{key}` cannot hold a NUL character")));
    }
    Ok(node.located())
}

described_by!(Located, { "type": ["string", "number", "boolean"] });

impl Read for Located {
    fn read(node: &Node, key: &str) -> Result<Self> {
        let text = any_text(node, key)?;
        if text.text.trim().is_empty() {
            return Err(text
                .error(format!("`{key}` is empty"))
                .with_help("give it a value, or leave it out"));
        }
        Ok(text)
    }
}

described_by!(Template, |generator| generator.subschema_for::<Located>());

impl Read for Template {
    fn read(node: &Node, key: &str) -> Result<Self> {
        let written = Located::read(node, key)?;
        if matches!(node.value, Value::Literal) { Ok(Self::literal(written)) } else { Self::parse(written) }
    }
}

impl Read for bool {
    fn read(node: &Node, key: &str) -> Result<Self> {
        match node.value {
            Value::Bool(value) => Ok(value),
            _ => Err(node.mismatch(key, "`true` or `false`")),
        }
    }
}

/// A value, with the place to blame if it is wrong as a whole.
pub struct At<T> {
    pub value: T,
    pub written: Located,
}

described_by!(At<T>, |generator| generator.subschema_for::<T>());

impl<T: Read> Read for At<T> {
    fn read(node: &Node, key: &str) -> Result<Self> {
        Ok(Self { value: T::read(node, key)?, written: node.located() })
    }
}

/// A list, or one item without the brackets.
pub struct List<T>(pub Vec<T>);

described_by!(List<T>, |generator| either::<T, Vec<T>>(generator));

impl<T: Read> Read for List<T> {
    fn read(node: &Node, key: &str) -> Result<Self> {
        let items = if let Value::List(items) = &node.value { items } else { std::slice::from_ref(node) };
        items.iter().map(|item| T::read(item, key)).collect::<Result<_>>().map(Self)
    }
}

/// The items of a list that may be absent.
pub fn items<T>(list: Option<List<T>>) -> Vec<T> {
    list.map_or_else(Vec::new, |list| list.0)
}

/// A map whose keys the user chooses.
pub struct Named<T>(pub Vec<(Located, T)>);

described_by!(Named<T>, |generator| {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<Option<T>>() })
});

impl<T: Read> Read for Named<T> {
    fn read(node: &Node, key: &str) -> Result<Self> {
        if !node.is_map() {
            return Err(node.mismatch(key, "a map").with_help("write each entry as `name: value`"));
        }
        let present = node.entries().iter().filter(|entry| !entry.node.is_null());
        let read = |Entry { key, node }: &Entry| Ok((key.located(), T::read(node, &key.text)?));
        present.map(read).collect::<Result<_>>().map(Self)
    }
}

/// The entries of a map that may be absent.
pub fn entries<T>(map: Option<Named<T>>) -> Vec<(Located, T)> {
    map.map_or_else(Vec::new, |map| map.0)
}

/// Text for the usual case, or a map that can say more.
pub enum Form<S, L> {
    Short(S),
    Long(L),
}

described_by!(Form<S, L>, |generator| either::<S, L>(generator));

impl<S: Read, L: Read> Read for Form<S, L> {
    fn read(node: &Node, key: &str) -> Result<Self> {
        if node.is_map() { L::read(node, key).map(Self::Long) } else { S::read(node, key).map(Self::Short) }
    }
}

fn either<A: JsonSchema, B: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({ "anyOf": [generator.subschema_for::<A>(), generator.subschema_for::<B>()] })
}
