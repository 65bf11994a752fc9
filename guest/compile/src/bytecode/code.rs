//! A compiled function, class body or module, as plain data.

use super::{Op, Reg};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub name: String,
    pub qualified_name: String,
    pub doc: Option<String>,
    pub kind: CodeKind,
    pub scope: ScopeKind,
    /// The byte offset of the definition in the source.
    pub position: u32,
    pub parameters: Parameters,
    /// Every register that an instruction touches is below this.
    pub register_count: u16,
    /// Never runs off its end.
    pub ops: Vec<Op>,
    /// One for each instruction, or none at all in library code.
    pub spans: Vec<Span>,
    pub constants: Vec<Constant>,
    pub names: Vec<String>,
    /// Each site's index into `names`.
    pub sites: Vec<u32>,
    /// Sorted by `start`. Instructions before the first have no handler.
    pub regions: Vec<Region>,
    /// The parameters in register order, then the other variables.
    pub variables: Vec<Variable>,
    pub children: Vec<Child>,
}

/// What calling the code gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodeKind {
    #[default]
    Plain,
    Generator,
    Coroutine,
    AsyncGenerator,
}

/// What `locals()` means in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScopeKind {
    /// The globals.
    #[default]
    Module,
    /// The mapping that is its one parameter.
    Namespace,
    /// Its variables.
    Function,
}

/// Registers hold the positional parameters, the keyword-only ones, `*args`, then `**kwargs`.
/// The cells of [`Child::captures`] come next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parameters {
    /// Includes the positional-only ones.
    pub positional: u16,
    pub positional_only: u16,
    pub keyword_only: u16,
    pub star_args: bool,
    pub star_keywords: bool,
}

impl Parameters {
    pub fn count(&self) -> usize {
        usize::from(self.positional + self.keyword_only) + usize::from(self.star_args) + usize::from(self.star_keywords)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Indexes `Code::names`.
    pub name: u32,
    pub reg: Reg,
    pub storage: Storage,
    /// The instructions in which it exists: all of them, unless it belongs to an inlined comprehension.
    pub live: std::ops::Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register,
    /// A cell that this code makes.
    Cell,
    /// A cell captured from the enclosing code.
    Free,
}

/// How exceptions behave from `start` up to the next region. Entering a `try` costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub start: u32,
    pub handler: Option<Handler>,
    /// The register with the exception being handled here, for `sys.exception()`, a bare `raise` and `__context__`.
    /// It may hold something else or be unbound, as in a `finally` that was reached normally.
    pub handling: Option<Reg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub target: u32,
    /// Receives the exception. Every register above it is unbound first.
    pub exception: Reg,
}

/// The source of an instruction, in byte offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// The operator, call parentheses or subscript that a traceback marks with `^`. May be empty.
    pub focus_start: u32,
    pub focus_end: u32,
    /// CPython draws no carets for the call in `return f(x)` or `y = f(x)`.
    pub plain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    /// Digits alone: no sign, prefix or underscore.
    BigInt {
        digits: String,
        radix: u32,
    },
    Float(f64),
    Imaginary(f64),
    /// Lone surrogates are held as [`crate::code_point`] describes.
    Str(String),
    Bytes(Vec<u8>),
    Tuple(Vec<Constant>),
    /// To iterate in CPython's order, build a set of these, then another from that one's items.
    FrozenSet(Vec<Constant>),
}

/// A nested function or class body.
#[derive(Clone, Debug, PartialEq)]
pub struct Child {
    /// The parent's registers that hold the cells it captures.
    pub captures: Vec<Reg>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Compiled(Box<Code>),
    /// Library code stays encoded until its first call, which keeps imports quick.
    Stored(&'static [u8]),
}
