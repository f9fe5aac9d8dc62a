//! A mutation run for people: the score, what the tests missed, and what to do next.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use console::{Alignment, measure_text_width, pad_str, style};

use super::{Judged, by_file, filtered, having, percent, place, snippet};
use crate::base::shell_word;
use crate::mutation::{Counts, Finding, Judgement, Mutant, Status};
use crate::report::{DEFAULT_OUT, Live, counted, labelled, log_text, one_line};

const NAMED_TESTS: usize = 4;
const SHOWN_ERRORS: usize = 10;

pub fn result(
    to: &mut dyn Write,
    finding: &Finding,
    min_score: Option<f64>,
    out: &Path,
    took: Duration,
) -> io::Result<()> {
    let counts = finding.counts();
    writeln!(to, "{}", answer(&counts))?;
    if having(finding, &[Status::Survived]).next().is_some() {
        writeln!(to, "\n{}  the tests run these changes, and still pass", style("Survived").bold().red())?;
    }
    for (mutant, judgement) in having(finding, &[Status::Survived]) {
        writeln!(to)?;
        snippet::write(to, mutant)?;
        if !judgement.tests.is_empty() {
            writeln!(to, "         {} {}", style("passed:").dim(), some_of(&judgement.tests))?;
        }
    }
    not_covered(to, finding)?;
    errors(to, finding)?;
    files(to, finding)?;

    let cost = format!(
        "{}, {} reused, in {:.1} s",
        counted(finding.mutants.len(), "mutant"),
        finding.reused,
        took.as_secs_f64()
    );
    let flaky = Some(some_of(&finding.flaky)).filter(|names| !names.is_empty());
    let closing = [
        ("Score", if counts.score().is_some() { breakdown(&counts) } else { String::new() }),
        ("Gate", min_score.map(|least| gate(&counts, least)).unwrap_or_default()),
        (
            "Flaky",
            flaky
                .map(|names| format!("{names}: failed without a mutant, and decided nothing"))
                .unwrap_or_default(),
        ),
        ("Filtered out", filtered(finding)),
        ("Cost", cost),
        ("Results", out.display().to_string()),
        ("Next", next(finding, out)),
    ];
    write!(to, "\n{}", labelled(&closing))
}

/// One mutant's verdict, with what its tests printed.
pub fn replay(to: &mut dyn Write, mutant: &Mutant, judgement: &Judgement, log: &[u8]) -> io::Result<()> {
    writeln!(to, "{}  {}\n", style(judgement.status).bold(), one_line(&judgement.reason, 200))?;
    snippet::write(to, mutant)?;
    writeln!(to, "\n{}", log_text(log))
}

/// A line for every verdict, for those who ask for details.
pub fn tell_each(finding: &Finding, live: &Live) {
    for (mutant, Judgement { status, reason, .. }) in &finding.mutants {
        let (status, operator) = (status.to_string(), mutant.operator_name());
        live.detail(|| {
            one_line(
                format!("{status:<12}{}  {operator}  {}  {reason}", place(mutant), mutant.id).trim_end(),
                400,
            )
        });
    }
}

fn answer(counts: &Counts) -> String {
    let Some(score) = counts.score() else {
        let why =
            if counts.0.is_empty() { "the targets have no mutants".to_owned() } else { statuses(counts) };
        return format!("{}  {why}", style("Nothing to score").bold());
    };
    let heading = style(format!("Score {}", percent(Some(score)))).bold();
    let scored = counted(counts.caught() + counts.missed(), "mutant");
    match counts.missed() {
        0 => format!("{}  the tests miss none of {scored}", heading.green()),
        missed => format!("{}  the tests miss {missed} of {scored}", heading.yellow()),
    }
}

fn statuses(counts: &Counts) -> String {
    let parts =
        counts.0.iter().map(|(status, count)| format!("{count} {}", status.to_string().replace('-', " ")));
    parts.collect::<Vec<_>>().join(", ")
}

fn breakdown(counts: &Counts) -> String {
    format!("{}: {}", percent(counts.score()), statuses(counts))
}

