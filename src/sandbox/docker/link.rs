//! The engine's streams, made blocking.

use std::io::{self, ErrorKind, Read};
use std::pin::Pin;
use std::time::Duration;

use bollard::container::LogOutput;
use bollard::errors::Error as ApiError;
use bytes::{Buf, Bytes};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio::io::{AsyncWrite, AsyncWriteExt};

use super::{Engine, LONGEST_REQUEST, explain};
use crate::sandbox::shell::Link;

impl Engine {
    fn within<T>(&self, patience: Duration, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
        self.runtime.block_on(async { tokio::time::timeout(patience, work).await })?
    }

    fn next_of<T>(
        &self,
        stream: &mut BoxStream<'_, Result<T, ApiError>>,
        patience: Duration,
    ) -> io::Result<Option<T>> {
        // Whatever broke the stream, it must not pass for a lack of patience.
        let broken = |cause| io::Error::new(ErrorKind::BrokenPipe, explain(cause));
        self.within(patience, async { stream.next().await.transpose().map_err(broken) })
    }
}

/// A connection that is attached to a process.
pub struct Attached {
    pub input: Pin<Box<dyn AsyncWrite + Send>>,
    pub output: BoxStream<'static, Result<LogOutput, ApiError>>,
    pub engine: Engine,
}

impl Link for Attached {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.engine.within(LONGEST_REQUEST, async {
            self.input.write_all(bytes).await?;
            self.input.flush().await
        })
    }

    fn receive(&mut self, patience: Duration) -> io::Result<Option<Bytes>> {
        Ok(self.engine.next_of(&mut self.output, patience)?.map(LogOutput::into_bytes))
    }
}

/// The body of a response.
pub struct Download<'a> {
    pub body: BoxStream<'a, Result<Bytes, ApiError>>,
    pub unread: Bytes,
    pub engine: &'a Engine,
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let Some(bytes) = self.engine.next_of(&mut self.body, LONGEST_REQUEST)? else { return Ok(0) };
            self.unread = bytes;
        }
        (&mut self.unread).reader().read(buffer)
    }
}
