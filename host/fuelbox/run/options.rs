//! What a run is given besides its work.

use std::sync::Arc;

use fuelbox_tools::{Context, Toolbox};

use super::console::Console;
use super::record::Task;
use super::suspension::{Resumption, SavedWork};
use crate::keys::ScopedKey;
use crate::services::Services;
use crate::{Approver, Cancellation, Limits};

pub(crate) struct RunOptions {
    pub task: Task,
    pub key: Option<ScopedKey>,
    pub cancellation: Option<Cancellation>,
    /// In place of the sandbox's.
    pub approver: Option<Approver>,
    /// Likewise.
    pub toolbox: Option<Arc<Toolbox>>,
    /// Within the policy's.
    pub limits: Option<Box<Limits>>,
    pub is_dry_run: bool,
    pub tool_context: Context,
    pub console: Console,
    /// What to do again after a pause, if the run may be suspended.
    pub saved_work: Option<Box<SavedWork>>,
    /// It comes with the key of its suspension.
    pub resumption: Option<Box<Resumption>>,
}

impl RunOptions {
    pub fn new(task: Task) -> Self {
        let (key, cancellation, approver, toolbox, limits, tool_context, console, saved_work, resumption) =
            Default::default();
        Self {
            task,
            key,
            cancellation,
            approver,
            toolbox,
            limits,
            tool_context,
            console,
            saved_work,
            resumption,
            is_dry_run: false,
        }
    }

    pub fn toolbox<'a>(&'a self, services: &'a Services) -> &'a Toolbox {
        self.toolbox.as_ref().unwrap_or(&services.toolbox)
    }

    pub fn limits<'a>(&'a self, services: &'a Services) -> &'a Limits {
        self.limits.as_deref().unwrap_or(&services.policy.limits)
    }

    pub fn tighten(&mut self, services: &Services, limits: Option<Box<Limits>>) {
        if let Some(limits) = limits {
            self.limits = Some(Box::new(self.limits(services).clone().within(&limits)));
        }
    }

    /// Lets the run be suspended, if there is anyone who could answer "pending".
    pub fn allow_suspension(&mut self, services: &Services, work: impl FnOnce() -> SavedWork) {
        let has_approver = self.approver.is_some() || services.approver.is_some();
        let may_wait = has_approver || self.resumption.is_some() || self.toolbox(services).digest() != 0;
        self.saved_work = (may_wait && !self.is_dry_run).then(|| Box::new(work()));
    }
}
