//! What only a container promises. Some of these steps would do harm anywhere else.

use std::time::Duration;

use hunt::base::{Cancel, Fault};
use hunt::sandbox::docker::Engine;
use hunt::sandbox::{Exit, Limits, Provider};

use super::{AMPLE_TIME, NO_LIMITS, Subject, file, script};
use crate::support::engine::{CACHES, Image, containers_of, docker, require_engine};

pub fn no_signal_from_a_step_breaks_the_sandbox(subject: &mut Subject) {
    assert_eq!(subject.sandbox.folders().workspace, "/hunt/work", "this must only run in a container");
    assert_eq!(subject.run("trap '' TERM; kill 0; exit 3").0, Exit::Code(3));
    for signal in ["HUP", "INT", "QUIT", "TERM", "KILL"] {
        for target in ["0", "-1", "1", "$PPID"] {
            subject.run(&format!("kill -{signal} {target}"));
            assert_eq!(subject.output("echo alive"), "alive\n", "after {signal} to {target}");
        }
    }
    let stopped = subject.try_run(&script("kill -STOP 0"), Duration::from_millis(100));
    assert_eq!(stopped.unwrap().0, Exit::TimedOut);
    subject.output("true");
}

pub fn orphans_are_collected_while_a_step_runs(subject: &mut Subject) {
    subject.output("(sleep 0.01 & echo $! >id); while kill -0 $(cat id); do sleep 0.01; done");
}

pub fn running_out_of_memory_is_reported_and_survived(subject: &mut Subject) {
    let limits = Limits { memory: Some(32 << 20), ..NO_LIMITS };
    let mut subject = Subject::container(subject.provider.identity(), limits);
    let glutton = "(text=x; while :; do text=$text$text; done)";
    assert_eq!(subject.run(glutton).0, Exit::OutOfMemory);
    assert_eq!(subject.run("exit 137").0, Exit::Code(137));
    assert_eq!(subject.run(&format!("{glutton}; true")).0, Exit::Code(0));
    assert_eq!(subject.run("false").0, Exit::Code(1));
}

#[test]
fn a_dead_container_is_an_error_and_never_an_exit() {
    if !require_engine() {
        return;
    }
    let image = Image::busybox().import();
    let mut subject = Subject::container(&image, NO_LIMITS);
    std::thread::scope(|scope| {
        scope.spawn(|| docker(&["kill", &containers_of(&image)[0]]));
        assert_eq!(subject.try_run(&script("sleep 1000"), AMPLE_TIME).unwrap_err().fault(), Fault::CannotRun);
    });
    assert!(subject.sandbox.survey().is_err());
    drop(subject);
    assert!(containers_of(&image).is_empty());
}

#[test]
fn an_image_needs_only_sh_and_rm() {
    if !require_engine() {
        return;
    }
    let mut subject =
        Subject::container(&Image::of_shell("dash").with_programs("rm").without_root().import(), NO_LIMITS);
    subject.sandbox.persist("~/.cache").unwrap();
    subject.write([file("a/b", "b"), file("c", "c")]);
    subject.output("echo >>c");
    subject.sandbox.stamp().unwrap();
    subject.output("test ! c -nt a/b && test -O c");
    subject.remove(&["c"]);
    subject.output("echo d >a/d");
    assert_eq!(subject.listing(), ["a", "a/b", "a/d"]);
    assert_eq!(subject.read(&["a"]).len(), 2);
    assert_eq!(subject.sandbox.free_space().unwrap(), None);

    for (image, tool) in [(Image::of_shell("dash"), "rm"), (Image::empty().with_programs("rm"), "sh")] {
        let image = image.import();
        let provider = Engine::connect().unwrap().provider(image.clone(), NO_LIMITS, 1).unwrap();
        let error = provider.open(0, &Cancel::default()).err().unwrap();
        assert_eq!(error.to_string(), format!("the image has no `{tool}`"));
        assert!(containers_of(&image).is_empty());
    }
}

#[test]
fn a_persisted_folder_starts_as_the_image_has_it_and_is_shared() {
    if !require_engine() {
        return;
    }
    let _kept = CACHES.read();
    for image in [Image::busybox(), Image::gnu("dash")] {
        let image = image.with_file("root/.m2/seed", "seed ").import();
        let open = || {
            let mut subject = Subject::container(&image, NO_LIMITS);
            for folder in ["~/.m2", "/var/new/folder", "~/.m2/"] {
                subject.sandbox.persist(folder).unwrap();
            }
            subject.output("printf x >>~/.m2/seed; printf y >>/var/new/folder/file");
        };
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(open)).map(|thread| thread.join().unwrap()));
        open();
        let mut subject = Subject::container(&image, NO_LIMITS);
        assert_eq!(subject.output("cat /hunt/cache/*/*/*/seed /hunt/cache/*/*/*/file"), "seed xxxyyy");
    }
}

#[test]
fn a_folder_that_cannot_be_replaced_is_left_alone() {
    if !require_engine() {
        return;
    }
    let image = Image::gnu("dash").with_file("opt/locked/a", "a").with_file("home/mounted/b", "b");
    let image = image.with_file("home/mixed/c", "c").with_file("home/mixed/locked/d", "d");
    let image =
        image.with_mode("home/mounted", 0o777).with_mode("home/mixed", 0o777).with("VOLUME /home/mounted");
    let mut subject = Subject::container(&image.without_root().import(), NO_LIMITS);
    for folder in ["/opt/locked", "/home/mounted", "/home/mixed", "/", "/bin", "/hunt/work", "/etc/passwd"] {
        subject.sandbox.persist(folder).unwrap();
    }
    assert_eq!(
        subject.output("cat /opt/locked/a /home/mounted/b /home/mixed/c /home/mixed/locked/d"),
        "abcd"
    );
}

#[test]
fn what_root_left_behind_is_cleared_although_the_image_has_another_user() {
    if !require_engine() {
        return;
    }
    let image = Image::busybox().without_root().import();
    let mut subject = Subject::container(&image, NO_LIMITS);
    let leave = "cd /hunt/work; mkdir made; echo >made/file; sleep 1000 >/dev/null 2>&1 & echo $! >id";
    docker(&["exec", "--user=0", &containers_of(&image)[0], "sh", "-c", leave]);
    subject.output("true");
    subject.output("test ! -e /proc/$(cat id)");
    subject.remove(&["made"]);
    assert_eq!(subject.listing(), ["id"]);
}
