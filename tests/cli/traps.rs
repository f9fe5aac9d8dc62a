//! Ordinary uses that could end in a confident wrong answer.

use crate::support::{Project, Run};

const RUN_ALL: &str = "for test in tests/*_test.sh; do [ ! -f $test ] || sh $test || exit; done";
const TEST: &str = "grep -q P state || { echo \"$0:1: wrong state\"; exit 1; }";

#[test]
fn a_test_that_only_the_failure_names_is_carried_back() {
    let project = Project::new();
    project.commit("runner", &[("tests/run.sh", RUN_ALL), ("state", "P")]);
    let culprit = project.commit_state('F');
    project.commit("add the test", &[("tests/state_test.sh", TEST)]);
    project.write("tests/notes.txt", "stray");
    project.hunt(&["bisect", "--bad", "HEAD", "--json", "--", "sh", "tests/run.sh"]).blames(&culprit);
}

#[test]
fn a_commit_that_only_adds_the_test_is_blamed_with_a_warning() {
    let project = Project::new();
    project.commit("runner", &[("tests/run.sh", RUN_ALL), ("state", "F")]);
    project.commit("add the test", &[("tests/state_test.sh", "grep -q P state")]);
    project
        .hunt(&["bisect", "--bad", "HEAD", "--", "sh", "tests/run.sh"])
        .exits(0)
        .says("changes only tests");
}

#[test]
fn the_test_that_the_command_names_is_carried_whatever_else_the_fix_touches() {
    let (project, commits) = Project::with_history("FP");
    project.commit("add the test", &[("tests/state_test.sh", TEST)]);
    project.commit("fix", &[("state", "P"), ("tests/other.txt", "")]);
    project
        .hunt(&["bisect", "--fix", "HEAD", "--json", "--", "sh", "tests/state_test.sh"])
        .blames(&commits[0]);
}

#[test]
fn an_edited_or_ignored_script_is_the_test() {
    let (project, commits) = Project::with_history("FP");
    project.commit("scripts", &[("smoke.sh", "true"), (".gitignore", "tmp/")]);
    for script in ["smoke.sh", "tmp/repro.sh"] {
        project.write(script, "git rev-parse HEAD && grep P state");
        project.hunt(&["bisect", "--bad", "HEAD", "--json", "--", "sh", script]).blames(&commits[0]);
    }
}

#[test]
fn an_untracked_file_that_the_failure_misses_is_carried() {
    let (project, commits) = Project::with_history("FP");
    project.write("want.txt", "P\n");
    project.write("repro.sh", "diff want.txt state");
    project.hunt(&["bisect", "--bad", "HEAD", "--json", "--", "sh", "repro.sh"]).blames(&commits[0]);
}

#[test]
fn a_script_that_exits_by_its_own_check_is_believed() {
    let (project, commits) = Project::with_history("FPP");
    let command = "grep -q 0 serial || echo '--- FAIL: TestOther (0.00s)'; grep -q P state";
    project.hunt(&["bisect", "--bad", "HEAD", "--json", "--", command]).blames(&commits[0]);
}

#[test]
fn paths_into_the_working_tree_lead_to_the_copy() {
    let (project, commits) = Project::with_history("FFP");
    let root = project.root().canonicalize().unwrap().display().to_string();
    let command = format!("cd {root} && touch made && grep P state");
    project.hunt(&["bisect", "--bad", "HEAD", "--json", "--", &command]).blames(&commits[1]);
    assert!(!project.root().join("made").exists());

    let mut hunt = project.hunt_command(&["bisect", "--bad", "HEAD", "--json", "--", "grep P $STATE"]);
    Run::of(hunt.env("STATE", format!("{root}/state"))).blames(&commits[1]);
}

#[test]
fn trials_that_collide_are_run_one_at_a_time() {
    let (project, commits) = Project::with_history("PFFP");
    let [lock, hit] = ["lock", "collided"].map(|name| project.beside(name));
    // The parent holds the lock until the fix has run into it.
    let command = format!(
        "if [ ! -e {hit} ]; then if grep -q P state; then until [ -e {lock} ]; do sleep 0.05; done; touch {hit}; exit 1; \
         else touch {lock}; fi; fi; grep P state"
    );
    project
        .hunt(&["bisect", "--fix", "HEAD", "--json", "--jobs=2", "--", &command])
        .blames(&commits[2])
        .says("one worker");
}

#[test]
fn a_timeout_that_is_too_short_is_no_answer() {
    let (project, _) = Project::with_history("FP");
    project
        .hunt(&["bisect", "--bad", "HEAD", "--timeout", "50ms", "--", "sleep", "60"])
        .exits(3)
        .says("raise `timeout`");
}

#[test]
fn a_build_that_broke_once_is_tried_again() {
    let (project, commits) = Project::with_history("FFP");
    let build = format!("if grep -q 1 serial; then ! mkdir {}; fi", project.beside("broke"));
    project
        .hunt(&["bisect", "--bad", "HEAD", "--json", "--build", &build, "--", "grep P state"])
        .blames(&commits[1]);
}

#[test]
fn a_step_that_is_stopped_may_clean_up() {
    let (project, _) = Project::with_history("FP");
    project.write(
        "repro.sh",
        &format!("trap 'echo done >>{}; exit' TERM; sleep 60 & wait", project.beside("cleaned")),
    );
    project.hunt(&["bisect", "--bad", "HEAD", "--timeout", "2s", "--", "sh repro.sh; true"]).exits(3);
    assert!(!project.lines_beside("cleaned").is_empty());
}

#[test]
fn a_value_from_the_environment_is_not_shown() {
    let (project, _) = Project::with_history("FP");
    let recipe =
        project.recipe("steps: {build: 'false ${{ env.TOKEN }}', test: 'true'}\nregression: {bad: HEAD}");
    Run::of(project.hunt_command(&["recipe", &recipe]).env("TOKEN", "s3cret"))
        .exits(3)
        .says("false env.TOKEN")
        .never_says("s3cret");
}

#[test]
fn a_mistyped_input_or_command_is_refused() {
    let (project, _) = Project::with_history("FP");
    project
        .hunt(&["bisect", "--bad", "HEAD", "--set", "inputs=statee", "--", "grep P state"])
        .exits(2)
        .says("no `statee`");
    project.hunt(&["bisect", "--bad", "HEAD", "--", "grep P \"state"]).exits(3).says("the test is not run");
}

#[test]
fn vars_may_have_names_that_rhai_reserves() {
    let (project, commits) = Project::with_history("FP");
    let recipe = "vars: {case: P, package: state}\nsteps: {test: 'grep ${{ vars.case }} ${{ vars.package }}'}\nregression: {bad: HEAD}";
    project.json(&project.recipe(recipe)).blames(&commits[0]);
}
