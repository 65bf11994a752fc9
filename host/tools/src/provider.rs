//! What a source of functions has to do. It decides nothing about permissions, approvals, counts or rates.

use fuelbox_core::Value;
use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::ToolLimits;
use fuelbox_core::waiting::Boxed;

use crate::call::ToolCall;
use crate::error::CallError;
use crate::stubs::Stubs;

/// A call's work. It is polled on fuelbox's own runtime, and dropped if it overruns.
pub type CallFuture = Boxed<Result<Value, CallError>>;

/// A source of functions that code can call. Each `index` is a place in the list that `functions` gave.
pub trait Provider: Send + Sync {
    /// Asked once, when the toolbox is opened.
    fn functions(&self) -> Vec<Function>;

    /// Adds the function's Python stub, for a prompt.
    fn stub(&self, index: usize, stubs: &mut Stubs);

    /// Checks the arguments, which are a dict. It may convert them to fit, and does nothing else.
    ///
    /// The text of a [`CallError::Invalid`] follows the name of the function, as in CPython's messages.
    fn prepare(&self, index: usize, arguments: &mut Value) -> Result<Box<dyn PreparedCall>, CallError>;

    /// Whether the run carries out its calls itself, as a part of its own work. They are admitted, counted and logged
    /// like any other, but never started.
    fn is_inline(&self) -> bool {
        false
    }

    /// Checks again what [`PreparedCall::target`] gave in an earlier run.
    fn permit_target(&self, _target: &str) -> Result<(), CallError> {
        Ok(())
    }
}

/// A call that its provider has checked, and that has not started.
pub trait PreparedCall: Send + Sync {
    /// What it reaches, where the policy has a say in that: the method and URL of an HTTP request.
    fn target(&self) -> Option<String> {
        None
    }

    /// Whether a retried run must not repeat it.
    fn has_effects(&self) -> bool;

    /// Nothing happens until the future is polled. The caller keeps the time.
    fn start(self: Box<Self>, call: ToolCall, limits: &ToolLimits, log: Option<&RunLog>) -> CallFuture;
}

/// One of a provider's functions.
pub struct Function {
    /// What code calls it.
    pub name: String,
    /// The limits that hold unless the policy's `[tools.NAME]` names others.
    pub limits: ToolLimits,
    /// Whether each call is put to the approver, even if the policy does not ask for that.
    pub needs_approval: bool,
    /// `None` for a command, which the guest defines itself.
    pub declaration: Option<Declaration>,
}

/// What the guest needs in order to define a tool's function.
pub struct Declaration {
    /// Its docstring.
    pub description: String,
    /// In the order of their positions.
    pub parameters: Vec<String>,
    /// Whether code sees an `async def`.
    pub is_async: bool,
    /// Whether it may change anything outside.
    pub has_effects: bool,
}
