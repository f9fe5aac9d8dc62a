//! Puts values into a shell command.
//!
//! A value that needs quoting travels in an environment variable. The shell never reads what a variable
//! expands to as syntax, so a misjudged context may garble a value but cannot run it. The exception
//! is a quoted here-document, which expands nothing: it takes a value only where its extent is certain.

use super::shell::{Document, Frame, Shell};
use super::token::Rule;
use super::{Eval, Hole, Template};
use crate::base::{Result, is_plain_word, shell_word};

/// A command that is ready to run.
#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub script: String,
    /// The variables that `script` takes its values from.
    pub env: Vec<(String, String)>,
    /// The command with its values written out, to print.
    pub shown: String,
}

pub fn command(template: &Template, eval: &mut Eval<'_>) -> Result<Rendered> {
    let (mut rendered, mut shell) = (Rendered::default(), Shell::default());
    let mut in_documents = Vec::new();
    for (index, hole) in template.holes.iter().enumerate() {
        let following = template.holes.get(index + 1).map_or(&template.tail, |next| &next.lead);
        let site = Site { preceding: shell.read_to_hole(&hole.lead), shell: &shell, following, hole };
        site.check()?;
        rendered.push(&hole.lead);
        let words = hole.words(eval)?;
        match shell.innermost() {
            Some(Frame::Document(document)) if document.is_quoted => {
                in_documents.push((rendered.script.len(), document.clone(), hole));
                rendered.push(&site.verbatim(words.join(" "))?);
            }
            _ if site.is_quoted() => rendered.push_value(&words.join(" "), &site)?,
            _ => {
                for (index, word) in words.iter().enumerate() {
                    rendered.push(if index == 0 { "" } else { " " });
                    rendered.push_value(word, &site)?;
                }
            }
        }
    }
    rendered.push(&template.tail);
    for (at, document, hole) in in_documents {
        refuse_terminator(&rendered.script, at, &document, hole)?;
    }
    Ok(rendered)
}

impl Rendered {
    fn push(&mut self, text: &str) {
        self.script += text;
        self.shown += text;
    }

    fn push_value(&mut self, value: &str, site: &Site<'_>) -> Result<()> {
        if site.can_inline(value) {
            self.push(value);
        } else {
            let name = format!("HUNT_VALUE_{}", self.env.len() + 1);
            self.script += &site.reference(&name)?;
            self.shown += &site.quoted(value);
            self.env.push((name, value.to_owned()));
        }
        Ok(())
    }
}

/// A hole, and what surrounds it.
struct Site<'a> {
    hole: &'a Hole,
    shell: &'a Shell,
    preceding: Option<Rule>,
    following: &'a str,
}

impl Site<'_> {
    fn check(&self) -> Result<()> {
        let (message, help) = match self.preceding {
            Some(Rule::dangling) => (
                "the `$` or `\\` before this hole would change its value",
                "remove it, or put a `\\` before it to keep it as text",
            ),
            Some(Rule::here_document) => {
                ("a hole cannot name the end of a here-document", "use a fixed word, such as `EOF`")
            }
            _ => return Ok(()),
        };
        Err(self.hole.expression.error(message).with_help(help))
    }

    fn is_quoted(&self) -> bool {
        use Frame::{AnsiQuotes, Document, DoubleQuotes, SingleQuotes};
        matches!(self.shell.innermost(), Some(SingleQuotes | DoubleQuotes | AnsiQuotes | Document(_)))
    }

    /// Even a plain word can join its neighbours to mean something else.
    fn can_inline(&self, value: &str) -> bool {
        let extends_a_name = self.preceding == Some(Rule::variable);
        let is_syntax = match self.shell.innermost() {
            Some(Frame::Document(document)) => document.terminator.contains(value),
            Some(Frame::Parameter) => value.contains(['-', '/', ':', '=', '@', '%', '+', '#']),
            Some(Frame::Arithmetic) => false,
            _ => self.following.starts_with(['<', '>']) && value.bytes().all(|byte| byte.is_ascii_digit()),
        };
        is_plain_word(value) && !extends_a_name && !is_syntax
    }

    /// What expands to the variable `name` here, as one word.
    fn reference(&self, name: &str) -> Result<String> {
        // Bash runs the commands in `a[$(...)]` even when that comes from a variable.
        if self.shell.innermost() == Some(&Frame::Arithmetic) {
            let error = self.hole.expression.error("only a number can go into shell arithmetic");
            return Err(error.with_help("if `((` opens two subshells, write it as `( (`"));
        }
        Ok(self.shell.as_one_word(&format!("${{{name}}}")))
    }

    /// `value` as a person would have quoted it here.
    fn quoted(&self, value: &str) -> String {
        let quoted = match self.shell.innermost() {
            Some(Frame::DoubleQuotes) if self.preceding == Some(Rule::variable) => {
                format!("\"{}\"", shell_word(value))
            }
            Some(Frame::DoubleQuotes) => backslashed(value, "\\$`\""),
            Some(Frame::Document(_)) => backslashed(value, "\\$`"),
            Some(Frame::SingleQuotes) => value.replace('\'', r"'\''"),
            Some(Frame::AnsiQuotes) => backslashed(value, "\\'"),
            Some(Frame::Parameter) => format!("\"{}\"", backslashed(value, "\\$`\"")),
            Some(Frame::Comment) => shell_word(&value.replace('\n', " ")),
            _ if is_plain_word(value) => format!("'{value}'"),
            _ => shell_word(value),
        };
        if self.shell.is_in_backticks() { backslashed(&quoted, "\\`") } else { quoted }
    }

    /// `value` for a quoted here-document, where no variable is expanded.
    fn verbatim(&self, value: String) -> Result<String> {
        let problem = if value.contains('\n') {
            "a value with a line break cannot go into a quoted here-document"
        } else if self.shell.is_document_in_doubt() && !is_plain_word(&value) {
            "this value cannot go into a quoted here-document that is nested in this way"
        } else {
            return Ok(value);
        };
        Err(self.hole.expression.error(problem).with_help(UNQUOTE_THE_TERMINATOR))
    }
}

const UNQUOTE_THE_TERMINATOR: &str = "leave the quotes off the word after `<<`; values are still not run";

/// Looks at the finished line, since a terminator can be spelled by text and several values together.
fn refuse_terminator(script: &str, at: usize, document: &Document, hole: &Hole) -> Result<()> {
    let start = script[..at].rfind('\n').map_or(0, |newline| newline + 1);
    if script[start..].split('\n').next().is_some_and(|line| document.is_ended_by(line)) {
        let error = hole.expression.error("this value would end the here-document early");
        return Err(error.with_help(UNQUOTE_THE_TERMINATOR));
    }
    Ok(())
}

fn backslashed(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
