//! The calls with effects that were made under a key, so that a retry repeats none of them.

use super::Claim;

/// What an earlier attempt left of a call.
pub(crate) enum Earlier {
    /// It happened. This is its encoded result, or why that could not be delivered.
    Completed(Result<Vec<u8>, String>),
    /// It began, and nothing more was heard.
    Unknown,
}

impl Claim {
    pub fn earlier_call(&self, call: &str) -> Result<Option<Earlier>, String> {
        self.store.get_call(&self.id, call).map_err(|reason| self.unrecorded(&reason))
    }

    /// Comes before the call, so that a crash leaves it unknown.
    pub fn begin_call(&self, call: &str) -> Result<(), String> {
        self.store.put_call(&self.id, call, None, None).map_err(|reason| self.unrecorded(&reason))
    }

    pub fn complete_call(&self, call: &str, result: Result<&[u8], &str>) -> Result<(), String> {
        self.store.put_call(&self.id, call, result.ok(), result.err()).map_err(|reason| self.unrecorded(&reason))
    }

    /// For a call that is known to have failed, which a retry makes again.
    pub fn forget_call(&self, call: &str) -> Result<(), String> {
        self.store.forget_call(&self.id, call).map_err(|reason| self.unrecorded(&reason))
    }
}
