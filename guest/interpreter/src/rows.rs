//! One expression, compiled once and evaluated over many rows of inputs.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use fuelbox_runtime::Global;
use fuelbox_runtime::heap::collector;
use fuelbox_runtime::host::{Completion, Expression, host};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::Code;

use crate::scope::Scope;
use crate::{completion, expression, values};

struct Prepared {
    code: Ref<Code>,
    scope: Scope,
    /// The code, with the scope's globals.
    function: Value,
    /// Those that it uses.
    columns: Vec<Name>,
    result_size: usize,
}

/// An instance serves one expression.
static PREPARED: Global<OnceCell<Prepared>> = Global::new(OnceCell::new());

pub fn prepare_rows(mut expression: Expression, columns: &[String]) -> Completion {
    limits::apply(&expression.limits);
    let result = match expression::load(&mut expression, columns) {
        Err(reason) => return Completion::Disallowed(reason),
        Ok(loaded) => loaded.map(|(code, scope)| {
            let used = BTreeSet::from_iter(&scope.names);
            let columns = Vec::from_iter(columns.iter().filter(|it| used.contains(it)).map(|it| Name::new(it)));
            columns.iter().for_each(|&column| scope.globals.set_name(column, Value::NONE));
            let function = Function::top_level(code.clone(), scope.globals.clone());
            let result_size = usize::try_from(expression.limits.result_size).unwrap_or(usize::MAX);
            let is_first = PREPARED.set(Prepared { code, scope, function, columns, result_size }).is_ok();
            assert!(is_first, "an expression has been prepared already");
            Value::NONE
        }),
    };
    completion::of(result, &expression.limits)
}

pub fn evaluate_rows(rows: &[u8], is_limited: bool) {
    let (prepared, mut encoded) = (PREPARED.get().expect("an expression has been prepared"), Vec::with_capacity(256));
    for row in values::split_rows(rows) {
        if is_limited {
            host().refuel();
        }
        host().begin_row();
        encoded.clear();
        let result = row.and_then(|row| prepared.evaluate(row)).map_err(Raised::take);
        let failure = match result {
            Ok(value) => values::encode_onto(&mut encoded, &value, prepared.result_size).err().map(|it| (None, it)),
            Err(exception) => Some((Some(exception.as_value().class().name()), completion::message(&exception))),
        };
        // Freeing them is this row's cost, and not the next one's.
        prepared.columns.iter().for_each(|&column| prepared.scope.globals.set_name(column, Value::NONE));
        match failure {
            None => host().finish_row(&encoded),
            Some((None, message)) => host().fail_row("value", &message),
            Some((Some(class), message)) => host().fail_row(&class, &message),
        }
        collector::poll();
    }
}

impl Prepared {
    fn evaluate(&self, row: &[u8]) -> PyResult {
        if !self.scope.is_reflective {
            values::decode_row(row, &self.columns, &self.scope.globals)?;
            return self.function.call(&[]);
        }
        // It could leave a variable for the next row.
        let globals = self.scope.globals.copy();
        values::decode_row(row, &self.columns, &globals)?;
        Function::top_level(self.code.clone(), globals).call(&[])
    }
}
