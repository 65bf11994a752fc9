//! A stream of WASI 0.2 that has ended or failed stays closed, whatever becomes of its file.

use bytes::Bytes;
use wasmtime_wasi::async_trait;
use wasmtime_wasi::p2::{InputStream, OutputStream, Pollable, StreamError, StreamResult};

pub struct Closing<S>(Option<S>);

impl<S> Closing<S> {
    pub fn new(stream: S) -> Self {
        Self(Some(stream))
    }

    fn attempt<T>(&mut self, action: impl FnOnce(&mut S) -> StreamResult<T>) -> StreamResult<T> {
        action(self.0.as_mut().ok_or(StreamError::Closed)?).inspect_err(|_| self.0 = None)
    }
}

impl<S: InputStream> InputStream for Closing<S> {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        self.attempt(|stream| stream.read(size))
    }
}

impl<S: OutputStream> OutputStream for Closing<S> {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.attempt(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> StreamResult<()> {
        self.attempt(S::flush)
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        self.attempt(S::check_write)
    }
}

/// A file never has to be waited for.
#[async_trait]
impl<S: Send + 'static> Pollable for Closing<S> {
    async fn ready(&mut self) {}
}
