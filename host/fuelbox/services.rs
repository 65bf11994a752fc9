//! What a sandbox has opened. Each run is handed only the parts that it may use.

use std::sync::Arc;

use fuelbox_core::Wording;
use fuelbox_core::audit::Audit;
use fuelbox_core::waiting::Clock;
use fuelbox_engine::GuestInfo;
use fuelbox_files::Files;
use fuelbox_tools::Toolbox;

use crate::approval::Approver;
use crate::functions::Functions;
use crate::guest::Loader;
use crate::policy::Policy;
use crate::runtime::Library;
use crate::wasi::Programs;

#[derive(Clone)]
pub(crate) struct Services {
    pub policy: Arc<Policy>,
    pub files: Files,
    pub toolbox: Arc<Toolbox>,
    pub functions: Arc<Functions>,
    pub programs: Arc<Programs>,
    pub approver: Option<Approver>,
    pub audit: Audit,
    /// For programs.
    pub loader: Arc<Loader>,
    /// The guest that programs run in.
    pub guest: GuestInfo,
    pub expression_loader: Arc<Loader>,
    /// `None` for the built-in interpreter.
    pub library: Option<Arc<Library>>,
    pub is_pooled: bool,
    pub wording: Wording,
    pub clock: Clock,
}

impl Services {
    /// The most that a saved session or a suspended run may hold, before it is compressed: the variables in two forms,
    /// `/tmp`, and the change set.
    pub fn max_saved_size(&self) -> u64 {
        let variables = self.policy.limits.memory.saturating_mul(3).saturating_add(self.guest.fixed_memory);
        variables.saturating_add(self.files.scratch_capacity()).saturating_add(self.policy.limits.written)
    }
}
