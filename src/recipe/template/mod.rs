//! Text with `${{ rhai }}` holes.

mod render;
mod shell;
#[cfg(test)]
mod tests;
mod token;

use serde_json::Value;

use crate::base::{Error, Located, Result};
use token::Rule;

pub use render::Rendered;
pub use shell::replace_path_prefix;

/// Gives the value of a hole's rhai.
type Eval<'a> = dyn FnMut(&Located) -> Result<Value> + 'a;

const OPENING: &str = "${{";
const ESCAPED_OPENING: &str = r#"${{ "${{" }}"#;

/// A command or other text, with holes that are filled for each trial.
#[derive(Clone, Debug)]
pub struct Template {
    written: Located,
    holes: Vec<Hole>,
    /// The text after the last hole.
    tail: String,
}

#[derive(Clone, Debug)]
struct Hole {
    /// The text since the hole before.
    lead: String,
    expression: Located,
}

impl Template {
    pub fn parse(written: Located) -> Result<Self> {
        let (mut holes, mut text, mut at) = (Vec::new(), String::new(), 0);
        while let Some(token) = token::first(Rule::template_token, &written.text[at..]) {
            at += token.as_str().len();
            match token.as_rule() {
                Rule::opening => {
                    let (expression, end) = read_hole(&written, at)?;
                    holes.push(Hole { lead: std::mem::take(&mut text), expression });
                    at = end;
                }
                Rule::escaped_opening => text.push_str(OPENING),
                _ => text.push_str(token.as_str()),
            }
        }
        Ok(Self { written, holes, tail: text })
    }

    /// Text in which `${{` means nothing.
    pub fn literal(written: Located) -> Self {
        Self { holes: Vec::new(), tail: written.text.clone(), written }
    }

    /// What to write for a template that gives exactly `text`.
    pub fn escape(text: &str) -> String {
        text.replace(OPENING, ESCAPED_OPENING)
    }

    pub fn written(&self) -> &Located {
        &self.written
    }

    /// The rhai of each hole.
    pub fn expressions(&self) -> impl Iterator<Item = &Located> {
        self.holes.iter().map(|hole| &hole.expression)
    }

    /// Fills the holes without quoting. The elements of an array are joined by spaces.
    pub fn text(&self, eval: &mut Eval<'_>) -> Result<String> {
        let mut text = String::new();
        for hole in &self.holes {
            text += &hole.lead;
            text += &hole.words(eval)?.join(" ");
        }
        Ok(text + self.tail.as_str())
    }

    /// Fills the holes of a shell command, so that each value stays one word and is never run.
    pub fn command(&self, eval: &mut Eval<'_>) -> Result<Rendered> {
        render::command(self, eval)
    }
}

impl Hole {
    /// The hole's value: one word, or one for each element of an array.
    fn words(&self, eval: &mut Eval<'_>) -> Result<Vec<String>> {
        match eval(&self.expression)? {
            Value::Array(elements) => elements.into_iter().map(|element| self.word(element)).collect(),
            value => Ok(vec![self.word(value)?]),
        }
    }

    fn word(&self, value: Value) -> Result<String> {
        let (found, help) = match value {
            Value::String(text) if !text.contains('\0') => return Ok(text),
            Value::Bool(_) | Value::Number(_) => return Ok(value.to_string()),
            Value::String(_) => ("text with a NUL character", "no command or variable can hold one"),
            Value::Null => ("no value", "check the name, or give a default with `?? \"text\"`"),
            Value::Object(_) => ("a map", "pick one of its fields"),
            Value::Array(_) => ("an array of arrays", "flatten it, or pick one element"),
        };
        Err(self.expression.error(format!("`{}` gives {found}", self.expression.text)).with_help(help))
    }
}

/// The expression that begins at `start`, and where the text resumes after its `}}`.
fn read_hole(written: &Located, start: usize) -> Result<(Located, usize)> {
    let refuse = |end: usize, message: &str| {
        let help = format!(
            "write a hole as `${{{{ vars.name }}}}`, and a literal `{OPENING}` as `{ESCAPED_OPENING}`"
        );
        written.point_into(start - OPENING.len()..end, Error::input(message).with_help(help))
    };
    let (mut at, mut open_braces) = (start, 0_usize);
    while let Some(token) = token::first(Rule::rhai_token, &written.text[at..]) {
        match token.as_rule() {
            Rule::close_brace if open_braces == 0 && written.text[at..].starts_with("}}") => {
                let inside = &written.text[start..at];
                let from = at - inside.trim_start().len();
                return match inside.trim().len() {
                    0 => Err(refuse(at + 2, "this hole is empty")),
                    length => Ok((written.slice(from..from + length), at + 2)),
                };
            }
            Rule::open_brace => open_braces += 1,
            Rule::close_brace => open_braces = open_braces.saturating_sub(1),
            _ => {}
        }
        at += token.as_str().len();
    }
    Err(refuse(start, "this `${{` is never closed by `}}`"))
}
