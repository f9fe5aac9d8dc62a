//! Has the engine build an image from a Dockerfile.

use std::collections::VecDeque;
use std::path::Path;

use bollard::query_parameters::BuildImageOptions;
use bytes::BytesMut;
use futures_util::{Stream, TryStreamExt, stream};
use tokio::io::AsyncReadExt;

use super::{Engine, context, credentials, explain};
use crate::base::{Cancel, Error, Reads, Result, printable};

/// How much of the log a failure shows.
const LOG_LINES: usize = 20;

impl Engine {
    /// Builds `dockerfile` with the files in the folder `context`, and returns the image's id.
    pub fn build(
        &self,
        dockerfile: &Path,
        context: &Path,
        reads: &Reads,
        progress: &dyn Fn(&str),
        cancel: &Cancel,
    ) -> Result<String> {
        let source = reads.source(dockerfile)?;
        progress(&printable(&format!("building {}", source.name)));
        let archive = context::pack(dockerfile, &source.text, context, reads, cancel)?;
        let options = BuildImageOptions {
            dockerfile: context::DOCKERFILE.to_owned(),
            rm: true,
            forcerm: true,
            ..Default::default()
        };
        let logins = credentials::logins_for(&source.text);
        let mut log = VecDeque::new();
        let build = async {
            let body = bollard::body_try_stream(chunks(archive));
            let mut events = self.api.build_image(options, Some(logins), Some(body));
            let mut id = None;
            while let Some(event) = events.try_next().await? {
                id = event.aux.and_then(|image| image.id).or(id);
                let text = console::strip_ansi_codes(event.stream.as_deref().unwrap_or_default());
                for line in text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
                    progress(&printable(&format!("building {}: {}", source.name, line.trim())));
                    log.push_back(line.to_owned());
                    log.drain(..log.len().saturating_sub(LOG_LINES));
                }
            }
            Ok(id)
        };
        let built = self.unless_cancelled(cancel, build)?.map_err(explain);
        built.and_then(|id| id.ok_or_else(|| "the engine named no image".to_owned())).map_err(|cause| {
            let error = Error::cannot_run(format!("cannot build {}: {cause}", source.name));
            if log.is_empty() { error } else { error.with_evidence(Vec::from(log).join("\n")) }
        })
    }
}

fn chunks(file: std::fs::File) -> impl Stream<Item = std::io::Result<bytes::Bytes>> {
    stream::try_unfold(tokio::fs::File::from_std(file), |mut file| async {
        let mut chunk = BytesMut::with_capacity(256 << 10);
        let count = file.read_buf(&mut chunk).await?;
        Ok((count > 0).then(|| (chunk.freeze(), file)))
    })
}
