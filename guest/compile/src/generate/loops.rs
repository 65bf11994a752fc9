//! `while`, `for` and `async for`. Loops test at the bottom, so that a turn takes one jump.

use ruff_python_ast::{Expr, Stmt, StmtFor, StmtWhile};

use super::Generator;
use super::assemble::Label;
use super::blocks::Exit;
use crate::bytecode::{Intrinsic, Op, Reg, Span};

/// An iteration whose body is being generated.
pub struct Iteration {
    /// Where the next item is fetched.
    pub next: Label,
    iter: Reg,
    span: Span,
    kind: IterationKind,
}

enum IterationKind {
    Sync { body: Label, item: Reg },
    Async { stopped: Label, exception: Reg },
}

impl<'a> Generator<'a> {
    pub(super) fn while_loop(&mut self, node: &'a StmtWhile) {
        let (next, otherwise, end) = (self.label(), self.label(), self.label());
        self.branch(&node.test, false, otherwise);
        let body = self.reentry_label();
        self.flow = None;
        self.bind(body);
        self.in_block(Exit::Loop { next, end, iter: None }, |this| this.statements(&node.body));
        self.bind(next);
        self.branch(&node.test, true, body);
        self.bind(otherwise);
        self.finish_loop(&node.orelse, end);
    }

    pub(super) fn for_loop(&mut self, node: &'a StmtFor) {
        let end = self.label();
        self.scoped(|this| {
            let iter = this.push_iterator(&node.iter, node.is_async);
            let iteration = this.begin_iteration(iter, &node.target, node.is_async);
            this.in_block(Exit::Loop { next: iteration.next, end, iter: Some(iter) }, |this| {
                this.statements(&node.body)
            });
            this.end_iteration(iteration);
        });
        self.finish_loop(&node.orelse, end);
    }

    fn finish_loop(&mut self, orelse: &'a [Stmt], end: Label) {
        self.statements(orelse);
        self.bind(end);
    }

    /// Pushes the two registers of an iteration's state, and leaves the span on the iterable.
    pub(super) fn push_iterator(&mut self, iterable: &'a Expr, is_async: bool) -> Reg {
        if is_async {
            let iter = self.push_iterator_object(iterable, true);
            self.temporary();
            return iter;
        }
        let src = self.scoped(|this| this.read_only(iterable));
        let iter = self.temporaries(2);
        self.at(iterable);
        self.emit(Op::GetIter { iter, src });
        self.mark_unbound(iter);
        iter
    }

    pub(super) fn push_iterator_object(&mut self, iterable: &'a Expr, is_async: bool) -> Reg {
        let base = self.push_intrinsic(if is_async { Intrinsic::AsyncIter } else { Intrinsic::Iter });
        let argument = self.next_temporary();
        let src = if is_async { self.operand(iterable) } else { self.read_only(iterable) };
        if src != argument {
            self.copy_to_temporary(src);
        }
        self.at(iterable);
        self.call_pushed(base)
    }

    /// Starts the body of a loop over `iter`, with the item assigned to `target`.
    pub(super) fn begin_iteration(&mut self, iter: Reg, target: &'a Expr, is_async: bool) -> Iteration {
        let (top, span, head) = (self.top, self.span, self.reentry_label());
        let (next, kind) = if is_async {
            self.flow = None;
            self.bind(head);
            let (outer, stopped) = (self.protection, self.reentry_label());
            self.protection.handler = Some((stopped, self.next_temporary()));
            let item = self.call_intrinsic(Intrinsic::AsyncNext, &[iter]);
            self.delegate(None, item);
            self.protection = outer;
            self.assign(target, item, true);
            (head, IterationKind::Async { stopped, exception: item })
        } else {
            let next = self.label();
            self.jump(next);
            self.bind(head);
            let item = self.target_register(target).inspect(|&reg| self.mark_bound(reg)).unwrap_or_else(|| {
                let item = self.temporary();
                self.assign(target, item, true);
                item
            });
            (next, IterationKind::Sync { body: head, item })
        };
        self.top = top;
        Iteration { next, iter, span, kind }
    }

    /// Ends the body. The code that follows runs when the items are used up.
    pub(super) fn end_iteration(&mut self, Iteration { next, iter, span, kind }: Iteration) {
        self.span = span;
        match kind {
            IterationKind::Sync { body, item } => {
                self.bind(next);
                self.emit_jump(Op::ForNext { dst: item, iter, offset: 0 }, body);
            }
            IterationKind::Async { stopped, exception } => {
                self.jump(next);
                self.bind(stopped);
                self.free_above(exception);
                let (class, done) = (self.push_intrinsic(Intrinsic::StopAsyncIteration), self.label());
                self.emit_jump(Op::JumpIfCaught { when: true, a: exception, b: class, offset: 0 }, done);
                self.emit(Op::Reraise { src: exception });
                self.bind(done);
                self.clear(exception);
                self.clear(iter);
            }
        }
    }
}
