//! What is shown and saved of a mutation job.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::base::{Context, Result, remove_all};
use crate::mutation::{Finding, HTML_REPORT, JSON_REPORT, Listing, Places};
use crate::recipe::Mutate;
use crate::report::mutation::{go_mutesting, html, listing, terminal};
use crate::report::{self, Live};

/// Past this size, `report.json` is written only for those who ask.
const LARGEST_UNASKED_REPORT: usize = 20_000_000;
const KEPT_MUTANTS: &str = "mutants";

/// What the command line asks of the output.
#[derive(Default)]
pub struct Wishes {
    pub view: View,
    pub is_verbose: bool,
    /// Whether to leave `report.json` in the current folder, as go-mutesting does.
    pub wants_report_here: bool,
    pub wants_html: bool,
    pub keeps_mutants: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Verdicts,
    /// As `Mutants`, but the files of a run are written.
    Untested,
    Mutants,
    Files,
    Syntax,
}

impl View {
    pub fn writes(self) -> bool {
        matches!(self, Self::Verdicts | Self::Untested)
    }
}

pub struct Output<'a> {
    pub wishes: &'a Wishes,
    pub settings: &'a Mutate,
    pub places: Places,
    /// The recipe's own folder of results.
    pub out: &'a Path,
}

impl Output<'_> {
    pub fn print_listing(&self, found: &Listing) {
        match self.wishes.view {
            View::Verdicts => {}
            View::Files => report::stream(|to| listing::files(to, found)),
            View::Syntax => report::stream(|to| listing::syntax(to, found)),
            View::Mutants | View::Untested => report::stream(|to| listing::mutants(to, &found.finding)),
        }
    }

    pub fn print_verdicts(&self, finding: &Finding, took: Duration) {
        report::stream(|to| terminal::result(to, finding, self.settings.min_score, self.out, took));
    }

    pub fn save(&self, finding: &Finding, live: &Live) -> Result<()> {
        let (wishes, config) = (self.wishes, &self.settings.config);
        let copy_here = |name: &str| {
            std::fs::copy(self.out.join(name), name).map(drop).or_cannot(format_args!("write {name}"))
        };
        let is_asked = wishes.wants_report_here || config.wants_json;
        if is_asked || go_mutesting::estimated_size(finding) <= LARGEST_UNASKED_REPORT {
            report::save(&self.out.join(JSON_REPORT), |to| go_mutesting::report(to, finding, &self.places))?;
        }
        if is_asked {
            copy_here(JSON_REPORT)?;
        }
        if wishes.wants_html || config.wants_html {
            report::save(&self.out.join(HTML_REPORT), |to| html::page(to, finding))?;
            copy_here(HTML_REPORT)?;
            live.note(&format!("the survivors are in {HTML_REPORT}"));
        }
        if wishes.keeps_mutants {
            let folder = self.out.join(KEPT_MUTANTS);
            keep_mutants(finding, &folder)?;
            live.note(&format!("the mutated files are in {}", folder.display()));
        }
        Ok(())
    }
}

/// What an earlier run wrote must not pass for this one's.
pub fn remove_old_files(out: &Path) {
    [JSON_REPORT, HTML_REPORT].iter().for_each(|name| drop(std::fs::remove_file(out.join(name))));
}

fn keep_mutants(finding: &Finding, folder: &Path) -> Result<()> {
    remove_all(folder).or_cannot(format_args!("empty {}", folder.display()))?;
    for mutants in finding.mutants.chunk_by(|a, b| a.0.path == b.0.path) {
        let file = &mutants[0].0.change.file;
        let keep = |ending: &str, text: &str| {
            report::save(&folder.join(format!("{}.{ending}", file.path)), |to| to.write_all(text.as_bytes()))
        };
        keep("original", &file.text)?;
        mutants.iter().try_for_each(|(mutant, _)| keep(&mutant.id, &mutant.change.apply()))?;
    }
    Ok(())
}
