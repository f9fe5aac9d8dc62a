//! Resolves a recipe for one variant: its templates, conditions and toolchain.

use std::collections::HashMap;
use std::sync::Arc;

use bstr::ByteSlice;
use rhai::{Dynamic, Scope};

use super::host_tools::Programs;
use super::plan::{Action, Attached, Key, Plan, PlannedFix, join, literal};
use super::runners::Runners;
use super::toolchains::{Supplied, Toolchain, Toolchains, calls};
use super::tree_api::{TreeView, commit_for_scripts, relative_to};
use super::{Lab, Observation, Stage, Verdict};
use crate::base::{Cancel, Error, Located, PathFilter, Reads, Result};
use crate::recipe::{FixAction, Recipe, Rendered, Template};
use crate::repo::{Commit, File, FileKind, Repo, Tree, Variant, files_below};
use crate::script::{Kind, Scripts, Snippet, to_script};

/// What a trial is about.
pub struct Subject<'a> {
    pub variant: Variant,
    pub repo: &'a Repo,
    pub commit: &'a Commit,
    /// The test files to run, from the root of the tree; none means the whole suite.
    pub tests: &'a [String],
}

pub enum Planned {
    Trial(Arc<Plan>),
    /// The verdict is known without a trial.
    Settled(Observation),
}

/// A recipe with all its scripts compiled and its files read.
pub struct Planner {
    recipe: Recipe,
    /// For each `${{ }}` and `when`, by its text.
    expressions: HashMap<String, Snippet>,
    /// One for each of the recipe's fixes; `None` for a command, which depends on the commit.
    actions: Vec<Option<Action>>,
    attachments: Vec<Attached>,
    toolchains: Toolchains,
    runners: Runners,
    programs: Programs,
    host_env: Dynamic,
    cancel: Cancel,
}

impl Planner {
    pub fn new(recipe: &Recipe, scripts: &Scripts, reads: &Reads, cancel: &Cancel) -> Result<Self> {
        let read = |from: &std::path::Path, written: &Located, to: &str| -> Result<Tree> {
            let files = files_below(from, reads).map_err(|error| written.error(error))?;
            Ok(files.into_iter().map(|(path, file)| (join(to, path), file)).collect())
        };
        let action = |action: &FixAction| {
            Ok(match action {
                FixAction::Run(_) => None,
                FixAction::Script(reference) => Some(Action::Script(scripts.load(Kind::Fix, reference)?)),
                FixAction::Inline(code) => Some(Action::Inline(scripts.snippet(code, &["tree", "commit"])?)),
                FixAction::Copy { from, to } => Some(Action::Put(read(&from.as_path(), from, to)?)),
            })
        };
        let mut attachments = Vec::new();
        for file in &recipe.files {
            let files = Arc::new(read(&file.path, &file.written, &file.name)?);
            attachments.push(Attached {
                name: file.name.clone(),
                files,
                expected_at: file.expected_at.clone(),
            });
        }
        let mut expressions = HashMap::new();
        let conditions = recipe.fixes.iter().filter_map(|fix| fix.when.as_ref());
        for expression in templates(recipe).flat_map(Template::expressions).chain(conditions) {
            let snippet = scripts.snippet(expression, &["tree", "commit", "env"])?;
            expressions.entry(expression.text.clone()).or_insert(snippet);
        }
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let host_env: HashMap<_, _> =
            std::env::vars_os().map(|(name, value)| (lossy(name), lossy(value))).collect();
        Ok(Self {
            expressions,
            actions: recipe.fixes.iter().map(|fix| action(&fix.action)).collect::<Result<_>>()?,
            attachments,
            toolchains: Toolchains::load(scripts, &recipe.toolchain)?,
            runners: Runners::load(scripts, &recipe.runners)?,
            programs: Programs::new(reads.clone()),
            host_env: to_script(host_env),
            cancel: cancel.clone(),
            recipe: recipe.clone(),
        })
    }

