//! A WASI program's binary.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use fuelbox_core::error::explain;
use fuelbox_core::stored;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::Error;

/// A WASI program, for [`Sandbox::exec`](crate::Sandbox::exec): a preview 1 module, or a 0.2 command component.
///
/// It is not checked until it is run, and its native code is cached by its content. Clones are cheap.
///
/// ```
/// use fuelbox::{Module, Policy, Sandbox};
///
/// let binary = wat::parse_str(r#"(module (func (export "_start")))"#)?;
/// let outcome = Sandbox::new(Policy::default())?.exec(&Module::new("nothing.wasm", binary), ["--quiet"])?;
/// assert!(outcome.is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Module {
    pub(crate) name: String,
    source: Arc<Mutex<Source>>,
}

enum Source {
    /// With what has been read of it.
    File(File, PathBuf, Vec<u8>),
    /// Its digest is worked out by the first run, which may be on a better thread for that.
    Given(Vec<u8>),
    Read(Binary),
}

#[derive(Clone)]
pub(crate) struct Binary {
    pub bytes: Arc<Vec<u8>>,
    pub digest: [u8; 32],
}

impl Module {
    /// `name` is the program's first argument.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::with_source(name.into(), Source::Given(bytes.into()))
    }

    /// Opens a `.wasm` file, whose name is the program's first argument. It is read once, when it is first run.
    ///
    /// ```
    /// let error = fuelbox::Module::open("missing.wasm").unwrap_err();
    /// assert!(error.to_string().starts_with("cannot read missing.wasm"));
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self::with_source(name, Source::File(file, path.into(), Vec::new())))
    }

    pub(crate) fn of_binary(name: String, binary: Binary) -> Self {
        Self::with_source(name, Source::Read(binary))
    }

    fn with_source(name: String, source: Source) -> Self {
        Self { name, source: Arc::new(Mutex::new(source)) }
    }

    /// `None` if it has more than `max_size` bytes, of which no more are read.
    pub(crate) fn binary(&self, max_size: u64) -> Result<Option<Binary>, Error> {
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        if let Source::File(file, path, bytes) = &mut *source {
            if file.metadata().is_ok_and(|metadata| metadata.len() > max_size) {
                return Ok(None);
            }
            let wanted = max_size.saturating_add(1).saturating_sub(bytes.len() as u64);
            file.take(wanted).read_to_end(bytes).map_err(|error| unreadable(path, error))?;
        }
        if let Source::File(_, _, bytes) | Source::Given(bytes) = &mut *source
            && bytes.len() as u64 <= max_size
        {
            *source = Source::Read(Binary::new(std::mem::take(bytes)));
        }
        Ok(match &*source {
            Source::Read(binary) if binary.bytes.len() as u64 <= max_size => Some(binary.clone()),
            _ => None,
        })
    }
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::input(format!("cannot read {}: {}", path.display(), explain(&error))).with_source(error)
}

impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Module").field(&self.name).finish()
    }
}

impl Binary {
    fn new(bytes: Vec<u8>) -> Self {
        Self { digest: Sha256::digest(&bytes).into(), bytes: Arc::new(bytes) }
    }
}

impl Serialize for Binary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        stored::bytes::serialize(&self.bytes, serializer)
    }
}

impl<'de> Deserialize<'de> for Binary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        stored::bytes::deserialize(deserializer).map(Self::new)
    }
}
