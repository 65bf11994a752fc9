//! The sandbox's ways to run what has capabilities: programs, commands and sessions.

use std::sync::Arc;

use super::Sandbox;
use crate::run::SessionState;
use crate::services::Services;
use crate::{Call, Calls, ChangeSets, Error, Module, Outcome, Request, Session, commands, resumption};

impl Sandbox {
    /// Runs a program. Its writes reach the mounts only if it succeeds.
    ///
    /// ```
    /// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
    /// let outcome = sandbox.run("squares = [n * n for n in range(4)]\nprint(squares)\nsum(squares)")?;
    /// assert_eq!(outcome.stdout_text(), "[0, 1, 4, 9]\n");
    /// assert_eq!(outcome.value, Some(14.into()));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn run(&self, program: impl Into<Request>) -> Result<Outcome, Error> {
        pollster::block_on(self.run_async(program))
    }

    /// [`run`](Self::run), without blocking on computation or sleep. File operations still block.
    ///
    /// ```
    /// # tokio::runtime::Runtime::new().unwrap().block_on(async {
    /// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
    /// assert_eq!(sandbox.run_async("print(6 * 7)").await?.stdout, b"42\n");
    /// # Ok::<(), fuelbox::Error>(()) }).unwrap();
    /// ```
    pub async fn run_async(&self, program: impl Into<Request>) -> Result<Outcome, Error> {
        Box::pin(resumption::run(&self.services, program.into(), None)).await
    }

    /// Runs a WASI program with these arguments. Its writes reach the mounts only if its exit status is 0.
    ///
    /// For standard input, a key or other options, or to run it without blocking, see [`Request::exec`].
    ///
    /// ```
    /// use fuelbox::{Module, Policy, Sandbox};
    ///
    /// let binary = wat::parse_str(
    ///     r#"(module
    ///         (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    ///         (memory (export "memory") 1)
    ///         (func (export "_start") (call $exit (i32.const 3))))"#,
    /// )?;
    /// let outcome = Sandbox::new(Policy::default())?.exec(&Module::new("fail.wasm", binary), ["now"])?;
    /// assert_eq!(outcome.error.unwrap().exit_code, Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn exec(
        &self,
        module: &Module,
        arguments: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Outcome, Error> {
        self.run(Request::exec(module, arguments))
    }

    /// Carries out one command. Its `/tmp` ends with it, so `write_file` refuses a path there.
    pub fn call(&self, call: Call) -> Result<Outcome, Error> {
        pollster::block_on(self.call_async(call))
    }

    /// [`call`](Self::call), without blocking on a tool, a request or an approver.
    pub async fn call_async(&self, call: Call) -> Result<Outcome, Error> {
        Box::pin(commands::execute(&self.services, call, &mut SessionState::default())).await
    }

    /// Python stubs of the tools and HTTP commands that code may call, for a prompt.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox, Tool};
    ///
    /// let schema = r#"{"properties": {"sku": {"type": "string"}}, "required": ["sku"]}"#;
    /// let price = Tool::new("price", schema, |_| Ok(4.5.into()))?.returns(r#"{"type": "number"}"#)?;
    /// let sandbox = Sandbox::builder(Policy::default()).tool(price).build()?;
    /// assert_eq!(sandbox.tool_stubs(), "def price(sku: str) -> float: ...\n");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn tool_stubs(&self) -> String {
        self.services.toolbox.stubs(|_| true)
    }

    /// Starts a stream of commands that share one budget.
    pub fn calls(&self) -> Calls {
        Calls::new(Arc::clone(&self.services))
    }

    /// Starts a session, whose variables last from one run to the next.
    pub fn session(&self) -> Session {
        Session::new(Arc::clone(&self.services))
    }

    /// The change sets that runs on review mounts have left in the state folder, this sandbox's or another's.
    pub fn change_sets(&self) -> ChangeSets {
        let Services { files, audit, wording, .. } = &*self.services;
        ChangeSets::with_audit(files.state().clone(), audit.clone(), wording.clone())
    }

    /// The diff of a change set for whoever wrote the code, which shows no more of a file than code could read.
    ///
    /// Unless the policy allows `read_file` outright, a change that involves bytes of the host's is only named.
    ///
    /// ```
    /// use fuelbox::{Call, Mount, MountMode, Permission, Policy, Sandbox};
    ///
    /// # let (project, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
    /// # let (project, state) = (project.path(), state.path());
    /// std::fs::write(project.join("pay.csv"), "ada,90")?;
    /// let mut policy = Policy::default().mount(Mount::new(project, MountMode::Review));
    /// policy.state = Some(state.into());
    /// policy.approval.insert("read_file".into(), Permission::Deny);
    /// let sandbox = Sandbox::new(policy)?;
    ///
    /// let id = sandbox.call(Call::write_file("pay.csv", ""))?.changes.change_set.unwrap();
    /// assert!(!String::from_utf8(sandbox.readable_diff(&id)?)?.contains("ada"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn readable_diff(&self, id: &str) -> Result<Vec<u8>, Error> {
        let set = self.change_sets().get(id)?;
        if self.policy().permission("read_file") == crate::Permission::Allow { set.diff() } else { set.redacted_diff() }
    }
}
