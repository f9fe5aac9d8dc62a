//! The JSON Schema of recipes, for editors and for telling what kind of value a key takes.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::keys::RecipeKeys;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    // Draft 7 is the one that every editor reads.
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<RecipeKeys>().to_value()
});

pub fn schema() -> Value {
    SCHEMA.clone()
}

/// What a recipe may hold at some path of keys.
pub struct Shape(Vec<&'static Value>);

impl Shape {
    pub fn at(path: &[&str]) -> Self {
        let mut schemas = alternatives(&SCHEMA);
        for key in path {
            schemas =
                schemas.into_iter().filter_map(|schema| child(schema, key)).flat_map(alternatives).collect();
        }
        Self(schemas)
    }

    pub fn takes_list(&self) -> bool {
        self.takes("array")
    }

    pub fn takes_map(&self) -> bool {
        self.takes("object")
    }

    pub fn takes_text(&self) -> bool {
        self.takes("string")
    }

    /// Whether the value is data for scripts, which may be of any type.
    pub fn is_data(&self) -> bool {
        self.0.iter().any(|schema| is_anything(schema))
    }

    fn takes(&self, kind: &str) -> bool {
        self.0.iter().any(|schema| match &schema["type"] {
            Value::Array(kinds) => kinds.iter().any(|listed| listed == kind),
            only => only == kind,
        })
    }
}

fn alternatives(schema: &Value) -> Vec<&Value> {
    match schema["anyOf"].as_array() {
        Some(choices) => choices.iter().flat_map(alternatives).collect(),
        None => vec![schema],
    }
}

fn child<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    if is_anything(schema) {
        return Some(schema);
    }
    let item = schema.get("items").filter(|_| key.parse::<usize>().is_ok());
    item.or(schema["properties"].get(key)).or(schema.get("additionalProperties"))
}

fn is_anything(schema: &Value) -> bool {
    *schema == true || schema.as_object().is_some_and(serde_json::Map::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_schema_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/recipe.schema.json");
        let current = format!("{:#}\n", schema());
        if std::env::var_os("HUNT_UPDATE_SCHEMA").is_some() {
            std::fs::write(path, &current).unwrap();
        }
        let published = std::fs::read_to_string(path).unwrap();
        assert!(published == current, "to update it, run `HUNT_UPDATE_SCHEMA=1 cargo test --lib schema`");
    }
}
