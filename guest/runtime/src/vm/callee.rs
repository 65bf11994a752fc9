//! Naming what a profiled line calls. It runs none of the program's code.

use fuelbox_compile::bytecode::Op;

use super::Code;
use super::frame::Frame;
use crate::host::host;
use crate::prelude::*;
use crate::types::function::Function;
use crate::types::method::BoundMethod;
use crate::types::native_function::NativeFunction;

/// Only the program's own code has marks.
pub(super) fn is_marked(code: &Code) -> bool {
    matches!(code.ops.first(), Some(Op::Mark { .. }))
}

/// For the call that follows the frame's next mark.
pub(super) fn announce_next(f: Frame) {
    let base = match *f.pc().peek(1) {
        Op::CallMethod { base, .. } if !f.get(base).is_bound() => base.plus(1),
        Op::Call { base, .. } | Op::CallMethod { base, .. } | Op::CallSpread { base, .. } => base,
        _ => return,
    };
    match f.get(base).exact::<NativeFunction>().map(|function| function.native.name) {
        Some("Import") => host().callee(&format!("import {}", f.get(base.plus(1)).as_str().unwrap_or("")), false),
        // Any other intrinsic is a part of its statement.
        Some(name) if name.starts_with(char::is_uppercase) => {}
        _ => announce(f.get(base)),
    }
}

/// Says nothing of the program's own functions and classes, which report themselves.
pub(super) fn announce(callee: &Value) {
    let callee = callee.exact::<BoundMethod>().map_or(callee, |method| &method.function);
    let (module, name) = if let Some(function) = callee.exact::<Function>() {
        if is_marked(function.code()) {
            return;
        }
        (callee.get_attr(name!("__module__")).map_err(Raised::take).unwrap_or_default(), function.qualified_name())
    } else if let Some(function) = callee.exact::<NativeFunction>() {
        function.origin()
    } else {
        let class = callee.exact::<Class>().map_or(callee.class(), |class| class);
        (class.module(), class.qualified_name().to_string())
    };
    // A package's private modules are no part of its names.
    match module.as_str().map_or("", |module| module.split("._").next().unwrap_or(module).trim_start_matches('_')) {
        "main__" => {}
        "" | "builtins" => host().callee(&name, true),
        module => host().callee(&format!("{module}.{name}"), false),
    }
}
