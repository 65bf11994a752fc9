//! Binding a call's arguments to a Python function's parameters.

use fuelbox_compile::bytecode::Reg;

use super::frame::Frame;
use crate::error::plural;
use crate::prelude::*;
use crate::types::function::Function;

/// A frame that is ready to run.
#[inline]
pub(super) fn bind(function: &Ref<Function>, values: &[Value], names: &[Value]) -> PyResult<Frame> {
    let frame = Frame::new(function.clone());
    if names.is_empty() && function.takes_exactly(values.len()) {
        values.iter().zip(0..).for_each(|(value, index)| frame.init(Reg::new(0).plus(index), value.clone()));
        return Ok(frame);
    }
    fill(frame, Args::with_keywords(values, names)).map(|()| frame).inspect_err(|_| frame.release())
}

fn fill(frame: Frame, args: Args<'_>) -> PyResult<()> {
    let (function, code) = (frame.function(), frame.code());
    let parameters = code.parameters;
    let positional = usize::from(parameters.positional);
    let named = positional + usize::from(parameters.keyword_only);
    let given = args.positional();

    given.iter().take(positional).enumerate().for_each(|(index, value)| frame.init(Reg::new(index), value.clone()));
    if parameters.star_args {
        frame.init(Reg::new(named), Tuple::from_slice(given.get(positional..).unwrap_or_default()).into());
    }
    let others = parameters.star_keywords.then(Dict::new);
    for (name, value) in args.keywords() {
        let candidates = usize::from(parameters.positional_only)..named;
        let found = (candidates.clone().find(|&index| code.variable_name(index).as_value().is(name)))
            .or_else(|| candidates.clone().find(|&index| Some(code.variable_name(index).as_str()) == name.as_str()));
        match (found.map(Reg::new), &others) {
            (Some(reg), _) if !frame.get(reg).is_bound() => frame.init(reg, value.clone()),
            (Some(_), _) => {
                bail!(TypeError, "{}() got multiple values for argument {}", function.qualified_name(), name.repr()?)
            }
            (None, Some(others)) => others.set(name.clone(), value.clone())?,
            (None, None) => return Err(unexpected_keyword(function, name.as_str().unwrap_or_default(), args)),
        }
    }
    if let Some(others) = others {
        frame.init(Reg::new(parameters.count() - 1), others.into());
    }
    if given.len() > positional && !parameters.star_args {
        return Err(too_many(frame, given.len()));
    }

    let defaults = function.defaults.get();
    let defaults: &[Value] = defaults.downcast::<Tuple>().map_or(&[], |defaults| defaults);
    let mut is_complete = true;
    for index in (given.len().min(positional)..named).filter(|&index| !frame.get(Reg::new(index)).is_bound()) {
        let default = if index < positional {
            (defaults.len() + index).checked_sub(positional).map(|nth| defaults[nth].clone())
        } else {
            function.keyword_defaults.get().downcast::<Dict>().and_then(|dict| dict.get_name(code.variable_name(index)))
        };
        match default {
            Some(default) => frame.init(Reg::new(index), default),
            None => is_complete = false,
        }
    }
    if is_complete { Ok(()) } else { Err(missing(frame)) }
}

#[cold]
fn unexpected_keyword(function: &Function, keyword: &str, args: Args<'_>) -> Raised {
    let (code, name) = (function.code(), function.qualified_name());
    let parameters = code.parameters;
    let misplaced: Vec<String> = (0..parameters.positional_only.into())
        .map(|index| code.variable_name(index).to_string())
        .filter(|parameter| args.names.iter().any(|name| name.as_str() == Some(parameter)))
        .collect();
    if !misplaced.is_empty() {
        let misplaced = misplaced.join(", ");
        return error!(
            TypeError,
            "{name}() got some positional-only arguments passed as keyword arguments: '{misplaced}'"
        );
    }
    let candidates = parameters.positional_only..parameters.positional + parameters.keyword_only;
    let candidates = candidates.map(|index| code.variable_name(index.into()).into()).collect();
    let hint = crate::import::closest_name(keyword, candidates).map(|close| format!(". Did you mean '{close}'?"));
    error!(TypeError, "{name}() got an unexpected keyword argument '{keyword}'{}", hint.unwrap_or_default())
}

#[cold]
fn too_many(frame: Frame, given: usize) -> Raised {
    let (function, parameters) = (frame.function(), frame.code().parameters);
    let most = usize::from(parameters.positional);
    let takes = match function.defaults.get().downcast::<Tuple>().map_or(0, |defaults| defaults.len()) {
        0 => format!("{most} positional argument{}", plural(most)),
        optional => format!("from {} to {most} positional arguments", most.saturating_sub(optional)),
    };
    let given = match frame
        .range(Reg::new(most), parameters.keyword_only.into())
        .iter()
        .filter(|value| value.is_bound())
        .count()
    {
        0 => format!("{given} {}", if given == 1 { "was" } else { "were" }),
        keywords => format!(
            "{given} positional argument{} (and {keywords} keyword-only argument{}) were",
            plural(given),
            plural(keywords)
        ),
    };
    error!(TypeError, "{}() takes {takes} but {given} given", function.qualified_name())
}

#[cold]
fn missing(frame: Frame) -> Raised {
    let code = frame.code();
    let unbound = |indexes: std::ops::Range<u16>| -> Vec<String> {
        let indexes = indexes.map(usize::from).filter(|&index| !frame.get(Reg::new(index)).is_bound());
        indexes.map(|index| format!("'{}'", code.variable_name(index))).collect()
    };
    let positional = code.parameters.positional;
    let (kind, names) = match unbound(0..positional) {
        names if names.is_empty() => ("keyword-only", unbound(positional..positional + code.parameters.keyword_only)),
        names => ("positional", names),
    };
    let list = match &names[..] {
        [first, second] => format!("{first} and {second}"),
        [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => names.concat(),
    };
    let (name, count) = (frame.function().qualified_name(), names.len());
    error!(TypeError, "{name}() missing {count} required {kind} argument{}: {list}", plural(count))
}
