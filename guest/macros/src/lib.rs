//! The two macros that builtins are written with.

mod natives;
mod trace;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Declares a unit struct whose `TABLE` holds each function of the `impl` block as a Python builtin.
///
/// `#[natives("list")]` names the class for error messages; a module's functions take no name.
///
/// - A first parameter called `this` is the receiver. One called `class` makes a class method, except in `__new__`.
/// - Parameters are converted by `FromValue`, and the result by `IntoValue`.
/// - They are positional-only up to one marked `#[named]`, and keyword-only from one marked `#[keyword]`.
/// - `Option<T>` may be left out or `None`; `Maybe<T>` may be left out; so may one with `#[default(…)]`.
/// - `&[Value]` takes the remaining positional arguments, and `Args` takes those and all the keywords.
/// - On a function: `#[name("…")]`, `#[getter]`, `#[setter]` (called `set_…`), `#[staticmethod]`.
#[proc_macro_attribute]
pub fn natives(owner: TokenStream, block: TokenStream) -> TokenStream {
    let owner = parse_macro_input!(owner as Option<syn::LitStr>).map(|owner| owner.value()).unwrap_or_default();
    natives::expand(&owner, parse_macro_input!(block)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Shows the cycle collector every field, except those marked `#[untraced]`.
#[proc_macro_derive(Trace, attributes(untraced))]
pub fn derive_trace(item: TokenStream) -> TokenStream {
    trace::expand(&parse_macro_input!(item)).into()
}
