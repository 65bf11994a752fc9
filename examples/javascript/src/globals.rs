//! What scripts have beyond the language: `console`, `files` and `args`.

use std::fs;
use std::io::{self, Write};

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::ObjectInitializer;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::Attribute;
use boa_engine::{Context, JsArgs, JsError, JsResult, JsString, JsValue, NativeFunction, js_error};

pub fn install(arguments: impl Iterator<Item = String>, context: &mut Context) -> JsResult<()> {
    let console = object(&[("log", log), ("info", log), ("warn", error), ("error", error)], context);
    let files = object(&[("read", read), ("write", write), ("list", list)], context);
    let arguments = strings(arguments, context);
    [("console", console), ("files", files), ("args", arguments)]
        .into_iter()
        .try_for_each(|(name, value)| context.register_global_property(JsString::from(name), value, Attribute::all()))
}

fn object(functions: &[(&str, NativeFunctionPointer)], context: &mut Context) -> JsValue {
    let mut object = ObjectInitializer::new(context);
    for &(name, function) in functions {
        object.function(NativeFunction::from_fn_ptr(function), JsString::from(name), 0);
    }
    object.build().into()
}

fn strings(items: impl IntoIterator<Item = String>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items.into_iter().map(|item| JsString::from(item).into()), context).into()
}

fn log(_: &JsValue, values: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    print(io::stdout(), values)
}

fn error(_: &JsValue, values: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    print(io::stderr(), values)
}

fn print(mut stream: impl Write, values: &[JsValue]) -> JsResult<JsValue> {
    let show = |value: &JsValue| {
        value.as_string().map_or_else(|| value.display().to_string(), |text| text.to_std_string_lossy())
    };
    let line = values.iter().map(show).collect::<Vec<_>>().join(" ") + "\n";
    stream.write_all(line.as_bytes()).map_err(JsError::from_rust)?;
    Ok(JsValue::undefined())
}

fn read(_: &JsValue, values: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    Ok(JsString::from(with_path(values, |path| fs::read_to_string(path))?).into())
}

fn write(_: &JsValue, values: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    let contents = text(values.get_or_undefined(1), "the contents")?;
    with_path(values, |path| fs::write(path, contents))?;
    Ok(JsValue::undefined())
}

fn list(_: &JsValue, values: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    let names: Vec<_> = with_path(values, |path| fs::read_dir(path)?.map(name).collect())?;
    Ok(strings(names, context))
}

/// Applies `action` to the first argument, and throws its error with that path.
fn with_path<T>(values: &[JsValue], action: impl FnOnce(&str) -> io::Result<T>) -> JsResult<T> {
    let path = text(values.get_or_undefined(0), "the path")?;
    action(&path).map_err(|error| js_error!(Error: "{}: {}", path, error))
}

fn text(value: &JsValue, what: &str) -> JsResult<String> {
    let text = value.as_string().ok_or_else(|| js_error!(TypeError: "{} must be a string", what))?;
    Ok(text.to_std_string_lossy())
}
