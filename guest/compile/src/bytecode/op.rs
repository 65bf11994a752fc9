//! The instruction set.
//!
//! An instruction is eight bytes: a tag, one spare byte, and up to three 16-bit operands.
//!
//! - A frame's registers hold the parameters, then the captured cells, then locals and temporaries.
//!   They start unbound. An instruction reads only bound registers unless it says otherwise.
//! - Operands are borrowed, and `dst` is written last, so it may be one of them.
//!   A register that is *consumed* is left unbound, so it must be a temporary.
//! - An `offset` counts instructions from the one that follows. A conditional jump is taken if its
//!   test comes out as `when`.
//! - A `site` indexes [`Code::sites`](super::Code::sites), and has an inline cache of its own.

use super::Intrinsic;

/// A register, held as its byte offset so that the VM need not scale it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u16);

impl Reg {
    /// How many registers a frame can have.
    pub const LIMIT: usize = 8191;

    pub const fn new(index: usize) -> Self {
        assert!(index <= Self::LIMIT);
        Self(index as u16 * 8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize / 8
    }

    #[inline(always)]
    pub const fn byte_offset(self) -> usize {
        self.0 as usize
    }

    /// The register `count` places after this one.
    #[inline(always)]
    pub const fn plus(self, count: u16) -> Self {
        Self(self.0 + count * 8)
    }
}

/// The `keywords` operand of a call that has none.
pub const NO_KEYWORDS: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Lt,
    Le,
    Eq,
    Ne,
    Gt,
    Ge,
}

/// The `!s`, `!r` or `!a` of a replacement field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    None,
    Str,
    Repr,
    Ascii,
}

/// What the frame does at an [`Op::Mark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Call,
    Line,
    /// It returns or yields.
    Leave,
    /// It is about to call something, whose name is found between this mark and the next.
    Pause,
    Proceed,
}

