//! Where an engine may be listening.

use std::fmt::{self, Display};
use std::path::PathBuf;

use bollard::errors::Error as ApiError;
use bollard::{API_DEFAULT_VERSION, Docker, context};

use super::LONGEST_GREETING;
use crate::base::{Error, Result};

pub struct Address {
    url: String,
    /// The folder that holds a Docker context's certificates.
    certificates: Option<PathBuf>,
}

impl Address {
    /// The engine that the user chose, or else the usual sockets in order of preference.
    pub fn candidates() -> Result<Vec<Self>> {
        let plain = |url| Self { url, certificates: None };
        if let Some(url) = std::env::var("DOCKER_HOST").ok().filter(|url| !url.is_empty()) {
            // The `docker` command takes a bare `host:port` too.
            return Ok(vec![plain(if url.contains("://") { url } else { format!("tcp://{url}") })]);
        }
        if let Some(name) = context::current_context_name().filter(|name| name != "default") {
            let url = context::host_for_context(&name, "").map_err(|_| {
                Error::cannot_run(format!("there is no Docker context named `{name}`"))
                    .with_help("`docker context ls` shows them, and `docker context use` picks one")
            })?;
            return Ok(vec![Self { url, certificates: certificates_of(&name) }]);
        }
        let of_user = |socket| dirs::runtime_dir().map(|folder| folder.join(socket));
        let sockets = [
            Some("/var/run/docker.sock".into()),
            of_user("docker.sock"),
            of_user("podman/podman.sock"),
            Some("/run/podman/podman.sock".into()),
        ];
        Ok(sockets
            .into_iter()
            .flatten()
            .map(|socket| plain(format!("unix://{}", socket.display())))
            .collect())
    }

    pub fn client(&self) -> Result<Docker, ApiError> {
        let Some(folder) = &self.certificates else { return Docker::connect_with_host(&self.url) };
        let [key, certificate, authority] = ["key.pem", "cert.pem", "ca.pem"].map(|name| folder.join(name));
        let seconds = LONGEST_GREETING.as_secs();
        Docker::connect_with_ssl(&self.url, &key, &certificate, &authority, seconds, API_DEFAULT_VERSION)
    }
}

impl Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.url)
    }
}

/// Where the `docker` command keeps its settings.
pub fn config_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("DOCKER_CONFIG").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".docker")))
}

/// A context's description and its certificates are in folders of the same name, under `meta` and `tls`.
fn certificates_of(context: &str) -> Option<PathBuf> {
    let contexts = config_folder()?.join("contexts");
    let described = std::fs::read_dir(contexts.join("meta")).ok()?.flatten().find(|folder| {
        let text = std::fs::read(folder.path().join("meta.json")).unwrap_or_default();
        serde_json::from_slice::<serde_json::Value>(&text).is_ok_and(|meta| meta["Name"] == context)
    })?;
    Some(contexts.join("tls").join(described.file_name()).join("docker")).filter(|folder| folder.is_dir())
}
