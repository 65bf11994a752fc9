//! What the compiler makes and the VM runs.

mod code;
mod intrinsic;
mod op;

pub use code::*;
pub use intrinsic::Intrinsic;
pub use op::*;
