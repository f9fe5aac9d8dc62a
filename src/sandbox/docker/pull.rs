//! Has the engine fetch an image from its registry.

use std::collections::HashMap;

use bollard::models::CreateImageInfo;
use bollard::query_parameters::CreateImageOptions;
use bytesize::ByteSize;
use futures_util::TryStreamExt;

use super::{Engine, credentials, explain};
use crate::base::{Cancel, Error, Result, printable};

impl Engine {
    /// Pulls the image called `name`, and returns its id.
    pub fn pull(&self, name: &str, progress: &dyn Fn(&str), cancel: &Cancel) -> Result<String> {
        let name = with_tag(name);
        progress(&printable(&format!("pulling {name}")));
        let login = credentials::login(credentials::registry_of(&name));
        let options = CreateImageOptions { from_image: Some(name.clone()), ..Default::default() };
        let mut layers = Layers::default();
        let pull = async {
            let mut events = self.api.create_image(Some(options), None, login.clone().ok());
            while let Some(event) = events.try_next().await? {
                if let Some(summary) = layers.update(event) {
                    progress(&printable(&format!("pulling {name}: {summary}")));
                }
            }
            Ok(())
        };
        let failure = |cause: String| {
            let help = match &login {
                Ok(_) => {
                    "check the image's name, and that your login to its registry is still good".to_owned()
                }
                Err(reason) => {
                    format!("check the image's name; if it is private, run `docker login`: {reason}")
                }
            };
            Error::cannot_run(format!("cannot pull {name}: {cause}")).with_help(help)
        };
        self.unless_cancelled(cancel, pull)?.map_err(explain).map_err(failure)?;
        self.find(&name)?.ok_or_else(|| failure("the engine stopped before it had the image".to_owned()))
    }
}

/// Given no tag, an engine would pull every one.
fn with_tag(name: &str) -> String {
    let last_part = name.rsplit('/').next().unwrap_or(name);
    if last_part.contains([':', '@']) { name.to_owned() } else { format!("{name}:latest") }
}

#[derive(Default)]
struct Layers(HashMap<String, Layer>);

#[derive(Default)]
struct Layer {
    received: u64,
    is_ready: bool,
}

impl Layers {
    /// Sums up the pull so far, if `event` is about a layer.
    fn update(&mut self, event: CreateImageInfo) -> Option<String> {
        let status = event.status.filter(|status| !status.starts_with("Pulling from"))?;
        let layer = self.0.entry(event.id?).or_default();
        match status.as_str() {
            "Downloading" => layer.received = event.progress_detail?.current?.unsigned_abs(),
            "Pull complete" | "Already exists" => layer.is_ready = true,
            _ => {}
        }
        let ready = self.0.values().filter(|layer| layer.is_ready).count();
        let received = ByteSize(self.0.values().map(|layer| layer.received).sum());
        Some(format!("{ready} of {} layers, {received}", self.0.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_without_a_tag_means_the_latest_even_after_a_port() {
        assert_eq!(with_tag("127.0.0.1:5000/tools"), "127.0.0.1:5000/tools:latest");
        assert_eq!(with_tag("tools:1"), "tools:1");
        assert_eq!(with_tag("tools@sha256:00"), "tools@sha256:00");
    }
}
