//! Paths and commands as the user types them, and as the tree has them.

use std::path::{Component, Path, PathBuf};

use crate::base::{Context, Result, shell_word};
use crate::repo::Repo;

/// Where the user stands. Their paths start here, while the command will run in a copy of the tree.
pub struct Here {
    folder: PathBuf,
    repo: Option<std::sync::Arc<Repo>>,
}

impl Here {
    pub fn find() -> Result<Self> {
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
    pub fn in_repo(&self, path: &Path) -> Option<String> {
        let root = self.repo.as_ref()?.work_tree()?;
        Some(self.absolute(path).strip_prefix(root).ok()?.to_str()?.to_owned())
    }

    pub fn tree_pattern(&self, pattern: &str) -> String {
        let (sign, path) = pattern.split_at(usize::from(pattern.starts_with('!')));
        format!("{sign}{}", self.in_repo(Path::new(path)).as_deref().unwrap_or(path))
    }

    pub fn command_line(&self, words: &[String]) -> String {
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
