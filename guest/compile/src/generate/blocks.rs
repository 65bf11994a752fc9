//! Leaving blocks early: `break`, `continue` and `return` run the cleanup of each block they cross.

use ruff_python_ast::{Expr, Stmt, StmtReturn};

use super::Generator;
use super::assemble::{Label, Protection};
use crate::bytecode::{Op, Reg};

#[derive(Clone, Copy)]
pub struct Block<'a> {
    exit: Exit<'a>,
    outer: Protection,
}

/// What leaving a block takes.
#[derive(Clone, Copy)]
pub enum Exit<'a> {
    Loop {
        next: Label,
        end: Label,
        iter: Option<Reg>,
    },
    Nothing,
    Finally(&'a [Stmt]),
    With {
        exit: Reg,
        manager: &'a Expr,
        is_async: bool,
    },
    /// The end of an `except` clause, or of a `finally` that an exception reached.
    Handled {
        exception: Reg,
        name: Option<&'a str>,
    },
}

impl<'a> Generator<'a> {
    /// Generates a block. The protection that `body` sets ends with it.
    pub(super) fn in_block(&mut self, exit: Exit<'a>, body: impl FnOnce(&mut Self)) {
        let outer = self.protection;
        self.blocks.push(Block { exit, outer });
        body(self);
        self.blocks.pop();
        self.protection = outer;
    }

    /// Generates a block and its normal exit. Returns the label that an exception in it goes to,
    /// arriving in the next temporary.
    pub(super) fn protected(&mut self, exit: Exit<'a>, body: impl FnOnce(&mut Self)) -> Label {
        let (handler, exception) = (self.reentry_label(), self.scoped(Self::temporary));
        self.in_block(exit, |this| {
            this.protection.handler = Some((handler, exception));
            this.scoped(body);
        });
        self.clean_up(exit);
        handler
    }

    pub(super) fn clean_up(&mut self, exit: Exit<'a>) {
        match exit {
            Exit::Nothing | Exit::Loop { iter: None, .. } => {}
            Exit::Loop { iter: Some(iter), .. } => {
                self.clear(iter);
                self.clear(iter.plus(1));
            }
            Exit::Finally(body) => self.statements(body),
            Exit::With { exit, manager, is_async } => self.scoped(|this| this.exit_normally(exit, manager, is_async)),
            Exit::Handled { exception, name } => {
                name.into_iter().for_each(|name| self.unbind_name(name));
                self.clear(exception);
            }
        }
    }

    /// Cleans up all but the outermost `depth` blocks, then generates the jump or return.
    fn leave(&mut self, depth: usize, finish: impl FnOnce(&mut Self)) {
        let (protection, crossed) = (self.protection, self.blocks[depth..].to_vec());
        for block in crossed.iter().rev() {
            self.blocks.pop();
            self.protection = block.outer;
            self.clean_up(block.exit);
        }
        finish(self);
        self.blocks.extend(crossed);
        self.protection = protection;
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block.exit, Exit::Loop { .. }))
    }

    pub(super) fn leave_loop(&mut self, is_break: bool) {
        let innermost = self.blocks.iter().enumerate().rev().find_map(|(index, block)| match block.exit {
            Exit::Loop { end, .. } if is_break => Some((index, end)),
            Exit::Loop { next, .. } => Some((index + 1, next)),
            _ => None,
        });
        if let Some((depth, target)) = innermost {
            self.leave(depth, |this| this.jump(target));
        }
    }

    pub(super) fn return_statement(&mut self, node: &'a StmtReturn) {
        let value = node.value.as_deref().filter(|value| !value.is_none_literal_expr());
        if let Some(value @ Expr::Call(call)) = value
            && call.func.is_name_expr()
        {
            self.note_plain_call(node.range, value);
        }
        // Returning releases every register, so only cleanup that can be seen is needed.
        let visible = |block: &Block| {
            matches!(block.exit, Exit::Finally(_) | Exit::With { .. } | Exit::Handled { name: Some(_), .. })
        };
        match (self.blocks.iter().position(visible), value) {
            (None, Some(value)) => self.return_value(value),
            (depth, _) => {
                let src = value.map(|value| self.push_value(value));
                let op = src.map_or(Op::ReturnNone, |src| Op::Return { src });
                self.leave(depth.unwrap_or(self.blocks.len()), |this| this.emit(op));
            }
        }
    }

    pub(super) fn return_value(&mut self, value: &'a Expr) {
        if let Expr::If(node) = value {
            let otherwise = self.label();
            self.branch(&node.test, false, otherwise);
            self.return_value(&node.body);
            self.bind(otherwise);
            return self.return_value(&node.orelse);
        }
        let src = self.scoped(|this| this.operand(value));
        self.emit(Op::Return { src });
    }
}
