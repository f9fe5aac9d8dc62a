//! From an offset in a YAML value to the bytes of the source that spell it.

use std::ops::Range;
use std::sync::Arc;

use super::{Document, walk};
use crate::base::{Place, Source};

pub struct YamlPlace {
    pub document: Arc<Document>,
    /// Which node of the document this is.
    pub number: usize,
    /// The value of a scalar; empty for other nodes.
    pub text: String,
}

impl Place for YamlPlace {
    fn source(&self) -> &Source {
        &self.document.source
    }

    fn span(&self, part: Range<usize>) -> Range<usize> {
        let source = &self.source().text;
        let node = self.document.start + walk::find(&self.document, self.number).unwrap_or(0);
        let node = source.floor_char_boundary(node);
        let start = source.len() - without_properties(&source[node..]).len();
        // Folding and indentation change only white space, so all other characters pair off in order.
        let offsets = self.text.char_indices().filter(|(_, c)| !c.is_whitespace()).map(|(offset, _)| offset);
        let mut span: Option<Range<usize>> = None;
        let mut end_of_last = None;
        for (offset, spelling) in offsets.zip(visible_characters(source, start)) {
            if offset >= part.start && (offset < part.end || span.is_none()) {
                span.get_or_insert(spelling.clone()).end = spelling.end;
            }
            end_of_last = Some(spelling.end);
        }
        let rest_of_line = || node..node + source[node..].lines().next().map_or(0, str::len);
        span.or(end_of_last.map(|end| end..end)).unwrap_or_else(rest_of_line)
    }
}

/// `text` without the anchor, the tag and the comments that can come before a value.
fn without_properties(mut text: &str) -> &str {
    loop {
        let end = match text.chars().next() {
            Some('&' | '!') => text.find(char::is_whitespace),
            Some('#') => text.find('\n'),
            _ => return text,
        };
        text = text[end.unwrap_or(text.len())..].trim_start();
    }
}

/// The spelling of each character that is not white space, in the scalar at `start` and on past its end.
fn visible_characters(source: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let style = source[start..].chars().next();
    let mut at = match style {
        Some('"' | '\'') => start + 1,
        Some('|' | '>') => source[start..].find('\n').map_or(source.len(), |header| start + header),
        _ => start,
    };
    std::iter::from_fn(move || {
        loop {
            let rest = source.get(at..)?;
            let (length, is_visible) = match (style, rest.chars().next()?) {
                (Some('"'), '\\') => escape(rest)?,
                (Some('\''), '\'') => (2, true),
                (_, c) => (c.len_utf8(), !c.is_whitespace()),
            };
            at += length;
            if is_visible {
                return Some(at - length..at);
            }
        }
    })
}

/// The length of the escape that `text` starts with, and whether it stands for more than white space.
fn escape(text: &str) -> Option<(usize, bool)> {
    let length = match text.chars().nth(1)? {
        'x' => 4,
        'u' => 6,
        'U' => 10,
        other => 1 + other.len_utf8(),
    };
    let meaning: String = serde_yaml::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?;
    Some((length, !meaning.trim().is_empty()))
}
