//! The flags that make a policy, shared by the subcommands.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{ArgMatches, Args};
use fuelbox::{Mount, MountMode, Permission, Policy, Runtime, Sandbox, SandboxBuilder, Syntax};

use crate::{approval, terminal};

pub const KEY_HELP: &str = "Make it safe to retry: for seven days, a success under this key is replayed, not repeated";

const MOUNT: &str = "DIR[::GUEST_PATH]";
const ACCESS: &str = "Access";
const LIMITS: &str = "Limits";

/// An MCP client starts the command without a shell, which would have expanded `~`.
pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(fuelbox::expand_home)
}

/// The CPython runtime that the Python package has brought along.
pub fn bundled_runtime() -> Option<PathBuf> {
    std::env::var_os("FUELBOX_CPYTHON_FILE").map(Into::into)
}

#[derive(Args)]
pub struct Options {
    /// Print the outcome as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Start from a TOML policy. Flags override its single values and extend its lists
    #[arg(long, value_name = "FILE", value_parser = path())]
    policy: Option<PathBuf>,
    /// The interpreter of programs. cpython has pandas, and higher default limits [default: builtin]
    #[arg(long, value_name = "builtin|cpython")]
    runtime: Option<Runtime>,
    /// What an expression may say. formula adds fields, methods, comprehensions and pure functions [default: basic]
    #[arg(long, value_name = "basic|formula")]
    syntax: Option<Syntax>,
    /// Keep the interpreter's native code here, in place of the user's cache folder
    #[arg(long, value_name = "DIR", value_parser = path())]
    cache: Option<PathBuf>,
    /// Interpret the interpreter, where executable memory may not be mapped. Much slower, with the same fuel
    #[arg(long)]
    no_jit: bool,
    #[command(flatten)]
    storage: StorageOptions,

    /// Mount a folder for reading. The first mount is the working directory
    #[arg(long, value_name = MOUNT, help_heading = ACCESS)]
    read: Vec<String>,
    /// Mount a folder for writing. Writes reach it only if the run succeeds
    #[arg(long, value_name = MOUNT, help_heading = ACCESS)]
    write: Vec<String>,
    /// Mount a folder for review. It stays untouched, and writes wait for `fuelbox changes apply`
    #[arg(long, value_name = MOUNT, help_heading = ACCESS)]
    review: Vec<String>,
    /// Allow a command besides read_file and write_file, such as delete_file
    #[arg(long, value_name = "NAME", help_heading = ACCESS)]
    allow_command: Vec<String>,
    /// Let http_get and http_request, once allowed, reach a host. The scheme is https unless it is given
    #[arg(long, value_name = "[SCHEME://]HOST[:PORT]", help_heading = ACCESS)]
    allow_host: Vec<String>,
    /// Allow a command, a tool or protected_write only when someone approves each use
    #[arg(long, value_name = "NAME", help_heading = ACCESS)]
    ask: Vec<String>,
    /// Run the interpreter in a worker process that the kernel confines
    #[arg(long, help_heading = ACCESS)]
    isolate: bool,

    /// About one for each instruction executed [default: 50e9]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    fuel: Option<String>,
    /// Memory [default: 256MiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS)]
    memory: Option<String>,
    /// The deadline [default: 30s]
    #[arg(long, value_name = "TIME", help_heading = LIMITS)]
    timeout: Option<String>,
    /// Files opened, and commands and tools called [default: 10000]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_ops: Option<String>,
    /// Bytes printed, and the size of a result [default: 4MiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS)]
    max_output: Option<String>,
    /// Bytes written to files [default: 256MiB]
    #[arg(long, value_name = "SIZE", help_heading = LIMITS)]
    max_written: Option<String>,

    #[arg(skip)]
    mounts: Vec<Mount>,
}

