//! Turns rhai's errors into hunt's.

use std::ops::Range;

use rhai::{Dynamic, EvalAltResult, ParseError, Position};

use super::library::Library;
use crate::base::{Error, Fault, Located};

pub type NativeResult<T> = Result<T, Box<EvalAltResult>>;

/// Carries `error` out of a function that a script called. The script cannot catch it.
pub fn raise(error: Error) -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::from(error), Position::NONE).into()
}

pub fn parse_error(source: &Located, error: &ParseError) -> Error {
    source.point_into(span(source, error.position()), Error::input(sentence(error.err_type())))
}

/// `function` is the one that hunt called, if any.
pub fn run_error(
    library: &Library,
    source: &Located,
    function: Option<&str>,
    mut error: EvalAltResult,
) -> Error {
    use EvalAltResult::*;

    let mut source = source.clone();
    let mut place = function.map_or(0..source.text.len(), |name| definition(&source, name));
    // Follow the calls inward, but not from the user's script into a built-in one: the user's call
    // is what they can change.
    let mut is_following = true;
    loop {
        if is_following && !error.position().is_none() {
            place = span(&source, error.position());
        }
        let (ErrorInFunctionCall(_, script, inner, _) | ErrorInModule(script, inner, _)) = error else {
            break;
        };
        match library.unit(&script).filter(|_| script != source.source().name) {
            Some(_) if script.starts_with(super::catalog::BUILT_IN_PREFIX) => is_following = false,
            Some(unit) if is_following && !inner.position().is_none() => source = unit.source.clone(),
            _ => {}
        }
        error = *inner;
    }
    let error = match error {
        ErrorTerminated(token, _) => token.try_cast().unwrap_or_else(Error::interrupted),
        ErrorRuntime(thrown, _) => Error::input(thrown),
        ErrorFunctionNotFound(signature, _) => Error::input(format!("there is no function `{signature}`"))
            .with_help("check its name, and the types of its arguments"),
        ErrorPropertyNotFound(name, _) => Error::input(format!("there is no `{name}` here")).with_help(
            format!("check its spelling; `.get(\"{name}\") ?? DEFAULT` reads one that may be missing"),
        ),
        ErrorDataRace(..) => Error::input("a closure uses the variable that it is being called on")
            .with_help(
                "split the line: `let files = tree.glob(…);`, then `files.filter(|path| tree.contains(…))`",
            ),
        mut other => Error::input(sentence(other.clear_position())),
    };
    if error.fault() == Fault::Input { source.point_into(place, error) } else { error }
}

/// Where the function or constant `name` is defined.
pub fn definition(source: &Located, name: &str) -> Range<usize> {
    let found = ["fn", "const"].iter().find_map(|keyword| {
        let heading = format!("{keyword} {name}");
        source.text.find(&heading).map(|at| at..at + heading.len())
    });
    found.unwrap_or(0..0)
}

/// The word at `position`, whose column counts characters from 1.
fn span(source: &Located, position: Position) -> Range<usize> {
    let text = &source.text;
    let line: usize = text.split_inclusive('\n').take(position.line().unwrap_or(1) - 1).map(str::len).sum();
    let column = text[line..].char_indices().nth(position.position().unwrap_or(1).saturating_sub(1));
    // An error at the very end is shown on the last thing written.
    let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
    // Rhai may place a token on the space before it.
    let start = column.map_or(last, |(at, _)| text.len() - text[line + at..].trim_start().len()).min(last);
    let word = text[start..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len() - start);
    start..text.ceil_char_boundary(start + word.max(1))
}

/// hunt's messages start in lower case.
fn sentence(message: impl ToString) -> String {
    let message = message.to_string();
    let (first, rest) = message.split_at(message.ceil_char_boundary(1));
    first.to_lowercase() + rest
}
