//! One expression over many rows.

use crate::{Error, Problem, Request, RowsOutcome, Sandbox, Value, code};

impl Sandbox {
    /// Compiles an expression once, and evaluates it for each row. A row holds a value for each of the `columns`.
    ///
    /// Every row also sees the request's inputs, and has its own value or exception. The whole is one run under one
    /// budget, and the results count against its memory limit. It takes no [`Key`](crate::Key).
    ///
    /// ```
    /// use fuelbox::{Policy, Request, Sandbox, Value};
    ///
    /// let expression = Request::new("round(total / items * rate, 2)").input("rate", 1.2);
    /// let rows = [(250.0, 4), (180.0, 0)].map(|(total, items)| [Value::from(total), Value::from(items)]);
    /// let outcome = Sandbox::new(Policy::default())?.eval_rows(expression, ["total", "items"], rows)?;
    /// assert_eq!(outcome.rows[0], Ok(Value::Float(75.0)));
    /// assert_eq!(outcome.rows[1].as_ref().unwrap_err().kind, "ZeroDivisionError");
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn eval_rows(
        &self,
        expression: impl Into<Request>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = impl AsRef<[Value]>>,
    ) -> Result<RowsOutcome, Error> {
        pollster::block_on(self.eval_rows_async(expression, columns, rows))
    }

    /// [`eval_rows`](Self::eval_rows), without blocking.
    pub async fn eval_rows_async(
        &self,
        expression: impl Into<Request>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = impl AsRef<[Value]>>,
    ) -> Result<RowsOutcome, Error> {
        let columns = columns.into_iter().map(Into::into).collect();
        let sink = None::<fn(Result<Value, Problem>, u64)>;
        Box::pin(code::evaluate_rows(&self.services, expression.into(), columns, rows.into_iter(), sink)).await
    }

    /// As [`eval_rows`](Self::eval_rows), but it keeps no result. `sink` is given each row's, in order, with its fuel.
    ///
    /// ```
    /// use fuelbox::{Policy, Sandbox, Value};
    ///
    /// let (rows, mut total) = ((1..=100).map(|n| [Value::from(n)]), 0);
    /// Sandbox::new(Policy::default())?.stream_rows("n * 2", ["n"], rows, |result, _fuel| {
    ///     total += result.ok().and_then(|value| value.as_i64()).unwrap_or(0);
    /// })?;
    /// assert_eq!(total, 10_100);
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn stream_rows(
        &self,
        expression: impl Into<Request>,
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = impl AsRef<[Value]>>,
        sink: impl FnMut(Result<Value, Problem>, u64),
    ) -> Result<RowsOutcome, Error> {
        let (request, columns) = (expression.into(), columns.into_iter().map(Into::into).collect());
        pollster::block_on(Box::pin(code::evaluate_rows(
            &self.services,
            request,
            columns,
            rows.into_iter(),
            Some(sink),
        )))
    }
}
