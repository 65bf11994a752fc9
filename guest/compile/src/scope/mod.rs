//! Where each name lives, and the mistakes that the grammar lets through.

mod collect;
mod definitions;
mod expressions;
mod patterns;
mod resolve;
mod statements;

use std::borrow::Cow;
use std::collections::BTreeSet;

use ruff_python_ast::{Mod, TypeParams};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;

pub use patterns::captures;

use crate::{CompileError, Mode};

pub type ScopeId = usize;
pub type VariableId = usize;

pub const TOP: ScopeId = 0;
/// The hidden variable that passes a generic class its type parameters.
pub const TYPE_PARAMETERS: &str = ".type_params";

pub fn analyse<'a>(tree: &'a Mod, source: &'a str, mode: Mode<'a>) -> Result<Scopes<'a>, CompileError> {
    let mut scopes = collect::collect(tree, source, mode)?;
    scopes.resolve()?;
    Ok(scopes)
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// Each comes after the one that encloses it.
    pub scopes: Vec<Scope<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub has_future_annotations: bool,
    by_node: FxHashMap<(TextRange, Role), ScopeId>,
}

impl Scopes<'_> {
    pub fn of(&self, node: impl Ranged, role: Role) -> ScopeId {
        self.by_node[&(node.range(), role)]
    }
}

/// Tells apart the scopes of one node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Body,
    TypeParameters,
    /// A lazily evaluated bound, default or alias value.
    Thunk,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Module,
    /// The top of `exec` or `eval`.
    Dynamic,
    Class,
    Function,
    Generator,
    /// Runs in the frame of the scope around it. Holds its name for error messages.
    Comprehension(&'static str),
    /// Type parameters or a thunk. Holds its name for error messages.
    Annotation(&'static str),
}

#[derive(Default)]
pub struct Scope<'a> {
    pub kind: Kind,
    pub parent: ScopeId,
    /// The scope whose code runs this one: itself, unless it is a comprehension.
    pub frame: ScopeId,
    pub mangler: Mangler<'a>,
    pub is_async: bool,
    pub is_generator: bool,
    pub has_annotations: bool,
    /// Its own variables, parameters first.
    pub variables: Vec<VariableId>,
    /// The variables of other frames that it or its children use.
    pub free: Vec<VariableId>,
    /// A class's cell for itself.
    pub class_cell: Option<VariableId>,
    /// A class's cell for its namespace, which its annotation scopes read.
    pub namespace_cell: Option<VariableId>,
    /// What a class's methods assign to `self`.
    pub static_attributes: BTreeSet<&'a str>,
    symbols: Vec<Symbol<'a>>,
    symbol_index: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> Scope<'a> {
    /// Where a mangled name lives.
    pub fn place(&self, name: &str) -> Place {
        self.symbol(name).map_or(Place::default(), |symbol| symbol.place)
    }

    pub fn binds(&self, name: &str) -> bool {
        self.flags(name) & flag::BOUND != 0
    }

    pub fn declares_global(&self, name: &str) -> bool {
        self.flags(name) & flag::GLOBAL != 0
    }

    fn symbol(&self, name: &str) -> Option<&Symbol<'a>> {
        self.symbol_index.get(name).map(|&index| &self.symbols[index])
    }

    fn flags(&self, name: &str) -> u16 {
        self.symbol(name).map_or(0, |symbol| symbol.flags)
    }
}

struct Symbol<'a> {
    name: Cow<'a, str>,
    flags: u16,
    /// Its `global` or `nonlocal` statement.
    declaration: TextRange,
    place: Place,
}

mod flag {
    pub const USED: u16 = 1;
    pub const ASSIGNED: u16 = 1 << 1;
    pub const PARAMETER: u16 = 1 << 2;
    pub const ANNOTATED: u16 = 1 << 3;
    pub const DELETED: u16 = 1 << 4;
    pub const WALRUS: u16 = 1 << 5;
    pub const USED_BEFORE_ASSIGNED: u16 = 1 << 6;
    pub const GLOBAL: u16 = 1 << 7;
    pub const NONLOCAL: u16 = 1 << 8;
    /// A comprehension assigns to it in an outer scope.
    pub const ASSIGNED_OUTSIDE: u16 = 1 << 9;
    pub const BOUND: u16 = ASSIGNED | PARAMETER;
}

/// Where a scope finds a name.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// A namespace that is searched first.
    pub namespace: Option<Namespace>,
    /// `None` stands for the globals.
    pub variable: Option<VariableId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    /// The frame's own, which also takes the assignments unless there is a variable.
    Own,
    /// That of the enclosing class, in this cell.
    OfClass(VariableId),
}

#[derive(Default)]
pub struct Variable<'a> {
    pub name: Cow<'a, str>,
    pub scope: ScopeId,
    pub is_captured: bool,
    /// It can become unbound again.
    pub is_deleted: bool,
    /// It can change in the middle of an expression.
    pub is_walrus_target: bool,
    pub is_used_before_assigned: bool,
}

/// Rewrites `__private` names inside a class.
#[derive(Clone, Copy, Default)]
pub struct Mangler<'a> {
    class: &'a str,
    /// In the header of a generic class, only its type parameters are private.
    only: Option<&'a TypeParams>,
}

impl Mangler<'_> {
    pub fn mangle<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if !name.starts_with("__") || name.ends_with("__") || name.contains('.') {
            return name.into();
        }
        let class = self.class.trim_start_matches('_');
        let is_exempt = self.only.is_some_and(|only| only.iter().all(|parameter| parameter.name().as_str() != name));
        if class.is_empty() || is_exempt { name.into() } else { format!("_{class}{name}").into() }
    }
}
