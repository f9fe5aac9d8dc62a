//! Lists such as `default, -numbers/*, ops/x.rhai`, in recipes and in annotations.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use crate::base::{Error, Located, Result};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/selectors.pest"]
struct Grammar;

#[derive(Debug)]
pub struct Selector {
    /// False if it takes away.
    pub adds: bool,
    /// A name, a set, a glob or a path.
    pub wanted: Located,
}

impl Selector {
    fn new(text: &Located, pair: Pair<'_, Rule>) -> Self {
        let whole = pair.as_span();
        let minus = pair.into_inner().filter(|part| part.as_rule() == Rule::minus).count();
        Self { adds: minus == 0, wanted: text.slice(whole.start() + minus..whole.end()) }
    }
}

/// `text`, all of which must be a list.
pub fn list(text: &Located) -> Result<Vec<Selector>> {
    let pairs = Grammar::parse(Rule::list, &text.text).map_err(|cause| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = cause.location;
        let error = Error::input(format!("`{}` is not a list of operators", text.text))
            .with_help("put commas between names, globs and paths: `default, -numbers/*, ops/x.rhai`");
        text.point_into(at..text.text.len(), error)
    })?;
    Ok(pairs.filter(|pair| pair.as_rule() == Rule::entry).map(|pair| Selector::new(text, pair)).collect())
}

/// The list that `text` starts with, which may be empty, and the text after it.
pub fn leading(text: &Located) -> (Vec<Selector>, Located) {
    let Some(list) = Grammar::parse(Rule::leading, &text.text).ok().and_then(|mut pairs| pairs.next()) else {
        return (Vec::new(), text.clone());
    };
    let rest = text.slice(list.as_span().end()..text.text.len());
    let selectors = list.into_inner().filter(|pair| pair.as_rule() == Rule::selector);
    (selectors.map(|pair| Selector::new(text, pair)).collect(), rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::recipe::tests::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_list_is_read_back_however_it_is_spaced(
            entries in prop::collection::vec(
                (any::<bool>(), r"[a-z*]{1,5}([-/][a-z_*]{1,5})?|(\.\./|/)?[a-z][a-z /]{0,6}\.rhai"),
                0..5,
            ),
            comma in "[ \t]{0,2},[ \t\n]{0,2}",
        ) {
            let written = entries.iter().map(|(adds, name)| format!("{}{name}", if *adds { "" } else { "-" }));
            let found = list(&Located::argument("", written.collect::<Vec<_>>().join(&comma))).unwrap();
            prop_assert_eq!(found.into_iter().map(|it| (it.adds, it.wanted.text)).collect::<Vec<_>>(), entries);
        }

        #[test]
        fn any_text_is_read_or_refused_without_a_panic(text in r"([-a/*, .é]|\.rhai|\PC){0,12}") {
            let text = Located::argument("", text);
            let _ = list(&text);
            prop_assert!(text.text.ends_with(&leading(&text).1.text));
        }
    }
}
