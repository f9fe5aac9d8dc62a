//! Which test is carried into old commits, and `hunt bisect`.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Project, Run};

const TEST: &str = "grep -q P state\n";

fn bisect_in(project: &Project, folder: &str, arguments: &[&str]) -> Run {
    let mut hunt = project.hunt_command(&["bisect", "--json"]);
    Run::of(hunt.args(arguments).current_dir(project.root().join(folder)))
}

fn bisect(project: &Project, arguments: &[&str]) -> Run {
    bisect_in(project, "", arguments)
}

#[test]
fn the_test_files_that_the_fix_touches_are_transplanted_as_committed() {
    let (project, commits) = Project::with_history("FFP");
    project.commit("fix", &[("state", "P"), ("tests/cart.sh", TEST), ("tests/data/in", ""), ("NEWS", "")]);
    project.write("tests/cart.sh", "exit 1");
    bisect(&project, &["--fix=HEAD", "--", "sh", "tests/cart.sh"])
        .blames(&commits[1])
        .has("transplanted", json!(["tests/cart.sh", "tests/data/in"]));
}

#[test]
fn a_fix_without_a_test_takes_the_one_that_the_command_names() {
    let (project, commits) = Project::with_history("PFFP");
    project.write("repro.sh", TEST);
    bisect(&project, &["--fix=HEAD", "--", "sh", "repro.sh"]).blames(&commits[2]);
}

#[test]
fn an_uncommitted_test_is_transplanted_and_other_uncommitted_work_is_not() {
    let (project, commits) = Project::with_history("FFP");
    project.write("tests/cart.sh", TEST);
    project.write("state", "P");
    bisect(&project, &["--bad=HEAD", "--", "sh tests/*.sh"])
        .blames(&commits[1])
        .has("transplanted", json!(["tests/cart.sh"]));
}

#[test]
fn a_committed_test_is_transplanted_as_it_is_in_the_working_tree() {
    let (project, commits) = Project::with_history("FGP");
    project.commit("add a test", &[("tests/cart.sh", TEST)]);
    let arguments = ["--bad=HEAD", "--", "sh", "tests/cart.sh"];
    bisect(&project, &arguments).blames(&commits[1]);
    project.write("tests/cart.sh", "! grep -q F state");
    bisect(&project, &arguments).blames(&commits[0]);
}

#[test]
fn a_committed_test_that_only_the_failure_names_is_transplanted() {
    let project = Project::new();
    project
        .write("all", "for it in tests/*; do [ ! -e $it ] || sh $it || { echo $it:1: wrong; exit 1; }; done");
    let commits = ['P', 'F', 'F'].map(|letter| project.commit_state(letter));
    project.commit("add tests", &[("tests/cart.sh", TEST), ("tests/other.sh", "")]);
    bisect(&project, &["--bad=HEAD", "--", "sh all"])
        .blames(&commits[1])
        .has("transplanted", json!(["tests/cart.sh"]));
}

#[test]
fn transplant_takes_folders_globs_exclusions_and_ignored_files() {
    let (project, commits) = Project::with_history("FP");
    project.write(".git/info/exclude", "local\n");
    for path in ["a/one", "a/two", "b/x.in", "b/x.out", "local"] {
        project.write(path, "");
    }
    let recipe = project.state_recipe("regression: {bad: HEAD, transplant: [a, '!a/two', '**/*.in', local]}");
    project.json(&recipe).blames(&commits[0]).has("transplanted", json!(["a/one", "b/x.in", "local"]));
    project.json_with(&recipe, &["regression.transplant=absent"]).exits(2).says("no `absent` to transplant");
}

#[test]
fn a_link_is_transplanted_as_a_link_and_not_as_what_it_names_today() {
    let (project, commits) = Project::with_history("FFP");
    project.write("tests/cart.sh", "grep -q P tests/state");
    std::os::unix::fs::symlink("../state", project.root().join("tests/state")).unwrap();
    bisect(&project, &["--bad=HEAD", "--", "sh tests/cart.sh"]).blames(&commits[1]);
}

#[test]
fn a_bug_that_is_in_no_commit_is_refused() {
    let (project, _) = Project::with_history("PP");
    project.write("state", "F");
    let run = bisect(&project, &["--bad=HEAD", "--", "grep P state"]);
    run.exits(3).says("the test does not reveal the bug").says("no commit has it yet");
}

#[test]
fn bisect_starts_its_paths_and_its_command_in_the_current_folder() {
    let project = Project::new();
    let commits = ["P", "F", "G"].map(|state| project.commit(state, &[("app/state", state)]));
    project.write("app/probe", TEST);
    let absolute = project.beside("repo/app/probe");
    for command in
        [&["--transplant=probe", "--", "sh probe"], &["--", "sh", "probe"], &["--", "sh", &absolute]]
    {
        bisect_in(&project, "app", &[&["--bad=HEAD"], &command[..]].concat())
            .blames(&commits[1])
            .has("transplanted", json!(["app/probe"]));
    }
}

#[test]
fn bisect_runs_a_script_from_outside_the_repository() {
    let (project, commits) = Project::with_history("FFFP");
    project.write("../my repro.sh", &format!("#!/bin/sh\n{TEST}"));
    let absolute = project.beside("my repro.sh");
    std::fs::set_permissions(&absolute, PermissionsExt::from_mode(0o755)).unwrap();
    for script in ["../my repro.sh", &absolute] {
        bisect(&project, &["--bad=HEAD", "--strategy=linear", "--", script])
            .blames(&commits[2])
            .has("transplanted", json!([]));
    }
    project.write("../my repro.sh", &format!("#!/bin/sh\n: changed\n{TEST}"));
    bisect(&project, &["--bad=HEAD", "--strategy=linear", "--", &absolute]).has("reused", 0);
}

#[test]
fn bisect_passes_each_word_of_its_command_on_unchanged() {
    let (project, commits) = Project::with_history("FBP");
    let word = "a b; $HOME ${{ x }} 'c'";
    let script = "echo \"$0\" > \"$BESIDE/word\"; grep P state";
    bisect(&project, &["--bad=HEAD", "--build=! grep B state", "--", "sh", "-c", script, word])
        .answers("candidates", &[&commits[0], &commits[1]]);
    assert_eq!(project.lines_beside("word"), [word]);
}

#[test]
fn bisect_refuses_a_wrong_command_line() {
    let (project, _) = Project::with_history("FP");
    bisect(&project, &["--", "true"]).exits(2).says("--fix");
    bisect(&project, &["--bad=nowhere", "--", "true"]).exits(2).says("no commit `nowhere`");
    bisect(&project, &["--bad=HEAD", "--", "no-such-tool"]).exits(3).says("the test is not run");
    bisect_in(&project, "..", &["--bad=HEAD", "--", "true"]).exits(2).says("not in a git repository");
}
