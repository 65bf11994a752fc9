//! What the fuzz targets share. `docs/fuzzing.md` says what each one checks.

pub mod apart;
pub mod interpreter;
pub mod memory;
pub mod reference;
