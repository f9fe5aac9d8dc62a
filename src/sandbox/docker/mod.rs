//! Sandboxes in containers, through the API that Docker and Podman share. The API's client is
//! asynchronous; nothing outside this folder needs to know.

mod address;
mod build;
mod container;
mod context;
mod credentials;
mod link;
mod owner;
mod provider;
mod pull;

use std::sync::Arc;
use std::time::Duration;

use bollard::Docker;
use bollard::errors::Error as ApiError;
use bollard::query_parameters::InspectImageOptions;
use tokio::runtime::Runtime;

use self::address::Address;
pub use self::provider::Containers;
use crate::base::{Cancel, Context, Error, Result};

/// How long an engine may take to say what it is.
const LONGEST_GREETING: Duration = Duration::from_secs(30);
/// How long it may take to start answering any other request, which may carry a large archive.
const LONGEST_REQUEST: Duration = Duration::from_secs(1800);

/// A connection to Docker or Podman.
#[derive(Clone)]
pub struct Engine {
    api: Docker,
    runtime: Arc<Runtime>,
}

impl Engine {
    /// Connects to the engine that the `docker` command would use, or else to Podman's.
    pub fn connect() -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = Arc::new(runtime.or_cannot("start the container engine's client")?);
        let mut failures = Vec::new();
        for address in Address::candidates()? {
            let greet = async { address.client()?.with_timeout(LONGEST_GREETING).negotiate_version().await };
            match runtime.block_on(greet) {
                Ok(api) => return Ok(Self { api: api.with_timeout(LONGEST_REQUEST), runtime }),
                Err(cause) => failures.push(format!("{address}: {}", explain(cause))),
            }
        }
        Err(Error::cannot_run("cannot reach a container engine")
            .with_evidence(failures.join("\n"))
            .with_help(
                "start Docker, or Podman's API with `podman system service`, or set DOCKER_HOST to an engine \
             that you may use; `--sandbox host` runs the steps on this machine",
            ))
    }

    /// The id of the image called `name`, if the engine has it.
    pub fn find(&self, name: &str) -> Result<Option<String>> {
        match self.runtime.block_on(self.api.inspect_image(name, None::<InspectImageOptions>)) {
            Err(cause) if status_of(&cause) == Some(NOT_FOUND) => Ok(None),
            found => Ok(found.map_err(explain).or_cannot(format_args!("look for the image {name}"))?.id),
        }
    }

    /// Waits for a request, whose failure reads "cannot `action`".
    fn ask<T>(&self, action: &str, request: impl Future<Output = Result<T, ApiError>>) -> Result<T> {
        self.runtime.block_on(request).map_err(explain).or_cannot(action)
    }

    /// Waits for `work`, or drops it on cancellation; an engine gives up a request whose client has left.
    fn unless_cancelled<T>(&self, cancel: &Cancel, work: impl Future<Output = T>) -> Result<T> {
        self.runtime.block_on(async {
            let mut work = std::pin::pin!(work);
            loop {
                cancel.check()?;
                if let Ok(result) = tokio::time::timeout(Cancel::POLL, &mut work).await {
                    return Ok(result);
                }
            }
        })
    }
}

const NOT_FOUND: u16 = 404;
const CONFLICT: u16 = 409;

fn status_of(error: &ApiError) -> Option<u16> {
    match error {
        ApiError::DockerResponseServerError { status_code, .. } => Some(*status_code),
        _ => None,
    }
}

/// The engine's own words, or the root cause, without the client's wrapping.
fn explain(error: ApiError) -> String {
    match error {
        ApiError::DockerResponseServerError { message, .. }
        | ApiError::DockerStreamError { error: message } => message.trim().to_owned(),
        ApiError::SocketNotFoundError(_) => "there is no such socket".to_owned(),
        error => {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            causes.last().unwrap_or(&error).to_string()
        }
    }
}
