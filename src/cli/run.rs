//! The one path from a recipe to its printed result.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::jobs::Jobs;
use super::{Exit, watch};
use crate::base::{Cancel, Context, Reads, Result, create_ignored_folder};
use crate::recipe::Recipe;
use crate::regression::Answer;
use crate::report::{self, Live, json, terminal};
use crate::trial::{SandboxChoice, Session};

const MAX_JOBS: i64 = 1024;

/// What every command that runs a recipe takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Options {
    /// Change a key of the recipe, as in `--set timeout=5m` or `--set vars.case=adds`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// How many trials run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
    /// Where steps run [default: docker if the recipe has an image, else host]
    #[arg(long)]
    sandbox: Option<SandboxChoice>,
    /// Where logs and results go
    #[arg(long, value_name = "DIR", default_value = "hunt.out")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// List the mutants, writing and running nothing
    #[arg(long)]
    list: bool,
    /// Run again whenever the recipe, or a file that it pulls in, is saved
    #[arg(long)]
    watch: bool,
}

/// A recipe that has yet to be loaded.
pub struct Wanted<'a> {
    /// What to call it if it does not load.
    pub name: String,
    pub load: Box<Load<'a>>,
}

type Load<'a> = dyn Fn(&Reads) -> Result<Recipe> + 'a;

pub fn run(wanted: &[Wanted<'_>], options: &Options, cancel: &Cancel) -> Result<Exit> {
    let mut runner = Runner {
        options,
        live: Arc::default(),
        session: None,
        has_many_results: wanted.len() > 1 || options.watch,
    };
    if options.watch {
        watch::watch(cancel, &options.out, |reads, cancel| _ = runner.run_all(wanted, reads, cancel))
    } else {
        Ok(runner.run_all(wanted, &Reads::default(), cancel))
    }
}

struct Runner<'a> {
    options: &'a Options,
    live: Arc<Live>,
    session: Option<Session>,
    has_many_results: bool,
}

impl Runner<'_> {
    /// One recipe's failure does not stop the rest.
    fn run_all(&mut self, wanted: &[Wanted<'_>], reads: &Reads, cancel: &Cancel) -> Exit {
        let (mut worst, mut folders) = (Exit::Answered, HashSet::new());
        for recipe in wanted.iter().take_while(|_| !cancel.is_cancelled()) {
            if wanted.len() > 1 && !self.options.json {
                report::print(&format!("── {}\n", crate::base::printable(&recipe.name)));
            }
            let ended =
                (recipe.load)(reads).and_then(|recipe| self.run_one(recipe, &mut folders, reads, cancel));
            self.live.clear();
            worst = worst.max(ended.unwrap_or_else(|error| {
                // What an interruption breaks is not worth reporting.
                let exit = if cancel.is_cancelled() { Exit::Interrupted } else { Exit::reporting(&error) };
                if self.options.json && self.has_many_results && exit != Exit::Interrupted {
                    report::print(&json::failure(&recipe.name, &error, exit as u8));
                }
                exit
            }));
        }
        if cancel.is_cancelled() { Exit::Interrupted } else { worst }
    }

    fn run_one(
        &mut self,
        recipe: Recipe,
        folders: &mut HashSet<String>,
        reads: &Reads,
        cancel: &Cancel,
    ) -> Result<Exit> {
        let (options, jobs) = (self.options, Jobs::new(&recipe, reads, cancel)?);
        let out = options.out.join(folder_name(&recipe.name, folders));
        let result = out.join("result.json");
        if !options.list {
            // An old result must not pass for that of a run that failed.
            let _ = std::fs::remove_file(&result);
        }
        let (mut document, mut exit, live) =
            (json::Document::new(&recipe.name), Exit::Answered, Arc::clone(&self.live));
        let tell = |text: &dyn Fn() -> String| {
            live.clear();
            if !options.json {
                report::print(&text());
            }
        };

        if let Some(job) = jobs.regression.filter(|_| !options.list) {
            let start = Instant::now();
            let finding = job.run(self.session()?, &out, &*live)?;
            tell(&|| terminal::regression(&finding, start.elapsed()));
            document.add_regression(&finding);
            if matches!(finding.answer, Answer::NoRegression(_)) {
                exit = Exit::Missed;
            }
        }
        if let Some(job) = jobs.mutation {
            let (start, listing) = (Instant::now(), job.list()?);
            listing.finding.warnings.iter().for_each(report::print_warning);
            let finding =
                if options.list { listing.finding } else { job.run(listing, self.session()?, &out, &*live)? };
            tell(&|| report::mutation::terminal(&finding, start.elapsed()));
            document.add_mutation(&finding);
            if recipe.mutate.and_then(|it| it.min_score).is_some_and(|least| !finding.counts().meet(least)) {
                exit = Exit::Missed;
            }
        }

        let document = document.into_line();
        if options.json {
            report::print(&document);
        }
        if !options.list {
            let saved = std::fs::create_dir_all(&out).and_then(|()| std::fs::write(&result, document));
            saved.or_cannot(format_args!("write {}", result.display()))?;
        }
        Ok(exit)
    }

    /// Opened, with the folder for results, when a job first runs something.
    fn session(&mut self) -> Result<&mut Session> {
        create_ignored_folder(&self.options.out)?;
        let open = || {
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            let live = Arc::clone(&self.live);
            let status = Arc::new(move |message: &str| live.status(message));
            Session::open(self.options.jobs.map_or_else(cores, usize::from), self.options.sandbox, status)
        };
        let session = self.session.take().map_or_else(open, Ok)?;
        Ok(self.session.insert(session))
    }
}

/// A safe name for a recipe's folder that is not `taken` yet.
fn folder_name(recipe: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-_".contains(c) { c } else { '_' };
    let stem: String = recipe.chars().take(60).map(safe).collect();
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}.{number}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}
