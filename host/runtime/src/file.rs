//! Opening and checking a runtime's file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use fuelbox_core::Error;
use fuelbox_core::error::explain;
use serde::Deserialize;

use crate::archive::LazyArchive;
use crate::library::{Library, MAX_FILE_SIZE};

const FORMAT: u32 = 1;
const MAX_MANIFEST_SIZE: u64 = 1 << 20;
const MAX_GUEST_SIZE: u64 = 1 << 30;

/// What a runtime says of itself.
#[derive(Clone, Debug, Deserialize)]
pub struct Manifest {
    /// As a policy names it.
    pub name: String,
    /// The version of Python.
    pub python: String,
    /// The version of each package.
    pub packages: BTreeMap<String, String>,
    /// The digest of the guest.
    #[serde(with = "hex")]
    pub guest_sha256: [u8; 32],
    /// The bytes of memory that an instance starts with.
    pub initial_memory: u32,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// An open runtime. Clones are cheap.
#[derive(Clone)]
pub struct RuntimeFile {
    /// Its manifest.
    pub manifest: Manifest,
    archive: LazyArchive,
}

impl RuntimeFile {
    /// Reads only the manifest.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let open = || {
            let archive = LazyArchive::open(path)?;
            let text = archive.scan_for("manifest.json", MAX_MANIFEST_SIZE)?;
            match serde_json::from_slice(&text)? {
                Version { format: FORMAT } => Ok(Self { manifest: serde_json::from_slice(&text)?, archive }),
                Version { format } => Err(io::Error::other(format!("its format, {format}, needs a newer fuelbox"))),
            }
        };
        open().map_err(|error| unusable(path, error))
    }

    /// Reads every file, to find any damage.
    pub fn verify(&self) -> Result<(), Error> {
        let archive = self.archive.list().map_err(|error| Error::policy(error.to_string()).with_source(error))?;
        let check = |(index, name): (usize, String)| {
            let read = archive.read(index, if name.starts_with("library/") { MAX_FILE_SIZE } else { MAX_GUEST_SIZE });
            read.map(drop).map_err(|error| io::Error::other(format!("{name} in it is damaged ({error})")))
        };
        archive.names().try_for_each(check).map_err(|error| unusable(&self.archive.path, error))
    }

    /// The WebAssembly component.
    pub fn guest(&self) -> io::Result<Vec<u8>> {
        let archive = self.archive.list()?;
        archive.read(archive.index_of("guest.wasm")?, MAX_GUEST_SIZE)
    }

    /// Its library, with these wheels and folders added.
    pub fn library(&self, packages: &[PathBuf]) -> Result<Library, Error> {
        Library::new(self.archive.clone(), packages)
    }
}

fn unusable(path: &Path, error: io::Error) -> Error {
    Error::policy(format!("cannot use '{}' as a runtime: {}", path.display(), explain(&error))).with_source(error)
}
