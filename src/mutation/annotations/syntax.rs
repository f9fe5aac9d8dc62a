//! The text of annotations, in any language's comments.

use pest::Parser;
use pest::iterators::Pair;

use crate::base::{Located, Result};

pub const PREFIX: &str = "mutator-";

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/annotation.pest"]
struct Grammar;

/// An annotation whose arguments are not yet read.
pub struct Written {
    /// `mutator-` and the rule's name.
    pub heading: Located,
    pub arguments: Located,
}

impl Written {
    pub fn rule(&self) -> String {
        self.heading.text[PREFIX.len()..].to_lowercase()
    }
}

/// What follows the list of operators.
pub struct Ending {
    /// What sets the reason off, such as `--`.
    pub mark: Option<String>,
    pub reason: Located,
}

fn part(text: &Located, pair: &Pair<'_, Rule>) -> Located {
    text.slice(pair.as_span().start()..pair.as_span().end())
}

/// A comment holds at most one on each line.
pub fn annotations_in(comment: &Located) -> Vec<Written> {
    let mut pairs = Grammar::parse(Rule::comment, &comment.text).expect("any text is a plain comment");
    let text = pairs.next().expect("a comment has a text");
    let line_rule = if text.as_rule() == Rule::block_text { Rule::block_line } else { Rule::plain_line };
    let text = part(comment, &text);
    let mut next = 0;
    let on_line = |line: &str| {
        let start = next;
        next += line.len();
        let line = text.slice(start..start + line.trim_end().len());
        let mut parts = Grammar::parse(line_rule, &line.text).ok()?.map(|pair| part(&line, &pair));
        Some(Written { heading: parts.next()?, arguments: parts.next()? })
    };
    text.text.split_inclusive('\n').filter_map(on_line).collect()
}

/// The first word of `arguments`, and the rest.
pub fn argument(arguments: &Located) -> Option<(String, Located)> {
    let word = Grammar::parse(Rule::argument, &arguments.text).ok()?.next()?;
    Some((word.as_str().to_owned(), arguments.slice(word.as_span().end()..arguments.text.len())))
}

pub fn ending(text: &Located) -> Result<Ending> {
    let pairs = Grammar::parse(Rule::ending, &text.text).map_err(|_| {
        text.error(format!("`{}` is neither a list of operators nor a reason", text.text.trim()))
            .with_help("write them as in `branch/if, numbers/* -- the reason`")
    })?;
    let find = |rule| pairs.clone().find(|pair| pair.as_rule() == rule).map(|pair| part(text, &pair));
    Ok(Ending {
        mark: find(Rule::mark).map(|mark| mark.text),
        reason: find(Rule::reason).expect("an ending has a reason, if an empty one"),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::recipe::tests::seeded;

    const COMMENTS: [(&str, &str); 7] = [
        ("//", ""),
        ("///", "\r"),
        ("#", "\r\n"),
        ("--", ""),
        ("/*", "*/"),
        ("/**", " */"),
        ("/* Prose.\r\n *", "\r\n */"),
    ];

    fn read(comment: String) -> Vec<(String, String)> {
        let found = annotations_in(&Located::argument("", comment));
        found.into_iter().map(|it| (it.rule(), it.arguments.text)).collect()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn an_annotation_is_the_same_in_any_comment(
            (open, close) in prop::sample::select(&COMMENTS[..]),
            start in "[ \t]{0,3}(mutator|Mutator|MUTATOR)-",
            rule in "[a-zA-Z]{1,6}(-[a-z]{1,4})?",
            arguments in r"([ \t]{1,2}[a-z*$\\é,]{1,5}){0,3}",
        ) {
            let found = read(format!("{open}{start}{rule}{arguments}{close}"));
            prop_assert_eq!(found, [(rule.to_lowercase(), arguments)]);
        }

        #[test]
        fn prose_that_mentions_an_annotation_is_none(
            (open, close) in prop::sample::select(&COMMENTS[..]),
            prose in "[a-z]{1,5} |`|\"|// ",
        ) {
            let found = read(format!("{open} {prose}mutator-disable-func{close}"));
            prop_assert!(found.is_empty());
        }

        #[test]
        fn any_comment_is_read_without_a_panic(text in r"(/\*|\*/|//|mutator-|[ \r\n]|\PC){0,10}") {
            for written in annotations_in(&Located::argument("", text)) {
                let _ = (written.rule(), argument(&written.arguments), ending(&written.arguments));
            }
        }
    }
}
