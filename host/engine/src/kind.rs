//! The kinds of guest.

/// What a guest is like, which decides the engine's settings and the form of its snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuestKind {
    /// It starts small, so a snapshot is a copy of all its state.
    Interpreter,
    /// It starts with tens of megabytes, so a snapshot holds only the pages that have changed. It may throw
    /// exceptions, and so needs that feature of this crate.
    Runtime,
    /// A WASI program. Nothing is known of it, so it is never pooled, and has no snapshots.
    Program,
}

impl GuestKind {
    /// How many memories an instance has. Exceptions are kept in one of their own.
    pub fn memories(self) -> u32 {
        match self {
            Self::Interpreter => 1,
            Self::Runtime => 2,
            Self::Program => 9,
        }
    }
}
