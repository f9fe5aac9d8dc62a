//! Images that hunt builds or pulls.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::Bug;
use crate::support::engine::{Image, Tag, docker};
use crate::support::{Project, Run, Running, eventually, require};

#[test]
fn a_dockerfile_outside_its_context_is_built_with_only_the_files_that_it_should_see() {
    let Some(bug) = Bug::new() else { return };
    let dockerfile = format!("FROM {}\nCOPY . /context\nRUN echo ran >/ran", Image::busybox().import());
    bug.project.write("../elsewhere/Dockerfile", &dockerfile);
    bug.project.write("../context/.dockerignore", "*.key\ndocs\n!docs/kept");
    for path in ["a", "a.key", "deep/b.key", "docs/dropped", "docs/kept", "hunt.out/log"] {
        bug.project.write(format!("../context/{path}"), "");
    }
    let image = "{dockerfile: elsewhere/Dockerfile, context: context}";
    let build = r#"cd /context; find; test "$(cat /ran; find -type f | sort)" = "$(printf '%s\n' ran ./a ./deep/b.key ./docs/kept)""#;
    bug.hunt(image, build, "").blames(&bug.culprit);
    let again = bug.hunt(image, build, "");
    assert_ne!(again.blames(&bug.culprit).regression()["reused"], 0, "the same files give the same image");
}

#[test]
fn a_failed_build_shows_the_end_of_its_log() {
    let Some(bug) = Bug::new() else { return };
    let dockerfile = format!("FROM {}\nRUN echo the reason is $((6 * 7)); exit 1", Image::busybox().import());
    bug.project.write("../image/Dockerfile", &dockerfile);
    bug.hunt("{dockerfile: image/Dockerfile}", "", "").exits(3).says("cannot build").says("the reason is 42");
}

/// A registry on this machine that holds one image, for the user `tester` with the password `secret`.
struct Registry {
    address: String,
    image: String,
    _server: Running,
}

impl Registry {
    fn start(project: &Project) -> Self {
        const PASSWORDS: &str = "tester:$2y$04$opLeRQJ1F8ildK5tKV8WQOUsUYqy8ajC.guKdPcTwnEJKurnGA0ZC";
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let settings = serde_json::json!({
            "version": "0.1",
            "http": {"addr": address},
            "storage": {"filesystem": {"rootdirectory": project.beside("registry")}},
            "auth": {"htpasswd": {"realm": "tests", "path": project.beside("passwords")}},
        });
        project.write("../passwords", PASSWORDS);
        project.write("../registry.yaml", &settings.to_string());
        let server =
            Running::start(Command::new("docker-registry").arg("serve").arg(project.beside("registry.yaml")));
        eventually("the registry listens", || TcpStream::connect(&address).is_ok());

        let login = serde_json::json!({"auths": {&address: {"auth": "dGVzdGVyOnNlY3JldA=="}}});
        project.write("../logged-in/config.json", &login.to_string());
        let image = format!("{address}/team/tools");
        let _name = Tag::new(&Image::busybox().import(), &image);
        docker(&["--config", &project.beside("logged-in"), "push", &image]);
        Self { address, image, _server: server }
    }
}

/// Hunts with the Docker settings in the folder `settings`, and the programs in `bin`.
fn hunt_with(bug: &Bug, image: &str, settings: &str) -> Run {
    let mut hunt = bug.command(&bug.recipe(image, "", ""));
    hunt.env("DOCKER_CONFIG", bug.project.beside(settings));
    hunt.env("PATH", format!("{}:{}", bug.project.beside("bin"), std::env::var("PATH").unwrap()));
    Run::of(&mut hunt)
}

#[test]
fn a_private_image_is_pulled_with_the_users_login() {
    let Some(bug) = Bug::new().filter(|_| require("docker-registry")) else { return };
    let registry = Registry::start(&bug.project);
    hunt_with(&bug, &registry.image, "logged-out").exits(3).says("cannot pull").says("docker login");
    hunt_with(&bug, &format!("{}:missing", registry.image), "logged-in")
        .exits(3)
        .says("check the image's name");
    hunt_with(&bug, &registry.image, "logged-in").blames(&bug.culprit);
}

#[test]
fn the_base_of_a_dockerfile_is_pulled_with_a_credential_helper() {
    let Some(bug) = Bug::new().filter(|_| require("docker-registry")) else { return };
    let registry = Registry::start(&bug.project);
    let settings = serde_json::json!({"credHelpers": {&registry.address: "tests"}});
    bug.project.write("../helped/config.json", &settings.to_string());
    let helper = bug.project.beside("bin/docker-credential-tests");
    bug.project.write(
        &helper,
        r#"#!/bin/sh
        read -r registry; echo '{"Username": "tester", "Secret": "secret"}'"#,
    );
    std::fs::set_permissions(helper, std::fs::Permissions::from_mode(0o755)).unwrap();
    bug.project.write("../image/Dockerfile", &format!("ARG BASE={}\nFROM $BASE", registry.image));
    hunt_with(&bug, "{dockerfile: image/Dockerfile}", "helped").blames(&bug.culprit);
}
