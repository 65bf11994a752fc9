//! Python source to register bytecode.
//!
//! `parse` makes a tree of bounded depth, `scope` resolves its names and finds the mistakes that the grammar
//! lets through, and `generate` turns it into instructions.

mod allowlist;
pub mod bytecode;
mod error;
mod fold;
mod generate;
mod literal;
mod parse;
mod scope;
mod stored;
mod tree;
mod unparse;

pub use allowlist::{FORMULA_FUNCTIONS, FUNCTION_SUFFIX, Mention, is_hidden_attribute};
pub use error::{CompileError, SyntaxKind};
pub use fuelbox_text::code_point;
pub use generate::marks::{Places, add_marks};
pub use stored::{load, load_unit, store, store_unit};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub mode: Mode<'a>,
    /// How deep brackets, blocks and prefix operators may nest.
    pub max_nesting: u32,
}

impl<'a> Options<'a> {
    pub const DEFAULT_MAX_NESTING: u32 = 200;

    pub fn new(mode: Mode<'a>) -> Self {
        Self { mode, max_nesting: Self::DEFAULT_MAX_NESTING }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode<'a> {
    /// Returns the value of a final expression statement. With a top-level `await`, the code is a coroutine.
    Program,
    /// An imported file.
    Module,
    /// A module without spans, docstrings, annotations, `if TYPE_CHECKING:` blocks or `__future__` imports.
    Library,
    /// The code's one parameter is the mapping of locals.
    Exec,
    /// As `Exec`, for one expression, whose value it returns.
    Eval,
    /// The expression profile: one expression, which may call only `functions`.
    Expression { functions: &'a [String] },
    /// As `Expression`, with the wider syntax and the functions of a formula.
    Formula { functions: &'a [String] },
}

/// Code, and the names that it needs if it is an `Expression` or a `Formula`.
pub struct Unit {
    pub code: bytecode::Code,
    pub mentions: Vec<Mention>,
}

pub fn compile(source: &str, options: &Options) -> Result<bytecode::Code, CompileError> {
    compile_unit(source, options).map(|unit| unit.code)
}

pub fn compile_unit(source: &str, options: &Options) -> Result<Unit, CompileError> {
    let mut tree = parse::parse(source, options)?;
    let mentions = allowlist::check(&mut tree, source, options.mode)?;
    let scopes = scope::analyse(&tree, source, options.mode)?;
    Ok(Unit { code: generate::generate(&tree, &scopes, source, options.mode)?, mentions })
}
