//! Code, and what it is given.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fuelbox_tools::Context;

use crate::functions::Compiled;
use crate::providers::EmbedderTools;
use crate::{Answer, Approver, Cancellation, Channel, Key, Limits, Module, Value};

pub(crate) type OutputSink = Box<dyn FnMut(Channel, &[u8]) + Send>;

/// An expression or a program, with its inputs. Where there are none, a string will do in its place.
///
/// ```
/// use fuelbox::{Policy, Request, Sandbox};
///
/// let request = Request::new("print(greeting, input())").input("greeting", "hello").stdin("world\n");
/// assert_eq!(Sandbox::new(Policy::default())?.run(request)?.stdout, b"hello world\n");
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Request {
    pub(crate) source: String,
    pub(crate) module: Option<Module>,
    pub(crate) file_name: Option<String>,
    pub(crate) inputs: Vec<(String, Value)>,
    pub(crate) arguments: Vec<String>,
    pub(crate) stdin: Vec<u8>,
    pub(crate) on_output: Option<OutputSink>,
    pub(crate) cancellation: Option<Cancellation>,
    pub(crate) key: Option<Key>,
    pub(crate) approver: Option<Approver>,
    pub(crate) context: Context,
    pub(crate) resumption: Option<Box<(Vec<u8>, Answer)>>,
    pub(crate) tools: EmbedderTools,
    pub(crate) limits: Option<Box<Limits>>,
    pub(crate) compiled: Option<Arc<Compiled>>,
    pub(crate) row_fuel: Option<u64>,
    pub(crate) is_dry_run: bool,
}

impl Request {
    /// A request to run `source` with no inputs.
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: fuelbox_core::text::normalise_source(source.into()), ..Self::default() }
    }

    /// What [`Sandbox::resume`](crate::Sandbox::resume) does, as a request to give to `run` or `run_async`. It takes an
    /// output sink, an approver, a context, a cancellation, tools and limits. All else is the suspended run's.
    pub fn resume(suspended: impl Into<Vec<u8>>, answer: impl Into<Answer>) -> Self {
        Self { resumption: Some(Box::new((suspended.into(), answer.into()))), ..Self::default() }
    }

    /// Sets a global variable.
    pub fn input(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.inputs.push((name.into(), value.into()));
        self
    }

    /// Names a program in its tracebacks. The default is `<string>`.
    pub fn file_name(mut self, name: impl Into<String>) -> Self {
        self.file_name = Some(name.into());
        self
    }

    /// Sets all of `sys.argv`, its first item included. The default is the file name alone, or `-c` without one.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments = arguments.into_iter().map(Into::into).collect();
        self
    }

    /// Sets what `input()` and `sys.stdin` read. It counts against the memory limit.
    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = bytes.into();
        self
    }

    /// Streams output as it is printed. The outcome still holds all of it.
    ///
    /// The run waits for `sink`, and a piece may end in the middle of a character.
    ///
    /// ```
    /// use fuelbox::{Policy, Request, Sandbox};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let request = Request::new("print('working')").on_output(move |_, bytes| _ = sender.send(bytes.to_vec()));
    /// Sandbox::new(Policy::default())?.run(request)?;
    /// assert_eq!(receiver.iter().flatten().collect::<Vec<u8>>(), b"working\n");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn on_output(mut self, sink: impl FnMut(Channel, &[u8]) + Send + 'static) -> Self {
        self.on_output = Some(Box::new(sink));
        self
    }

    /// Makes the run safe to retry: see [`Key`].
    pub fn key(mut self, key: impl Into<Key>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Has this run's questions go to `approver`, in place of the sandbox's.
    pub fn approver(mut self, approver: Approver) -> Self {
        self.approver = Some(approver);
        self
    }

    /// Gives this run's tools something that code cannot see or choose, such as the user on whose behalf it runs.
    ///
    /// ```
    /// use fuelbox::{Policy, Request, Sandbox, Tool};
    ///
    /// struct User(&'static str);
    ///
    /// let whoami = Tool::new("whoami", "{}", |call| Ok(call.context::<User>().map(|user| user.0).into()))?;
    /// let sandbox = Sandbox::builder(Policy::default()).tool(whoami).build()?;
    /// assert_eq!(sandbox.run(Request::new("whoami()").context(User("ada")))?.value, Some("ada".into()));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn context(mut self, context: impl Any + Send + Sync) -> Self {
        self.context = Some(Arc::new(context));
        self
    }

    /// Lets this run call `tool`, beside the sandbox's tools or in place of the one with its name.
    ///
    /// ```
    /// use fuelbox::{Policy, Request, Sandbox, Tool};
    ///
    /// let mut session = Sandbox::new(Policy::default())?.session();
    /// let request = Request::new("answer()").tool(Tool::new("answer", "{}", |_| Ok(42.into()))?);
    /// assert_eq!(session.run(request)?.value, Some(42.into()));
    /// assert_eq!(session.run("answer()")?.error.unwrap().kind, "NameError");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    #[cfg(feature = "tools")]
    pub fn tool(mut self, tool: crate::Tool) -> Self {
        self.tools.list.push(tool);
        self
    }

    /// Tightens this run's limits. Where the policy's are lower, they stay.
    ///
    /// ```
    /// use fuelbox::{Policy, Request, Sandbox};
    ///
    /// let request = Request::new("while True: pass").limits(|limits| limits.fuel = 5_000_000);
    /// assert_eq!(Sandbox::new(Policy::default())?.run(request)?.usage.fuel, 5_000_000);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn limits(mut self, set: impl FnOnce(&mut Limits)) -> Self {
        set(self.limits.get_or_insert_with(|| Box::new(Limits::unbounded())));
        self
    }

    /// Lets `cancellation` stop the run.
    pub fn cancellation(mut self, cancellation: &Cancellation) -> Self {
        self.cancellation = Some(cancellation.clone());
        self
    }

    /// Limits each row of [`eval_rows`](crate::Sandbox::eval_rows). One that needs more fuel, or more memory than the run
    /// has, fails alone.
    pub fn row_fuel(mut self, fuel: u64) -> Self {
        self.row_fuel = Some(fuel);
        self
    }

    /// Discards what the program writes to files, even if it succeeds. Its tools still act.
    pub fn dry_run(mut self) -> Self {
        self.is_dry_run = true;
        self
    }
}

impl From<&str> for Request {
    fn from(source: &str) -> Self {
        Self::new(source)
    }
}

impl From<String> for Request {
    fn from(source: String) -> Self {
        Self::new(source)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Request").field("source", &self.source).finish_non_exhaustive()
    }
}
