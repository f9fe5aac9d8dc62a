//! What a recipe's keys do in a real hunt.

use serde_json::{Value, json};

use crate::support::Project;

const BAD: &str = "regression: {bad: HEAD, strategy: linear}";

#[test]
fn setup_runs_once_in_each_sandbox_and_its_tools_are_on_the_path() {
    let (project, commits) = Project::with_history("FFFFFP");
    let recipe = project.recipe(&format!(
        r#"setup:
  - echo "$HUNT_TOOLS" >> "$BESIDE/set-up"
  - mkdir -p "$HUNT_TOOLS/bin"; cd "$HUNT_TOOLS/bin"; echo grep P state > probe; chmod +x probe
steps: {{test: probe}}
{BAD}"#
    ));
    project.hunt(&["recipe", &recipe, "--json", "--jobs=2"]).blames(&commits[4]);
    let sandboxes = project.lines_beside("set-up");
    assert!(matches!(&sandboxes[..], [_]) || matches!(&sandboxes[..], [a, b] if a != b), "{sandboxes:?}");
}

#[test]
fn a_failed_setup_stops_the_hunt_with_its_output() {
    let (project, _) = Project::with_history("FP");
    let recipe = project.state_recipe(&format!("setup: expr 40 + 2; exit 1\n{BAD}"));
    project.text(&recipe).exits(3).says("a `setup` step failed").says("exit 1 42");
}

#[test]
fn a_cache_outlasts_trials_and_runs() {
    let (project, commits) = Project::with_history("FP");
    let fetch = r#"steps.build=test -e "$DEPS/jar" || echo | tee "$DEPS/jar" >> "$BESIDE/fetched""#;
    let recipe = project.state_recipe(&format!("caches: [DEPS]\n{BAD}"));
    for _ in 0..2 {
        project.json_with(&recipe, &[fetch]).blames(&commits[0]);
    }
    assert_eq!(project.lines_beside("fetched").len(), 1);
}

#[test]
fn each_kind_of_fix_makes_an_old_commit_build() {
    let (project, commits) = Project::with_history("FBP");
    project.write("../mend.rhai", r#"fn fix(tree, commit) { tree.replace("state", "B", "P"); }"#);
    project.write("../mended", "P");
    for fix in [
        "if grep B state; then echo P > state; fi",
        "{run: echo P > state, when: commit.date < \"2020-01-03\"}",
        "{script: mend.rhai}",
        "{rhai: 'if commit.subject == \"state B\" { tree.write(\"state\", \"P\") }'}",
        "{copy: {from: mended, to: state}, when: 'tree.contains(\"state\", \"B\")'}",
    ] {
        project.json(&project.state_recipe(&format!("fixes:\n  - {fix}\n{BAD}"))).blames(&commits[0]);
    }
}

#[test]
fn a_fix_that_fails_makes_its_commit_unbuildable_unless_it_may_fail() {
    let (project, commits) = Project::with_history("FXP");
    for fix in ["run: '! grep X state'", r#"rhai: 'if tree.contains("state", "X") { tree.give_up("X") }'"#] {
        let run = project.json(&project.state_recipe(&format!("fixes: [{{{fix}}}]\n{BAD}")));
        let tried = run.answers("candidates", &[&commits[0], &commits[1]]).tried(&commits[1]);
        assert_eq!((&tried["verdict"], &tried["reason"]), (&json!("unbuildable"), &json!("X")));
        let recipe = project.state_recipe(&format!("fixes: [{{{fix}, may_fail: true}}]\n{BAD}"));
        project.json(&recipe).blames(&commits[1]);
    }
}

#[test]
fn fixes_run_in_order_and_before_the_transplant() {
    let (project, commits) = Project::with_history("FP");
    project.write("tests/cart.sh", "grep P state");
    let steps = "steps: {build: test $(cat order) = ab, test: sh tests/cart.sh}";
    let fixes = "fixes: [printf a > order, printf b >> order, rm -rf tests]";
    project.json(&project.recipe(&format!("{steps}\n{fixes}\n{BAD}"))).blames(&commits[0]);
}

#[test]
fn a_fix_script_reads_and_changes_the_tree() {
    let project = Project::new();
    project.write("a/pom.xml", "1.2-SNAPSHOT\r\n");
    project.write("old/file", "");
    std::fs::write(project.root().join("latin"), b"caf\xe9 1.5").unwrap();
    let commits = ['P', 'F'].map(|letter| project.commit_state(letter));
    project.write(
        "../fix.rhai",
        r#"fn fix(tree, commit) {
            let seen = [tree.exists("old"), tree.exists("new"), tree.read("new") == ()];
            seen += [tree.replace("**/pom.xml", "-SNAPSHOT", ""), tree.replace_regex("latin", `1\.(\d)`, "$1")];
            seen += [tree.copy("a", "b"), tree.copy("absent", "c"), tree.contains("b/pom.xml", "1.2\r\n")];
            tree.remove("old");
            let ran = tree.run("printf out; touch made.xml; exit 3");
            seen += [ran.ok, ran.exit, ran.output, tree.exists("old"), tree.glob("**/*.xml").join(",")];
            tree.write("deep/seen", seen.map(|it| `${it}`).join(" "));
        }"#,
    );
    let recipe = project.state_recipe(&format!("fixes: [{{script: fix.rhai}}]\n{BAD}"));
    project.json_with(&recipe, &["steps.build=cp deep/seen latin \"$BESIDE\""]).blames(&commits[1]);
    let seen = "true false true 1 1 true false true false 3 out false a/pom.xml,b/pom.xml,made.xml";
    assert_eq!(project.lines_beside("seen"), [seen]);
    assert_eq!(std::fs::read(project.beside("latin")).unwrap(), b"caf\xe9 5");
}

