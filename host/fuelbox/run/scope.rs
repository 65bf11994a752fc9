//! What an expression may ask for by name.

use std::collections::HashSet;
use std::sync::Arc;

use fuelbox_core::value::codec::Inputs;

use crate::functions::Functions;

pub(crate) struct Scope {
    pub inputs: Inputs,
    pub functions: Arc<Functions>,
    /// The names that it has said it uses.
    pub used: HashSet<String>,
}

impl Scope {
    pub fn take_inputs(&mut self, names: Vec<String>) -> Vec<u8> {
        self.used = names.into_iter().collect();
        self.inputs.select(|name| self.used.contains(name))
    }
}
