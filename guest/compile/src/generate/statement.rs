//! Statements.

use ruff_python_ast::{Alias, Expr, Stmt, StmtAssert, StmtIf, StmtImportFrom, StmtRaise};

use super::Generator;
use super::pools::Access;
use crate::bytecode::{Constant, Intrinsic, Op, Reg, ScopeKind};
use crate::tree;

impl<'a> Generator<'a> {
    pub(super) fn statements(&mut self, body: &'a [Stmt]) {
        for statement in body {
            if !self.is_reachable() {
                return;
            }
            let top = self.top;
            self.at_range(statement);
            self.statement(statement);
            self.top = top;
            if self.should_release_after(statement) {
                self.clear_lingering();
            }
        }
    }

    /// Old temporaries are released where that costs little, or where the program is letting go of something.
    fn should_release_after(&self, statement: &Stmt) -> bool {
        let runs_once = self.code.scope != ScopeKind::Function && !self.unit.is_library;
        let lets_go = match statement {
            Stmt::Delete(_) => true,
            Stmt::Assign(node) => node.value.is_none_literal_expr(),
            _ => false,
        };
        (runs_once || lets_go) && !self.is_in_loop()
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Expr(node) => self.discard(&node.value),
            Stmt::Assign(node) => self.assignment(node),
            Stmt::AugAssign(node) => self.augmented_assignment(node),
            Stmt::AnnAssign(node) => self.annotated_assignment(node),
            Stmt::Delete(node) => node.targets.iter().for_each(|target| self.delete(target)),
            Stmt::If(node) => self.if_statement(node),
            Stmt::While(node) => self.while_loop(node),
            Stmt::For(node) => self.for_loop(node),
            Stmt::Break(_) => self.leave_loop(true),
            Stmt::Continue(_) => self.leave_loop(false),
            Stmt::Return(node) => self.return_statement(node),
            Stmt::Raise(node) => self.raise(node),
            Stmt::Assert(node) => self.assert(node),
            Stmt::Try(node) => self.try_statement(node),
            Stmt::With(node) => self.with_items(&node.items, node),
            Stmt::Match(node) => self.match_statement(node),
            Stmt::FunctionDef(node) => self.function_definition(node),
            Stmt::ClassDef(node) => self.class_definition(node),
            Stmt::TypeAlias(node) => self.type_alias(node),
            Stmt::Import(node) => node.names.iter().for_each(|alias| self.scoped(|this| this.import(alias))),
            Stmt::ImportFrom(node) => self.import_from(node),
            Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, value: &'a Expr) {
        if !value.is_literal_expr() {
            let reg = self.scoped(|this| this.push_value(value));
            // What is sent to a bare `yield` is nearly always `None`.
            if !value.is_yield_expr() {
                self.clear(reg);
            }
        }
    }

    fn if_statement(&mut self, node: &'a StmtIf) {
        let is_dropped = self.unit.is_library && tree::is_type_checking(&node.test);
        let first = (!is_dropped).then_some((Some(&*node.test), &node.body));
        let others = node.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        let mut clauses = first.into_iter().chain(others).peekable();
        let end = self.label();
        while let Some((test, body)) = clauses.next() {
            let next = self.label();
            if let Some(test) = test {
                self.branch(test, false, next);
            }
            self.statements(body);
            if clauses.peek().is_some() {
                self.jump(end);
            }
            self.bind(next);
        }
        self.bind(end);
    }

    fn raise(&mut self, node: &'a StmtRaise) {
        let [exception, cause] = [&node.exc, &node.cause].map(|part| part.as_deref().map(|part| self.operand(part)));
        self.at_range(node);
        self.emit(match (exception, cause) {
            (Some(src), Some(cause)) => Op::RaiseFrom { src, cause },
            (Some(src), None) => Op::Raise { src },
            (None, _) => Op::RaiseHandled,
        });
    }

    fn assert(&mut self, node: &'a StmtAssert) {
        let holds = self.label();
        self.branch(&node.test, true, holds);
        let src = self.push_intrinsic(Intrinsic::AssertionError);
        if let Some(message) = &node.msg {
            self.push_value(message);
            self.call_pushed(src);
        }
        self.at(&node.test);
        self.emit(Op::Raise { src });
        self.bind(holds);
    }

    fn push_module(&mut self, name: &str, level: u32, wants_leaf: bool) -> Reg {
        let base = self.push_intrinsic(Intrinsic::Import);
        self.push_string(&self.scope().mangler.mangle(name));
        self.push_constant(Constant::Int(level.into()));
        self.push_constant(Constant::Bool(wants_leaf));
        self.call_pushed(base)
    }

    fn push_member(&mut self, module: Reg, name: &str) -> Reg {
        let base = self.push_intrinsic(Intrinsic::ImportFrom);
        self.copy_to_temporary(module);
        self.push_string(&self.scope().mangler.mangle(name));
        self.call_pushed(base)
    }

    fn import(&mut self, alias: &Alias) {
        let module = self.push_module(&alias.name, 0, alias.asname.is_some());
        let package = alias.name.split('.').next().unwrap_or_default();
        self.store_name(alias.asname.as_deref().unwrap_or(package), module, true);
    }

    fn import_from(&mut self, node: &StmtImportFrom) {
        if self.unit.is_library && tree::is_future(node) {
            return;
        }
        let module = self.push_module(node.module.as_deref().unwrap_or_default(), node.level, true);
        for alias in &node.names {
            if alias.name.as_str() == "*" {
                let base = self.push_intrinsic(Intrinsic::ImportStar);
                self.copy_to_temporary(module);
                self.push_namespace();
                self.call_pushed(base);
            } else {
                let member = self.push_member(module, &alias.name);
                self.store_name(alias.asname.as_ref().unwrap_or(&alias.name), member, true);
            }
            self.free_above(module);
        }
    }

    pub(super) fn set_attribute(&mut self, obj: Reg, name: &str, src: Reg) {
        let site = self.site(Access::SetAttr, name);
        self.emit(Op::SetAttr { obj, src, site });
    }
}
