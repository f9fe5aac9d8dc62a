//! `hunt mutate`: builds a recipe from flags.

use super::run::{self, Options, Wanted};
use super::{Exit, parse_settings};
use crate::base::{Cancel, Result};
use crate::recipe::Setting;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders and import paths; `/...` adds the folders below
    #[arg(value_name = "TARGET", default_value = "./...")]
    targets: Vec<String>,
    /// Sets, names, globs and paths of scripts; a leading `-` takes away [default: default]
    #[arg(long, value_name = "LIST", value_delimiter = ',', allow_hyphen_values = true)]
    operators: Vec<String>,
    /// A script that adds a `mutator-…` annotation; may be repeated
    #[arg(long, value_name = "PATH")]
    annotations: Vec<String>,
    /// Ignore the mutants that a file lists, by their ids or go-mutesting's checksums
    #[arg(long, value_name = "FILE")]
    blacklist: Vec<String>,
    /// Apply one mutant at a time and run `go test`
    #[arg(long)]
    plain: bool,
    /// Exit with 1 if the score is lower
    #[arg(long, value_name = "PERCENT")]
    min_score: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments, cancel: &Cancel) -> Result<Exit> {
    let mut settings = vec![
        Setting::list("the targets", "mutate.targets", &arguments.targets),
        Setting::list("--blacklist", "mutate.blacklist", &arguments.blacklist),
        Setting::list("--operators", "mutate.operators", &arguments.operators),
        Setting::list("--annotations", "mutate.annotations", &arguments.annotations),
        Setting::parse(&format!("mutate.plain={}", arguments.plain))?,
    ];
    settings
        .extend(arguments.min_score.map(|score| Setting::text("--min-score", "mutate.min_score", &score)));
    settings.extend(parse_settings(&arguments.options.set)?);
    let wanted = Wanted { name: "mutate".to_owned(), load: Box::new(|_| crate::recipe::assemble(&settings)) };
    run::run(&[wanted], &arguments.options, cancel)
}