/// The construct that hands control to another iterator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delegation {
    YieldFrom,
    Await,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Op {
    Copy { dst: Reg, src: Reg },
    /// Consumes `src`, which may be unbound.
    Move { dst: Reg, src: Reg },
    /// Unbinds a register, releasing what it held.
    Clear { reg: Reg },
    LoadConst { dst: Reg, index: u32 },
    LoadInt { dst: Reg, value: i32 },
    LoadBool { value: bool, dst: Reg },
    LoadNone { dst: Reg },
    LoadIntrinsic { intrinsic: Intrinsic, dst: Reg },
    /// Raises `UnboundLocalError` if `reg` is unbound. `name` indexes `Code::names`.
    CheckBound { reg: Reg, name: u32 },

    /// Wraps the register's value in a new cell, which is empty if it was unbound.
    MakeCell { reg: Reg },
    /// `name` indexes `Code::names`. `is_free` chooses `NameError` over `UnboundLocalError`.
    LoadCell { is_free: bool, dst: Reg, cell: Reg, name: u16 },
    StoreCell { cell: Reg, src: Reg },
    /// Empties a cell, empty or not.
    ClearCell { cell: Reg },

    /// Looks in the globals, then the builtins.
    LoadGlobal { dst: Reg, site: u16 },
    StoreGlobal { src: Reg, site: u16 },
    DeleteGlobal { site: u16 },
    /// Looks in a class or `exec` namespace, and leaves `dst` unbound if the name is missing.
    TryName { dst: Reg, namespace: Reg, site: u16 },
    StoreName { namespace: Reg, src: Reg, site: u16 },
    DeleteName { namespace: Reg, site: u16 },

    GetAttr { dst: Reg, obj: Reg, site: u16 },
    /// A formula's attribute, which must be data.
    GetField { dst: Reg, obj: Reg, site: u16 },
    SetAttr { obj: Reg, src: Reg, site: u16 },
    DeleteAttr { obj: Reg, site: u16 },
    GetItem { dst: Reg, obj: Reg, key: Reg },
    GetItemInt { dst: Reg, obj: Reg, index: i16 },
    /// `key` indexes `Code::constants`.
    GetItemConst { dst: Reg, obj: Reg, key: u16 },
    /// `obj[start:stop]`. Consumes `bounds` and the register after it.
    GetSlice { dst: Reg, obj: Reg, bounds: Reg },
    SetItem { obj: Reg, key: Reg, src: Reg },
    DeleteItem { obj: Reg, key: Reg },

    Add { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Sub { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Mul { in_place: bool, dst: Reg, a: Reg, b: Reg },
    TrueDiv { in_place: bool, dst: Reg, a: Reg, b: Reg },
    FloorDiv { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Mod { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Pow { in_place: bool, dst: Reg, a: Reg, b: Reg },
    MatMul { in_place: bool, dst: Reg, a: Reg, b: Reg },
    And { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Or { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Xor { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Shl { in_place: bool, dst: Reg, a: Reg, b: Reg },
    Shr { in_place: bool, dst: Reg, a: Reg, b: Reg },
    AddInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    SubInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    MulInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    AndInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    /// `b` is positive.
    FloorDivInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    /// `b` is positive.
    ModInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    /// `b` is in `0..63`.
    ShrInt { in_place: bool, dst: Reg, a: Reg, b: i16 },
    Negative { dst: Reg, src: Reg },
    Positive { dst: Reg, src: Reg },
    Invert { dst: Reg, src: Reg },
    Not { dst: Reg, src: Reg },

    Compare { comparison: Comparison, dst: Reg, a: Reg, b: Reg },
    Is { negated: bool, dst: Reg, a: Reg, b: Reg },
    /// `a in b`.
    In { negated: bool, dst: Reg, a: Reg, b: Reg },

    Jump { offset: i32 },
    JumpIf { when: bool, src: Reg, offset: i32 },
    JumpIfNone { when: bool, src: Reg, offset: i32 },
    JumpIfBound { when: bool, src: Reg, offset: i32 },
    JumpIfLt { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfLe { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfEq { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfNe { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfGt { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfGe { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfLtInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfLeInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfEqInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfNeInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfGtInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfGeInt { when: bool, a: Reg, b: i16, offset: i16 },
    JumpIfIs { when: bool, a: Reg, b: Reg, offset: i16 },
    JumpIfIn { when: bool, a: Reg, b: Reg, offset: i16 },
    /// Tests the exception `a` against `b`, the class or tuple of an `except` clause.
    JumpIfCaught { when: bool, a: Reg, b: Reg, offset: i16 },

    /// Starts iterating over `src`. The state takes `iter` and the register after it.
    /// If `src` is `iter`, nothing else is left holding it.
    GetIter { iter: Reg, src: Reg },
    /// Ends a loop body: jumps with the next item in `dst`, or unbinds the state and falls through.
    ForNext { dst: Reg, iter: Reg, offset: i16 },
    /// Unpacks exactly two items. `src` is consumed if `consume` is set.
    UnpackPair { consume: bool, first: Reg, second: Reg, src: Reg },
    /// Unpacks exactly `count` items into the registers from `first` on.
    Unpack { first: Reg, src: Reg, count: u16 },
    /// Unpacks `before` items, a list of the surplus, and `after` items.
    UnpackStar { before: u8, first: Reg, src: Reg, after: u16 },

    /// Like every `Build…`, consumes its registers from `first` on.
    BuildList { dst: Reg, first: Reg, count: u16 },
    BuildTuple { dst: Reg, first: Reg, count: u16 },
    BuildSet { dst: Reg, first: Reg, count: u16 },
    /// Takes `count` keys and as many values, alternating.
    BuildDict { dst: Reg, first: Reg, count: u16 },
    /// Takes start, stop and step.
    BuildSlice { dst: Reg, first: Reg },
    /// Joins strings.
    BuildString { dst: Reg, first: Reg, count: u16 },
    ListAppend { list: Reg, src: Reg },
    /// `[*src]`.
    ListExtend { list: Reg, src: Reg },
    ListToTuple { dst: Reg, list: Reg },
    SetAdd { set: Reg, src: Reg },
    SetUpdate { set: Reg, src: Reg },
    DictInsert { dict: Reg, key: Reg, value: Reg },
    /// `{**src}`.
    DictUpdate { dict: Reg, src: Reg },
    /// `callee(**src)`: a repeated key is an error that names the callee.
    MergeKeywords { dict: Reg, src: Reg, callee: Reg },
    Format { conversion: Conversion, dst: Reg, src: Reg },
    FormatWith { conversion: Conversion, dst: Reg, src: Reg, spec: Reg },

    /// Makes a function of `Code::children[child]`. With `has_parts`, consumes three registers from `parts` on,
    /// each possibly `None`: a tuple of defaults, a dict of keyword-only defaults, a dict of annotations.
    MakeFunction { has_parts: bool, dst: Reg, child: u16, parts: Reg },
    /// Consumes the callee in `base` and the `count` arguments after it. `keywords` is [`NO_KEYWORDS`],
    /// or the index of a constant tuple that names the last arguments.
    Call { count: u8, dst: Reg, base: Reg, keywords: u16 },
    /// Fills `base` and the register after it for `CallMethod`. `obj` may be either of them.
    LoadMethod { base: Reg, obj: Reg, site: u16 },
    /// As `Call`, with the arguments after the two registers of `LoadMethod`.
    CallMethod { count: u8, dst: Reg, base: Reg, keywords: u16 },
    /// Consumes three registers: the callee, any iterable of arguments, and a dict of keywords or `None`.
    CallSpread { dst: Reg, base: Reg },
    Return { src: Reg },
    ReturnNone,

    /// Yields `src`, and puts what is sent back in `dst`.
    Yield { dst: Reg, src: Reg },
    /// Gets the iterator that `Delegate` drives.
    GetDelegate { delegation: Delegation, dst: Reg, src: Reg },
    /// Drives `iter` to its end, passing on what it yields, then consumes it and leaves its result in `dst`.
    /// `dst` is a temporary other than `iter`, and holds `None` on entry.
    Delegate { dst: Reg, iter: Reg },

    Raise { src: Reg },
    RaiseFrom { src: Reg, cause: Reg },
    /// A bare `raise`.
    RaiseHandled,
    /// Lets a caught exception go on its way, with no new context or traceback entry. Consumes `src`.
    Reraise { src: Reg },

    /// Reports to the profiler. Only [`add_marks`](crate::add_marks) emits it.
    Mark { mark: Mark, place: u32 },
}

const _: () = assert!(size_of::<Op>() == 8);
