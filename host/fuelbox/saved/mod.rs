//! The bytes of a saved session or a suspended run. `docs/formats.md` describes them.
//!
//! Nothing here needs Wasmtime, so that it can be fuzzed without.

mod container;
#[cfg_attr(not(feature = "saving"), path = "no_deflate.rs")]
mod deflate;
mod session;

pub(crate) use container::{Kind, check_feature, kind_of, pack, unpack};
use fuelbox_engine::PageChanges;
pub(crate) use session::{Identity, SavedInterpreter, SavedSession, SessionParts};
