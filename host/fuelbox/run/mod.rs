//! One run or command, from its start to its outcome. [`drive`] is that life cycle, for every kind of [`Work`].

mod active;
mod advance;
mod asking;
mod calls;
mod capabilities;
mod commit;
mod console;
mod context;
mod driver;
pub(crate) mod dump;
mod files;
mod host;
mod keyed;
mod options;
mod portable;
mod record;
mod replay;
mod rows;
mod scope;
mod script;
mod state;
mod suspension;
mod system;
mod transcript;
pub(crate) mod upkeep;

pub(crate) use active::ActiveRun;
pub(crate) use capabilities::Run;
pub(crate) use console::Console;
pub(crate) use driver::{Work, drive};
pub(crate) use options::RunOptions;
pub(crate) use record::Task;
pub(crate) use rows::{RowMeter, RowResult};
pub(crate) use scope::Scope;
pub(crate) use script::{Script, guest_limits};
pub(crate) use state::SessionState;
pub(crate) use suspension::{Resumption, SavedWork, Suspension};
