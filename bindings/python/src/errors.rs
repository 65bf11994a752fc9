//! The library's errors as the package's exceptions.

use fuelbox::ErrorKind;
use pyo3::{PyErr, import_exception};

import_exception!(fuelbox, ChangeSetError);
import_exception!(fuelbox, InputError);
import_exception!(fuelbox, InternalError);
import_exception!(fuelbox, PolicyError);

pub fn raise(error: fuelbox::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Policy => PolicyError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Conflict => ChangeSetError::new_err(message),
        _ => InternalError::new_err(message),
    }
}
