//! Python source to register bytecode.

pub mod bytecode;
pub mod code_point;
