//! One expression, compiled once and evaluated over many rows of inputs.

use std::cell::OnceCell;

use fuelbox_compile::Mode;
use fuelbox_runtime::Global;
use fuelbox_runtime::heap::collector;
use fuelbox_runtime::host::{Batch, Completion, Expression, RowFailure};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::{Code, Source, compile};

use crate::{completion, expression, values};

struct Prepared {
    code: Ref<Code>,
    /// Each row gets a copy. The columns are there already, so that the copy need not grow.
    globals: Ref<Dict>,
    columns: Vec<Name>,
    result_size: usize,
}

/// An instance serves one expression.
static PREPARED: Global<OnceCell<Prepared>> = Global::new(OnceCell::new());

pub fn prepare_rows(expression: Expression, columns: &[String]) -> Completion {
    let Expression { source, inputs, functions, limits, .. } = expression;
    limits::apply(&limits);
    let result = match compile(Source::new("<expression>".into(), source), Mode::Expression { functions: &functions }) {
        Ok(Err(reason)) => return Completion::Disallowed(reason),
        Ok(Ok(code)) => expression::globals(&inputs, &functions).map(|globals| {
            let columns: Vec<_> = columns.iter().map(|column| Name::new(column)).collect();
            columns.iter().for_each(|&column| globals.set_name(column, Value::NONE));
            let result_size = usize::try_from(limits.result_size).unwrap_or(usize::MAX);
            let is_first = PREPARED.set(Prepared { code, globals, columns, result_size }).is_ok();
            assert!(is_first, "an expression has been prepared already");
            Value::NONE
        }),
        Err(raised) => Err(raised),
    };
    completion::of(result, &limits)
}

pub fn evaluate_rows(rows: &[u8]) -> Batch {
    let prepared = PREPARED.get().expect("an expression has been prepared");
    let mut batch = Batch { values: Vec::new(), failures: Vec::new() };
    for (row, encoded) in (0..).zip(values::split_rows(rows)) {
        match encoded.and_then(|encoded| prepared.evaluate(encoded)).map_err(Raised::take) {
            Ok(value) => {
                if let Err(message) = values::encode_onto(&mut batch.values, &value, prepared.result_size) {
                    batch.failures.push(RowFailure { row, kind: "value".into(), message });
                }
            }
            Err(exception) => {
                let kind = exception.as_value().class().name().to_string();
                batch.failures.push(RowFailure { row, kind, message: completion::message(&exception) });
            }
        }
        collector::poll();
    }
    batch
}

impl Prepared {
    fn evaluate(&self, row: &[u8]) -> PyResult {
        let globals = self.globals.copy();
        values::decode_row(row, &self.columns, &globals)?;
        Function::top_level(self.code.clone(), globals).call(&[])
    }
}