#[test]
fn a_fix_script_reaches_no_file_outside_the_tree() {
    let project = Project::new();
    project.write("../outside/file", "mine");
    std::os::unix::fs::symlink(project.beside("outside"), project.root().join("link")).unwrap();
    let commits = ['P', 'F'].map(|letter| project.commit_state(letter));
    let fixing =
        |code: &str| project.json(&project.state_recipe(&format!("fixes: [{{rhai: '{code}'}}]\n{BAD}")));
    fixing(r#"tree.write("../file", "")"#).exits(2);
    fixing(&format!("tree.remove({:?})", project.beside("outside/file"))).exits(2);
    fixing(r#"if tree.read("link/file") != () { throw "read" } tree.remove("link/file"); tree.write("link/file", "")"#)
        .blames(&commits[1]);
    assert_eq!(project.lines_beside("outside/file"), ["mine"]);
}

#[test]
fn a_recipe_overrides_its_base_and_set_overrides_both() {
    let (project, commits) = Project::with_history("FGHP");
    project.write("../base/data", "");
    project.write(
        "../base/base.yaml",
        "vars: {passing: P}\nfiles: [data]\nregression: {bad: HEAD}\n\
         steps:\n  build: cat \"$HUNT_FILES/data\"\n  test: grep [${{ vars.passing }}] state",
    );
    project.json(&project.recipe("extends: base/base.yaml")).blames(&commits[2]);
    let recipe = project.recipe("extends: base/base.yaml\nvars: {passing: HP}");
    project.json(&recipe).blames(&commits[1]);
    project.json_with(&recipe, &["vars.passing=GHP"]).blames(&commits[0]);
}

#[test]
fn a_bughunter_config_runs_unchanged_with_its_fix_script() {
    let (project, commits) = Project::with_history("FBP");
    let fix = project.commit("fix", &[("state", "P"), ("checks/cart.sh", "grep P state")]);
    let config = json!({
        "id": "1", "project": "Shop", "git_url": project.beside("repo"), "docker_image": "shop:1",
        "bug_report": "-", "fix_commit": fix, "folder": "checks/", "file": "cart.sh",
        "build": "[[ $(< state) != B ]]", "build_test": "sh -n checks/cart.sh", "test_command": "sh checks/cart.sh",
        "test_report": "target/report.xml", "fixes": "/home/regseek/workdir/configFiles/Shop/fixes/mend.sh F",
    });
    project.write("../configFiles/Shop/bugs/Bug_1.json", &config.to_string());
    project
        .write("../configFiles/Shop/fixes/mend.sh", "#/bin/bash\ngrep B state && echo $1 > state\nexit 1\n");
    let run = project.hunt(&["recipe", "../configFiles/Shop/bugs/Bug_1.json", "--sandbox=host", "--json"]);
    run.blames(&commits[1]).says("\"name\":\"Shop_Bug_1\"");
}

#[test]
fn several_recipes_give_a_line_each_and_the_worst_exit_code() {
    let (project, _) = Project::with_history("FP");
    let recipe = project.state_recipe(BAD);
    project.write("../never.yaml", "extends: recipe.yaml\nname: recipe\nsteps: {test: exit 1}");
    project.write("../wrong.yaml", "stepz: {}");
    let run = project.hunt(&["recipe", "../never.yaml", "../wrong.yaml", &recipe, "--json"]);
    let lines: Vec<Value> = run.exits(2).stdout.lines().map(|line| line.parse().unwrap()).collect();
    let found =
        [&lines[0]["regression"]["outcome"], &lines[1]["error"]["exit"], &lines[2]["regression"]["outcome"]];
    assert_eq!(json!(found), json!(["no-regression", 2, "culprit"]));
    assert!(project.has_beside("repo/hunt.out/recipe/result.json"));
    assert!(project.has_beside("repo/hunt.out/recipe.2/result.json"));
}
