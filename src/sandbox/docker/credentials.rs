//! The user's registry logins, as `docker login` and `podman login` keep them.

use std::collections::HashMap;

use bollard::auth::DockerCredentials;
use docker_credential::{CredentialRetrievalError as Failure, DockerCredential};

use super::address::config_folder;

/// The name under which logins to Docker's own registry are kept.
const DEFAULT_REGISTRY: &str = "https://index.docker.io/v1/";

/// The registry that the image called `name` comes from.
pub fn registry_of(name: &str) -> &str {
    match name.split_once('/') {
        Some(("docker.io" | "index.docker.io", _)) => DEFAULT_REGISTRY,
        Some((host, _)) if host.contains(['.', ':']) || host == "localhost" => host,
        _ => DEFAULT_REGISTRY,
    }
}

/// The login for `registry`, or why there is none. A public image needs none, so this is no error yet.
pub fn login(registry: &str) -> Result<DockerCredentials, String> {
    let found = docker_credential::get_credential(registry)
        .or_else(|failure| docker_credential::get_podman_credential(registry).or(Err(failure)));
    let login = DockerCredentials { serveraddress: Some(registry.to_owned()), ..Default::default() };
    match found {
        Ok(DockerCredential::IdentityToken(token)) => {
            Ok(DockerCredentials { identitytoken: Some(token), ..login })
        }
        Ok(DockerCredential::UsernamePassword(user, password)) => {
            Ok(DockerCredentials { username: Some(user), password: Some(password), ..login })
        }
        // What a helper printed may be a secret.
        Err(Failure::HelperFailure { helper, .. }) => {
            Err(format!("the credential helper `{helper}` gave no login"))
        }
        Err(Failure::HelperCommunicationError | Failure::MalformedHelperResponse) => {
            Err("the credential helper in Docker's config.json does not work".to_owned())
        }
        Err(_) => Err("you are not logged in to its registry".to_owned()),
    }
}

/// The logins for the registries that `dockerfile` names.
pub fn logins_for(dockerfile: &str) -> HashMap<String, DockerCredentials> {
    let config = config_folder().and_then(|folder| std::fs::read(folder.join("config.json")).ok());
    let config: serde_json::Value = serde_json::from_slice(&config.unwrap_or_default()).unwrap_or_default();
    // A registry's name may reach `FROM` through an `ARG`, so it is looked for anywhere in the text.
    let known = ["auths", "credHelpers"].into_iter().filter_map(|key| config[key].as_object()).flatten();
    let hosts = known.filter_map(|(key, _)| key.rsplit("://").next()?.split('/').next());
    let bases = dockerfile.lines().filter_map(|line| {
        let mut words = line.split_whitespace().filter(|word| !word.starts_with("--"));
        words.next()?.eq_ignore_ascii_case("FROM").then(|| words.next().map(registry_of))?
    });
    let mut registries: Vec<_> = hosts.filter(|host| dockerfile.contains(host)).chain(bases).collect();
    registries.sort_unstable();
    registries.dedup();
    registries.into_iter().filter_map(|registry| Some((registry.to_owned(), login(registry).ok()?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_first_part_that_looks_like_a_host_names_a_registry() {
        assert_eq!(registry_of("localhost/tools"), "localhost");
        assert_eq!(registry_of("127.0.0.1:5000/team/tools:1"), "127.0.0.1:5000");
        assert_eq!(registry_of("team/tools:1.2"), DEFAULT_REGISTRY);
        assert_eq!(registry_of("tools:1.2"), DEFAULT_REGISTRY);
    }
}
