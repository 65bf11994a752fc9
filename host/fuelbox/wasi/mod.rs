//! A sandbox's WASI programs: those that its policy names, and loading any. Nothing here knows what a run is.

#[cfg_attr(not(feature = "wasi"), path = "no_loader.rs")]
mod loader;
mod problems;
#[cfg(feature = "wasi")]
#[cfg_attr(not(feature = "isolation"), path = "no_workers.rs")]
mod workers;

use std::collections::BTreeMap;
use std::path::PathBuf;

use fuelbox_core::Stop;
use fuelbox_core::policy::units::format_size;
use fuelbox_engine::LoadOptions;
pub(crate) use fuelbox_engine::wasi::{Exit, Invocation};

pub(crate) use self::loader::{Loaded, Loader, check_feature};
use self::problems::exceeded;
pub(crate) use self::problems::{invalid, problem_of};
use crate::module::{Binary, Module};
use crate::{Error, ErrorKind, Policy, Program, WasiLimit, WasiLimits};

pub(crate) struct Programs {
    pub loader: Loader,
    pub limits: WasiLimits,
    /// Each with the arguments that it always gets, its own name among them.
    pub named: BTreeMap<String, (Module, Vec<String>)>,
    pub environment: Vec<(String, String)>,
    pub working_directory: String,
}

impl Programs {
    /// `compiler` is the executable in which modules are compiled, unless the policy names a worker.
    pub fn open(
        policy: &Policy,
        working_directory: &str,
        options: LoadOptions,
        compiler: Option<PathBuf>,
    ) -> Result<Self, Error> {
        let mut named = BTreeMap::new();
        for (name, program) in &policy.programs {
            let module = open_module(name, program)?;
            let arguments = Vec::from_iter([&module.name].into_iter().chain(&program.arguments).cloned());
            named.insert(name.clone(), (module, arguments));
        }
        Ok(Self {
            loader: Loader::new(policy, options, compiler),
            limits: policy.wasi.clone(),
            named,
            environment: policy.environment.clone().into_iter().collect(),
            working_directory: working_directory.into(),
        })
    }

    /// The inner error is for a module that is too large.
    pub fn read(&self, module: &Module) -> Result<Result<Binary, Stop>, Error> {
        let too_large =
            || exceeded(WasiLimit::Size, &format!("the module is larger than {}", format_size(self.limits.size)));
        Ok(module.binary(self.limits.size)?.ok_or_else(too_large))
    }
}

/// That of one of the policy's programs.
pub(crate) fn open_module(name: &str, program: &Program) -> Result<Module, Error> {
    Module::open(&program.module)
        .map_err(|error| error.context(format!("programs.{name}")).with_kind(ErrorKind::Policy))
}
