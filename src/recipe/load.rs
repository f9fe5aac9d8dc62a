//! Gathers the layers of a recipe: the files that it extends, the file itself, and the settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bughunter::{self, FixScripts};
use super::merge::merge;
use super::node::{Node, Value};
use super::read::{field, items};
use super::setting::argument_node;
use super::{Recipe, Setting, check, places, yaml};
use crate::base::{Located, Reads, Result};

const EXTENDS: &str = "extends";
const MAX_EXTENDS_DEPTH: usize = 16;

/// Reads a YAML recipe or a BugHunter config, and changes it by `settings`, in order.
pub fn load(path: &Path, settings: &[Setting], reads: &Reads) -> Result<Recipe> {
    let mut layers = Layers::new(reads);
    let root = layers.read(path)?;
    layers.open.push(identity(path));
    layers.finish(root, settings, &path.file_stem().unwrap_or_default().to_string_lossy())
}

/// Makes a recipe of `settings` alone. It is named after the current folder.
pub fn assemble(settings: &[Setting]) -> Result<Recipe> {
    let root = argument_node("the current folder", ".").with(Value::Map(Vec::new()));
    let folder = std::env::current_dir().unwrap_or_default();
    let name = folder.file_name().map_or("recipe".into(), |name| name.to_string_lossy());
    Layers::new(&Reads::default()).finish(root, settings, &name)
}

struct Layers<'a> {
    reads: &'a Reads,
    /// The earliest first.
    gathered: Vec<Node>,
    /// The files that are being gathered, each extended by the one before.
    open: Vec<PathBuf>,
    /// A file that is reached twice counts once, or it would undo the changes made to it in between.
    done: Vec<PathBuf>,
    fix_scripts: Vec<FixScripts>,
}

impl<'a> Layers<'a> {
    fn new(reads: &'a Reads) -> Self {
        Self { reads, gathered: Vec::new(), open: Vec::new(), done: Vec::new(), fix_scripts: Vec::new() }
    }

    fn finish(mut self, mut root: Node, settings: &[Setting], default_name: &str) -> Result<Recipe> {
        let (early, late): (Vec<_>, Vec<_>) = settings.iter().partition(|setting| setting.is_under(EXTENDS));
        early.iter().try_for_each(|setting| setting.apply(&mut root))?;
        let mut merged = root.with(Value::Map(Vec::new()));
        self.gather(root)?;
        self.gathered.into_iter().for_each(|layer| merge(&mut merged, layer, &[]));
        late.iter().try_for_each(|setting| setting.apply(&mut merged))?;
        let mut recipe = check::recipe(&merged, default_name, self.reads)?;
        self.fix_scripts.iter().try_for_each(|scripts| scripts.attach_to(&mut recipe, self.reads))?;
        Ok(recipe)
    }

    fn read(&mut self, path: &Path) -> Result<Node> {
        let root = yaml::parse(&Arc::new(self.reads.source(path)?), 0)?;
        if root.is_null() {
            Ok(root.with(Value::Map(Vec::new())))
        } else if !root.is_map() {
            let help = "a recipe is a map, with keys such as `steps` and `regression`";
            Err(root.error("this is not a recipe").with_help(help))
        } else if bughunter::is_config(&root) {
            let (layer, fix_scripts) = bughunter::translate(&root)?;
            self.fix_scripts.extend(fix_scripts);
            Ok(layer)
        } else {
            Ok(root)
        }
    }

    fn gather(&mut self, layer: Node) -> Result<()> {
        for written in items::<Located>(field(&layer, EXTENDS)?) {
            let path = places::local_path(&written);
            let file = identity(&path);
            if self.open.contains(&file) {
                let error = written.error(format!("`{}` extends itself", written.text));
                return Err(
                    error.with_help("move what the recipes share to a file that extends none of them")
                );
            }
            if self.done.contains(&file) {
                continue;
            }
            if self.open.len() > MAX_EXTENDS_DEPTH {
                return Err(written.error(format!("`extends` goes more than {MAX_EXTENDS_DEPTH} files deep")));
            }
            let base = self.read(&path).map_err(|error| written.point(error))?;
            self.open.push(file);
            self.gather(base)?;
            self.done.extend(self.open.pop());
        }
        self.gathered.push(layer);
        Ok(())
    }
}

/// The same for every path to one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
