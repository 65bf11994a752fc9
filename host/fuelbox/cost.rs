//! Measuring code.

use crate::code::{self, Kind};
use crate::profile::Profiler;
use crate::run::SessionState;
use crate::{Cost, Error, Phases, Profile, Request, Sandbox};

impl Sandbox {
    /// Evaluates an expression, and says what each phase cost. It is evaluated twice: as usual, and with the meter read
    /// between the phases.
    ///
    /// A [WASI program](Request::exec) is run once, and changes no file. All of its fuel is in the phase `run`.
    ///
    /// ```
    /// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
    /// let (short, long) = (sandbox.cost("sum([1] * 10)")?, sandbox.cost("sum([1] * 10_000)")?);
    /// assert!(long.phases.run > 10 * short.phases.run);
    /// assert_eq!(long.phases.total(), sandbox.eval("sum([1] * 10_000)")?.usage.fuel);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn cost(&self, expression: impl Into<Request>) -> Result<Cost, Error> {
        let request = expression.into();
        if request.module.is_some() {
            let outcome = self.run(request.dry_run())?;
            return Ok(Cost { phases: Phases { run: outcome.usage.fuel, ..Phases::default() }, outcome });
        }
        let again = Request {
            inputs: request.inputs.clone(),
            cancellation: request.cancellation.clone(),
            compiled: request.compiled.clone(),
            limits: request.limits.clone(),
            approver: request.approver.clone(),
            context: request.context.clone(),
            ..Request::new(&request.source)
        };
        let measured = self.profile_as(Kind::Expression, request)?.outside;
        let outcome = self.eval(again)?;
        // Start-up is the rest of the ordinary run. A limit stops the two runs at different points.
        let mut left = outcome.usage.fuel;
        let [compile, run, finish] = [measured.compile, measured.run, measured.finish].map(|fuel| {
            let share = fuel.min(left);
            left -= share;
            share
        });
        Ok(Cost { outcome, phases: Phases { startup: left, compile, run, finish } })
    }

    /// Runs a program once, as [`run`](Self::run) does, and shares its fuel out among its lines and functions.
    ///
    /// ```
    /// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
    /// let profile = sandbox.profile("def work():\n    return sum(range(10_000))\nwork()")?;
    /// assert!(profile.lines[1] > 10 * profile.lines[2]);
    /// assert_eq!((profile.functions[1].name.as_str(), profile.functions[1].calls), ("work", 1));
    /// assert_eq!(profile.lines.iter().sum::<u64>() + profile.outside.total(), profile.fuel);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn profile(&self, program: impl Into<Request>) -> Result<Profile, Error> {
        self.profile_as(Kind::Program, program.into())
    }

    fn profile_as(&self, kind: Kind, request: Request) -> Result<Profile, Error> {
        if kind == Kind::Program && self.services.library.is_some() {
            return Err(Error::input(
                "only the built-in interpreter can profile a program; a run's usage has its fuel",
            ));
        }
        if request.key.is_some() {
            return Err(Error::input("a run that is measured takes no key, since a replay would measure nothing"));
        }
        let lines =
            if request.source.len() as u64 > self.policy().limits.source { 0 } else { request.source.lines().count() };
        let (mut profiler, mut state) = (Some(Box::new(Profiler::new(lines))), SessionState::default());
        let outcome =
            pollster::block_on(Box::pin(code::execute(&self.services, kind, request, &mut state, &mut profiler)))?;
        let profiler = profiler.ok_or_else(|| Error::internal("the run lost its profiler"))?;
        Ok(profiler.finish(outcome))
    }
}