    /// Evaluates, for a made-up commit, each expression that does not look at files.
    pub fn rehearse(&self) -> Result<()> {
        let scope = self.scope(&self.view(Arc::default()), &Commit::example());
        let needs_files = |expression: &Located| expression.text.contains("tree");
        for template in templates(&self.recipe).filter(|template| !template.expressions().any(needs_files)) {
            self.command(template, &scope)?;
        }
        let conditions = self.recipe.fixes.iter().filter_map(|fix| fix.when.as_ref());
        conditions.filter(|when| !needs_files(when)).try_for_each(|when| self.holds(when, &scope).map(drop))
    }

    /// The recipe's own test command at this commit; empty if a toolchain supplies it.
    pub fn test_command(&self, tree: &Arc<Tree>, commit: &Commit) -> Result<String> {
        let scope = self.scope(&self.view(Arc::clone(tree)), commit);
        self.recipe
            .steps
            .test
            .as_ref()
            .map_or(Ok(String::new()), |test| Ok(self.command(test, &scope)?.shown))
    }

    fn view(&self, tree: Arc<Tree>) -> TreeView {
        TreeView { tree, workdir: self.recipe.workdir.clone(), cancel: self.cancel.clone() }
    }

    fn scope(&self, tree: &TreeView, commit: &Commit) -> Scope<'static> {
        let mut scope = Scope::new();
        scope.push("tree", tree.clone()).push("commit", commit_for_scripts(commit));
        scope.push("env", self.host_env.clone());
        scope
    }

    fn value(&self, expression: &Located, scope: &Scope<'static>) -> Result<serde_json::Value> {
        let value = self.expressions[&expression.text].eval(scope)?;
        rhai::serde::from_dynamic(&value)
            .map_err(|_| expression.error("this is not text, a number or a list"))
    }

    fn holds(&self, condition: &Located, scope: &Scope<'static>) -> Result<bool> {
        self.value(condition, scope)?.as_bool().ok_or_else(|| condition.error("`when` must be true or false"))
    }

    fn command(&self, template: &Template, scope: &Scope<'static>) -> Result<Rendered> {
        template.command(&mut |expression| self.value(expression, scope))
    }

    fn text(&self, template: &Template, scope: &Scope<'static>) -> Result<String> {
        template.text(&mut |expression| self.value(expression, scope))
    }

    /// The `setup` steps, which run on the tree that the hunt starts from.
    pub fn setup(&self, subject: &Subject<'_>, lab: &Lab) -> Result<Option<Plan>> {
        if self.recipe.setup.is_empty() {
            return Ok(None);
        }
        let tree = self.view(Arc::clone(subject.variant.base()));
        let scope = self.scope(&tree, subject.commit);
        let steps = self.recipe.setup.iter().map(|step| Ok((Stage::Setup, self.command(step, &scope)?)));
        let mut plan = self.draft(&subject.variant, scope.clone(), steps.collect::<Result<_>>()?)?;
        let used = self.equip(&mut plan, &tree)?;
        plan.key = self.key(&plan, subject, &used, &PathFilter::default(), lab, None);
        Ok(Some(plan))
    }

    /// `setup` is the key of the plan that prepared the sandboxes, if any did.
    pub fn plan(&self, subject: &Subject<'_>, lab: &Lab, setup: Option<Key>) -> Result<Planned> {
        let recipe = &self.recipe;
        let tree = self.view(Arc::clone(subject.variant.edited()));
        let scope = self.scope(&self.view(Arc::clone(subject.variant.base())), subject.commit);

        let tests = subject.tests.iter().filter_map(|path| relative_to(&recipe.workdir, path.as_bytes()));
        let supplied = self.toolchains.supply(&tree, &tests.map(ToString::to_string).collect::<Vec<_>>())?;
        let Supplied { build, build_test, test, test_report } =
            supplied.map(|(_, steps)| steps).unwrap_or_default();
        let mut steps = Vec::new();
        for (stage, own, supplied) in [
            (Stage::Build, &recipe.steps.build, build),
            (Stage::BuildTest, &recipe.steps.build_test, build_test),
            (Stage::Test, &recipe.steps.test, test),
        ] {
            let own = own.as_ref().map(|template| self.command(template, &scope)).transpose()?;
            steps.extend(own.or(supplied.as_deref().map(literal)).map(|command| (stage, command)));
        }
        if steps.last().is_none_or(|(stage, _)| *stage != Stage::Test) {
            let tried = self.toolchains.supplier_names().join(", ");
            let reason = format!("no toolchain knows how to run the test in this tree (asked: {tried})");
            return Ok(Planned::Settled(Observation::without_running(Verdict::Unbuildable, reason)));
        }

        let mut plan = self.draft(&subject.variant, scope, steps)?;
        let mut reports =
            recipe.test_report.iter().map(|path| self.text(path, &plan.scope)).collect::<Result<Vec<_>>>()?;
        if reports.is_empty() && recipe.steps.test.is_none() {
            reports = test_report.unwrap_or_default();
        }
        plan.reports = reports.iter().map(|path| join(&recipe.workdir, path).to_string()).collect();
        plan.fixes = self.fixes(&plan.scope)?;
        if recipe.git.unwrap_or_else(|| lab.is_host() && calls(&commands(&plan), "git")) {
            if !lab.is_host() {
                return Err(Error::input("`git: true` works only on the host")
                    .with_help("`${{ commit.id }}` tells a step in a container which commit it is on"));
            }
            self.add_git_folder(&mut plan, subject)?;
        }
        let used = self.equip(&mut plan, &tree)?;
        plan.key = self.key(&plan, subject, &used, &recipe.inputs, lab, setup);
        Ok(Planned::Trial(Arc::new(plan)))
    }

    fn draft(&self, variant: &Variant, scope: Scope<'static>, steps: Vec<(Stage, Rendered)>) -> Result<Plan> {
        let env = self.recipe.env.iter().map(|(name, value)| Ok((name.clone(), self.text(value, &scope)?)));
        Ok(Plan {
            attachments: self.attachments.clone(),
            workdir: self.recipe.workdir.clone(),
            env: env.collect::<Result<_>>()?,
            caches: self.recipe.caches.clone(),
            prefers_bash: self.recipe.prefers_bash,
            steps,
            ..Plan::empty(variant.clone(), scope, self.recipe.timeout, self.runners.clone())
        })
    }

    fn fixes(&self, scope: &Scope<'static>) -> Result<Vec<PlannedFix>> {
        let mut planned = Vec::new();
        for (fix, compiled) in self.recipe.fixes.iter().zip(&self.actions) {
            if fix.when.as_ref().map_or(Ok(true), |when| self.holds(when, scope))? {
                let action = match &fix.action {
                    FixAction::Run(template) => Some(Action::Run(self.command(template, scope)?)),
                    _ => compiled.clone(),
                };
                planned.extend(action.map(|action| PlannedFix { action, may_fail: fix.may_fail }));
            }
        }
        Ok(planned)
    }

    /// Adds the caches and precautions of the toolchains that the plan uses, and returns those.
    fn equip(&self, plan: &mut Plan, tree: &TreeView) -> Result<Vec<&Toolchain>> {
        let commands = commands(plan);
        let used = self.toolchains.in_use(tree, &commands)?;
        if !self.recipe.setup.is_empty() {
            plan.preamble.push_str("PATH=\"$HUNT_TOOLS/bin:$PATH\"\n");
        }
        for toolchain in &used {
            plan.caches.extend(toolchain.caches.iter().cloned());
            plan.preamble
                .extend(toolchain.isolation(tree, &commands)?.lines().map(|line| format!("{line}\n")));
        }
        Ok(used)
    }

    /// Gives the tree a repository of its own that borrows the user's objects, and can change nothing of theirs.
    fn add_git_folder(&self, plan: &mut Plan, subject: &Subject<'_>) -> Result<()> {
        let mut base = Tree::clone(plan.variant.base());
        let common = subject.repo.common_dir();
        for (path, bytes) in [
            ("HEAD", format!("{}\n", subject.commit.id).into_bytes()),
            ("objects/info/alternates", common.join("objects").into_os_string().into_encoded_bytes()),
            ("packed-refs", subject.repo.packed_tags(&self.cancel)?),
            ("shallow", std::fs::read(common.join("shallow")).unwrap_or_default()),
        ] {
            if !bytes.is_empty() {
                base.put(join(".git", path), File::new(FileKind::Plain, bytes));
            }
        }
        base.put(".git/refs".into(), File::folder());
        plan.variant = Variant::new(base, plan.variant.edits().to_vec());
        let action = Action::Run(literal("git read-tree HEAD && git update-index -q --refresh"));
        plan.fixes.insert(0, PlannedFix { action, may_fail: true });
        Ok(())
    }

    fn key(
        &self,
        plan: &Plan,
        subject: &Subject<'_>,
        used: &[&Toolchain],
        inputs: &PathFilter,
        lab: &Lab,
        setup: Option<Key>,
    ) -> Key {
        let mut hasher = blake3::Hasher::new();
        let mut add = |part: &dyn std::fmt::Debug| _ = hasher.update(format!("{part:?}\0").as_bytes());
        let whole = |tree: &Tree| tree.digest(|_| true);

        let edits: Tree =
            plan.variant.edits().iter().map(|edit| (edit.path.clone(), edit.file.clone())).collect();
        let counts = |path: &bstr::BStr| {
            inputs.matches(path) || edits.get(path).is_some() || path.starts_with_str(".git/")
        };
        add(&plan.variant.edited().digest(counts));
        if !plan.fixes.is_empty() {
            // A fix sees the files that the edits then replace.
            add(&(plan.variant.base().digest(|path| inputs.matches(path)), whole(&edits)));
        }
        for fix in &plan.fixes {
            add(&fix.may_fail);
            let code = match &fix.action {
                Action::Run(command) => format!("{command:?}"),
                Action::Put(files) => whole(files).to_string(),
                Action::Script(script) => format!("{} {:?}", script.full_text(), self.recipe.vars),
                Action::Inline(snippet) => format!("{} {:?}", snippet.source().text, self.recipe.vars),
            };
            let reads_commit = match &fix.action {
                Action::Script(script) => script.uses_parameter("fix", 1),
                Action::Inline(snippet) => snippet.source().text.contains("commit"),
                Action::Run(_) | Action::Put(_) => false,
            };
            add(&(code, reads_commit.then_some(subject.commit.id)));
        }
        plan.attachments.iter().for_each(|attached| add(&(whole(&attached.files), &attached.expected_at)));
        plan.runners.scripts().iter().for_each(|script| add(&script.full_text()));
        add(&(&plan.steps, &plan.env, &plan.preamble, &plan.workdir, &plan.reports, &plan.caches));
        add(&(plan.timeout, plan.prefers_bash, setup, lab.identity(), env!("CARGO_PKG_VERSION")));
        if let Some(versions) = lab.host_versions() {
            add(&self.programs.describe(&commands(plan), &plan.env));
            used.iter()
                .filter_map(|toolchain| toolchain.version.as_ref())
                .for_each(|it| add(&versions.of(it)));
        }
        hasher.finalize()
    }
}

fn templates(recipe: &Recipe) -> impl Iterator<Item = &Template> {
    let steps = [&recipe.steps.build, &recipe.steps.build_test, &recipe.steps.test].into_iter().flatten();
    let fixes = recipe
        .fixes
        .iter()
        .filter_map(|fix| if let FixAction::Run(run) = &fix.action { Some(run) } else { None });
    steps
        .chain(fixes)
        .chain(&recipe.setup)
        .chain(&recipe.test_report)
        .chain(recipe.env.iter().map(|(_, value)| value))
}

/// All the shell code that a plan is known to run.
fn commands(plan: &Plan) -> String {
    let fixes =
        plan.fixes.iter().filter_map(|fix| if let Action::Run(run) = &fix.action { Some(run) } else { None });
    let all = fixes.chain(plan.steps.iter().map(|(_, command)| command));
    all.map(|command| command.shown.as_str()).collect::<Vec<_>>().join("\n")
}
