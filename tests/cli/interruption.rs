//! However a run ends, its finished trials are kept, and nothing else.

use std::process::Command;

use rustix::process::Signal;

use crate::support::{Project, Run, Running, eventually, require};

pub fn is_alive(pid: &str) -> bool {
    let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

fn scratch_trees(project: &Project) -> usize {
    let entries = std::fs::read_dir(project.beside("cache/hunt-scratch")).unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
}

/// A hunt that has judged three commits and hangs, this once, in the fourth. Returns the step's pid too.
fn stuck(project: &Project) -> (String, Running, String) {
    let recipe = project.recipe(
        "steps:\n  build: cat serial >> \"$BESIDE/built\"; echo >> \"$BESIDE/built\"\n  test: |\n    \
         if grep H state && [ ! -e \"$BESIDE/pid\" ]; then echo $$ > \"$BESIDE/pid\"; exec sleep 600; fi\n    \
         grep -q P state\nregression: {bad: HEAD, strategy: linear}",
    );
    let running = project.start_hunt(&["recipe", &recipe, "--json", "--jobs=1"]);
    eventually("the step hangs", || !project.lines_beside("pid").is_empty());
    (recipe, running, project.lines_beside("pid").remove(0))
}

#[track_caller]
fn assert_resumes(project: &Project, recipe: &str, culprit: &String) {
    project.json(recipe).blames(culprit).has("reused", 2);
    let builds_of = |serial| project.lines_beside("built").iter().filter(|line| *line == serial).count();
    assert_eq!((builds_of("3"), builds_of("4")), (1, 1));
    assert_eq!(scratch_trees(project), 0);
}

#[test]
fn ctrl_c_ends_the_steps_and_the_same_command_resumes() {
    let (project, commits) = Project::with_history("FFFHFP");
    let (recipe, running, step) = stuck(&project);
    assert_eq!(running.finish_by(Signal::INT).exits(130).says("the same command resumes").stdout, "");
    assert!(!is_alive(&step));
    assert_eq!(scratch_trees(&project), 0);
    assert_resumes(&project, &recipe, &commits[4]);
}

#[test]
fn after_kill_9_the_steps_end_and_the_same_command_resumes() {
    let (project, commits) = Project::with_history("FFFHFP");
    let (recipe, running, step) = stuck(&project);
    running.finish_by(Signal::KILL);
    eventually("the step has ended", || !is_alive(&step));
    assert_resumes(&project, &recipe, &commits[4]);
}

#[test]
fn daemons_end_with_their_step() {
    if !require("setsid") {
        return;
    }
    let (project, commits) = Project::with_history("FP");
    project.write("../daemon.sh", "trap '' TERM HUP; echo $$ >> \"$1/pids\"; : > \"$2\"; exec sleep 600");
    let recipe = project.recipe(
        r#"steps:
  build: |
    (setsid env -i /bin/sh "$BESIDE/daemon.sh" "$BESIDE" one &)
    sh "$BESIDE/daemon.sh" "$BESIDE" two &
    until [ -e one ] && [ -e two ]; do sleep 0.02; done
  test: for pid in $(cat "$BESIDE/pids"); do kill -0 $pid 2> /dev/null && exit 125; done; grep P state
regression: {bad: HEAD}"#,
    );
    project.json(&recipe).blames(&commits[0]);
    assert!(!project.lines_beside("pids").iter().any(|pid| is_alive(pid)));
    assert_eq!(scratch_trees(&project), 0);
}

#[test]
fn a_run_that_fails_leaves_no_scratch_and_no_old_result() {
    let (project, commits) = Project::with_history("FP");
    let recipe = project.state_recipe("regression: {bad: HEAD}");
    project.json(&recipe).blames(&commits[0]);
    project.json_with(&recipe, &["steps.build=exit 1"]).exits(3);
    assert_eq!(scratch_trees(&project), 0);
    assert!(!project.has_beside("repo/hunt.out/recipe/result.json"));
}

#[test]
fn a_running_hunt_is_safe_from_another_and_from_clean() {
    let (project, commits) = Project::with_history("FFFHFP");
    let (recipe, running, step) = stuck(&project);
    project.hunt(&["clean"]).exits(3).says("another hunt is running");
    project.json(&recipe).blames(&commits[4]);
    assert!(is_alive(&step));
    assert_eq!(scratch_trees(&project), 1);
    running.finish_by(Signal::TERM).exits(130);
}
