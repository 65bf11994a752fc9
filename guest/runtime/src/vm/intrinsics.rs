//! The functions behind `LoadIntrinsic`, which documents each.

use std::cell::OnceCell;

use fuelbox_compile::bytecode::Intrinsic;

use super::{current_globals, generator, patterns};
use crate::error::ignoring;
use crate::import;
use crate::prelude::*;
use crate::types::exception::{self, Exception};
use crate::types::function::Function;
use crate::types::native_function::NativeFunction;

static LOADED: Global<[OnceCell<Value>; 32]> = Global::new([const { OnceCell::new() }; 32]);

pub(super) fn load(intrinsic: Intrinsic) -> Value {
    let find = || match intrinsic {
        Intrinsic::AssertionError => Exc::AssertionError.get().into_value(),
        Intrinsic::StopAsyncIteration => Exc::StopAsyncIteration.get().into_value(),
        function => {
            let name = format!("{function:?}");
            let native = Intrinsics::TABLE.iter().find(|native| native.name == name);
            NativeFunction::new(native.expect("each has a function of its name"), None).into()
        }
    };
    LOADED[intrinsic as usize].get_or_init(find).clone()
}

fn namespace_or_globals(namespace: Option<Value>) -> Value {
    namespace.unwrap_or_else(|| current_globals().into_value())
}

fn call_typing(function: Name, arguments: &[Value]) -> PyResult {
    import::import("typing")?.call_method(function, arguments)
}

#[natives]
impl Intrinsics {
    fn BuildClass(body: &Ref<Function>, name: &Value, args: Args) -> PyResult {
        crate::object::build_class(body, name, args)
    }

    fn Import(name: &str, level: i64, wants_leaf: bool) -> PyResult {
        import::import_statement(name, level, wants_leaf)
    }

    fn ImportFrom(module: &Value, name: Name) -> PyResult {
        import::import_from(module, name)
    }

    fn ImportStar(module: &Value, namespace: Option<Value>) -> PyResult<()> {
        import::import_star(module, &namespace_or_globals(namespace))
    }

    fn Annotations(namespace: Option<Value>) -> PyResult {
        let (namespace, name) = (namespace_or_globals(namespace), name!("__annotations__"));
        if let Some(annotations) = ignoring(Exc::KeyError, namespace.get_item(name.as_value()))? {
            return Ok(annotations);
        }
        let annotations = Value::from(Dict::new());
        namespace.set_item(name.as_value(), annotations.clone())?;
        Ok(annotations)
    }

    fn ContextMethods(manager: &Value, is_async: bool) -> PyResult {
        let (enter, exit, kind) = match is_async {
            true => (name!("__aenter__"), name!("__aexit__"), "asynchronous "),
            false => (name!("__enter__"), name!("__exit__"), ""),
        };
        let missed = match (manager.special(enter)?, manager.special(exit)?) {
            (Some(enter), Some(exit)) => return Ok(tuple![enter, exit]),
            (Some(_), None) => format!(" (missed {exit} method)"),
            (None, _) => String::new(),
        };
        bail!(TypeError, "'{}' object does not support the {kind}context manager protocol{missed}", manager.type_name())
    }

    fn ExceptionInfo(exception: &Ref<Exception>) -> Value {
        tuple![exception.as_value().class(), exception, exception.traceback.get()]
    }

    fn AsyncIter(iterable: &Value) -> PyResult {
        let Some(iterator) = iterable.call_special(name!("__aiter__"), &[])? else {
            bail!(TypeError, "'async for' requires an object with __aiter__ method, got {}", iterable.type_name());
        };
        if iterator.class().lookup(name!("__anext__")).is_none() {
            let found = iterator.type_name();
            bail!(
                TypeError,
                "'async for' received an object from __aiter__ that does not implement __anext__: {found}"
            );
        }
        Ok(iterator)
    }

    fn AsyncNext(iterator: &Value) -> PyResult {
        let step = iterator.call_special(name!("__anext__"), &[])?.unwrap_or_default();
        if step.class().lookup(name!("__await__")).is_none() {
            bail!(TypeError, "'async for' received an invalid object from __anext__: {}", step.type_name());
        }
        generator::awaitable(&step)
    }

    fn Iter(iterable: &Value) -> PyResult {
        iterable.get_iter()
    }

    fn SequenceLength(subject: &Value) -> PyResult<i64> {
        if patterns::is_sequence(subject)? { subject.len() } else { Ok(-1) }
    }

    fn MappingLength(subject: &Value) -> PyResult<i64> {
        if patterns::is_mapping(subject)? { subject.len() } else { Ok(-1) }
    }

    fn MatchKeys(subject: &Value, keys: &Ref<Tuple>) -> PyResult<Option<Ref<Tuple>>> {
        patterns::match_keys(subject, keys)
    }

    fn MatchRest(subject: &Value, keys: &Ref<Tuple>) -> PyResult<Ref<Dict>> {
        let rest = Dict::new();
        rest.merge(subject)?;
        keys.iter().try_for_each(|key| rest.remove(key).map(drop))?;
        Ok(rest)
    }

    fn MatchClass(
        subject: &Value,
        class: &Value,
        positional: i64,
        keywords: &Ref<Tuple>,
    ) -> PyResult<Option<Ref<Tuple>>> {
        patterns::match_class(subject, class, positional as usize, keywords)
    }

    fn SplitGroup(exception: &Value, classes: &Value) -> PyResult {
        exception::split_for_clause(exception, classes)
    }

    fn MergeGroups(original: &Value, raised: &Value) -> PyResult {
        exception::merge_groups(original, raised)
    }

    fn TypeParameter(arguments: &[Value]) -> PyResult {
        call_typing(name!("_type_parameter"), arguments)
    }

    fn TypeAlias(arguments: &[Value]) -> PyResult {
        call_typing(name!("_type_alias"), arguments)
    }

    fn GenericBase(arguments: &[Value]) -> PyResult {
        call_typing(name!("_generic_base"), arguments)
    }
}
