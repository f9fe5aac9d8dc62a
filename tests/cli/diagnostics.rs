//! Errors say what happened, where, and what to do.

use crate::support::Project;

/// `yaml` starts on line 4 of the recipe. `marked` is the text at which the error must start.
#[track_caller]
fn assert_points(project: &Project, yaml: &str, file: &str, marked: &str, message: &str) {
    let recipe = project.recipe(&format!("steps: {{test: grep P state}}\nregression: {{bad: HEAD}}\n{yaml}"));
    let lines = project.lines_beside(file);
    let found = (1..).zip(&lines).find_map(|(number, line)| Some((number, &line[..line.find(marked)?])));
    let (line, before) = found.unwrap();
    let place = format!("{file}:{line}:{}]", before.chars().count() + 1);
    assert_eq!(project.text(&recipe).exits(2).says(message).says(&place).stdout, "");
}

#[test]
fn mistakes_in_a_recipe_are_pointed_at() {
    let (project, _) = Project::with_history("FP");
    for (yaml, marked, message) in [
        ("timeuot: 5m", "timeuot", "did you mean `timeout`?"),
        ("limits:\n  memory: lots", "lots", "lots"),
        ("fixes:\n  - script: absent.rhai", "absent", "cannot read"),
        ("files: [absent]", "absent", "absent"),
        ("extends: absent.yaml", "absent", "cannot read"),
    ] {
        assert_points(&project, yaml, "recipe.yaml", marked, message);
    }
}

#[test]
fn mistakes_in_rhai_inside_yaml_are_pointed_at() {
    let (project, _) = Project::with_history("FP");
    for (yaml, marked, message) in [
        ("fixes:\n  - echo ${{ comit.id }}", "comit", "comit"),
        ("fixes:\n  - \"echo \\\"a\\\" ${{ vars.absent }}\"", "absent", "there is no `absent`"),
        ("fixes:\n  - >-\n    echo a\n    b ${{ commit.idd }}", "idd", "there is no `idd`"),
        ("fixes:\n  - {run: a, when: commit.date}", "commit.date", "true or false"),
        ("fixes:\n  - rhai: |\n      let a = 1;\n      let b = ];", "];", "unexpected"),
        ("fixes:\n  - rhai: |\n      let a = 1;\n      tree.wirte(\"a\", \"b\");", "wirte", "no function"),
    ] {
        assert_points(&project, yaml, "recipe.yaml", marked, message);
    }
}

#[test]
fn mistakes_in_base_recipes_scripts_and_imports_are_pointed_at_in_their_own_file() {
    let (project, _) = Project::with_history("FP");
    project.write("../base.yaml", "\nenv:\n  A: ${{ nothing }}");
    assert_points(&project, "extends: base.yaml", "base.yaml", "nothing", "nothing");

    let uses_fix = "fixes: [{script: fix.rhai}]";
    project.write("../fix.rhai", "fn fix(tree, commit) {\n    throw \"too old\";\n}");
    assert_points(&project, uses_fix, "fix.rhai", "throw", "too old");
    project.write("../fix.rhai", "import \"lib\" as lib;\nfn fix(tree, commit) { lib::mend(tree) }");
    assert_points(&project, uses_fix, "fix.rhai", "\"lib\"", "cannot read");
    project.write("../lib.rhai", "\n\nfn mend(tree) {\n    tree.wirte(1)\n}");
    assert_points(&project, uses_fix, "lib.rhai", "wirte", "no function");
    project.write("../lib.rhai", "\nfn mend(tree) { let = 1 }");
    assert_points(&project, uses_fix, "lib.rhai", "=", "variable");
}

#[test]
fn a_misspelt_strategy_or_option_gets_a_suggestion() {
    let (project, _) = Project::with_history("FP");
    let recipe = project.state_recipe("regression:\n  bad: HEAD\n  strategy: bianry");
    project.text(&recipe).exits(2).says("recipe.yaml:5:13]").says("did you mean `binary`?");
    let run = project.json_with(&recipe, &["regression.strategy=linear", "regression.options.al=true"]);
    run.exits(2).says("did you mean `all`?");
}

#[test]
fn endless_scripts_are_stopped() {
    let (project, _) = Project::with_history("FP");
    project.write("../circle.rhai", "import \"circle\" as again;\nfn fix(tree, commit) {}");
    for (fix, message) in [
        ("rhai: 'loop { try { loop {} } catch {} }'", "the script was stopped"),
        ("rhai: 'fn deeper() { deeper() } deeper()'", "stack overflow"),
        ("rhai: 'let text = \"a\"; loop { text += text }'", "too large"),
        ("script: circle.rhai", "circle"),
    ] {
        let recipe = project.state_recipe(&format!("fixes: [{{{fix}}}]\nregression: {{bad: HEAD}}"));
        project.text(&recipe).exits(2).says(message);
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let project = Project::new();
    let level = |n: usize| format!("  v{n}: &v{n} [{}]\n", vec![format!("*v{}", n - 1); 9].join(", "));
    let levels: String = (1..15).map(level).collect();
    let recipe = project.state_recipe(&format!("regression: {{bad: HEAD}}\nvars:\n  v0: &v0 [a]\n{levels}"));
    project.hunt(&["check", &recipe]).exits(2).says("alias");
}

#[test]
fn a_failed_step_shows_its_command_the_end_of_its_log_and_where_the_rest_is() {
    let (project, commits) = Project::with_history("FP");
    let recipe =
        project.recipe("steps: {build: seq 1001 1100; exit 2, test: exit 0}\nregression: {bad: HEAD}");
    let log = format!("hunt.out/recipe/trials/{}/build.log", &commits[0][..10]);
    let run = project.text(&recipe);
    run.exits(3).says("$ seq 1001 1100; exit 2").says("1099 1100").never_says("│ 1002").says(&log);
    assert_eq!(project.lines_beside(&format!("repo/{log}")).len(), 100);
}
