//! The walk that records what each scope does with each name.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, Mod, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Kind, Place, Role, Scope, ScopeId, Scopes, Symbol, TOP, flag};
use crate::{CompileError, Mode};

/// Bounds the recursion of this pass, and so of code generation.
const MAX_DEPTH: usize = 450;

pub(super) struct Collector<'a> {
    pub source: &'a str,
    pub mode: Mode<'a>,
    pub found: Scopes<'a>,
    pub current: ScopeId,
    pub context: Context,
    /// Where the `__future__` imports at the top end.
    pub future_end: TextSize,
    depth: usize,
    error: Option<CompileError>,
}

/// What surrounds the current node in its scope.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub in_loop: bool,
    /// An `except*` clause is nearer than any loop.
    pub loop_is_outside_except_star: bool,
    pub in_except_star: bool,
    pub in_iterable: bool,
    /// The first `return` with a value, which an async generator may not have.
    pub value_return: Option<TextRange>,
}

pub(super) fn collect<'a>(tree: &'a Mod, source: &'a str, mode: Mode<'a>) -> Result<Scopes<'a>, CompileError> {
    let kind = if matches!(mode, Mode::Exec | Mode::Eval) { Kind::Dynamic } else { Kind::Module };
    let mut collector = Collector {
        source,
        mode,
        found: Scopes { scopes: vec![Scope { kind, ..Scope::default() }], ..Scopes::default() },
        current: TOP,
        context: Context::default(),
        future_end: TextSize::default(),
        depth: 0,
        error: None,
    };
    match tree {
        Mod::Module(module) => {
            collector.future_imports(&module.body);
            collector.visit_body(&module.body);
        }
        Mod::Expression(root) => collector.visit_expr(&root.body),
    }
    collector.error.map_or(Ok(collector.found), Err)
}

impl<'a> Visitor<'a> for Collector<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.deeper(1, |this| this.statement(statement));
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.deeper(1, |this| this.expression(expr));
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        self.deeper(1, |this| this.pattern(pattern));
    }
}

impl<'a> Collector<'a> {
    pub fn deeper(&mut self, levels: usize, visit: impl FnOnce(&mut Self)) {
        if self.depth + levels > MAX_DEPTH {
            self.error.get_or_insert(CompileError::TooDeep);
            return;
        }
        self.depth += levels;
        visit(self);
        self.depth -= levels;
    }

    pub fn fail(&mut self, message: impl Into<String>, at: impl Ranged) {
        self.error.get_or_insert_with(|| CompileError::syntax(message, at));
    }

    pub fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.found.scopes[self.current]
    }

    /// The current scope, then those around it.
    pub fn enclosing(&self) -> impl Iterator<Item = (ScopeId, &Scope<'a>)> {
        let scopes = &self.found.scopes;
        std::iter::successors(Some(self.current), |&id| (id != TOP).then(|| scopes[id].parent))
            .map(|id| (id, &scopes[id]))
    }

    pub fn in_scope(&mut self, kind: Kind, node: TextRange, role: Role, visit: impl FnOnce(&mut Self)) {
        let (parent, id) = (self.current, self.found.scopes.len());
        let frame = if matches!(kind, Kind::Comprehension(_)) { self.scope().frame } else { id };
        let mangler = self.scope().mangler;
        self.found.scopes.push(Scope { kind, parent, frame, mangler, ..Scope::default() });
        self.found.by_node.insert((node, role), id);
        let inner = Context { in_iterable: self.context.in_iterable, ..Context::default() };
        let outer = std::mem::replace(&mut self.context, inner);
        self.current = id;
        self.deeper(1, visit);
        self.current = parent;
        self.context = outer;
    }

    /// The entry for a name, as the current scope spells it, in any scope.
    pub fn symbol_in(&mut self, scope: ScopeId, name: &'a str) -> &mut Symbol<'a> {
        let name = self.scope().mangler.mangle(name);
        let scope = &mut self.found.scopes[scope];
        let index = *scope.symbol_index.entry(name.clone()).or_insert(scope.symbols.len());
        if index == scope.symbols.len() {
            scope.symbols.push(Symbol { name, flags: 0, declaration: TextRange::default(), place: Place::default() });
        }
        &mut scope.symbols[index]
    }

    pub fn symbol(&mut self, name: &'a str) -> &mut Symbol<'a> {
        self.symbol_in(self.current, name)
    }

    pub fn use_name(&mut self, name: &'a str) {
        let symbol = self.symbol(name);
        symbol.flags |=
            if symbol.flags & flag::BOUND == 0 { flag::USED | flag::USED_BEFORE_ASSIGNED } else { flag::USED };
    }

    pub fn assign(&mut self, name: &'a str, at: TextRange) {
        self.check_assignable(name, at);
        self.symbol(name).flags |= flag::ASSIGNED;
    }

    pub fn check_assignable(&mut self, name: &str, at: TextRange) {
        if name == "__debug__" {
            self.fail("cannot assign to __debug__", at);
        }
    }
}
