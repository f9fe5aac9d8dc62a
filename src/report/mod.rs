//! What the user sees: results on standard output, progress and errors on standard error.

mod history;
pub mod json;
pub mod mutation;
mod progress;
pub mod terminal;

use std::io::Write;

use miette::{GraphicalReportHandler, GraphicalTheme};

pub use self::progress::Live;
use crate::base::Error;

/// Prints a result. A reader that has gone away, as `head` does, is no error.
pub fn print(text: &str) {
    let _ = std::io::stdout().lock().write_all(text.as_bytes());
}

pub fn print_warning(warning: &Error) {
    print_error(warning);
}

pub fn print_error(error: &Error) {
    let has_colors = console::colors_enabled_stderr();
    let theme = if has_colors { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    // Wrapping would break the paths and commands that people copy out of a message.
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    let mut text = String::new();
    let _ = handler.render_report(&mut text, error);
    if let Some(evidence) = error.evidence().filter(|evidence| !evidence.is_empty()) {
        text = format!("{}\n\n{evidence}", text.trim_end());
    }
    let _ = std::io::stderr().lock().write_all(text.as_bytes());
}

/// "1 commit", "2 commits".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from a repository or a log, made fit for one line of at most `width` columns.
fn one_line(text: &str, width: usize) -> String {
    console::truncate_str(&crate::base::printable(text).replace(['\n', '\t'], " "), width, "…").into_owned()
}
