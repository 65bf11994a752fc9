//! The standard streams and open files, as WASI's streams. None ever has to be waited for.

use std::sync::Arc;

use bytes::Bytes;
use tokio::io::{AsyncRead, AsyncWrite};
use wasmtime_wasi::async_trait;
use wasmtime_wasi::cli::{IsTerminal, StdinStream, StdoutStream};
use wasmtime_wasi::p2::{InputStream, OutputStream, Pollable, StreamError, StreamResult};

use super::filesystem::{Failure, File, MAX_TRANSFER};
use super::shared_host::SharedHost;
use crate::wit::console::Channel;

#[derive(Clone)]
pub(super) enum Input {
    Stdin(SharedHost),
    /// From this offset.
    File(Arc<File>, u64),
}

#[derive(Clone)]
pub(super) enum Output {
    Console(SharedHost, Channel),
    /// From this offset, or else at the end.
    File(Arc<File>, Option<u64>),
}

impl From<Failure> for StreamError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Errno(number) => Self::LastOperationFailed(super::filesystem::error_code(number).into()),
            Failure::Stop(stop) => Self::Trap(stop.into()),
        }
    }
}

impl InputStream for Input {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        let limit = size.min(MAX_TRANSFER) as u32;
        let bytes = match self {
            Self::Stdin(host) => host.read(limit).map_err(Failure::from)?,
            Self::File(file, offset) => file.read(*offset, limit).inspect(|bytes| *offset += bytes.len() as u64)?,
        };
        if bytes.is_empty() && limit > 0 { Err(StreamError::Closed) } else { Ok(bytes.into()) }
    }
}

impl OutputStream for Output {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        if bytes.len() > MAX_TRANSFER {
            return Err(StreamError::trap("it wrote more to a stream than `check-write` allowed"));
        }
        match self {
            Self::Console(host, channel) => host.write(*channel, bytes.into()).map_err(Failure::from)?,
            Self::File(file, offset) => {
                let end = file.write(*offset, bytes.into())?;
                *offset = offset.and(Some(end));
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(MAX_TRANSFER)
    }
}

#[async_trait]
impl Pollable for Input {
    async fn ready(&mut self) {}
}

#[async_trait]
impl Pollable for Output {
    async fn ready(&mut self) {}
}

impl IsTerminal for Input {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl IsTerminal for Output {
    fn is_terminal(&self) -> bool {
        false
    }
}

// Only WASI 0.3, which is not linked, asks for an `async_stream`.

impl StdinStream for Input {
    fn p2_stream(&self) -> Box<dyn InputStream> {
        Box::new(self.clone())
    }

    fn async_stream(&self) -> Box<dyn AsyncRead + Send + Sync> {
        Box::new(tokio::io::empty())
    }
}

impl StdoutStream for Output {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}
