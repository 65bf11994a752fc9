//! Keeping credentials out of results, errors and the log.

use crate::Value;

pub(crate) const MASK: &str = "[masked]";

/// The credentials that the host holds for a sandbox.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        self.0.push(secret.into());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn mask_text(&self, text: &mut String) {
        for secret in &self.0 {
            *text = text.replace(secret, MASK);
        }
    }

    /// `value` nests no deeper than one that can be encoded.
    pub fn mask_value(&self, value: &mut Value) {
        if let Value::Str(text) = value {
            self.mask_text(text);
        }
    }
}
