//! The built-in toolchains and runners, with the real tools.

mod jvm;
mod others;

use crate::support::{Project, Run};

/// Commits `files` with a source file that is right, then wrong, unbuildable, and wrong again.
/// `source` holds `VALUE` where 4 is right. Returns the culprit.
fn history(project: &Project, files: &[(&str, &str)], (path, source): (&str, &str)) -> String {
    let commit = |subject, value| project.commit(subject, &[(path, &source.replace("VALUE", value))]);
    files.iter().for_each(|(path, content)| project.write(path, content));
    commit("Start", "4");
    let culprit = commit("Break the total", "5");
    commit("Break the build", "(");
    commit("Mend the build", "2 + 3");
    culprit
}

/// Hunts from HEAD, one commit after the other, so that the unbuildable one is met.
fn hunt_with(project: &Project, env: &[(&str, &str)], command: &[&str]) -> Run {
    let flags = ["bisect", "--bad", "HEAD", "--json", "--strategy", "linear", "--jobs", "2", "--"];
    let mut hunt = project.hunt_command(&flags);
    // These JVMs end before their optimising compiler pays off.
    hunt.env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Run::of(hunt.args(command).envs(env.iter().copied()))
}

fn hunt(project: &Project, command: &[&str]) -> Run {
    hunt_with(project, &[], command)
}

/// Asserts that the hunt blames `culprit`, and did not take the broken build for a failure.
#[track_caller]
fn assert_steps_around_the_broken_build(run: &Run, culprit: &String) {
    let regression = run.blames(culprit).regression();
    let tried = regression["tried"].as_array().unwrap();
    let broken = tried.iter().find(|tried| tried["subject"] == "Break the build").unwrap();
    assert!(broken["verdict"].as_str().unwrap().ends_with("unbuildable"), "{run}");
}

/// Asserts that `command` ends well at HEAD, and that hunt does not take that for a pass.
#[track_caller]
fn assert_runs_no_test(project: &Project, command: &str) {
    hunt(project, &[command]).exits(3).says("the test is not run");
}
