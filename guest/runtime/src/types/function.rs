use crate::prelude::*;
#[derive(Trace)]
pub struct Function {
    pub globals: Ref<Dict>,
}
payload!(Function, FUNCTION, Function);
pub static FUNCTION: ClassDef = ClassDef::new::<Function>("function");
impl Function {
    pub fn code(&self) -> &fuelbox_compile::bytecode::Code {
        unimplemented!()
    }
}
