//! Values in both directions. The built-in types are handled here, and the rest by `fuelbox._values`.

mod inward;
mod outward;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pub use self::inward::{from_python, from_result};
pub use self::outward::to_python;

fn helpers(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static HELPERS: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(HELPERS.get_or_try_init(py, || py.import("fuelbox._values").map(Bound::unbind))?.bind(py))
}
