//! Evaluating one expression over many rows: one run, in which the guest is called once for each batch.

use fuelbox_core::value::codec::{self, DecodeError};
use fuelbox_core::{Budget, Stop, text, waiting};

use super::completion::{self, SHORT_TEXT};
use super::job;
use crate::guest::{Batch, Expression, Instance, Source};
use crate::run::{self, ActiveRun, Run, RunOptions, SessionState, Task, Work};
use crate::services::Services;
use crate::{Error, Limit, Outcome, Problem, Request, RowsOutcome, Value, Wording};

/// A batch ends at either size: large enough to hide the cost of a call, and small enough to stay in the cache.
const BATCH_ROWS: usize = 1024;
const BATCH_BYTES: usize = 64 << 10;

type RowResult = Result<Value, Problem>;

pub(crate) async fn evaluate_rows(
    services: &Services,
    mut request: Request,
    columns: Vec<String>,
    rows: impl Iterator<Item = impl AsRef<[Value]>>,
) -> Result<RowsOutcome, Error> {
    if request.key.is_some() {
        return Err(Error::input("keys are for runs and commands, not for an expression over rows"));
    }
    codec::rows::check_columns(&columns)?;
    let mut options =
        RunOptions { cancellation: request.cancellation.take(), ..RunOptions::new(Task::Expression(None)) };
    options.tighten(services, request.limits.take());
    let (task, expression) = job::expression(services, request, &options, false)?;
    let source = job::load(services, &task, false, options.cancellation.clone()).await?;
    let mut table = Table { columns, rows: rows.fuse(), results: Vec::new(), mistake: None };
    let evaluation = Evaluation { expression, source, table: &mut table, wording: &services.wording };
    options.task = task;
    let finished = run::drive(services, &mut SessionState::default(), options, evaluation).await;
    let Outcome { status, error, usage, .. } = table.mistake.map_or(finished, Err)?;
    Ok(RowsOutcome { status, rows: table.results, error, usage })
}

struct Evaluation<'a, Rows> {
    expression: Expression,
    source: Result<Source, Stop>,
    table: &'a mut Table<Rows>,
    wording: &'a Wording,
}

impl<Rows: Iterator<Item: AsRef<[Value]>>> Work for Evaluation<'_, Rows> {
    async fn perform(self, active: &mut ActiveRun<'_>) -> Result<Outcome, Stop> {
        let budget = &mut active.run().context.budget;
        job::admit(budget, &self.expression.source, 0)?;
        let watch = budget.watch().clone();
        let (instance, _) = active.enter(Box::new(Instance::new(self.source?)));
        watch.over(self.table.evaluate(instance, self.expression, self.wording)).await?
    }
}

struct Table<Rows> {
    columns: Vec<String>,
    rows: Rows,
    results: Vec<RowResult>,
    /// Why a row could not be sent. It cancels the run.
    mistake: Option<Error>,
}

impl<Rows: Iterator<Item: AsRef<[Value]>>> Table<Rows> {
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
        let mut encoded = Vec::new();
        loop {
            let count = self.next_batch(&mut encoded).map_err(|mistake| {
                self.mistake = Some(mistake);
                Stop::Cancelled
            })?;
            if count == 0 {
                return Ok(outcome);
            }
            let batch = instance.evaluate_rows(&encoded).await?;
            self.accept(batch, count, &mut instance.run().context.budget)?;
            // Each call restarts the guest's countdown to its next yield, which a cheap batch never reaches.
            waiting::yield_now().await;
        }
    }

    /// Returns the number of rows in it.
    fn next_batch(&mut self, encoded: &mut Vec<u8>) -> Result<usize, Error> {
        encoded.clear();
        let mut count = 0;
        while count < BATCH_ROWS
            && encoded.len() < BATCH_BYTES
            && let Some(row) = self.rows.next()
        {
            codec::rows::encode(encoded, &self.columns, self.results.len() + count, row.as_ref())?;
            count += 1;
        }
        Ok(count)
    }

    /// Adds the results of `count` rows, which the host then holds at the run's expense.
    fn accept(&mut self, Batch { values, failures }: Batch, count: usize, budget: &mut Budget) -> Result<(), Stop> {
        // The guest can return with no fuel left.
        budget.work(0)?;
        let malformed = || Stop::fault("the guest sent a malformed batch");
        let texts: usize = failures.iter().map(|failure| failure.kind.len() + failure.message.len()).sum();
        budget.hold((count * size_of::<RowResult>() + values.len() + texts) as u64)?;
        let successes = count.checked_sub(failures.len()).ok_or_else(malformed)?;
        let (values, containers) = codec::rows::decode(&values, successes, budget.memory_left())
            .map_err(|error| if error == DecodeError::TooLarge { Stop::Limit(Limit::Memory) } else { malformed() })?;
        budget.hold(containers)?;

        let (mut values, mut failures) = (values.into_iter(), failures.into_iter().peekable());
        for row in 0..count {
            self.results.push(match failures.next_if(|failure| failure.row as usize == row) {
                None => Ok(values.next().ok_or_else(malformed)?),
                Some(failure) => Err(Problem::new(
                    text::abridge(failure.kind, SHORT_TEXT),
                    text::abridge(failure.message, SHORT_TEXT),
                )),
            });
        }
        Ok(())
    }
}
