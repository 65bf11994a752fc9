//! What a user is told when a run meets a limit.

use super::{Budget, Scope};
use crate::policy::units::{format_duration, format_size};
use crate::{Exceeded, Limit, Problem, Remedy, Wording};

impl Budget {
    /// Says which limit was hit, how large it is, and how to raise it.
    pub fn explain(&self, limit: Limit, wording: &Wording) -> Problem {
        macro_rules! cumulative {
            ($limit:ident, $used:ident, $format:expr) => {{
                let by_session = self.scope == Scope::Session && self.allowed.$used < self.limits.$limit;
                (by_session, $format(if by_session { self.session.$limit } else { self.limits.$limit }))
            }};
        }
        let count = |count: u64| count.to_string();
        let (by_session, amount) = match limit {
            Limit::Fuel => cumulative!(fuel, fuel, count),
            Limit::Timeout => cumulative!(timeout, time, format_duration),
            Limit::Output => cumulative!(output, output, format_size),
            Limit::Operations => cumulative!(operations, operations, count),
            Limit::Written => cumulative!(written, written, format_size),
            Limit::Files => cumulative!(files, files, count),
            Limit::Memory => (false, format_size(self.limits.memory)),
            Limit::Source => (false, format_size(self.limits.source)),
            Limit::Nesting => (false, self.limits.nesting.to_string()),
            Limit::Stack => (false, String::new()),
        };
        let what = match limit {
            Limit::Fuel => format!("fuel budget of {amount} used up"),
            Limit::Timeout => format!("deadline of {amount} passed"),
            Limit::Memory => format!("memory limit of {amount} reached"),
            Limit::Output => format!("output limit of {amount} reached"),
            Limit::Operations => format!("limit of {amount} operations reached"),
            Limit::Written => format!("limit of {amount} written reached"),
            Limit::Files => format!("limit of {amount} changed files reached"),
            Limit::Source => format!("source is larger than {amount}"),
            Limit::Nesting => format!("nesting in the source is deeper than {amount}"),
            Limit::Stack => "the stack is full; it has a fixed size, so recurse less".into(),
        };
        let (exceeded, message) = if by_session {
            let remedy = Remedy::RaiseSessionLimit(limit);
            (Exceeded::Session(limit), wording.advise(format!("the session's {what}"), &remedy))
        } else if limit == Limit::Stack {
            (Exceeded::Run(limit), what)
        } else {
            (Exceeded::Run(limit), wording.advise(what, &Remedy::RaiseLimit(limit)))
        };
        Problem::new(exceeded.to_string(), message).with_limit(exceeded)
    }
}
