//! Puts the YAML library's errors in plain words, at the character that is to blame.

use std::sync::LazyLock;

use regex::Regex;

use super::walk::{self, Failure};
use super::{Document, nesting};
use crate::base::Error;

/// The library gives some positions only in the text of its message.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" at (line (?<line>\d+) column (?<column>\d+)|position (?<byte>\d+))")
        .expect("the pattern is valid")
});

pub fn explain(document: &Document, failure: Failure) -> Error {
    let (text, said) = (document.text(), failure.error.to_string());
    let stopped_at = failure.error.location().map_or(0, |location| location.index());
    let (at, error) = if let Some(refusal) = failure.refusal {
        (stopped_at, refusal)
    } else if said.contains("more than one document") {
        let second = serde_yaml::Deserializer::from_str(text).nth(1).and_then(walk::position);
        let error = Error::input("a recipe is one YAML document, and a second starts here");
        let help = "give each recipe a file of its own; `extends` shares what they have in common";
        (second.unwrap_or(0), error.with_help(help))
    } else if said.contains("recursion limit") {
        (stopped_at, nesting::too_deep())
    } else if said.contains("repetition limit") {
        (stopped_at, walk::too_large())
    } else {
        // These are noticed only lines after their cause.
        let is_late =
            ["end of stream", "simple key", "control characters"].iter().any(|words| said.contains(words));
        let at = last_position(&said, text).filter(|_| is_late).unwrap_or(stopped_at);
        let error = Error::input(format!("this is not valid YAML: {}", POSITION.replace_all(&said, "")));
        (at, error.with_help(advice(&said, text, at)))
    };
    document.error_at(at, error)
}

/// The byte of `text` that `said` mentions last, which is where the faulty construct began.
fn last_position(said: &str, text: &str) -> Option<usize> {
    let position = POSITION.captures_iter(said).last()?;
    let number = |name| position.name(name)?.as_str().parse::<usize>().ok();
    number("byte").or_else(|| {
        let line: usize = text.split_inclusive('\n').take(number("line")? - 1).map(str::len).sum();
        Some(line + text[line..].char_indices().nth(number("column")? - 1)?.0)
    })
}

fn advice(said: &str, text: &str, at: usize) -> &'static str {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    if after.starts_with('\t') {
        "indent with spaces, not tabs"
    } else if before.ends_with('$') && after.starts_with("{{") {
        "inside `{ }` or `[ ]`, put quotes around text that holds `${{`"
    } else if said.contains("escape") {
        "in double quotes `\\` starts an escape; use single quotes, and write characters as themselves"
    } else if said.contains("end of stream") {
        "close this quote"
    } else {
        "check the indentation, and put quotes around text that holds `: ` or starts with punctuation"
    }
}
