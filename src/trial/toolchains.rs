//! Asks the toolchain scripts how to build and test a tree.

use serde::Deserialize;

use super::tree_api::TreeView;
use crate::base::Result;
use crate::recipe::{Cache, Toolchain as Choice};
use crate::script::{Kind, Script, Scripts, built_in_names, to_script};

pub struct Toolchain {
    pub script: Script,
    /// The commands by which to tell that a recipe's own steps use this toolchain.
    pub programs: Vec<String>,
    /// A command that prints the version of the tools.
    pub version: Option<String>,
    pub caches: Vec<Cache>,
    /// Whether the recipe lets it supply steps.
    may_supply: bool,
}

#[derive(Debug, Default, Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub struct Supplied {
    pub build: Option<String>,
    pub build_test: Option<String>,
    pub test: Option<String>,
    pub test_report: Option<Vec<String>>,
}

pub struct Toolchains(Vec<Toolchain>);

impl Toolchain {
    pub fn new(script: Script, may_supply: bool) -> Result<Self> {
        let cache =
            |entry: String| if entry.contains('/') { Cache::Folder(entry) } else { Cache::Variable(entry) };
        Ok(Self {
            programs: script.constant("programs")?,
            version: script.constant("version")?,
            caches: script.constant::<Vec<String>>("caches")?.into_iter().map(cache).collect(),
            may_supply,
            script,
        })
    }

    fn detects(&self, tree: &TreeView) -> Result<bool> {
        if self.script.defines("detect", 1) {
            self.script.call_for("detect", (tree.clone(),))
        } else {
            Ok(true)
        }
    }

    /// `None` if it does not know this tree, or cannot run these tests.
    pub fn steps(&self, tree: &TreeView, tests: &[String]) -> Result<Option<Supplied>> {
        if self.detects(tree)? {
            self.script.call_for("steps", (tree.clone(), to_script(tests)))
        } else {
            Ok(None)
        }
    }

    /// Shell code that keeps one trial's use of these tools from the next, and from the user's own.
    pub fn isolation(&self, tree: &TreeView, commands: &str) -> Result<String> {
        if !self.script.defines("isolate", 2) {
            return Ok(String::new());
        }
        self.script.call_for("isolate", (tree.clone(), commands.to_owned()))
    }
}

impl Toolchains {
    pub fn load(scripts: &Scripts, choice: &Choice) -> Result<Self> {
        let mut toolchains = Vec::new();
        if let Choice::Among(references) = choice {
            for reference in references {
                toolchains.push(Toolchain::new(scripts.load(Kind::Toolchain, reference)?, true)?);
            }
        }
        let mut others = Vec::new();
        for name in built_in_names(Kind::Toolchain) {
            let script = scripts.built_in(Kind::Toolchain, name)?;
            if !toolchains.iter().any(|chosen| chosen.script.full_text() == script.full_text()) {
                others.push((script.constant::<i64>("priority")?, script));
            }
        }
        others.sort_by_key(|(priority, _)| -priority);
        for (_, script) in others {
            toolchains.push(Toolchain::new(script, matches!(choice, Choice::Detect))?);
        }
        Ok(Self(toolchains))
    }

    /// The steps of the first toolchain that has any for this tree and these tests.
    pub fn supply(&self, tree: &TreeView, tests: &[String]) -> Result<Option<(&Toolchain, Supplied)>> {
        for toolchain in self.0.iter().filter(|toolchain| toolchain.may_supply) {
            if let Some(steps) = toolchain.steps(tree, tests)? {
                return Ok(Some((toolchain, steps)));
            }
        }
        Ok(None)
    }

    pub fn supplier_names(&self) -> Vec<String> {
        self.0
            .iter()
            .filter(|toolchain| toolchain.may_supply)
            .map(|toolchain| toolchain.script.name())
            .collect()
    }

    /// The toolchains that `commands` may call: by name, or through a script of the tree's.
    pub fn in_use(&self, tree: &TreeView, commands: &str) -> Result<Vec<&Toolchain>> {
        let mut used = Vec::new();
        for toolchain in &self.0 {
            let is_named = toolchain.programs.iter().any(|program| calls(commands, program));
            if is_named || toolchain.detects(tree)? {
                used.push(toolchain);
            }
        }
        Ok(used)
    }
}

/// The parts of shell code that could be names of programs or paths.
pub fn words(commands: &str) -> impl Iterator<Item = &str> {
    commands.split(|c: char| c.is_whitespace() || "'\"`;&|()<>=:".contains(c)).filter(|word| !word.is_empty())
}

pub fn calls(commands: &str, program: &str) -> bool {
    words(commands).any(|word| word.rsplit('/').next() == Some(program))
}
