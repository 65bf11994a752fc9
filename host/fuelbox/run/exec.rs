//! A run whose whole work is one WASI program.

use fuelbox_core::Stop;

use super::capabilities::{Capabilities, Run};
use super::wasi_host::WasiHost;
use crate::wasi::{self, Loaded};
use crate::{Outcome, Status};

impl Run {
    /// Runs a WASI program on the run's own streams.
    pub async fn exec(&mut self, loaded: &Loaded, arguments: Vec<String>) -> Result<Outcome, Stop> {
        let Capabilities { files, programs, .. } =
            self.capabilities.as_mut().ok_or_else(|| Stop::fault("an expression ran a program"))?;
        let given = arguments.iter().map(String::len).sum::<usize>() + self.context.console.stdin().len();
        self.context.budget.hold(given as u64)?;
        let mut host = WasiHost::new(&mut self.context, files, None);
        let exit = host.run(programs, loaded, arguments).await?;
        let (denial, reason) = host.last_refusal.take().map(|refusal| (refusal.denial, refusal.message)).unzip();
        Ok(match exit.map(|exit| wasi::problem_of(exit, reason.as_deref())) {
            None => Outcome::blocked(denial, reason.unwrap_or_default()),
            Some(None) => Outcome::success(),
            Some(Some(problem)) => Outcome::failure(Status::Error, problem),
        })
    }

    /// Whether this tool is one of the policy's programs.
    pub fn is_program(&self, name: &str) -> bool {
        self.capabilities.as_ref().is_some_and(|capabilities| capabilities.toolbox.is_inline(name))
    }
}
