//! An expression that is checked and compiled once.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use fuelbox_core::text;

use crate::code::{self, Compilation, Kind};
use crate::functions::Compiled;
use crate::{Error, Problem, Request, Sandbox, Status, Syntax, Value};

/// What [`Sandbox::prepare`] makes. Give it wherever an expression goes, and that is not compiled again.
///
/// Store its source, not the formula. Any other sandbox checks and compiles that source afresh.
///
/// ```
/// use fuelbox::{Policy, Sandbox};
///
/// let sandbox = Sandbox::new(Policy::default())?;
/// let formula = sandbox.prepare("round(price * count, 2)")??;
/// assert_eq!(formula.names(), ["price", "count"]);
/// assert_eq!(sandbox.eval(formula.input("price", 4.5).input("count", 2))?.value, Some(9.0.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Formula {
    source: String,
    names: Vec<String>,
    compiled: Arc<Compiled>,
}

/// Why a source is no [`Formula`]. It displays as a line for whoever wrote it.
///
/// ```
/// # let sandbox = fuelbox::Sandbox::new(fuelbox::Policy::default())?;
/// let mistake = sandbox.prepare_with("0 if price else cuont", ["price", "count"])?.unwrap_err();
/// assert_eq!(mistake.to_string(), "unknown name 'cuont' at line 1, column 17; did you mean 'count'?");
/// assert_eq!(mistake.position.map(|position| position.column), Some(17));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake {
    /// The one that evaluating it would have.
    pub status: Status,
    /// A `SyntaxError`, a `NameError`, the allowlist's refusal, or a limit.
    pub problem: Problem,
    /// `None` for a limit.
    pub position: Option<Position>,
}

/// A place in a source. Both numbers count from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Its line.
    pub line: usize,
    /// In characters.
    pub column: usize,
}

impl Sandbox {
    /// Checks an expression against the allowlist and compiles it, without running any of it.
    pub fn prepare(&self, source: &str) -> Result<Result<Formula, Mistake>, Error> {
        self.check(source, None)
    }

    /// As [`prepare`](Self::prepare), given the `names` that will exist. Any other is a mistake, wherever it stands.
    pub fn prepare_with(
        &self,
        source: &str,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Result<Formula, Mistake>, Error> {
        self.check(source, Some(names.into_iter().map(Into::into).collect()))
    }

    fn check(&self, source: &str, known: Option<BTreeSet<String>>) -> Result<Result<Formula, Mistake>, Error> {
        let (source, functions) = (text::normalise_source(source.into()), Arc::clone(&self.services.functions));
        let (code, names) = match code::compile(&self.services, Kind::Compilation, &source)? {
            Compilation::Done(code, names) => (code, names),
            Compilation::Failed(status, mut problem, at) => {
                let position = at.map(|at| Position::of(&source, at));
                problem.message.extend(position.filter(|_| status == Status::Error).map(|it| format!(" at {it}")));
                return Ok(Err(Mistake { status, problem, position }));
            }
        };
        // There a function can be passed to another by its name.
        let is_function = |name: &String| functions.syntax == Syntax::Basic && functions.names.contains(name);
        if let Some(known) = known
            && let Some((name, at)) = names.iter().find(|(name, _)| !known.contains(name) && !is_function(name))
        {
            let (position, name) = (Position::of(&source, *at), text::abridge(name.clone(), 200));
            let meant = text::closest(&name, known.iter().map(String::as_str));
            let hint = meant.map(|meant| format!("; did you mean '{meant}'?")).unwrap_or_default();
            let problem =
                Problem::new("NameError", text::one_line(&format!("unknown name '{name}' at {position}{hint}")));
            return Ok(Err(Mistake { status: Status::Error, problem, position: Some(position) }));
        }
        let names = names.into_iter().map(|(name, _)| name).collect();
        Ok(Ok(Formula { source, names, compiled: Arc::new(Compiled { code, functions }) }))
    }
}

impl Formula {
    /// Its text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The variables that it uses, in the order of their first use. Functions are not among them.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A request to evaluate it, with one input so far.
    pub fn input(&self, name: impl Into<String>, value: impl Into<Value>) -> Request {
        Request::from(self).input(name, value)
    }
}

impl From<&Formula> for Request {
    fn from(formula: &Formula) -> Self {
        Self { source: formula.source.clone(), compiled: Some(Arc::clone(&formula.compiled)), ..Self::default() }
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Formula").field("source", &self.source).finish_non_exhaustive()
    }
}

impl Position {
    fn of(source: &str, offset: usize) -> Self {
        let lines = source[..source.floor_char_boundary(offset)].split('\n');
        let (index, last) = lines.enumerate().last().unwrap_or_default();
        Self { line: index + 1, column: last.chars().count() + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.problem.message)
    }
}

impl std::error::Error for Mistake {}
