//! Where fuel goes.

mod frames;
mod profiler;
mod results;
#[cfg(test)]
mod tests;

pub(crate) use profiler::Profiler;
pub use results::{Cost, FrameFuel, FrameKind, FuelVersion, FunctionFuel, Phases, Profile, StackFuel};
