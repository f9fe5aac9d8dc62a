//! `hunt bisect`: builds a recipe from flags.

use std::path::{Component, Path, PathBuf};

use super::run::{self, Options, Wanted};
use super::{Exit, parse_settings};
use crate::base::{Cancel, Context, Result, shell_word};
use crate::recipe::{Setting, Template};
use crate::repo::Repo;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("known").required(true), after_help = EXAMPLES)]
pub struct Arguments {
    /// The commit that fixed the bug: the test passes here and fails at its parent
    #[arg(long, value_name = "REV", group = "known")]
    fix: Option<String>,
    /// A commit at which the test fails; the test comes from the working tree
    #[arg(long, value_name = "REV", group = "known")]
    bad: Option<String>,
    /// A commit at which the test passes; hunt finds one if you do not
    #[arg(long, value_name = "REV")]
    good: Option<String>,
    /// A file, folder or glob to carry into every commit [default: the test's files]
    #[arg(long, value_name = "PATH")]
    transplant: Vec<String>,
    /// guided, linear, binary, skip-on-build-fail, or the path of a script [default: guided]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// A shell command to run first; if it fails, the commit does not build
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Run in containers of this image
    #[arg(long)]
    image: Option<String>,
    /// The limit for each step [default: 20m]
    #[arg(long, value_name = "TIME")]
    timeout: Option<String>,
    /// The test; a single argument is a line of shell [default: what the project's toolchain runs]
    #[arg(last = true)]
    command: Vec<String>,
    #[command(flatten)]
    options: Options,
}

const EXAMPLES: &str = "Examples:
  hunt bisect --bad HEAD -- go test ./cart -run TestTotal
  hunt bisect --fix add8221 -- mvn -q test -Dtest=DividerTest
  hunt bisect --bad HEAD --good v1.2 --build make -- ./repro.sh";

pub fn run(arguments: Arguments, cancel: &Cancel) -> Result<Exit> {
    let here = Here::find()?;
    let test = Some(here.command_line(&arguments.command)).filter(|line| !line.is_empty());
    // A toolchain finds the test's project itself, and may need all of the tree to build it.
    let workdir = here.in_repo(Path::new(".")).filter(|folder| test.is_some() && !folder.is_empty());
    let flags = [
        ("--fix", "regression.fix", arguments.fix),
        ("--bad", "regression.bad", arguments.bad),
        ("--good", "regression.good", arguments.good),
        ("--strategy", "regression.strategy", arguments.strategy),
        ("--image", "image", arguments.image),
        ("--timeout", "timeout", arguments.timeout),
        ("--build", "steps.build", arguments.build.as_deref().map(Template::escape)),
        ("the command", "steps.test", test.as_deref().map(Template::escape)),
        ("the current folder", "workdir", workdir),
    ];
    let mut settings: Vec<_> = flags
        .iter()
        .filter_map(|(flag, key, value)| Some(Setting::text(flag, key, value.as_ref()?)))
        .collect();
    if !arguments.transplant.is_empty() {
        let paths: Vec<String> = arguments.transplant.iter().map(|path| here.tree_pattern(path)).collect();
        settings.push(Setting::list("--transplant", "regression.transplant", &paths));
    }
    settings.extend(parse_settings(&arguments.options.set)?);
    let wanted = Wanted { name: "bisect".to_owned(), load: Box::new(|_| crate::recipe::assemble(&settings)) };
    run::run(&[wanted], &arguments.options, cancel)
}

/// Where the user stands. Their paths start here, while the command will run in a copy of the tree.
struct Here {
    folder: PathBuf,
    repo: Option<std::sync::Arc<Repo>>,
}

impl Here {
    fn find() -> Result<Self> {
        let folder = std::env::current_dir().or_cannot("find the current folder")?;
        Ok(Self { repo: Repo::discover(&folder).ok(), folder })
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = PathBuf::new();
        for part in self.folder.join(path).components() {
            match part {
                Component::ParentDir => drop(absolute.pop()),
                part => absolute.push(part),
            }
        }
        absolute
    }

    /// `path` from the root of the working tree, if it is inside.
    fn in_repo(&self, path: &Path) -> Option<String> {
        let root = self.repo.as_ref()?.work_tree()?;
        Some(self.absolute(path).strip_prefix(root).ok()?.to_str()?.to_owned())
    }

    fn tree_pattern(&self, pattern: &str) -> String {
        let (sign, path) = pattern.split_at(usize::from(pattern.starts_with('!')));
        format!("{sign}{}", self.in_repo(Path::new(path)).as_deref().unwrap_or(path))
    }

    fn command_line(&self, words: &[String]) -> String {
        match words {
            [line] if !Path::new(line).exists() => line.clone(),
            _ => words.iter().map(|word| shell_word(&self.in_copy(word))).collect::<Vec<_>>().join(" "),
        }
    }

    /// `word` as it must be written in the copy to name the same file, or that file's counterpart.
    fn in_copy(&self, word: &str) -> String {
        let path = Path::new(word);
        match (self.in_repo(path), &self.repo) {
            (None, Some(_)) if word.starts_with("../") && path.exists() => {
                self.absolute(path).display().to_string()
            }
            (Some(inside), Some(repo))
                if path.is_absolute() && path.exists() && !repo.ignores(Path::new(&inside)) =>
            {
                let depth =
                    self.in_repo(Path::new(".")).map_or(0, |here| Path::new(&here).components().count());
                format!("./{}{inside}", "../".repeat(depth))
            }
            _ => word.to_owned(),
        }
    }
}
