//! The builtin types.

pub mod bytearray;
pub mod bytes;
pub mod cell;
pub mod complex;
pub mod descriptor;
pub mod dict;
pub mod exception;
pub mod float;
pub mod function;
pub mod generic_alias;
pub mod int;
pub mod list;
pub mod mapping_proxy;
pub mod memoryview;
pub mod method;
pub mod module;
pub mod native_function;
pub mod numeric;
pub mod singletons;
pub mod slice;
pub mod str;
pub mod tuple;
pub mod union;
