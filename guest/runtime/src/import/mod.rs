//! `import`. The library comes first, so a file on a mount can never stand in for one of its modules.

mod files;
mod library;

use std::cell::OnceCell;

pub use library::{Library, install, library_names};

use crate::prelude::*;
use crate::types::function::Function;
use crate::vm::{Code, current_globals};

/// What programs import when they want to make a request.
const NETWORK_MODULES: &[&str] = &["aiohttp", "http.client", "httpx", "socket", "ssl", "urllib3"];
const HTTP_HINT: &str = " For HTTP, call the builtins http_get(url, headers=None) and \
    http_request(method, url, headers=None, body=None, json=None), or use requests or urllib.request.";

/// `sys.modules`.
pub fn modules() -> &'static Ref<Dict> {
    static MODULES: Global<OnceCell<Ref<Dict>>> = Global::new(OnceCell::new());
    MODULES.get_or_init(Dict::new)
}

/// The module of this full name, imported if need be.
pub fn import(name: &str) -> PyResult {
    try_import(name)?.ok_or_else(|| not_found(name))
}

fn loaded(name: &str) -> Option<Value> {
    modules().get_name(Name::new(name))
}

fn try_import(name: &str) -> PyResult<Option<Value>> {
    if let Some(module) = loaded(name) {
        return Ok(module.non_none().cloned());
    }
    let _nested = limits::nest("")?;
    let (parent, leaf) = match name.rsplit_once('.') {
        Some((parent, leaf)) => (Some(import(parent)?), leaf),
        None => (None, name),
    };
    // Importing the parent may have imported this too.
    if loaded(name).is_none() && !library::load(name)? {
        let folders = match &parent {
            Some(parent) => parent.own_attr(name!("__path__")),
            None => import("sys")?.own_attr(name!("path")),
        };
        if !folders.map_or(Ok(false), |folders| files::load(name, leaf, &folders))? {
            return Ok(None);
        }
    }
    let module = loaded(name);
    if let (Some(parent), Some(module)) = (parent, &module) {
        parent.set_own_attr(Name::new(leaf), module.clone());
    }
    Ok(module)
}

/// Makes a module and runs its code. A package has the folders that its submodules are in.
fn execute(name: &str, code: Option<Ref<Code>>, file: Option<&str>, folders: Option<Vec<Value>>) -> PyResult<()> {
    let module = Module::named(name);
    module.define(
        "__package__",
        if folders.is_some() { name } else { name.rsplit_once('.').map_or("", |(package, _)| package) },
    );
    if let Some(folders) = folders {
        module.define("__path__", folders);
    }
    if let Some(file) = file {
        module.define("__file__", file);
    }
    modules().set_name(Name::new(name), module.to_value());
    let Some(code) = code else { return Ok(()) };
    module.define("__doc__", code.doc.as_deref());
    let result = Function::top_level(code, module.globals.clone()).call(&[]);
    result.map(drop).inspect_err(|_| drop(modules().remove_name(Name::new(name))))
}

fn not_found(name: &str) -> Raised {
    let is_plain = |parent: &&str| loaded(parent).is_some_and(|parent| parent.own_attr(name!("__path__")).is_none());
    let parent = name.rsplit_once('.').map(|(parent, _)| parent).filter(is_plain);
    let reason = parent.map(|parent| format!("; '{parent}' is not a package")).unwrap_or_default();
    let raised = error!(ModuleNotFoundError, "No module named '{name}'{reason}");
    let exception = raised.peek();
    exception.set_detail("name", name);
    exception.set_detail("msg", exception.args().first());
    let available = library_names().join(", ");
    let instead = if NETWORK_MODULES.contains(&name) { HTTP_HINT } else { "" };
    let note = format!(
        "'{name}' is not available in this sandbox, and nothing can be installed.{instead} Available: {available}."
    );
    exception.as_value().set_own_attr(name!("__notes__"), vec![note.into_value()].into_value());
    raised
}

pub(crate) fn import_statement(name: &str, level: i64, wants_leaf: bool) -> PyResult {
    if level > 0 {
        return import(&resolve_relative(name, level)?);
    } else if name.is_empty() {
        bail!(ValueError, "Empty module name");
    }
    let module = import(name)?;
    match name.split_once('.') {
        Some((top, _)) if !wants_leaf => import(top),
        _ => Ok(module),
    }
}

fn resolve_relative(name: &str, level: i64) -> PyResult<String> {
    let package = current_globals().and_then(|globals| globals.get_name(name!("__package__"))).unwrap_or_default();
    let Some(mut package) = package.as_str().filter(|package| !package.is_empty()) else {
        bail!(ImportError, "attempted relative import with no known parent package");
    };
    for _ in 1..level {
        (package, _) = package
            .rsplit_once('.')
            .ok_or_else(|| error!(ImportError, "attempted relative import beyond top-level package"))?;
    }
    Ok(if name.is_empty() { package.to_owned() } else { format!("{package}.{name}") })
}

pub(crate) fn import_from(module: &Value, name: Name) -> PyResult {
    if let Some(found) = module.own_attr(name) {
        return Ok(found);
    }
    let module_name = module.own_attr(name!("__name__")).unwrap_or_default().to_str()?;
    let full_name = format!("{module_name}.{name}");
    // A library package's `__getattr__` may be what is asking for its submodule.
    if library::has(&full_name) {
        return import(&full_name);
    } else if let Some(found) = module.get_attr_opt(name)? {
        return Ok(found);
    } else if module.own_attr(name!("__path__")).is_some()
        && let Some(submodule) = try_import(&full_name)?
    {
        return Ok(submodule);
    }
    let file = module.own_attr(name!("__file__")).unwrap_or_default();
    let place = file.as_str().unwrap_or("unknown location");
    let raised = error!(ImportError, "cannot import name '{name}' from '{module_name}' ({place})");
    let exception = raised.peek();
    exception.set_detail("msg", exception.args().first());
    exception.set_detail("name", module_name);
    exception.set_detail("name_from", name);
    exception.set_detail("path", file);
    Err(raised)
}

pub(crate) fn import_star(module: &Value, namespace: &Value) -> PyResult<()> {
    let names = match module.get_attr_opt(name!("__all__"))? {
        Some(names) => names.to_vec()?,
        None => {
            let mut names = module.get_attr(name!("__dict__"))?.to_vec()?;
            names.retain(|name| name.as_str().is_some_and(|name| !name.starts_with('_')));
            names
        }
    };
    names.iter().try_for_each(|name| namespace.set_item(name, import_from(module, Name::of(&name.to_str()?))?))
}

/// The candidate that a misspelt name was probably meant to be, as `traceback` judges it.
pub(crate) fn closest_name(wrong: &str, candidates: Vec<Value>) -> Option<Ref<Str>> {
    let closest =
        import("traceback._hints").ok()?.call_method(name!("_nearest"), &[wrong.into_value(), candidates.into_value()]);
    closest.ok()?.downcast().cloned()
}
