//! The instructions that the matcher runs.
//!
//! A program works on numbered slots: first the last group closed, then the two ends of each group, then
//! what its loops, atomic groups and lookarounds remember.

use crate::class::{ByteSet, Class};
use crate::text::{Case, Encoding};
use crate::tree::{Anchor, Greed};

pub const LAST_GROUP_SLOT: usize = 0;

/// The slot for the start of a group. The next one holds its end.
pub const fn group_slot(group: usize) -> usize {
    1 + 2 * group
}

pub struct Program {
    pub ops: Vec<Op>,
    pub slots: usize,
    pub encoding: Encoding,
}

/// The bytes that a path must start with, or `None` if it might succeed without taking one.
pub type Guard = Option<ByteSet>;

/// A repeat of a single character.
pub struct Run {
    pub class: Box<Class>,
    pub min: u32,
    pub max: u32,
    pub greed: Greed,
    pub follow: Guard,
}

/// Two paths in order of preference.
pub struct Fork {
    pub targets: [usize; 2],
    pub guards: [Guard; 2],
}

/// The head of a repeat that counts its rounds or may match nothing. Its body comes next and jumps back.
pub struct Loop {
    /// Holds the rounds begun. The next slot holds where the last optional round began.
    pub slot: usize,
    pub min: u32,
    pub max: u32,
    pub lazy: bool,
    pub exit: usize,
}

// An explicit tag is quicker to dispatch on than one packed into a field.
#[repr(u8)]
pub enum Op {
    Byte(u8),
    Bytes(Vec<u8>),
    Class(Box<Class>),
    Run(Box<Run>),
    Anchor(Anchor),
    Open(usize),
    Close(usize),
    Jump(usize),
    Fork(Box<Fork>),
    ResetLoop(usize),
    Loop(Box<Loop>),
    /// Begins an optional round of the loop with this slot.
    Round(usize),
    /// Remembers the height of the stack in a slot.
    Atomic(usize),
    /// Drops the choices made since the height in a slot.
    Commit(usize),
    /// Remembers the height of the stack in a slot and the position in the next, then steps back.
    Look {
        slot: usize,
        behind: u32,
        negated: bool,
        exit: usize,
    },
    /// The body of a lookaround has matched.
    LookEnd {
        slot: usize,
        negated: bool,
    },
    Backreference(usize, Case),
    IfGroup {
        group: usize,
        otherwise: usize,
    },
    Match,
}
