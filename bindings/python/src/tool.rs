//! The library's side of a `fuelbox.Tool`.

use std::time::Duration;

use fuelbox::pull;
use pyo3::prelude::*;

use crate::errors::{InputError, raise};

/// Its schema is compiled once, however many sandboxes and runs are given it.
#[pyclass(frozen, module = "fuelbox._native")]
pub struct Tool(pub fuelbox::Tool);

#[derive(FromPyObject)]
struct Definition {
    name: String,
    description: String,
    read_only: bool,
    ask: bool,
    timeout: Option<f64>,
    #[pyo3(attribute("_is_async"))]
    is_async: bool,
    #[pyo3(attribute("_schema"))]
    schema: String,
    #[pyo3(attribute("_returns"))]
    returns: String,
}

#[pymethods]
impl Tool {
    #[new]
    fn new(definition: Definition) -> PyResult<Self> {
        let Definition { name, description, read_only, ask, timeout, is_async, schema, returns } = definition;
        let tool = if is_async { pull::async_tool(name, &schema) } else { pull::tool(name, &schema) };
        let mut tool = tool.and_then(|tool| tool.description(description).returns(&returns)).map_err(raise)?;
        if let Some(seconds) = timeout {
            let unusable = |_| InputError::new_err(format!("a tool's timeout cannot be {seconds}"));
            tool = tool.timeout(Duration::try_from_secs_f64(seconds).map_err(unusable)?);
        }
        let tool = if read_only { tool.read_only() } else { tool };
        Ok(Self(if ask { tool.ask() } else { tool }))
    }
}

pub fn cloned(tools: &[Bound<'_, Tool>]) -> Vec<fuelbox::Tool> {
    tools.iter().map(|tool| tool.get().0.clone()).collect()
}
