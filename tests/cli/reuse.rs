//! A stored verdict is reused only while all that it depends on is unchanged.

use crate::support::{Project, Run};

/// In the history `FFFP` only the second commit is reused, as the answer rests on the others.
const LINEAR: &str = "regression: {bad: HEAD, strategy: linear, repeats: 2}";

/// Asserts that the recipe reuses a verdict, but not after `change`.
#[track_caller]
fn assert_depends_on(rest: &str, files: &[(&str, &str)], change: impl Fn(&Project, &str) -> Run) {
    let (project, commits) = Project::with_history("FFFP");
    files.iter().for_each(|(path, content)| project.write(path, content));
    let recipe = project.state_recipe(&format!("{LINEAR}\n{}", rest.replace("@", &project.beside(""))));
    project.json(&recipe).has("reused", 0);
    project.json(&recipe).blames(&commits[2]).has("reused", 1);
    change(&project, &recipe).blames(&commits[2]).has("reused", 0);
}

fn setting(setting: &str) -> impl Fn(&Project, &str) -> Run {
    move |project, recipe| project.json_with(recipe, &[setting])
}

fn writing(path: &str, content: &str) -> impl Fn(&Project, &str) -> Run {
    move |project, recipe| {
        project.write(path, content);
        project.json(recipe)
    }
}

#[test]
fn a_change_to_the_recipe_that_reaches_a_trial_voids_its_verdict() {
    let (project, commits) = Project::with_history("FFFP");
    let recipe = project.state_recipe(&format!("{LINEAR}\nvars: {{a: x}}\nenv: {{A: '${{{{ vars.a }}}}'}}"));
    project.json(&recipe).has("reused", 0);
    for change in [
        "steps.test=grep  P state",
        "steps.build_test=exit 0",
        "env.B=x",
        "vars.a=y",
        "fixes=exit 0",
        "setup=exit 0",
        "timeout=5m",
        "limits.memory=1g",
    ] {
        project.json_with(&recipe, &[change]).blames(&commits[2]).has("reused", 0);
    }
    project.json_with(&recipe, &["name=other", "vars.unused=x"]).has("reused", 1);
}

#[test]
fn verdicts_depend_on_the_environment_that_steps_inherit() {
    assert_depends_on("", &[], |project, recipe| {
        Run::of(project.hunt_command(&["recipe", recipe, "--json", "--jobs=1"]).env("CFLAGS", "-O9"))
    });
}

#[test]
fn verdicts_depend_on_fix_scripts_their_imports_and_the_vars_that_they_read() {
    let files = [
        (
            "../fix.rhai",
            "import \"lib\" as lib;\nfn fix(tree, commit) { tree.write(lib::name(), vars.text); }",
        ),
        ("../lib.rhai", "fn name() { \"a\" }"),
    ];
    let rest = "vars: {text: a}\nfixes: [{script: fix.rhai}]";
    assert_depends_on(rest, &files, writing("../fix.rhai", "fn fix(tree, commit) {}"));
    assert_depends_on(rest, &files, writing("../lib.rhai", "fn name() { \"b\" }"));
    assert_depends_on(rest, &files, setting("vars.text=b"));
}

#[test]
fn verdicts_depend_on_the_files_that_are_brought_in() {
    let files = [("../data/a", "one")];
    assert_depends_on("files: [data]", &files, writing("../data/a", "two"));
    assert_depends_on("fixes: [{copy: {from: data, to: data}}]", &files, writing("../data/b", "new"));
}

#[test]
fn verdicts_depend_on_the_transplanted_test() {
    assert_depends_on("inputs: [state, serial]", &[("tests/a.sh", "one")], writing("tests/a.sh", "two"));
}

#[test]
fn verdicts_depend_on_a_script_outside_the_tree_however_it_is_named() {
    for command in ["sh @outside.sh", "sh \"$BESIDE/outside.sh\"", "sh \"${BESIDE}\"/outside.sh", "sh $OWN"] {
        let rest = format!("env: {{OWN: '@outside.sh'}}\nfixes: ['{command}']");
        assert_depends_on(&rest, &[("../outside.sh", ": one")], writing("../outside.sh", ": two"));
    }
}

#[test]
fn a_fix_whose_condition_does_not_hold_voids_nothing() {
    let (project, _) = Project::with_history("FFFP");
    project.json(&project.state_recipe(LINEAR)).has("reused", 0);
    let rest = format!("{LINEAR}\nfixes: [{{run: touch a, when: commit.date < \"2020-01-02\"}}]");
    project.json(&project.state_recipe(&rest)).has("reused", 1);
}

#[test]
fn a_new_hunt_on_the_host_tries_the_boundary_again() {
    let (project, commits) = Project::with_history("FFFP");
    let recipe = project.state_recipe(LINEAR);
    project.json(&recipe).has("trials", 4);
    let run = project.json(&recipe);
    let reused: Vec<_> = commits.iter().map(|commit| run.tried(commit)["reused"].clone()).collect();
    assert_eq!(reused, [false, true, false, false]);
}

#[test]
fn once_the_host_contradicts_a_stored_verdict_none_is_believed() {
    let (project, commits) = Project::with_history("FXXXP");
    let test = "steps: {test: 'grep -f \"$BESIDE/passing\" state > /dev/null'}";
    let recipe = project.recipe(&format!("{test}\n{LINEAR}"));
    project.write("../passing", "P\n");
    project.json(&recipe).blames(&commits[3]);
    project.write("../passing", "P\nX\n");
    project.json(&recipe).blames(&commits[0]).has("reused", 0).says("no longer gives a stored verdict");
}

#[test]
fn a_refused_hunt_works_once_the_host_is_mended() {
    let (project, commits) = Project::with_history("FP");
    let steps = "steps: {build: 'test -e \"$BESIDE/library\"', test: grep P state}";
    let recipe = project.recipe(&format!("{steps}\n{LINEAR}"));
    project.json(&recipe).exits(3);
    project.write("../library", "");
    project.json(&recipe).blames(&commits[0]);
}
