//! Hunts in containers, on a real engine.

mod connections;
mod images;
mod lifetime;

use crate::support::engine::{Image, Tag, containers_of, require_engine};
use crate::support::{Project, Run};

/// Fails anywhere but in a container.
const IN_A_CONTAINER: &str = "test -d /hunt/work";

/// A history whose third commit from the top broke the test.
struct Bug {
    project: Project,
    culprit: String,
}

impl Bug {
    /// `None` if there is no engine to hunt it on.
    fn new() -> Option<Self> {
        require_engine().then(|| {
            let (project, commits) = Project::with_history("PFFPP");
            Self { project, culprit: commits[2].clone() }
        })
    }

    /// Writes a recipe whose build step is `build`, with the other keys in `rest`.
    fn recipe(&self, image: &str, build: &str, rest: &str) -> String {
        let build = serde_json::Value::from(format!("set -e; {IN_A_CONTAINER}; {build}"));
        let steps = format!("steps: {{build: {build}, test: grep P state}}");
        self.project
            .recipe(&format!("image: {image}\n{steps}\nregression: {{fix: main, transplant: []}}\n{rest}"))
    }

    fn command(&self, recipe: &str) -> std::process::Command {
        self.project.hunt_command(&["recipe", recipe, "--json", "--jobs=1"])
    }

    fn hunt(&self, image: &str, build: &str, rest: &str) -> Run {
        Run::of(&mut self.command(&self.recipe(image, build, rest)))
    }
}

#[test]
fn a_hunt_in_busybox_finds_the_culprit_and_leaves_no_container() {
    let Some(bug) = Bug::new() else { return };
    let image = Image::busybox().with("ENV FROM_IMAGE=yes").with(r#"ENTRYPOINT ["false"]"#).import();
    let recipe = bug.recipe(&image, "test $FROM_IMAGE = yes; test ! -e built; touch built", "");
    bug.project.hunt(&["recipe", &recipe, "--json", "--jobs=2"]).blames(&bug.culprit);
    assert!(containers_of(&image).is_empty());
}

#[test]
fn steps_run_as_the_user_of_the_image_who_owns_the_tree_and_the_caches() {
    let Some(bug) = Bug::new() else { return };
    let build =
        "test $(id -u) = 1234; test -O state; touch $DOWNLOADS/a ~/.m2/a; mkdir -p out/in; chmod 0 out";
    let image = Image::gnu("dash").without_root().import();
    bug.hunt(&image, build, "caches: [DOWNLOADS, ~/.m2]").blames(&bug.culprit);
}

#[test]
fn an_image_without_tar_and_find_still_gets_a_clean_tree_for_each_trial() {
    let Some(bug) = Bug::new() else { return };
    let build = "test ! -e built; touch built; test $(wc -l <state) = 1; echo >>state";
    bug.hunt(&Image::minimal("bash").import(), build, "").blames(&bug.culprit);
}

#[test]
fn limits_reach_the_container() {
    let Some(bug) = Bug::new() else { return };
    let build = "cd /sys/fs/cgroup
        cat memory.max memory/memory.limit_in_bytes | grep -x 67108864
        cat cpu.max cpu/cpu.cfs_quota_us | grep -w ^50000
        test -z \"$(ip route)\"";
    let limits = "limits: {memory: 64m, cpus: 0.5, network: none}";
    let image = Image::busybox().import();
    bug.hunt(&image, build, limits).blames(&bug.culprit);
    bug.hunt(&image, "text=x; while :; do text=$text$text; done", limits).exits(3).says("memory");
}

#[test]
fn memory_is_limited_unasked_and_the_network_can_be_the_hosts() {
    let Some(bug) = Bug::new() else { return };
    let network = std::fs::read_link("/proc/self/ns/net").unwrap();
    let build = format!(
        "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes | grep -xE '[0-9]{{9,14}}'
         test $(readlink /proc/self/ns/net) = '{}'",
        network.display()
    );
    bug.hunt(&Image::busybox().import(), &build, "limits: {network: host, cpus: 1000}").blames(&bug.culprit);
}

#[test]
fn setup_runs_once_in_each_sandbox() {
    let Some(bug) = Bug::new() else { return };
    let recipe = bug.recipe(
        &Image::busybox().import(),
        "test $(wc -l </tmp/setups) = 1",
        "setup: [echo >>/tmp/setups]",
    );
    bug.project.hunt(&["recipe", &recipe, "--json", "--jobs=2"]).blames(&bug.culprit);
}

#[test]
fn the_closure_recipe_says_how_to_build_its_image_and_runs_on_a_stand_in() {
    const TEST: &str = "test/com/google/javascript/jscomp/CommandLineRunnerTest.java";
    const DEFECTS4J: &str = r#"#!/bin/sh
        test "$1 $2 $3 $4 $5 $6" = "checkout -p Closure -v 1b -w" && cp -r /closure "$7""#;
    const ANT: &str = r#"#!/bin/sh
        test "$4" = run.dev.tests || exit 0
        class=${2#*=} failure=
        grep -qf test/com/google/javascript/jscomp/CommandLineRunnerTest.java state || failure='<failure/>'
        mkdir -p target/surefire-reports
        echo "<testsuite><testcase classname='$class' name='${3#*=}'>$failure</testcase></testsuite>" \
            >target/surefire-reports/TEST-$class.xml
        test -z "$failure""#;

    let Some(Bug { project, .. }) = Bug::new() else { return };
    let culprit = project.commit_state('F');
    project.commit_state('F');
    let fix = project.commit("Fix it", &[("state", "P\n"), (TEST, "P\n")]);
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/closure.yaml");
    project.hunt(&["recipe", recipe]).exits(3).says("defects4j:2.1.1").says("docker build");

    let image = Image::busybox().with_file("bin/defects4j", DEFECTS4J).with_file("bin/ant", ANT);
    project.git(&["clone", "--quiet", ".", image.path("closure").to_str().unwrap()]);
    let _name = Tag::new(&image.import(), "defects4j:2.1.1");
    project.hunt(&["recipe", recipe, "--json", "--set", &format!("regression.fix={fix}")]).blames(&culprit);
}
