//! The tokens of templates, one at a time.

use pest::Parser;
use pest::iterators::Pair;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/template.pest"]
struct Grammar;

pub type Token<'a> = Pair<'a, Rule>;

/// The token that `text` starts with under the `entry` rule; `None` when the text is empty.
pub fn first(entry: Rule, text: &str) -> Option<Token<'_>> {
    Grammar::parse(entry, text).ok()?.next()
}
