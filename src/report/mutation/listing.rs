//! What can be shown without running anything: mutants, files and syntax.

use std::io::{self, Write};

use console::style;

use super::difference::Difference;
use super::{by_file, filtered, snippet};
use crate::base::printable;
use crate::language::Node;
use crate::mutation::{Finding, Listing, Status};
use crate::report::{counted, one_line};

pub fn mutants(to: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    for (mutant, judgement) in &finding.mutants {
        write!(to, "{}", snippet::heading(mutant))?;
        if judgement.status != Status::Pending {
            write!(to, "  {}: {}", judgement.status, one_line(&judgement.reason, 200))?;
        }
        writeln!(to)?;
        diff(to, &Difference::of(&mutant.change).hunk(1))?;
        writeln!(to)?;
    }
    write!(
        to,
        "{} in {}",
        counted(finding.mutants.len(), "mutant"),
        counted(by_file(finding).count(), "file")
    )?;
    let ignored = finding.counts().get(Status::Ignored);
    if ignored > 0 {
        write!(to, ", {ignored} of them ignored")?;
    }
    if !finding.filtered.is_empty() {
        write!(to, "; filtered out: {}", printable(&filtered(finding)))?;
    }
    writeln!(to)
}

pub(super) fn diff(to: &mut dyn Write, diff: &str) -> io::Result<()> {
    diff.lines().try_for_each(|line| {
        let shown = style(printable(line));
        match line.as_bytes().first() {
            Some(b'-') => writeln!(to, "{}", shown.red()),
            Some(b'+') => writeln!(to, "{}", shown.green()),
            Some(b'@') => writeln!(to, "{}", shown.dim()),
            _ => writeln!(to, "{shown}"),
        }
    })
}

pub fn files(to: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    listing.files.iter().try_for_each(|file| writeln!(to, "{}", printable(&listing.places.typed(&file.path))))
}

/// A line for each node that has a kind or fills a field.
pub fn syntax(to: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    /// Deeper nodes are not indented further, or a long chain would print its square.
    const DEEPEST: usize = 100;
    for file in &listing.files {
        writeln!(to, "{}", style(printable(&listing.places.typed(&file.path))).bold())?;
        let mut open: Vec<Node<'_>> = Vec::new();
        for node in file.root().subtree().filter(|node| node.is_named() || !node.role().is_empty()) {
            while open.pop_if(|outer| !outer.contains(node)).is_some() {}
            let field = if node.role().is_empty() { String::new() } else { format!("{}: ", node.role()) };
            let kind = if node.is_named() { format!("{} ", node.kind()) } else { String::new() };
            let is_leaf = node.children().next().is_none();
            let text = if is_leaf { format!("`{}`", one_line(node.text(), 60)) } else { String::new() };
            let line = format!("{}{}{kind}{text}", "  ".repeat(open.len().min(DEEPEST)), style(field).cyan());
            writeln!(to, "{:>5}  {}", style(node.line()).dim(), line.trim_end())?;
            open.push(node);
        }
        writeln!(to)?;
    }
    Ok(())
}
