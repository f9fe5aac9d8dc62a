use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Run, Running};

/// A git repository with a fixed author and clock, beside a private cache for hunt.
pub struct Project {
    folder: tempfile::TempDir,
    day: Cell<i64>,
}

impl Project {
    pub fn new() -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), day: Cell::new(0) };
        std::fs::create_dir(project.root()).unwrap();
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    /// A straight history from letters, newest first, in which the file `state` holds each commit's
    /// letter. Returns the commits in the same order.
    pub fn with_history(letters: &str) -> (Self, Vec<String>) {
        let project = Self::new();
        let mut commits: Vec<_> = letters.chars().rev().map(|letter| project.commit_state(letter)).collect();
        commits.reverse();
        (project, commits)
    }

    pub fn commit_state(&self, letter: char) -> String {
        let (state, serial) = (format!("{letter}\n"), self.day.get().to_string());
        self.commit(&format!("state {letter}"), &[("state", &state), ("serial", &serial)])
    }

    /// Starts a new line of history at `parent`, with a commit for each letter, newest first.
    pub fn branch(&self, parent: &str, letters: &str) -> Vec<String> {
        self.git(&["checkout", "--quiet", "--detach", parent]);
        let mut commits: Vec<_> = letters.chars().rev().map(|letter| self.commit_state(letter)).collect();
        commits.reverse();
        commits
    }

    /// Checks out a new merge of `parents` whose `state` is `letter`.
    pub fn merge(&self, letter: char, [first, second]: [&str; 2]) -> String {
        let tree = format!("{}^{{tree}}", self.commit_state(letter));
        let merge = self.git(&["commit-tree", &tree, "-p", first, "-p", second, "-m", "merge"]);
        self.git(&["checkout", "--quiet", "--detach", &merge]);
        merge
    }

    /// Writes a recipe, outside the repository, whose steps build unless `state` is B and pass if it
    /// is P. Returns its path.
    pub fn state_recipe(&self, rest: &str) -> String {
        self.recipe(&format!("steps: {{build: '! grep B state', test: grep P state}}\n{rest}"))
    }

    /// Writes a recipe for this repository, outside it, and returns its path.
    pub fn recipe(&self, yaml: &str) -> String {
        self.write("../recipe.yaml", &format!("repo: repo\n{yaml}\n"));
        self.beside("recipe.yaml")
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().join("repo")
    }

    /// The absolute path of something outside the repository.
    pub fn beside(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    /// The lines of a file outside the repository; none if it is missing.
    pub fn lines_beside(&self, name: &str) -> Vec<String> {
        std::fs::read_to_string(self.beside(name)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Whether there is such a file outside the repository.
    pub fn has_beside(&self, name: &str) -> bool {
        self.folder.path().join(name).exists()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: &str) {
        let path = self.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// Writes `files` and commits the whole working tree, a day after the last commit, from
    /// 2020-01-01. Returns the commit's id.
    pub fn commit(&self, subject: &str, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.write(path, content);
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
        self.day.set(self.day.get() + 1);
        self.git(&["rev-parse", "HEAD"])
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let date = format!("{} +0000", 1_577_880_000 + self.day.get() * 86_400);
        let mut git = self.command("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "Tester")
                .env(format!("GIT_{role}_EMAIL"), "tester@example.com");
            git.env(format!("GIT_{role}_DATE"), &date);
        }
        let output = git.args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// The real command, ready to start in the repository. Steps find the folder around it in `$BESIDE`.
    pub fn hunt_command(&self, arguments: &[&str]) -> Command {
        let mut hunt = self.command(env!("CARGO_BIN_EXE_hunt"));
        hunt.args(arguments).env("HUNT_CACHE_DIR", self.beside("cache")).env("NO_COLOR", "1");
        hunt.env("BESIDE", self.folder.path());
        hunt
    }

    pub fn hunt(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.hunt_command(arguments))
    }

    /// Runs a recipe for its `--json` result. With one worker, the order of trials is always the same.
    pub fn json(&self, recipe: &str) -> Run {
        self.json_with(recipe, &[])
    }

    /// The same, with a `--set` for each of `settings`.
    pub fn json_with(&self, recipe: &str, settings: &[&str]) -> Run {
        let mut hunt = self.hunt_command(&["recipe", recipe, "--json", "--jobs=1"]);
        Run::of(hunt.args(settings.iter().map(|setting| format!("--set={setting}"))))
    }

    /// Runs a recipe, with one worker, for the result that people read.
    pub fn text(&self, recipe: &str) -> Run {
        self.hunt(&["recipe", recipe, "--jobs=1"])
    }

    pub fn start_hunt(&self, arguments: &[&str]) -> Running {
        Running::start(&mut self.hunt_command(arguments))
    }
}
