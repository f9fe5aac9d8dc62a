//! A page of the mutants that the tests missed. It needs no other file, and runs no script.

use std::io::{self, Write};

use super::difference::{Difference, USUAL_CONTEXT};
use super::{by_file, percent, snippet};
use crate::base::printable;
use crate::mutation::{Counts, Finding, Status};

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Mutants that the tests missed</title>
<style>
:root { color-scheme: light dark; font-family: system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
summary { cursor: pointer; font-weight: bold; padding: .5rem 0 }
pre { border: 1px solid #8884; padding: .5rem; overflow-x: auto; tab-size: 4 }
del, ins { display: block; text-decoration: none }
del { background: #f003 }
ins { background: #0c03 }
</style>
"#;

pub fn page(to: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let counts = finding.counts();
    writeln!(to, "{HEAD}<h1>Score {}</h1>", percent(counts.score()))?;
    writeln!(to, "<p>The tests caught {} and missed {}.</p>", counts.caught(), counts.missed())?;
    for mutants in by_file(finding) {
        let counts = Counts::of(mutants.iter().map(|(_, judgement)| judgement));
        let (path, score) = (escaped(&mutants[0].0.path), percent(counts.score()));
        writeln!(to, "<details open><summary>{path}: {score}, {} missed</summary>", counts.missed())?;
        let missed = mutants.iter().filter(|it| matches!(it.1.status, Status::Survived | Status::NotCovered));
        for (mutant, judgement) in missed {
            let (line, status, id) = (mutant.change.node().line(), judgement.status, &mutant.id);
            let (operator, words) = (escaped(mutant.operator_name()), escaped(&snippet::describe(mutant)));
            write!(
                to,
                "<p>Line {line}, {status}: {operator}, {words} <code>hunt show {id}</code></p>\n<pre>"
            )?;
            for line in Difference::of(&mutant.change).hunk(USUAL_CONTEXT).lines().skip(1) {
                match line.as_bytes().first() {
                    Some(b'-') => write!(to, "<del>{}</del>", escaped(line))?,
                    Some(b'+') => write!(to, "<ins>{}</ins>", escaped(line))?,
                    _ => writeln!(to, "{}", escaped(line))?,
                }
            }
            writeln!(to, "</pre>")?;
        }
        writeln!(to, "</details>")?;
    }
    writeln!(to, "</html>")
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}
