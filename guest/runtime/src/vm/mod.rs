use crate::prelude::*;
pub fn call_function(_: &Ref<crate::types::function::Function>, _: &[Value], _: &[Value]) -> PyResult {
    unimplemented!()
}
pub fn current_globals() -> Option<Ref<Dict>> {
    None
}
pub fn is_caught(_: &Value, _: &Value) -> PyResult<bool> {
    unimplemented!()
}
pub use crate::types::function::Function as Traceback;
