use crate::prelude::*;
/// The module of this full name, imported if need be.
pub fn import(_name: &str) -> PyResult {
    unimplemented!()
}
