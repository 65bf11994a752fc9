//! Running a WASI program.

use std::mem;

use fuelbox_core::Stop;
use fuelbox_core::waiting::Watch;

use crate::module::Module;
use crate::run::{self, ActiveRun, RunOptions, SavedWork, SessionState, Task, Work};
use crate::services::Services;
use crate::wasi::{self, Loaded};
use crate::{Error, Key, Outcome, Problem, Request, Status, code};

impl Request {
    /// What [`Sandbox::exec`](crate::Sandbox::exec) does, as a request to give to `run` or `run_async`. It takes all that
    /// a Python program does, but for inputs.
    ///
    /// ```
    /// use fuelbox::{Module, Policy, Request, Sandbox, Status};
    ///
    /// let module = Module::new("spin.wasm", wat::parse_str(r#"(module (func (export "_start") (loop (br 0))))"#)?);
    /// let request = Request::exec(&module, ["--forever"]).limits(|limits| limits.fuel = 1_000_000);
    /// assert_eq!(Sandbox::new(Policy::default())?.run(request)?.status, Status::Limit);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn exec(module: &Module, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let arguments = [module.name.clone()].into_iter().chain(arguments.into_iter().map(Into::into)).collect();
        Self { module: Some(module.clone()), arguments, ..Self::default() }
    }
}

pub(crate) async fn execute(
    services: &Services,
    module: Module,
    mut request: Request,
    state: &mut SessionState,
) -> Result<Outcome, Error> {
    if !request.inputs.is_empty() {
        return Err(Error::input("a WASI program has no variables; give it arguments, standard input or files"));
    }
    let (stdin, key) = (mem::take(&mut request.stdin), request.key.take());
    let options = code::take_options(services, &mut request, stdin, key.is_some())?;
    start(services, &module, request.arguments, key, options, state).await
}

/// The `arguments` begin with the program's name. The `options` may hold the resumption of this very run.
pub(crate) async fn start(
    services: &Services,
    module: &Module,
    arguments: Vec<String>,
    key: Option<Key>,
    mut options: RunOptions,
    state: &mut SessionState,
) -> Result<Outcome, Error> {
    wasi::check_feature()?;
    if arguments.iter().any(|argument| argument.contains('\0')) {
        return Err(Error::input("an argument has a null character, at which a program would cut it short"));
    }
    let binary = services.programs.read(module)?;
    options.task = Task::Exec(binary.as_ref().ok().map(|binary| hex::encode(binary.digest)));
    if let Ok(binary) = &binary {
        let request = [&b"exec"[..], &binary.digest, options.console.stdin()].into_iter();
        let request = request.chain(arguments.iter().map(String::as_bytes)).collect();
        if let Some(key) = key {
            options.key = Some(state.scoped_key(&key, &services.files, request)?);
        }
        let limits = options.limits.clone();
        options.allow_suspension(services, || SavedWork::Exec {
            module: binary.clone(),
            arguments: arguments.clone(),
            stdin: Vec::new(),
            limits,
        });
    }
    // Compiling is not on the run's clock.
    let watch = Watch { deadline: None, cancellation: options.cancellation.clone() };
    let loaded = async { watch.over(services.programs.loader.load(&binary?)).await? }.await;
    if let Err(Stop::Fault(error)) = loaded {
        return Err(error);
    }
    let loaded = loaded.map(|loaded| loaded.map_err(|reason| wasi::invalid(&module.name, reason)));
    run::drive(services, state, options, Exec { loaded, arguments }).await
}

struct Exec {
    loaded: Result<Result<Loaded, Problem>, Stop>,
    arguments: Vec<String>,
}

impl Work for Exec {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        match self.loaded? {
            Ok(loaded) => active.run().exec(&loaded, self.arguments).await,
            Err(problem) => Ok(Outcome::failure(Status::Error, problem)),
        }
    }
}
