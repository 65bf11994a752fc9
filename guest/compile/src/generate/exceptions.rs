//! `try` and `with`.

use ruff_python_ast::{ExceptHandler, ExceptHandlerExceptHandler, Expr, StmtTry, StmtWith, WithItem};

use super::Generator;
use super::assemble::Label;
use super::blocks::Exit;
use crate::bytecode::{Constant, Delegation, Intrinsic, Op, Reg};

impl<'a> Generator<'a> {
    pub(super) fn try_statement(&mut self, node: &'a StmtTry) {
        if node.finalbody.is_empty() {
            return self.try_except(node);
        }
        let handler = self.protected(Exit::Finally(&node.finalbody), |this| this.try_except(node));
        let end = self.label();
        self.jump(end);
        self.bind(handler);
        let exception = self.temporary();
        self.in_block(Exit::Handled { exception, name: None }, |this| {
            this.protection.handling = Some(exception);
            this.statements(&node.finalbody);
        });
        self.emit(Op::Reraise { src: exception });
        self.bind(end);
    }

    fn try_except(&mut self, node: &'a StmtTry) {
        if node.handlers.is_empty() {
            return self.statements(&node.body);
        }
        let handler = self.protected(Exit::Nothing, |this| this.statements(&node.body));
        self.statements(&node.orelse);
        let end = self.label();
        self.jump(end);
        self.bind(handler);
        let exception = self.temporary();
        if node.is_star {
            self.except_star_clauses(&node.handlers, exception, end);
        } else {
            for ExceptHandler::ExceptHandler(clause) in &node.handlers {
                self.except_clause(clause, exception, end);
            }
            self.emit(Op::Reraise { src: exception });
        }
        self.bind(end);
    }

    /// Generates code that runs while `exception` is being handled.
    fn handling<T>(&mut self, exception: Reg, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.protection.handling.replace(exception);
        let result = self.scoped(body);
        self.protection.handling = outer;
        result
    }

    fn except_clause(&mut self, clause: &'a ExceptHandlerExceptHandler, exception: Reg, end: Label) {
        let next = self.label();
        if let Some(class) = &clause.type_ {
            self.handling(exception, |this| {
                let b = this.operand(class);
                this.at(class);
                this.emit_jump(Op::JumpIfCaught { when: false, a: exception, b, offset: 0 }, next);
            });
        }
        if let Some(name) = &clause.name {
            let failed = self.clause_body(clause, exception);
            self.jump(end);
            self.bind(failed);
            self.scoped(|this| {
                let src = this.temporary();
                this.unbind_name(name);
                this.emit(Op::Reraise { src });
            });
        } else {
            self.in_block(Exit::Handled { exception, name: None }, |this| {
                this.protection.handling = Some(exception);
                this.statements(&clause.body);
            });
            self.clear(exception);
            self.jump(end);
        }
        self.bind(next);
    }

    /// Returns the label that an exception in the body goes to.
    fn clause_body(&mut self, clause: &'a ExceptHandlerExceptHandler, exception: Reg) -> Label {
        let name = clause.name.as_deref();
        name.into_iter().for_each(|name| self.store_name(name, exception, false));
        self.protected(Exit::Handled { exception, name }, |this| {
            this.protection.handling = Some(exception);
            this.statements(&clause.body);
            this.clear_lingering();
        })
    }

    fn except_star_clauses(&mut self, clauses: &'a [ExceptHandler], original: Reg, end: Label) {
        let raised = self.temporary();
        self.emit(Op::BuildList { dst: raised, first: raised, count: 0 });
        let (rest, matched) = (self.copy_to_temporary(original), self.temporary());
        for ExceptHandler::ExceptHandler(clause) in clauses {
            let next = self.label();
            self.handling(original, |this| {
                let base = this.push_intrinsic(Intrinsic::SplitGroup);
                this.copy_to_temporary(rest);
                this.push_optional(clause.type_.as_deref());
                this.at_range(clause);
                let src = this.call_pushed(base);
                this.emit(Op::UnpackPair { consume: true, first: matched, second: rest, src });
            });
            self.emit_jump(Op::JumpIfNone { when: true, src: matched, offset: 0 }, next);
            let failed = self.clause_body(clause, matched);
            self.jump(next);
            self.bind(failed);
            let src = self.temporary();
            self.clean_up(Exit::Handled { exception: matched, name: clause.name.as_deref() });
            self.emit(Op::ListAppend { list: raised, src });
            self.clear(src);
            self.free_above(matched);
            self.bind(next);
        }
        self.emit(Op::ListAppend { list: raised, src: rest });
        let src = self.call_intrinsic(Intrinsic::MergeGroups, &[original, raised]);
        [original, raised, rest].into_iter().for_each(|reg| self.clear(reg));
        self.emit_jump(Op::JumpIfNone { when: true, src, offset: 0 }, end);
        self.emit(Op::Reraise { src });
    }

    pub(super) fn with_items(&mut self, items: &'a [WithItem], node: &'a StmtWith) {
        let Some((item, inner_items)) = items.split_first() else { return self.statements(&node.body) };
        let (manager, is_async) = (&item.context_expr, node.is_async);
        let exit = self.temporary();
        let entered = self.enter(manager, is_async, exit);
        self.free_above(exit);
        let handler = self.protected(Exit::With { exit, manager, is_async }, |this| {
            this.temporary();
            item.optional_vars.iter().for_each(|target| this.assign(target, entered, true));
            this.clear(entered);
            this.free_above(exit);
            this.with_items(inner_items, node);
        });
        let (suppressed, end) = (self.label(), self.label());
        self.jump(end);
        self.bind(handler);
        let exception = self.temporary();
        self.handling(exception, |this| {
            this.at(manager);
            let base = this.temporary();
            this.deliver(exit, base);
            this.call_intrinsic(Intrinsic::ExceptionInfo, &[exception]);
            this.push_constant(Constant::None);
            this.emit(Op::CallSpread { dst: base, base });
            this.await_if(is_async, base);
            this.emit_jump(Op::JumpIf { when: true, src: base, offset: 0 }, suppressed);
        });
        self.emit(Op::Reraise { src: exception });
        self.bind(suppressed);
        self.clear(exception);
        self.bind(end);
    }

    /// Pushes what entering the manager gives, and puts its bound exit method in `exit`.
    fn enter(&mut self, manager: &'a Expr, is_async: bool, exit: Reg) -> Reg {
        let enter = self.temporary();
        let base = self.push_intrinsic(Intrinsic::ContextMethods);
        self.push_value(manager);
        self.push_constant(Constant::Bool(is_async));
        self.at(manager);
        let src = self.call_pushed(base);
        self.emit(Op::UnpackPair { consume: true, first: enter, second: exit, src });
        self.free_above(enter);
        self.call_pushed(enter);
        self.await_if(is_async, enter);
        enter
    }

    pub(super) fn exit_normally(&mut self, exit: Reg, manager: &Expr, is_async: bool) {
        self.at(manager);
        let base = self.temporary();
        self.deliver(exit, base);
        for _ in 0..3 {
            self.push_constant(Constant::None);
        }
        self.call_pushed(base);
        self.await_if(is_async, base);
    }

    fn await_if(&mut self, is_async: bool, value: Reg) {
        if is_async {
            self.delegate(Some(Delegation::Await), value);
        }
    }
}
