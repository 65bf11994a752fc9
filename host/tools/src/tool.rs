//! The embedder's own tools.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fuelbox_core::audit::RunLog;
use fuelbox_core::policy::ToolLimits;
use fuelbox_core::waiting::Boxed;
use fuelbox_core::{Error, Value};

use crate::abandoned::{AbandonedCalls, MAX_ABANDONED_CALLS};
use crate::call::ToolCall;
use crate::error::CallError;
use crate::provider::{CallFuture, Function, PreparedCall, Provider};
use crate::signature::Signature;
use crate::stubs::Stubs;

type Handler = Arc<dyn Fn(ToolCall, AbandonedCalls) -> Boxed<Option<Result<Value, ToolError>>> + Send + Sync>;

/// A function of the host that programs may call by its name.
///
/// Its arguments are a JSON Schema of an object. Positional arguments take the names of its `properties`, in the order
/// written, whether they are required or not. A name that is not among the properties is refused, unless the schema
/// itself says what becomes of it. An argument of another type is converted if that is safe, such as "2" to 2. The policy's `tools` limit each tool.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Tool, ToolError};
///
/// let schema = r#"{"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}"#;
/// let price = Tool::new("price", schema, |call| match call["sku"].as_str() {
///     Some("tea") => Ok(4.5.into()),
///     _ => Err(ToolError::new("no such product")),
/// })?;
/// let sandbox = Sandbox::builder(Policy::default()).tool(price.description("In euros.").read_only()).build()?;
///
/// assert_eq!(sandbox.run("price('tea') * 2")?.value, Some(9.0.into()));
/// assert_eq!(sandbox.run("price('gold')")?.error.unwrap().kind, "ToolError");
/// assert_eq!(sandbox.run("price(7)")?.error.unwrap().kind, "TypeError");
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Tool {
    signature: Signature,
    has_effects: bool,
    needs_approval: bool,
    limits: ToolLimits,
    handler: Handler,
}

impl Tool {
    /// A tool that may block. It is called on a thread of fuelbox's own, and abandoned there if it overruns.
    ///
    /// While 128 of a sandbox's calls to it are abandoned and still running, that sandbox's further calls to it fail.
    pub fn new(
        name: impl Into<String>,
        schema: &str,
        function: impl Fn(&ToolCall) -> Result<Value, ToolError> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let function = Arc::new(function);
        let handler = move |call, abandoned: AbandonedCalls| {
            let function = Arc::clone(&function);
            Box::pin(async move { abandoned.run(move || function(&call)).await }) as Boxed<_>
        };
        Self::with_handler(name.into(), schema, false, Arc::new(handler))
    }

    /// A tool that code awaits. Its future runs on fuelbox's own Tokio runtime, and is dropped if it overruns.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox, Tool};
    ///
    /// let schema = r#"{"type": "object", "properties": {"n": {"type": "integer"}}}"#;
    /// let double = Tool::new_async("double", schema, |call| async move { Ok(call["n"].as_i64().map(|n| n * 2).into()) })?;
    /// let sandbox = Sandbox::builder(Policy::default()).tool(double).build()?;
    /// assert_eq!(sandbox.run("import asyncio\nawait asyncio.gather(double(1), double(2))")?.repr.unwrap(), "[2, 4]");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn new_async<F>(
        name: impl Into<String>,
        schema: &str,
        function: impl Fn(ToolCall) -> F + Send + Sync + 'static,
    ) -> Result<Self, Error>
    where
        F: Future<Output = Result<Value, ToolError>> + Send + 'static,
    {
        let handler = move |call, _| {
            let work = function(call);
            Box::pin(async move { Some(work.await) }) as Boxed<_>
        };
        Self::with_handler(name.into(), schema, true, Arc::new(handler))
    }

    fn with_handler(name: String, schema: &str, is_async: bool, handler: Handler) -> Result<Self, Error> {
        let signature = Signature { is_async, ..Signature::new(name, schema)? };
        Ok(Self { signature, has_effects: true, needs_approval: false, limits: ToolLimits::default(), handler })
    }

    /// Says what it does, for its docstring and its stub in `Sandbox::tool_stubs`.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.signature.description = description.into();
        self
    }

    /// Gives its stub a return type, from a JSON Schema. Results are not checked against it.
    pub fn returns(mut self, schema: &str) -> Result<Self, Error> {
        let subject = format!("tool '{}': the schema of its result", self.signature.name);
        self.signature.returns = Some(Value::from_untagged_json(schema).map_err(|error| error.context(subject))?);
        Ok(self)
    }

    /// Says that it has no effects, so a retried run may call it again, and outcomes do not list its calls.
    pub fn read_only(self) -> Self {
        Self { has_effects: false, ..self }
    }

    /// Has each call put to the approver, as if the policy marked it `ask`. A policy can still deny it.
    pub fn ask(self) -> Self {
        Self { needs_approval: true, ..self }
    }

    /// How long a call may take, unless the policy has limits for this tool.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = timeout;
        self
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tool").field("name", &self.signature.name).finish_non_exhaustive()
    }
}

