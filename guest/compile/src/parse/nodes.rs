//! Finds expressions by position in the tree that the parser recovered from a mistake.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{Expr, Mod};
use ruff_text_size::{Ranged, TextSize};

struct Search<'a> {
    offset: TextSize,
    pending: Vec<&'a Expr>,
}

impl<'a> Visitor<'a> for Search<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if expr.range().contains_inclusive(self.offset) {
            self.pending.push(expr);
        }
    }
}

/// The expressions that contain or touch an offset, each before those inside it.
pub fn around(tree: &Mod, offset: TextSize) -> Vec<&Expr> {
    let mut search = Search { offset, pending: Vec::new() };
    match tree {
        Mod::Module(module) => search.visit_body(&module.body),
        Mod::Expression(root) => search.visit_expr(&root.body),
    }
    let mut found = Vec::new();
    while let Some(expr) = search.pending.pop() {
        found.push(expr);
        walk_expr(&mut search, expr);
    }
    found
}
