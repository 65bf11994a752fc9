//! What a sandbox opens, as plain data.

#[cfg(feature = "toml")]
mod file;
mod http;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fuelbox_core::policy::{COMMANDS, Permissions};
use fuelbox_core::text;
use serde::{Deserialize, Serialize};

use crate::{
    CpythonPolicy, Error, FilePolicy, HttpPolicy, Isolation, Limits, Mount, Permission, Program, Runtime, Server,
    SessionLimits, Syntax, ToolLimits, WasiLimits, providers,
};

/// What code may say, do and use. Its fields are the keys of a policy file.
///
/// The default has no mounts, so code reaches no file of the host.
///
/// ```
/// use fuelbox::Policy;
///
/// let mut policy = Policy::default().allow_command("delete_file");
/// policy.limits.fuel = 1_000_000;
///
/// let file = r#"
///     commands = ["read_file", "write_file", "delete_file"]
///     limits.fuel = 1_000_000
/// "#;
/// assert_eq!(Policy::from_toml(file)?, policy);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Policy {
    /// Private, since the default limits change with it.
    runtime: Runtime,
    /// The command allowlist: by default `read_file` and `write_file`. It binds programs too.
    pub commands: Vec<String>,
    /// What an expression may say.
    pub syntax: Syntax,
    /// The builtins and read-only tools that an expression may call: by default `sum`, `len`, `min`, `max`, `round` and
    /// `abs`. A formula has functions of its own besides.
    pub functions: Vec<String>,
    /// Python source, whose public functions an expression may call too. It is compiled when the sandbox is built.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub definitions: String,
    /// Pins the clock at this many seconds after the Unix epoch. Only sleeping then moves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<i64>,
    /// Pins all entropy, that of `secrets` included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The folder for keys and change sets, in place of the user's state folder. No mount can reach it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<PathBuf>,
    /// The file to which the audit log is appended, as JSON Lines. No mount can reach it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<PathBuf>,
    /// All of `os.environ`.
    pub environment: BTreeMap<String, String>,
    /// The budget of one run, or of one stream of commands.
    pub limits: Limits,
    /// The budget of a whole session.
    pub session: SessionLimits,
    /// The mounts, and what is hidden or protected in them.
    pub files: FilePolicy,
    /// Marks commands, tools and `protected_write` as allowed, to be asked about, or denied.
    ///
    /// A mark overrides [`commands`](Self::commands). Without one a tool is allowed, and a protected write is denied.
    pub approval: BTreeMap<String, Permission>,
    /// The limits of tools and of the HTTP commands, by name.
    pub tools: BTreeMap<String, ToolLimits>,
    /// Where the HTTP commands may go, and with which credentials.
    pub http: HttpPolicy,
    /// Other MCP servers whose tools code may call, by name.
    pub servers: BTreeMap<String, Server>,
    /// The WASI programs that code may call as tools, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub programs: BTreeMap<String, Program>,
    /// The bounds on loading a WASI program.
    #[serde(skip_serializing_if = "WasiLimits::is_default")]
    pub wasi: WasiLimits,
    /// Whether the kernel confines the interpreter as well.
    pub isolation: Isolation,
    /// Where the CPython runtime is, and what it can import besides its own packages.
    pub cpython: CpythonPolicy,
    /// The file that this was loaded from, which no mount may reach. It is no key, and is not serialised.
    #[serde(skip)]
    pub origin: Option<PathBuf>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            runtime: Runtime::default(),
            commands: ["read_file", "write_file"].map(String::from).into(),
            syntax: Syntax::default(),
            functions: ["sum", "len", "min", "max", "round", "abs"].map(String::from).into(),
            definitions: String::new(),
            clock: None,
            seed: None,
            state: None,
            audit: None,
            environment: BTreeMap::new(),
            limits: Limits::default(),
            session: SessionLimits::default(),
            files: FilePolicy::default(),
            approval: BTreeMap::new(),
            tools: BTreeMap::new(),
            http: HttpPolicy::default(),
            servers: BTreeMap::new(),
            programs: BTreeMap::new(),
            wasi: WasiLimits::default(),
            isolation: Isolation::default(),
            cpython: CpythonPolicy::default(),
            origin: None,
        }
    }
}

impl Policy {
    /// The interpreter of programs.
    pub fn runtime(&self) -> Runtime {
        self.runtime
    }

