use std::path::PathBuf;

use proptest::prelude::*;

use super::*;
use crate::recipe::tests::{assert_blames, blamed, seeded};

fn parse_text(text: &str) -> Result<Node> {
    parse(&Arc::new(Source { name: "test".into(), text: text.into(), folder: PathBuf::new() }), 0)
}

/// The source text that spells `part` of the value of `key`.
fn spelling(text: &str, part: &str) -> String {
    let value = parse_text(text).unwrap().get("key").unwrap().located();
    let start = value.text.find(part).unwrap();
    blamed(&value.slice(start..start + part.len()).error("here")).1
}

#[test]
fn an_offset_into_a_value_finds_its_column_in_every_style_of_scalar() {
    for text in [
        "key: one target two",
        "é: ü\nkey: één\n  twee\n\n  target",
        "key: 'it''s a target'",
        "key: \"\\t\\\"\\u00e9\\x20\\\n  \\ a\n  \\ntarget\"",
        "key: | # a comment\n  one\n    # target\n",
        "key: >2-\n   one\n  two\n\n  target\n",
        "other: &name !!str # a comment\n  a target\nkey: *name",
        "base: &base {key: [1], a: 2}\n<<: [{key: a target}, *base]",
        "{\"n\": 1.5, \"key\": \"a\\/b target\"}",
    ] {
        assert_eq!(spelling(text, "target"), "target", "{text}");
    }
    assert_eq!(spelling(r#"key: "a == \"b\" c""#, r#""b""#), r#"\"b\""#);
}

#[test]
fn a_merge_key_yields_to_the_maps_own_keys_and_to_earlier_maps() {
    let root = parse_text("<<: [{a: 1, b: 1}, {b: 2, c: 2}]\na: 0").unwrap();
    assert_eq!(["a", "b", "c"].map(|key| root.get(key).unwrap().text.as_str()), ["0", "1", "2"]);
}

#[test]
fn wrong_yaml_is_explained_and_underlined() {
    for (text, words, underlined) in [
        ("a: 1\nb: 2\n'a': 3", "`a` is given twice", "a"),
        ("a: 1\n---\nb: 2", "one YAML document", "b"),
        ("a:\n\tb: 1", "spaces, not tabs", "\t"),
        ("é: echo a: b", "put quotes around", ":"),
        ("é: 1\nü: 'b\nc: d", "close this quote", "'"),
        ("a: 1\nb\nc: 2", "expected ':'", "b"),
        ("a: [echo ${{ b }}]", "text that holds `${{`", "{"),
        ("a: \"\\d\"", "single quotes", "\\"),
        ("[&a 1, &a 2, &b 3, *a]", "`&a` is defined twice", "&"),
        ("a: *gone", "unknown anchor", "*"),
        ("a: b\u{1}c", "control characters", "?"),
        ("a: {{ b }}", "a key must be text", "{ b }}"),
        ("<<: a", "a map or a list of maps", "a"),
        ("a: ! grep b", "quotes", "!"),
        ("a: &a [*a]", "nested too deeply", "&"),
    ] {
        assert_blames(&parse_text(text).err().expect(text), words, underlined);
    }
}

#[test]
fn aliases_that_multiply_are_refused() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{}, ", n - 1).repeat(9));
    let levels: String = (1..12).map(level).collect();
    for leaf in ["a".to_owned(), "[]".to_owned(), "a".repeat(50_000), format!("0.{}", "1".repeat(50_000))] {
        let error = parse_text(&format!("l0: &l0 {leaf}\n{levels}")).err().unwrap();
        assert!(error.to_string().contains("too large"), "{error}");
    }
}

#[test]
fn deep_brackets_are_refused_even_when_quoted_ones_seem_to_close_them() {
    for unit in ["[", "{a: ", "[\"]\", ", "[ # ]\n"] {
        let error = parse_text(&unit.repeat(100_000)).err().unwrap();
        assert!(error.to_string().contains("too many brackets"), "{error}");
    }
}

#[test]
fn a_long_list_of_small_maps_is_not_taken_for_deep_nesting() {
    parse_text(&format!("[{}]", r#"{"a": "b", "c": [1]}, "#.repeat(500))).unwrap();
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_part_of_any_text_is_found_however_the_text_was_written(
        before in "[a é'\"\\\\#:&\t\n\u{a0}\u{2028}]{0,12}",
        after in "[a '\"\n]{0,4}",
    ) {
        let value = serde_json::json!({"key": format!("{before}target{after}")});
        let yaml = serde_yaml::to_string(&value).unwrap();
        prop_assert_eq!(spelling(&yaml, "target"), "target");
        prop_assert_eq!(spelling(&value.to_string(), "target"), "target");
    }

    #[test]
    fn any_text_gives_a_tree_or_a_located_error(text in "([\\[\\]{},'\"|>#!?é1 \n\t\\\\]|: |- |&a |\\*a|<<|---){0,14}") {
        blamed(&parse_text(&text).map_or_else(|error| error, |root| root.error("here")));
    }
}