// Where fuelbox keeps what outlasts a run. A doc comment would replace the first line of each subcommand's help.
#[derive(Args)]
pub struct StorageOptions {
    /// Append a line of JSON for each run, file access, change and refusal
    #[arg(long, global = true, value_name = "FILE", value_parser = path())]
    audit: Option<PathBuf>,
    /// Keep keys and change sets here, in place of the user's state folder
    #[arg(long, global = true, value_name = "DIR", value_parser = path())]
    state: Option<PathBuf>,
}

impl StorageOptions {
    pub fn added_to(&self, mut policy: Policy) -> Policy {
        policy.audit = self.audit.clone().or(policy.audit);
        policy.state = self.state.clone().or(policy.state);
        policy
    }
}

impl Options {
    /// Merges the mount flags in the order in which they were given, since the first is the working directory.
    pub fn order_mounts(&mut self, matches: &ArgMatches) {
        let flags = [
            ("read", &self.read, MountMode::Read),
            ("write", &self.write, MountMode::Write),
            ("review", &self.review, MountMode::Review),
        ];
        let mut mounts = Vec::new();
        for (flag, values, mode) in flags {
            let positions = matches.indices_of(flag).into_iter().flatten();
            mounts.extend(positions.zip(values).map(|(position, value)| (position, Mount::parse(value, mode))));
        }
        mounts.sort_by_key(|(position, _)| *position);
        self.mounts = mounts.into_iter().map(|(_, mount)| mount).collect();
    }

    pub fn policy(&self) -> Result<Policy> {
        let mut policy = self.policy.as_ref().map(Policy::load).transpose()?.unwrap_or_default();
        policy = self.runtime.into_iter().fold(policy, Policy::with_runtime);
        policy.syntax = self.syntax.unwrap_or(policy.syntax);
        policy.cpython.file = policy.cpython.file.or_else(bundled_runtime);
        policy = self.mounts.iter().cloned().fold(policy, Policy::mount);
        policy = self.allow_command.iter().fold(policy, Policy::allow_command);
        policy = self.ask.iter().fold(policy, |policy, name| policy.mark(name, Permission::Ask));
        policy =
            self.allow_host.iter().try_fold(policy, |policy, host| policy.allow_host(host)).context("--allow-host")?;
        policy.isolation.enabled |= self.isolate;
        if policy.isolation.enabled && policy.isolation.worker.is_none() {
            policy.isolation.worker = Some(std::env::current_exe().context("cannot find fuelbox's own executable")?);
        }
        let limits = [
            ("--fuel", "fuel", &self.fuel),
            ("--memory", "memory", &self.memory),
            ("--timeout", "timeout", &self.timeout),
            ("--max-ops", "operations", &self.max_ops),
            ("--max-output", "output", &self.max_output),
            ("--max-written", "written", &self.max_written),
        ];
        for (flag, key, amount) in limits {
            if let Some(amount) = amount {
                policy.limits.set(key, amount).context(flag)?;
            }
        }
        Ok(self.storage.added_to(policy))
    }

    /// A sandbox for one command, which asks at the terminal.
    pub fn sandbox(&self) -> Result<Sandbox> {
        Ok(approval::at_terminal().into_iter().fold(self.builder()?.pooled(false), SandboxBuilder::approver).build()?)
    }

    pub fn builder(&self) -> Result<SandboxBuilder> {
        Ok(self.builder_for(self.policy()?))
    }

    /// Applies only the flags that concern the machine.
    pub fn builder_for(&self, policy: Policy) -> SandboxBuilder {
        let mut builder =
            Sandbox::builder(policy).wording(crate::wording::wording()).jit(!self.no_jit).on_compile(|| {
                if stderr().is_terminal() {
                    terminal::error_line("fuelbox: compiling for this machine; later runs start at once");
                }
            });
        if let Some(cache) = &self.cache {
            builder = builder.cache_directory(cache);
        }
        std::env::current_exe().into_iter().fold(builder, SandboxBuilder::compiler)
    }
}
