//! What outlasts a run, and what must not, however the run ends.

use std::process::Command;

use rustix::process::Signal;

use super::Bug;
use crate::support::engine::{CACHES, Image, containers_of, docker};
use crate::support::{Run, Running, eventually};

/// Hangs in the oldest commits that a hunt tries, but only once for each image.
pub const HANG_ONCE: &str =
    "if [ $(cat serial) -le 1 ] && mkdir /hunt/cache/hung; then touch /tmp/hanging; sleep 1000; fi";

/// Starts `hunt`, whose build is [`HANG_ONCE`], and waits for it to hang. Also returns its container.
pub fn start_hanging(hunt: &mut Command, image: &str) -> (Running, String) {
    let running = Running::start(hunt);
    let is_hanging = |container: &String| {
        Run::of(Command::new("docker").args(["exec", container, "test", "-e", "/tmp/hanging"])).code
            == Some(0)
    };
    eventually("a step hangs", || containers_of(image).iter().any(is_hanging));
    (running, containers_of(image).remove(0))
}

fn hanging_hunt() -> Option<(Bug, String, Command)> {
    let bug = Bug::new()?;
    let image = Image::busybox().import();
    let hunt = bug.command(&bug.recipe(&image, HANG_ONCE, ""));
    Some((bug, image, hunt))
}

#[test]
fn ctrl_c_removes_the_container_before_hunt_exits() {
    let Some((bug, image, mut hunt)) = hanging_hunt() else { return };
    let _kept = CACHES.read();
    start_hanging(&mut hunt, &image).0.finish_by(Signal::INT).exits(130);
    assert!(containers_of(&image).is_empty());
    Run::of(&mut hunt).blames(&bug.culprit);
}

#[test]
fn a_container_goes_by_itself_when_hunt_is_killed_during_a_step() {
    let Some((_bug, image, mut hunt)) = hanging_hunt() else { return };
    let (running, container) = start_hanging(&mut hunt, &image);
    let format = r#"{{range .Mounts}}{{if eq .Destination "/hunt"}}{{.Name}}{{end}}{{end}}"#;
    let volume = docker(&["inspect", "--format", format, &container]);
    running.finish_by(Signal::KILL);
    eventually("its volume is gone", || !docker(&["volume", "ls"]).contains(&volume));
    eventually("the container is gone", || containers_of(&image).is_empty());
}

#[test]
fn the_next_run_removes_the_containers_of_a_dead_hunt_and_of_no_other() {
    let Some((_bug, image, mut hunt)) = hanging_hunt() else { return };
    let (running, container) = start_hanging(&mut hunt, &image);
    // Paused, it cannot notice that its hunt has died.
    docker(&["pause", &container]);
    let other = Bug::new().unwrap();
    let other_image = Image::busybox().import();
    let labels = ["--label=hunt.machine=elsewhere", "--label=hunt.process=2000000000"];
    let foreign = docker(&["create", labels[0], labels[1], &other_image, "sh"]);

    other.hunt(&other_image, "", "").blames(&other.culprit);
    assert_eq!(containers_of(&image), [container]);
    running.finish_by(Signal::KILL);
    other.hunt(&other_image, "", "").blames(&other.culprit);
    assert!(containers_of(&image).is_empty());
    docker(&["rm", &foreign]);
}

#[test]
fn a_container_that_is_killed_during_a_trial_gives_no_verdict() {
    let Some((bug, image, mut hunt)) = hanging_hunt() else { return };
    let _kept = CACHES.read();
    let (running, container) = start_hanging(&mut hunt, &image);
    docker(&["kill", &container]);
    running.finish().exits(3).says("lost the container");
    Run::of(&mut hunt).blames(&bug.culprit);
}

#[test]
fn caches_outlast_a_run_until_they_are_cleaned() {
    let Some(bug) = Bug::new() else { return };
    let _alone = CACHES.write();
    let image = Image::busybox().with_file("root/.m2/seed", "").import();
    let hunt = |build| bug.hunt(&image, build, "caches: [DOWNLOADS, ~/.m2]");
    hunt("touch $DOWNLOADS/kept ~/.m2/kept").blames(&bug.culprit);
    hunt("ls $DOWNLOADS/kept ~/.m2/kept ~/.m2/seed").blames(&bug.culprit);
    bug.project.hunt(&["clean"]).exits(0);
    hunt("test ! -e $DOWNLOADS/kept; test ! -e ~/.m2/kept; ls ~/.m2/seed").blames(&bug.culprit);
}
