//! A compact picture of the history that was tried.

use std::fmt::Write;

use console::{StyledObject, style};

use super::{counted, one_line};
use crate::regression::{Answer, Finding, Mark, Tried};
use crate::repo::short_id;
use crate::trial::Verdict;

const STRIP_WIDTH: usize = 64;
/// More commits in a row than this with one verdict are folded into a line.
const LONGEST_UNFOLDED: usize = 4;
const MAX_ROWS: usize = 40;

pub fn symbol(mark: Mark) -> StyledObject<&'static str> {
    match mark {
        Mark::Pass => style("✓").green(),
        Mark::Fail => style("✗").red(),
        Mark::Unjudged => style("?").yellow(),
        Mark::Untried => style("·").dim(),
    }
}

pub fn label(tried: &Tried) -> String {
    if tried.passes > 0 && tried.failures > 0 {
        return format!("fails {} of {} runs", tried.failures, tried.passes + tried.failures);
    }
    let words = match tried.verdict {
        _ if tried.differs => "fails differently",
        Verdict::Pass => "passes",
        Verdict::Fail => "fails",
        Verdict::Timeout => "times out",
        Verdict::OutOfMemory => "out of memory",
        Verdict::Unbuildable => "does not build",
        Verdict::TestUnbuildable => "test does not build",
        Verdict::NotRun => "test not run",
        Verdict::Skipped => "skipped",
    };
    let runs = tried.passes + tried.failures;
    if runs > 1 { format!("{words} {runs}×") } else { words.to_owned() }
}

/// The whole history on one line, with the candidates marked below it.
pub fn strip(finding: &Finding) -> String {
    let per_cell = finding.marks.len().div_ceil(STRIP_WIDTH);
    let (mut cells, mut pointers) = (String::new(), String::new());
    for (cell, marks) in finding.marks.chunks(per_cell).enumerate() {
        let holds_candidate = finding.positions.iter().any(|at| at / per_cell == cell);
        let order = if holds_candidate {
            [Mark::Fail, Mark::Unjudged, Mark::Pass]
        } else {
            [Mark::Pass, Mark::Fail, Mark::Unjudged]
        };
        let _ = write!(
            cells,
            "{}",
            symbol(order.into_iter().find(|mark| marks.contains(mark)).unwrap_or(Mark::Untried))
        );
        pointers.push(if holds_candidate { '▲' } else { ' ' });
    }
    let [newest, oldest] =
        ["newest".to_owned(), format!("oldest of {}", finding.marks.len())].map(|it| style(it).dim());
    format!("  {newest} {cells} {oldest}\n         {pointers}").trim_end().to_owned() + "\n"
}

/// The commits that were tried, newest first.
pub fn rows(finding: &Finding) -> String {
    let mut tried: Vec<(usize, &Tried)> =
        finding.tried.iter().filter_map(|it| Some((it.position?, it))).collect();
    tried.sort_by_key(|(position, _)| *position);
    let is_candidate = |position: &usize| finding.positions.binary_search(position).is_ok();

    let mut rows: Vec<String> = Vec::new();
    rows.extend(finding.fix.and_then(|fix| finding.tried(fix)).map(|fix| row(fix, "the fix")));
    let (mut next, mut focus) = (0, 0);
    let alike = |a: &(usize, &Tried), b: &(usize, &Tried)| {
        label(a.1) == label(b.1) && is_candidate(&a.0) == is_candidate(&b.0)
    };
    for stretch in tried.chunk_by(alike) {
        let is_folded = stretch.len() > LONGEST_UNFOLDED;
        for (index, (position, tried)) in stretch.iter().enumerate() {
            if is_folded && index > 0 && index + 1 < stretch.len() {
                continue;
            }
            let (skipped, alike) =
                (position - next, if is_folded && index > 0 { stretch.len() - 2 } else { 0 });
            rows.extend(gap(alike, skipped - alike));
            let role = match finding.answer {
                Answer::Culprit if is_candidate(position) => "◀ culprit",
                _ if is_candidate(position) => "◀ candidate",
                _ => "",
            };
            if focus == 0 && !role.is_empty() {
                focus = rows.len();
            }
            rows.push(row(tried, role));
            next = position + 1;
        }
    }
    rows.extend(gap(0, finding.marks.len() - next));

    let first = focus.saturating_sub(MAX_ROWS / 2).min(rows.len().saturating_sub(MAX_ROWS));
    let cut = |is_cut: bool| if is_cut { "  ┊ (`--json` lists every trial)\n" } else { "" };
    let shown: String = rows.iter().skip(first).take(MAX_ROWS).map(String::as_str).collect();
    format!("{}{shown}{}", cut(first > 0), cut(first + MAX_ROWS < rows.len()))
}

fn row(tried: &Tried, role: &str) -> String {
    let (symbol, id) = (symbol(tried.mark), short_id(tried.commit.id));
    let subject = one_line(&tried.commit.subject, 44);
    let role = if role.is_empty() { String::new() } else { format!("  {}", style(role).bold()) };
    format!("  {symbol} {id}  {:<20} {}{role}\n", label(tried), style(subject).dim())
}

fn gap(alike: usize, untried: usize) -> Option<String> {
    let text = match (alike, untried) {
        (0, 0) => return None,
        (0, _) => format!("{} not tried", counted(untried, "commit")),
        (_, 0) => format!("{alike} more the same"),
        _ => format!("{alike} more the same, and {untried} not tried"),
    };
    Some(format!("  {}\n", style(format!("┊ {text}")).dim()))
}
