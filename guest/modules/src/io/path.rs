//! From a program's path to the host's, and the one way to make a call with it.

use fuelbox_runtime::host::Failure;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::process::working_directory;
use fuelbox_runtime::types::bytes::Bytes;
use fuelbox_runtime::types::exception::{file_error, os_error};

use super::descriptor;

const NO_SUCH_FILE: u16 = 2;

fn is_plain(path: &Value) -> bool {
    path.as_str().is_some() || path.downcast::<Bytes>().is_some()
}

/// `os.fspath`.
pub fn fspath(path: &Value) -> PyResult {
    if is_plain(path) {
        return Ok(path.clone());
    }
    match path.call_special(name!("__fspath__"), &[])? {
        Some(plain) if is_plain(&plain) => Ok(plain),
        Some(other) => {
            let (class, found) = (path.type_name(), other.type_name());
            bail!(TypeError, "expected {class}.__fspath__() to return str or bytes, not {found}")
        }
        None => bail!(TypeError, "expected str, bytes or os.PathLike object, not {}", path.type_name()),
    }
}

pub struct Path {
    /// As the program wrote it, for errors.
    pub written: Value,
    pub absolute: String,
}

impl Path {
    pub fn of(path: &Value) -> PyResult<Self> {
        let written = fspath(path)?;
        let decoded =
            if written.as_str().is_some() { written.clone() } else { written.call_method(name!("decode"), &[])? };
        let absolute = match decoded.as_str().unwrap_or_default() {
            "" => return Err(os_error(NO_SUCH_FILE, &[&written])),
            text if text.contains('\0') => bail!(ValueError, "embedded null byte"),
            text if text.starts_with('/') => text.to_owned(),
            text => format!("{}/{text}", working_directory().trim_end_matches('/')),
        };
        Ok(Self { written, absolute })
    }

    /// Calls the host, once it has seen all that the program wrote.
    pub fn ask<T>(&self, call: impl FnOnce(&str) -> Result<T, Failure>) -> PyResult<T> {
        descriptor::flush_all();
        call(&self.absolute).map_err(|failure| file_error(failure, &[&self.written]))
    }
}
