//! How hunt finds its engine, and what happens when it cannot.

use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use super::Bug;
use super::lifetime::{HANG_ONCE, start_hanging};
use crate::support::engine::{CACHES, Image, containers_of, docker};
use crate::support::{Project, Run, eventually};

/// Passes connections from a loopback port on to the engine's socket.
struct Relay {
    url: String,
    /// `None` once the line is cut.
    clients: Arc<Mutex<Option<Vec<TcpStream>>>>,
}

impl Relay {
    fn start() -> Self {
        let engine = std::env::var("DOCKER_HOST").unwrap().replace("unix://", "");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("tcp://{}", listener.local_addr().unwrap());
        let relay = Self { url, clients: Arc::new(Mutex::new(Some(Vec::new()))) };
        let clients = Arc::clone(&relay.clients);
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Some(clients) = &mut *clients.lock().unwrap() else { return };
                clients.push(client.try_clone().unwrap());
                let server = UnixStream::connect(&engine).unwrap();
                std::thread::spawn(move || Self::join(&client, &server));
            }
        });
        relay
    }

    fn join(mut client: &TcpStream, mut server: &UnixStream) {
        std::thread::scope(|scope| {
            scope.spawn(move || (io::copy(&mut client, &mut server), server.shutdown(Shutdown::Write)));
            let _ = (io::copy(&mut server, &mut client), client.shutdown(Shutdown::Both));
        });
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        for client in self.clients.lock().unwrap().take().into_iter().flatten() {
            let _ = client.shutdown(Shutdown::Both);
        }
    }
}

#[test]
fn a_hunt_over_tcp_that_loses_its_engine_stops_and_can_be_resumed() {
    let Some(bug) = Bug::new() else { return };
    let _kept = CACHES.read();
    let image = Image::busybox().import();
    let mut hunt = bug.command(&bug.recipe(&image, HANG_ONCE, ""));
    let relay = Relay::start();
    let (running, _) = start_hanging(hunt.env("DOCKER_HOST", &relay.url), &image);
    drop(relay);
    running.finish().exits(3);
    eventually("the container is gone", || containers_of(&image).is_empty());

    let relay = Relay::start();
    Run::of(hunt.env("DOCKER_HOST", &relay.url)).blames(&bug.culprit);
}

#[test]
fn the_current_docker_context_chooses_the_engine() {
    let Some(bug) = Bug::new() else { return };
    let settings = bug.project.beside("docker");
    let endpoint = format!("--docker=host={}", std::env::var("DOCKER_HOST").unwrap());
    docker(&["--config", &settings, "context", "create", "chosen", &endpoint]);
    let mut hunt = bug.command(&bug.recipe(&Image::busybox().import(), "", ""));
    hunt.env_remove("DOCKER_HOST").env("DOCKER_CONFIG", &settings);
    Run::of(hunt.env("DOCKER_CONTEXT", "chosen")).blames(&bug.culprit);
    Run::of(hunt.env("DOCKER_CONTEXT", "other")).exits(3).says("no Docker context named `other`");
}

#[test]
fn a_missing_engine_is_an_error_that_says_what_to_do() {
    let (project, _) = Project::with_history("PFP");
    let recipe = project.state_recipe("image: tools\nregression: {fix: main, transplant: []}");
    let socket = format!("unix://{}", project.beside("missing.sock"));
    let run = Run::of(project.hunt_command(&["recipe", &recipe]).env("DOCKER_HOST", &socket));
    run.exits(3).says("cannot reach a container engine").says(&socket).says("--sandbox host");
}
