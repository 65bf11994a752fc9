//! What an expression may say, and which names it uses.

mod basic;
mod formula;
mod vocabulary;

use ruff_python_ast::name::Name;
use ruff_python_ast::{ExprName, Mod};
use ruff_text_size::TextSize;
use rustc_hash::FxHashSet;

pub use self::vocabulary::{FORMULA_FUNCTIONS, is_hidden_attribute};
use crate::{CompileError, Mode, tree};

/// A formula finds a function under its name followed by this, so that an input may have the same name.
pub const FUNCTION_SUFFIX: &str = "()";

/// It marks an attribute that is read as data.
pub(crate) const FIELD_PREFIX: char = '.';

/// The first use of a name that the expression does not bind itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub name: String,
    /// Its byte offset.
    pub at: u32,
    pub is_function: bool,
}

#[derive(Default)]
struct Mentions {
    list: Vec<Mention>,
    seen: FxHashSet<(Name, bool)>,
}

impl Mentions {
    fn add(&mut self, node: &ExprName, is_function: bool) {
        if self.seen.insert((node.id.clone(), is_function)) {
            self.list.push(Mention { name: node.id.to_string(), at: node.range.start().into(), is_function });
        }
    }
}

/// Any other mode has no allowlist, and no mentions.
pub fn check(tree: &mut Mod, source: &str, mode: Mode<'_>) -> Result<Vec<Mention>, CompileError> {
    let mut found = Mentions::default();
    match (tree, mode) {
        (Mod::Expression(root), Mode::Expression { functions }) => {
            basic::check(&root.body, source, functions, &mut found)?;
        }
        (Mod::Expression(root), Mode::Formula { functions }) => {
            formula::check(&mut root.body, source, functions, &mut found)?;
        }
        _ => {}
    }
    Ok(found.list)
}

pub fn refused_statement(source: &str, at: TextSize) -> CompileError {
    refusal("statement", source, at, "only a single expression is allowed")
}

fn refusal(what: &str, source: &str, at: TextSize, allowed: &str) -> CompileError {
    let line = tree::line_number(source, at);
    let column = tree::line_before(source, at).chars().count() + 1;
    let message = format!("disallowed {what} at line {line}, column {column}: {allowed}");
    CompileError::Disallowed { message, at: at.into() }
}
