//! Evaluating one expression over many rows: one run, in which the guest is called once for each batch.

use std::mem;

use fuelbox_core::value::codec;
use fuelbox_core::{Stop, waiting};

use super::execution::take_options;
use super::{completion, job};
use crate::guest::{Action, Expression, Instance, Source};
use crate::run::{self, ActiveRun, RowMeter, RowResult, Run, Scope, SessionState, Task, Work};
use crate::services::Services;
use crate::{Error, Outcome, Request, RowsOutcome, Value, Wording};

/// A batch ends at either size: large enough to hide the cost of a call, and small enough to stay in the cache.
const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 64 << 10;

/// With a `sink`, the results go there and are not kept.
pub(crate) async fn evaluate_rows(
    services: &Services,
    mut request: Request,
    columns: Vec<String>,
    rows: impl Iterator<Item = impl AsRef<[Value]>>,
    sink: Option<impl FnMut(RowResult, u64)>,
) -> Result<RowsOutcome, Error> {
    if request.key.is_some() {
        return Err(Error::input("keys are for runs and commands, not for an expression over rows"));
    }
    codec::rows::check_columns(&columns)?;
    let (mut options, meter) =
        (take_options(services, &mut request, Vec::new(), false)?, RowMeter::new(request.row_fuel));
    let (expression, scope) = job::expression(services, request, &mut options, Action::Evaluate)?;
    let source = job::load(services, &options.task, false, options.cancellation.clone()).await?;
    let (batch, starts, results, fuel, mistake) = Default::default();
    let mut table = Table { columns, rows: rows.fuse(), batch, starts, sink, results, fuel, mistake };
    let evaluation = Evaluation { expression, scope, meter, source, table: &mut table, services };
    let finished = run::drive(services, &mut SessionState::default(), options, evaluation).await;
    let Outcome { status, error, usage, .. } = table.mistake.map_or(finished, Err)?;
    Ok(RowsOutcome { status, rows: table.results, fuel: table.fuel, error, usage })
}

struct Evaluation<'a, Rows, Sink> {
    expression: Expression,
    scope: Box<Scope>,
    meter: RowMeter,
    source: Result<Source, Stop>,
    table: &'a mut Table<Rows, Sink>,
    services: &'a Services,
}

impl<Rows: Iterator<Item: AsRef<[Value]>>, Sink: FnMut(RowResult, u64)> Work for Evaluation<'_, Rows, Sink> {
    /// A limit that stops a row leaves its instance unusable, so the later rows get a new one.
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        let (run, wording, mut source) = (active.run(), &self.services.wording, self.source);
        job::admit(&mut run.context.budget, &self.expression.source, 0)?;
        (run.scope, run.rows) = (Some(self.scope), Some(Box::new(self.meter)));
        let watch = run.context.budget.watch().clone();
        loop {
            let ended_before = meter(active.run()).ended;
            let (instance, _) = active.enter(Box::new(Instance::new(source?)));
            let ending = watch.over(self.table.evaluate(instance, self.expression.clone(), wording)).await;
            let Run { rows, context, .. } = active.run();
            let recovery = match (&ending, rows) {
                (Ok(Err(Stop::Limit(limit))), Some(meter)) => meter.recover(&mut context.budget, *limit, wording),
                _ => Ok(false),
            };
            self.table.deliver(active.run());
            if !recovery? || meter(active.run()).ended == ended_before {
                return ending?;
            }
            active.leave();
            source = watch.over(job::load(self.services, &Task::Expression(None), false, None)).await??;
        }
    }
}

fn meter(run: &mut Run) -> &mut RowMeter {
    run.rows.get_or_insert_default()
}

struct Table<Rows, Sink> {
    columns: Vec<String>,
    rows: Rows,
    batch: Vec<u8>,
    /// Where each of its rows starts.
    starts: Vec<usize>,
    sink: Option<Sink>,
    results: Vec<RowResult>,
    fuel: Vec<u64>,
    /// Why a row could not be sent. It cancels the run.
    mistake: Option<Error>,
}

impl<Rows: Iterator<Item: AsRef<[Value]>>, Sink: FnMut(RowResult, u64)> Table<Rows, Sink> {
    async fn evaluate(
        &mut self,
        instance: &mut Instance<Run>,
        expression: Expression,
        wording: &Wording,
    ) -> Result<Outcome, Stop> {
        let completion = instance.prepare_rows(expression, &self.columns).await?;
        let outcome = completion::interpret(instance.run(), completion, wording)?;
        if !outcome.is_ok() {
            return Ok(outcome);
        }
        let scope = instance.run().scope.as_ref();
        let is_used = |place: &usize| scope.is_some_and(|scope| scope.used.contains(&self.columns[*place]));
        let used = Vec::from_iter((0..self.columns.len()).filter(is_used));
        loop {
            let meter = meter(instance.run());
            if meter.ended == meter.sent {
                self.next_batch(&used, meter.sent).map_err(|mistake| {
                    self.mistake = Some(mistake);
                    Stop::Cancelled
                })?;
                meter.sent += self.starts.len();
            }
            let Some(&start) = self.starts.get(self.starts.len() - (meter.sent - meter.ended)) else {
                return Ok(outcome);
            };
            let is_limited = meter.limit.is_some();
            instance.evaluate_rows(&self.batch[start..], is_limited).await?;
            let run = instance.run();
            // The guest can return with no fuel left.
            run.context.budget.work(0)?;
            if run.rows.as_ref().is_some_and(|meter| meter.ended < meter.sent) {
                return Err(Stop::fault("the guest left out a row"));
            }
            self.deliver(run);
            // Each call restarts the guest's countdown to its next yield, which a cheap batch never reaches.
            waiting::yield_now().await;
        }
    }

    fn next_batch(&mut self, used: &[usize], first: usize) -> Result<(), Error> {
        self.batch.clear();
        self.starts.clear();
        while self.starts.len() < BATCH_ROWS
            && self.batch.len() < BATCH_BYTES
            && let Some(row) = self.rows.next()
        {
            let index = first + self.starts.len();
            self.starts.push(self.batch.len());
            codec::rows::encode(&mut self.batch, &self.columns, used, index, row.as_ref())?;
        }
        Ok(())
    }

    fn deliver(&mut self, run: &mut Run) {
        let meter = meter(run);
        let Some(sink) = &mut self.sink else {
            for (result, fuel) in meter.results.drain(..) {
                self.results.push(result);
                self.fuel.push(fuel);
            }
            return;
        };
        meter.results.drain(..).for_each(|(result, fuel)| sink(result, fuel));
        let held = mem::take(&mut meter.held);
        run.context.budget.release(held);
    }
}
