//! Functions on text and paths that every script has.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex, RegexBuilder};
use rhai::{Array, Dynamic, Engine};

use super::NativeResult;
use crate::base::{lock, shell_word};

const MAX_CACHED_PATTERNS: usize = 1_000;

/// A script's regular expression. `^` and `$` match at each line, and classes such as `\w` and `.`
/// work on bytes, so that files in any encoding can be edited.
pub fn bytes_regex(pattern: &str) -> NativeResult<Arc<Regex>> {
    static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);

    if let Some(regex) = lock(&COMPILED).get(pattern) {
        return Ok(Arc::clone(regex));
    }
    let regex = RegexBuilder::new(pattern).multi_line(true).crlf(true).unicode(false).build();
    let regex = Arc::new(regex.map_err(|cause| cause.to_string())?);
    let mut compiled = lock(&COMPILED);
    if compiled.len() < MAX_CACHED_PATTERNS {
        compiled.insert(pattern.to_owned(), Arc::clone(&regex));
    }
    Ok(regex)
}

/// The first group that took part, or else the whole match.
fn captured(found: Captures<'_>) -> Dynamic {
    let part = found.iter().skip(1).flatten().next().unwrap_or_else(|| found.get_match());
    part.as_bytes().to_str_lossy().into_owned().into()
}

pub fn install(engine: &mut Engine) {
    fn file_name(path: &str) -> &str {
        path.rsplit('/').next().unwrap_or_default()
    }
    engine
        .register_fn("matches", |text: &str, pattern: &str| -> NativeResult<bool> {
            Ok(bytes_regex(pattern)?.is_match(text.as_bytes()))
        })
        .register_fn("capture", |text: &str, pattern: &str| -> NativeResult<Dynamic> {
            Ok(bytes_regex(pattern)?.captures(text.as_bytes()).map_or(Dynamic::UNIT, captured))
        })
        .register_fn("captures", |text: &str, pattern: &str| -> NativeResult<Array> {
            Ok(bytes_regex(pattern)?.captures_iter(text.as_bytes()).map(captured).collect())
        })
        .register_fn("replaced", |text: &str, pattern: &str, with: &str| -> NativeResult<String> {
            Ok(bytes_regex(pattern)?
                .replace_all(text.as_bytes(), with.as_bytes())
                .to_str_lossy()
                .into_owned())
        })
        .register_fn("escape_regex", |text: &str| regex::escape(text))
        .register_fn("quote", |text: &str| shell_word(text))
        .register_fn("join", |parts: Array, separator: &str| {
            parts.iter().map(Dynamic::to_string).collect::<Vec<_>>().join(separator)
        })
        .register_fn("as_set", |items: Array| {
            items.iter().map(|item| (item.to_string().into(), Dynamic::TRUE)).collect::<rhai::Map>()
        })
        .register_fn("file_name", |path: &str| file_name(path).to_owned())
        .register_fn("stem", |path: &str| {
            file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem).to_owned()
        })
        .register_fn("folder", |path: &str| path.rsplit_once('/').unwrap_or_default().0.to_owned());
}
