//! Opening a sandbox.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use fuelbox_core::audit::Audit;
use fuelbox_core::folders;

use crate::functions::Functions;
use crate::guest::{CompileHook, Guest, LoadOptions, Loader};
use crate::providers::{self, EmbedderTools};
use crate::services::Services;
use crate::wasi::Programs;
use crate::{Approver, AuditSink, Clock, Error, Policy, Sandbox, Wording, code, runtime};

/// Sets up a [`Sandbox`].
///
/// ```
/// use fuelbox::{Policy, Sandbox};
///
/// let sandbox = Sandbox::builder(Policy::default()).pooled(false).on_compile(|| eprintln!("compiling")).build()?;
/// assert!(sandbox.eval("1 + 1")?.is_ok());
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[must_use]
pub struct SandboxBuilder {
    policy: Policy,
    guest: Guest,
    cache: Option<PathBuf>,
    compiler: Option<PathBuf>,
    pooled: bool,
    wording: Wording,
    clock: Clock,
    on_compile: Option<CompileHook>,
    jit: bool,
    sink: Option<Arc<dyn AuditSink>>,
    tools: EmbedderTools,
    approver: Option<Approver>,
}

impl SandboxBuilder {
    pub(super) fn new(policy: Policy) -> Self {
        Self {
            policy,
            guest: Guest::builtin(),
            cache: None,
            compiler: None,
            pooled: true,
            jit: true,
            on_compile: None,
            sink: None,
            tools: EmbedderTools::default(),
            approver: None,
            wording: Wording::default(),
            clock: Clock::default(),
        }
    }

    /// Lets programs call `tool`, unless the policy denies it.
    #[cfg(feature = "tools")]
    pub fn tool(mut self, tool: crate::Tool) -> Self {
        self.tools.list.push(tool);
        self
    }

    /// Who is asked about what the policy marks [`Ask`](crate::Permission::Ask). Without one, the answer is no.
    pub fn approver(mut self, approver: Approver) -> Self {
        self.approver = Some(approver);
        self
    }

    /// How messages say which setting to change. By default they name the keys of a [`Policy`].
    pub fn wording(mut self, wording: Wording) -> Self {
        self.wording = wording;
        self
    }

    /// What the deadlines of runs are measured by. It is for tests: see [`Clock`].
    pub fn deadline_clock(mut self, clock: Clock) -> Self {
        self.clock = clock;
        self
    }

    /// Runs `guest` in place of the built-in interpreter.
    #[doc(hidden)]
    pub fn guest(mut self, guest: Guest) -> Self {
        self.guest = guest;
        self
    }

    /// Whether the interpreter is compiled to native code, as it is by default.
    ///
    /// Where an app may not map executable memory, turn this off. Results and fuel stay the same, but code is slower.
    pub fn jit(mut self, jit: bool) -> Self {
        self.jit = jit;
        self
    }

    /// Where the interpreter's native code and the indexes of large mounts are kept, in place of the user's cache folder.
    ///
    /// A process loads that code once, for the first sandbox that needs it. A folder that others can write is not used.
    pub fn cache_directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.cache = Some(directory.into());
        self
    }

    /// The absolute path of the `fuelbox` executable, of this same version, in which WASI programs are compiled. The
    /// policy's `isolation.worker` comes first.
    ///
    /// The system holds that process to the policy's [`wasi`](crate::WasiLimits) limits. Without one, a module is
    /// compiled on a thread, whose memory is only estimated, and which goes on after a run has stopped waiting for it.
    pub fn compiler(mut self, executable: impl Into<PathBuf>) -> Self {
        self.compiler = Some(executable.into());
        self
    }

    /// Whether instances come from a pool, as they do by default. A process that runs code once is quicker without.
    pub fn pooled(mut self, pooled: bool) -> Self {
        self.pooled = pooled;
        self
    }

    /// Calls `notify` before the interpreter or a WASI program is compiled, which takes a while.
    pub fn on_compile(mut self, notify: impl Fn() + Send + Sync + 'static) -> Self {
        self.on_compile = Some(Arc::new(notify));
        self
    }

    /// Sends the audit log to `sink`, as well as to the policy's audit file if it names one.
    ///
    /// ```
    /// use fuelbox::{AuditRecord, Call, Policy, Sandbox};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let sink = move |record: &AuditRecord| sender.send(record.event().to_owned()).map_err(std::io::Error::other);
    /// let sandbox = Sandbox::builder(Policy::default()).audit(sink).build()?;
    /// sandbox.call(Call::read_file("/elsewhere/notes.txt"))?;
    /// assert_eq!(receiver.try_iter().collect::<Vec<_>>(), ["start", "refusal", "run"]);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn audit(mut self, sink: impl AuditSink) -> Self {
        self.sink = Some(Arc::new(sink));
        self
    }

    /// Checks the policy, opens its mounts, reads its credentials and starts its MCP servers.
    pub fn build(self) -> Result<Sandbox, Error> {
        let wording = self.wording.clone();
        self.open().map_err(|error| error.worded(&wording))
    }

    fn open(self) -> Result<Sandbox, Error> {
        let Self { policy, guest, cache, compiler, pooled, jit, on_compile, sink, tools, approver, wording, clock } =
            self;
        let policy = policy.completed();
        policy.validate()?;
        let cache = cache.map(std::path::absolute).transpose();
        let cache = cache.map_err(|error| Error::policy(format!("the cache folder: {error}")).with_source(error))?;
        let options = LoadOptions { jit, cache: cache.clone().or_else(folders::cache), on_compile };
        let load = |guest| Loader::new(guest, options.clone(), &policy.isolation, &policy.limits).map(Arc::new);
        let (builtin, expression_loader) = (guest.info(), load(guest)?);
        let files = policy.open_files(cache, wording.clone())?;
        let programs = Arc::new(Programs::open(&policy, files.working_directory(), options.clone(), compiler)?);
        let (guest, loader, library) = match runtime::open(&policy, &files.mounts())? {
            Some((guest, library)) => (guest.info(), load(guest)?, Some(Arc::new(library))),
            None => (builtin, Arc::clone(&expression_loader), None),
        };
        let audit = Audit::open(policy.audit.as_deref(), sink)?;
        files.recover()?;
        let toolbox = Arc::new(providers::open_toolbox(&policy.provider_settings(), tools, &wording)?);
        let (functions, policy) = (Arc::new(Functions::resolve(&policy, &toolbox)?), Arc::new(policy));
        let mut services = Services {
            policy,
            files,
            toolbox,
            functions,
            programs,
            approver,
            audit,
            loader,
            guest,
            expression_loader,
            library,
            is_pooled: pooled,
            wording,
            clock,
        };
        code::compile_definitions(&mut services)?;
        Ok(Sandbox { services: Arc::new(services) })
    }
}

impl fmt::Debug for SandboxBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SandboxBuilder").field("policy", &self.policy).finish_non_exhaustive()
    }
}