fn gate(counts: &Counts, least: f64) -> String {
    match counts.get(Status::Error) {
        _ if counts.meet(least) => format!("met: the least score is {least}%"),
        0 => format!("missed: the score is below {least}%"),
        errors => format!("missed: {} could not be judged", counted(errors, "mutant")),
    }
}

fn some_of(names: &[String]) -> String {
    let named = one_line(&names[..names.len().min(NAMED_TESTS)].join(", "), 300);
    if names.len() > NAMED_TESTS { format!("{named} and {} more", names.len() - NAMED_TESTS) } else { named }
}

/// A line for each function, since one new test usually reaches all of its mutants.
fn not_covered(to: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let mutants: Vec<&Mutant> = having(finding, &[Status::NotCovered]).map(|(mutant, _)| mutant).collect();
    if !mutants.is_empty() {
        writeln!(to, "\n{}  no test runs this code\n", style("Not covered").bold().yellow())?;
    }
    let together = |a: &&Mutant, b: &&Mutant| {
        a.path == b.path && a.change.node().function() == b.change.node().function()
    };
    for group in mutants.chunk_by(together) {
        let mut lines: Vec<usize> = group.iter().map(|mutant| mutant.change.node().line()).collect();
        lines.dedup();
        let runs = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        let place = format!(
            "{}:{}",
            one_line(&group[0].path, 400),
            one_line(&runs.collect::<Vec<_>>().join(","), 60)
        );
        let function = group[0].change.node().function().map(|name| format!(" in {}", one_line(name, 80)));
        writeln!(to, "  {place}  {}{}", counted(group.len(), "mutant"), function.unwrap_or_default())?;
    }
    Ok(())
}

fn errors(to: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let errors: Vec<&Judged> = having(finding, &[Status::Error]).collect();
    if !errors.is_empty() {
        writeln!(to, "\n{}  these could not be judged\n", style("Errors").bold().red())?;
    }
    for (mutant, judgement) in errors.iter().take(SHOWN_ERRORS) {
        writeln!(to, "  {}  {}", snippet::heading(mutant), one_line(&judgement.reason, 200))?;
    }
    if errors.len() > SHOWN_ERRORS {
        writeln!(to, "  and {} more, which `--json` lists", errors.len() - SHOWN_ERRORS)?;
    }
    Ok(())
}

fn files(to: &mut dyn Write, finding: &Finding) -> io::Result<()> {
    let row =
        |mutants: &[Judged]| (one_line(&mutants[0].0.path, 400), Counts::of(mutants.iter().map(|it| &it.1)));
    let rows: Vec<_> = by_file(finding).map(row).collect();
    let Some(width) = rows.iter().map(|(path, _)| measure_text_width(path).clamp(4, 60)).max() else {
        return Ok(());
    };
    writeln!(to, "\n{}", style(format!("{:<width$}   score  caught  survived  not covered", "file")).dim())?;
    for (path, counts) in &rows {
        let (path, score) = (pad_str(path, width, Alignment::Left, None), percent(counts.score()));
        let (caught, survived) = (counts.caught(), counts.get(Status::Survived));
        writeln!(to, "{path}{score:>8}{caught:>8}{survived:>10}{:>13}", counts.get(Status::NotCovered))?;
    }
    Ok(())
}

fn next(finding: &Finding, results: &Path) -> String {
    let out = results.parent().filter(|out| *out != Path::new(DEFAULT_OUT));
    let out = out.map(|out| format!(" --out {}", shell_word(&out.to_string_lossy()))).unwrap_or_default();
    let steps = [
        (Status::Error, " --replay"),
        (Status::Survived, "    prints the patch; --replay tests it again"),
        (Status::NotCovered, "    prints the patch of a mutant that needs a test"),
    ];
    let step =
        |(status, rest)| Some(format!("hunt show {}{out}{rest}", having(finding, &[status]).next()?.0.id));
    steps.into_iter().find_map(step).unwrap_or_default()
}