    /// Chooses the interpreter of programs. Each limit that is still at its default takes that runtime's default.
    #[must_use]
    pub fn with_runtime(mut self, runtime: Runtime) -> Self {
        self.runtime = runtime;
        self.limits.take_defaults_of(runtime);
        self
    }

    /// Gives a policy that was deserialised the default limits of its runtime.
    pub(crate) fn completed(self) -> Self {
        let runtime = self.runtime;
        self.with_runtime(runtime)
    }

    /// Adds a command to the allowlist.
    #[must_use]
    pub fn allow_command(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        if !self.commands.contains(&name) {
            self.commands.push(name);
        }
        self
    }

    /// Adds a mount. The first is the working directory.
    #[must_use]
    pub fn mount(mut self, mount: Mount) -> Self {
        self.files.mounts.push(mount);
        self
    }

    /// Marks a command, a tool or `protected_write`: see [`Approver`](crate::Approver).
    #[must_use]
    pub fn mark(mut self, name: impl Into<String>, permission: Permission) -> Self {
        self.approval.insert(name.into(), permission);
        self
    }

    /// What it says of a command, a tool or `protected_write`, by its mark or else by default.
    ///
    /// ```
    /// use fuelbox::{Permission, Policy};
    ///
    /// let policy = Policy::default().mark("write_file", Permission::Ask);
    /// assert_eq!(policy.permission("write_file"), Permission::Ask);
    /// assert_eq!(policy.permission("delete_file"), Permission::Deny);
    /// ```
    pub fn permission(&self, name: &str) -> Permission {
        self.permissions().of(name)
    }

    /// Takes its relative paths from `folder`, in place of the working directory.
    ///
    /// ```
    /// let mut policy = fuelbox::Policy::from_toml("audit = 'audit.jsonl'")?;
    /// policy.relative_to("/var/log");
    /// assert_eq!(policy.audit, Some("/var/log/audit.jsonl".into()));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn relative_to(&mut self, folder: impl AsRef<Path>) {
        let folder = folder.as_ref();
        self.files.relative_to(folder);
        self.http.relative_to(folder);
        self.servers.values_mut().for_each(|server| server.relative_to(folder));
        let files = [&mut self.state, &mut self.audit, &mut self.isolation.worker, &mut self.cpython.file];
        let modules = self.programs.values_mut().map(|program| &mut program.module);
        for path in files.into_iter().flatten().chain(&mut self.cpython.packages).chain(modules) {
            *path = folder.join(fuelbox_core::folders::expand_home(&*path));
        }
    }

    /// For paths that a program gave. An empty one is most often an unset variable, which
    /// [`relative_to`](Self::relative_to) must not turn into the working directory.
    #[doc(hidden)]
    pub fn refuse_empty_paths(&self) -> Result<(), Error> {
        let mounted = self.files.mounts.iter().map(|mount| &mount.path);
        if mounted.chain(&self.state).chain(&self.audit).any(|path| path.as_os_str().is_empty()) {
            return Err(Error::policy("a path is empty; for the working directory, write \".\""));
        }
        Ok(())
    }

    pub(crate) fn permissions(&self) -> Permissions {
        Permissions::new(&self.commands, &self.approval)
    }

    pub(crate) fn allows(&self, name: &str) -> bool {
        self.permission(name) != Permission::Deny
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.commands.iter().try_for_each(|name| validate_command(name))?;
        if let Some(name) = self.environment.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
            return Err(Error::policy(format!("{name:?} is not a valid name for an environment variable")));
        }
        if self.clock.is_some_and(|seconds| seconds.checked_mul(1_000_000_000).is_none()) {
            return Err(Error::policy(
                "`clock` is in seconds since 1970, and must lie between the years 1678 and 2261",
            ));
        }
        providers::validate(&self.provider_settings())?;
        self.limits.validate()
    }
}

fn validate_command(name: &str) -> Result<(), Error> {
    if COMMANDS.contains(&name) {
        return Ok(());
    }
    let name = text::one_line(name);
    Err(Error::policy(match text::closest(&name, COMMANDS) {
        Some(meant) => format!("unknown command '{name}'; did you mean '{meant}'?"),
        None => format!("unknown command '{name}'; the commands are {}", COMMANDS.join(", ")),
    }))
}
