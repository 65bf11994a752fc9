//! What an expression may say.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// The allowlist that an expression is checked against, before any of it runs.
///
/// ```
/// use fuelbox::{Policy, Request, Sandbox, Syntax};
///
/// let mut policy = Policy::default();
/// policy.syntax = Syntax::Formula;
/// let outcome = Sandbox::new(policy)?.eval(Request::new("name.strip().title()").input("name", " ada "))?;
/// assert_eq!(outcome.value, Some("Ada".into()));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Syntax {
    /// Constants, names, operators, containers, subscripts, and calls of the policy's `functions`.
    #[default]
    Basic,
    /// Also fields, methods that change nothing, f-strings, comprehensions, and pure functions such as `sorted` and `date`.
    Formula,
}

impl FromStr for Syntax {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "basic" => Ok(Self::Basic),
            "formula" => Ok(Self::Formula),
            _ => Err(Error::policy(format!("there is no syntax named {name:?}; choose basic or formula"))),
        }
    }
}
