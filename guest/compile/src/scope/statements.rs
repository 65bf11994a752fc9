//! What statements bind, and where they may stand.

use ruff_python_ast::visitor::{Visitor, walk_stmt};
use ruff_python_ast::{ExceptHandler, Expr, Identifier, Stmt, StmtAnnAssign, StmtImportFrom, StmtTry};
use ruff_text_size::{Ranged, TextRange};

use super::collect::Collector;
use super::{Kind, TOP, flag};
use crate::{Mode, tree};

const FUTURE_FEATURES: [&str; 10] = [
    "absolute_import",
    "annotations",
    "barry_as_FLUFL",
    "division",
    "generator_stop",
    "generators",
    "nested_scopes",
    "print_function",
    "unicode_literals",
    "with_statement",
];

impl<'a> Collector<'a> {
    pub fn future_imports(&mut self, body: &'a [Stmt]) {
        let statements = body.iter().skip(usize::from(tree::docstring(body).is_some()));
        for import in
            statements.map_while(|statement| statement.as_import_from_stmt().filter(|node| tree::is_future(node)))
        {
            self.future_end = import.end();
            for alias in &import.names {
                match alias.name.as_str() {
                    "annotations" => self.found.has_future_annotations = true,
                    "braces" => self.fail("not a chance", alias),
                    name if FUTURE_FEATURES.contains(&name) => {}
                    name => self.fail(format!("future feature {name} is not defined"), alias),
                }
            }
        }
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        let range = statement.range();
        match statement {
            Stmt::FunctionDef(node) => self.function(node),
            Stmt::ClassDef(node) => self.class(node),
            Stmt::TypeAlias(node) => self.type_alias(node),
            Stmt::AnnAssign(node) => self.annotated_assignment(node),
            Stmt::Try(node) => self.try_statement(node),
            Stmt::Match(node) => self.match_statement(node),
            Stmt::ImportFrom(node) => self.import_from(node),
            Stmt::Import(node) => {
                for alias in &node.names {
                    let package = alias.name.split('.').next().unwrap_or_default();
                    self.assign(alias.asname.as_ref().map_or(package, Identifier::as_str), range);
                }
            }
            Stmt::Global(node) => node.names.iter().for_each(|name| self.declare(name, flag::GLOBAL, range)),
            Stmt::Nonlocal(node) => node.names.iter().for_each(|name| self.declare(name, flag::NONLOCAL, range)),
            Stmt::Return(node) => {
                let ends_program = self.scope().kind == Kind::Module && self.mode == Mode::Program;
                if self.scope().kind != Kind::Function && !ends_program {
                    self.fail("'return' outside function", range);
                }
                self.check_exit(self.context.in_except_star, range);
                if let Some(value) = &node.value {
                    self.context.value_return.get_or_insert(range);
                    self.visit_expr(value);
                }
            }
            Stmt::Break(_) | Stmt::Continue(_) => {
                self.check_exit(self.context.loop_is_outside_except_star, range);
                if !self.context.in_loop {
                    let is_break = statement.is_break_stmt();
                    self.fail(if is_break { "'break' outside loop" } else { "'continue' not properly in loop" }, range);
                }
            }
            Stmt::For(node) => {
                if node.is_async && !self.allow_await() {
                    self.fail("'async for' outside async function", range);
                }
                self.visit_expr(&node.iter);
                self.visit_expr(&node.target);
                self.loop_body(&node.body, &node.orelse);
            }
            Stmt::While(node) => {
                self.visit_expr(&node.test);
                self.loop_body(&node.body, &node.orelse);
            }
            Stmt::With(node) => {
                if node.is_async && !self.allow_await() {
                    self.fail("'async with' outside async function", range);
                }
                self.deeper(node.items.len() - 1, |this| walk_stmt(this, statement));
            }
            Stmt::If(node) if self.mode == Mode::Library && tree::is_type_checking(&node.test) => {
                node.elif_else_clauses.iter().for_each(|clause| self.visit_elif_else_clause(clause));
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn check_exit(&mut self, leaves_except_star: bool, at: TextRange) {
        if leaves_except_star {
            self.fail("'break', 'continue' and 'return' cannot appear in an except* block", at);
        }
    }

    fn loop_body(&mut self, body: &'a [Stmt], orelse: &'a [Stmt]) {
        let outer = self.context;
        (self.context.in_loop, self.context.loop_is_outside_except_star) = (true, false);
        self.visit_body(body);
        self.context.in_loop = outer.in_loop;
        self.context.loop_is_outside_except_star = outer.loop_is_outside_except_star;
        self.visit_body(orelse);
    }

    fn try_statement(&mut self, node: &'a StmtTry) {
        self.visit_body(&node.body);
        let outer = self.context;
        self.context.in_except_star |= node.is_star;
        self.context.loop_is_outside_except_star |= node.is_star;
        for (index, ExceptHandler::ExceptHandler(handler)) in node.handlers.iter().enumerate() {
            match &handler.type_ {
                Some(class) => self.visit_expr(class),
                None if index + 1 < node.handlers.len() => self.fail("default 'except:' must be last", handler),
                None => {}
            }
            if let Some(name) = &handler.name {
                self.assign(name, handler.range);
                self.symbol(name).flags |= flag::DELETED;
            }
            self.visit_body(&handler.body);
        }
        self.context.in_except_star = outer.in_except_star;
        self.context.loop_is_outside_except_star = outer.loop_is_outside_except_star;
        self.visit_body(&node.orelse);
        self.visit_body(&node.finalbody);
    }

    fn import_from(&mut self, node: &'a StmtImportFrom) {
        if tree::is_future(node) && node.start() >= self.future_end {
            self.fail("from __future__ imports must occur at the beginning of the file", node);
        }
        for alias in &node.names {
            if alias.name.as_str() != "*" {
                self.assign(alias.asname.as_ref().unwrap_or(&alias.name), node.range);
            } else if self.current != TOP {
                self.fail("import * only allowed at module level", alias);
            }
        }
    }

    fn annotated_assignment(&mut self, node: &'a StmtAnnAssign) {
        self.scope().has_annotations = true;
        node.value.iter().for_each(|value| self.visit_expr(value));
        match &*node.target {
            Expr::Name(target) if node.simple => {
                let flags = self.symbol(&target.id).flags;
                if flags & (flag::GLOBAL | flag::NONLOCAL) != 0 && self.current != TOP {
                    self.fail(format!("annotated name '{}' can't be {}", target.id, keyword(flags)), node);
                }
                self.assign(&target.id, node.range);
                self.symbol(&target.id).flags |= flag::ANNOTATED;
            }
            Expr::Name(_) if node.value.is_none() => {}
            target => self.visit_expr(target),
        }
        self.annotation(&node.annotation);
    }

    fn declare(&mut self, name: &'a str, declared: u16, at: TextRange) {
        let (flags, keyword) = (self.symbol(name).flags, keyword(declared));
        if flags & flag::PARAMETER != 0 {
            self.fail(format!("name '{name}' is parameter and {keyword}"), at);
        } else if flags & flag::USED != 0 {
            self.fail(format!("name '{name}' is used prior to {keyword} declaration"), at);
        } else if flags & flag::ANNOTATED != 0 {
            self.fail(format!("annotated name '{name}' can't be {keyword}"), at);
        } else if flags & flag::ASSIGNED != 0 {
            self.fail(format!("name '{name}' is assigned to before {keyword} declaration"), at);
        } else if declared == flag::NONLOCAL && self.current == TOP {
            self.fail("nonlocal declaration not allowed at module level", at);
        }
        let symbol = self.symbol(name);
        symbol.flags |= declared;
        if symbol.declaration.is_empty() {
            symbol.declaration = at;
        }
        if declared == flag::GLOBAL {
            // The top of an `exec` then uses the global too, and not its locals.
            self.symbol_in(TOP, name).flags |= flag::GLOBAL;
        }
    }
}

fn keyword(flags: u16) -> &'static str {
    if flags & flag::GLOBAL != 0 { "global" } else { "nonlocal" }
}
