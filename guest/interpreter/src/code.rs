//! `_code`: what saving a session needs in order to take a function apart, and to put one together.

use fuelbox_compile::Mode;
use fuelbox_runtime::host::{Channel, host};
use fuelbox_runtime::import::modules;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Bytes;
use fuelbox_runtime::types::function::Function;
use fuelbox_runtime::vm::Code;

static CODE: ModuleDef = ModuleDef::new("_code").functions(&[CodeFunctions::TABLE]);

pub fn install() -> PyResult<()> {
    modules().set_name(Name::new(CODE.name), Module::from_definition(&CODE)?.into());
    Ok(())
}

#[natives]
impl CodeFunctions {
    /// To standard output, whatever has become of `sys.stdout`.
    fn write(data: &Ref<Bytes>) {
        host().write(Channel::Stdout, data);
    }

    /// The name and the text of its file. The library has no text.
    fn source_of(code: &Ref<Code>) -> Option<Value> {
        let source = &code.source;
        (!source.text().is_empty()).then(|| tuple![source.file_name.as_str(), source.text()])
    }

    /// The code of every function and class in the text.
    fn compile_all(file_name: &str, text: &str) -> PyResult<Vec<Value>> {
        let (mut found, mut pending) = (Vec::new(), vec![Code::compile(file_name, text, Mode::Program)?]);
        while let Some(code) = pending.pop() {
            found.extend(code.children().map(Ref::to_value));
            pending.extend(code.children().cloned());
        }
        Ok(found)
    }

    /// It orders the functions that begin on one line.
    fn position(code: &Ref<Code>) -> u32 {
        code.position
    }

    fn function(code: &Ref<Code>, globals: &Ref<Dict>, cells: &Ref<Tuple>) -> PyResult {
        Function::with_closure(code.clone(), globals.clone(), cells)
    }
}