/// Why a [`Tool`] gave no result. Code sees a `ToolError`, and a retried run makes the call again.
///
/// Only a message given to [`new`](Self::new) reaches the code. Any other error, such as one passed on by `?`, goes to
/// the audit log alone.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Tool};
///
/// let notes = Tool::new("notes", "{}", |_| Ok(std::fs::read_to_string("/no/such/file")?.into()))?;
/// let sandbox = Sandbox::builder(Policy::default()).tool(notes).build()?;
/// assert_eq!(sandbox.run("notes()")?.error.unwrap().message, "notes() failed");
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ToolError {
    public: Option<String>,
    private: Option<String>,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Failed,
    Uncertain,
    Invalid,
    Pending,
}

impl ToolError {
    /// No failure: the result will come later. The run is suspended, and `Sandbox::resume` gives it the result.
    pub const PENDING: Self = Self { public: None, private: None, kind: Kind::Pending };

    /// An error whose message is meant for the code, and for the model that wrote it.
    pub fn new(message: impl Into<String>) -> Self {
        Self { public: Some(message.into()), private: None, kind: Kind::Failed }
    }

    /// The arguments are wrong in a way that the schema cannot express, and nothing was done. Code sees a `TypeError`.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { kind: Kind::Invalid, ..Self::new(message) }
    }

    /// An error of which code learns only that the tool failed. `detail` goes to the audit log.
    pub fn private(detail: impl fmt::Display) -> Self {
        Self { public: None, private: Some(detail.to_string()), kind: Kind::Failed }
    }

    /// Says that the effect may have happened all the same, so that a retried run reports the call and stops.
    #[must_use]
    pub fn uncertain(self) -> Self {
        Self { kind: Kind::Uncertain, ..self }
    }
}

impl<E: std::error::Error> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::private(error)
    }
}

/// The provider of one sandbox's [`Tool`]s.
pub struct HostTools(Vec<Arc<HostTool>>);

struct HostTool {
    tool: Tool,
    abandoned: AbandonedCalls,
}

struct HostCall(Arc<HostTool>);

impl HostTools {
    /// Each provider counts its own abandoned calls, even of a tool that it shares with another.
    pub fn new(tools: Vec<Tool>) -> Self {
        Self(tools.into_iter().map(|tool| Arc::new(HostTool { tool, abandoned: AbandonedCalls::new() })).collect())
    }
}

impl Provider for HostTools {
    fn functions(&self) -> Vec<Function> {
        let function = |Tool { signature, limits, needs_approval, has_effects, .. }: &Tool| Function {
            needs_approval: *needs_approval,
            ..signature.function(limits.clone(), *has_effects)
        };
        self.0.iter().map(|host| function(&host.tool)).collect()
    }

    fn stub(&self, index: usize, stubs: &mut Stubs) {
        self.0[index].tool.signature.stub(stubs);
    }

    fn prepare(&self, index: usize, arguments: &mut Value) -> Result<Box<dyn PreparedCall>, CallError> {
        self.0[index].tool.signature.schema.admit(arguments)?;
        Ok(Box::new(HostCall(Arc::clone(&self.0[index]))))
    }
}

impl PreparedCall for HostCall {
    fn has_effects(&self) -> bool {
        self.0.tool.has_effects
    }

    fn start(self: Box<Self>, call: ToolCall, _: &ToolLimits, _: Option<&RunLog>) -> CallFuture {
        Box::pin(async move {
            let HostTool { tool: Tool { signature: Signature { name, .. }, handler, .. }, abandoned } = &*self.0;
            if abandoned.is_full() {
                return Err(CallError::failed(format!(
                    "{name}() was not called, because {MAX_ABANDONED_CALLS} earlier calls to it were abandoned and are \
                     still running; try again once some have returned"
                )));
            }
            let result = handler(call, abandoned.clone()).await.ok_or_else(|| CallError::panicked(name))?;
            result.map_err(|ToolError { public, private, kind }| {
                let (message, source) =
                    (public.unwrap_or_else(|| format!("{name}() failed")), private.map(Error::internal));
                match kind {
                    Kind::Pending => CallError::Pending(format!("{name}() will answer later")),
                    Kind::Invalid => CallError::Invalid(message),
                    _ => CallError::Failed { message, source, is_uncertain: kind == Kind::Uncertain },
                }
            })
        })
    }
}
