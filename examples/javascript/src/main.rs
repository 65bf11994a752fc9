//! `js FILE`, `js -e CODE` or `js -`: runs JavaScript as a module, so `await` works at the top level.

mod globals;
mod rejections;

use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::{env, fs, io};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::{Context, JsError, JsResult, Module, Source, js_error};
use rejections::Rejections;

const USAGE: &str = "usage: js [FILE | -e CODE | -] [ARGUMENT]...";

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let result = source(&mut arguments)
        .and_then(|(name, code)| run(&name, &code, arguments).map_err(|error| format!("Uncaught {error}")));
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// The name and the text of the code that the first arguments choose.
fn source(arguments: &mut impl Iterator<Item = String>) -> Result<(String, String), String> {
    let (name, code) = match arguments.next().as_deref() {
        None | Some("-") => ("<stdin>".to_owned(), io::read_to_string(io::stdin())),
        Some("-e") => ("<code>".to_owned(), Ok(arguments.next().ok_or(USAGE)?)),
        Some(option) if option.starts_with('-') => return Err(USAGE.to_owned()),
        Some(path) => (path.to_owned(), fs::read_to_string(path)),
    };
    let code = code.map_err(|error| format!("js: {name}: {error}"))?;
    Ok((name, code))
}

fn run(name: &str, code: &str, arguments: impl Iterator<Item = String>) -> JsResult<()> {
    let rejections = Rc::new(Rejections::default());
    let context = &mut Context::builder().host_hooks(Rc::clone(&rejections)).build()?;
    globals::install(arguments, context)?;

    let module = Module::parse(Source::from_bytes(code).with_path(Path::new(name)), None, context)?;
    let finished = module.load_link_evaluate(context);
    context.run_jobs()?;
    match (finished.state(), rejections.first_unhandled()) {
        (PromiseState::Rejected(reason), _) | (_, Some(reason)) => Err(JsError::from_opaque(reason)),
        (PromiseState::Pending, None) => Err(js_error!(Error: "the code awaits a promise that nothing can settle")),
        (PromiseState::Fulfilled(_), None) => Ok(()),
    }
}
