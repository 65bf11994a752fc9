//! Comparisons, and expressions that are evaluated only to choose a path.

use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprCompare, UnaryOp};

use super::Generator;
use super::assemble::Label;
use crate::bytecode::{Comparison, Op, Reg};
use crate::fold;

impl<'a> Generator<'a> {
    /// Jumps to `target` if the truth of `test` is `when`.
    pub(super) fn branch(&mut self, test: &'a Expr, when: bool, target: Label) {
        let top = self.top;
        match test {
            _ if let Some(truth) = fold::truth(test) => {
                if truth == when {
                    self.jump(target);
                }
            }
            Expr::UnaryOp(node) if node.op == UnaryOp::Not => self.branch(&node.operand, !when, target),
            Expr::BoolOp(node) if let Some((last, others)) = node.values.split_last() => {
                let (decisive, end) = (node.op == BoolOp::Or, self.label());
                for value in others {
                    self.branch(value, decisive, if decisive == when { target } else { end });
                }
                self.branch(last, when, target);
                self.bind(end);
            }
            Expr::If(node) => {
                let (otherwise, end) = (self.label(), self.label());
                self.branch(&node.test, false, otherwise);
                self.branch(&node.body, when, target);
                self.jump(end);
                self.bind(otherwise);
                self.branch(&node.orelse, when, target);
                self.bind(end);
            }
            Expr::Compare(node) => self.branch_on_comparison(node, when, target),
            _ => {
                let src = self.operand(test);
                self.at(test);
                self.emit_jump(Op::JumpIf { when, src, offset: 0 }, target);
            }
        }
        self.top = top;
    }

    fn branch_on_comparison(&mut self, node: &'a ExprCompare, when: bool, target: Label) {
        let end = self.label();
        let mut a = self.operand(&node.left);
        for (index, (&operator, right)) in node.ops.iter().zip(&node.comparators).enumerate() {
            let is_last = index + 1 == node.ops.len();
            let (when, target) = if is_last { (when, target) } else { (false, if when { end } else { target }) };
            let op = is_last.then(|| jump_on_literal(operator, when, a, right)).flatten().unwrap_or_else(|| {
                let b = self.comparand(operator, right, is_last);
                jump_on_registers(operator, when, std::mem::replace(&mut a, b), b)
            });
            self.at_range(node);
            self.emit_jump(op, target);
        }
        self.bind(end);
    }

    pub(super) fn comparison(&mut self, node: &'a ExprCompare, dst: Reg) {
        let (result, end) = (if node.ops.len() == 1 { dst } else { self.temporary() }, self.label());
        let mut a = self.operand(&node.left);
        for (index, (&operator, right)) in node.ops.iter().zip(&node.comparators).enumerate() {
            let is_last = index + 1 == node.ops.len();
            let b = self.comparand(operator, right, is_last);
            self.at_range(node);
            self.emit(compare(operator, result, a, b));
            if !is_last {
                self.emit_jump(Op::JumpIf { when: false, src: result, offset: 0 }, end);
            }
            a = b;
        }
        self.bind(end);
        self.deliver(result, dst);
    }

    fn comparand(&mut self, operator: CmpOp, right: &'a Expr, is_last: bool) -> Reg {
        if is_last && matches!(operator, CmpOp::In | CmpOp::NotIn) {
            self.read_only(right)
        } else {
            self.operand(right)
        }
    }
}

fn compare(operator: CmpOp, dst: Reg, a: Reg, b: Reg) -> Op {
    let comparison = match operator {
        CmpOp::Eq => Comparison::Eq,
        CmpOp::NotEq => Comparison::Ne,
        CmpOp::Lt => Comparison::Lt,
        CmpOp::LtE => Comparison::Le,
        CmpOp::Gt => Comparison::Gt,
        CmpOp::GtE => Comparison::Ge,
        CmpOp::Is | CmpOp::IsNot => return Op::Is { negated: operator == CmpOp::IsNot, dst, a, b },
        CmpOp::In | CmpOp::NotIn => return Op::In { negated: operator == CmpOp::NotIn, dst, a, b },
    };
    Op::Compare { comparison, dst, a, b }
}

pub fn jump_on_registers(operator: CmpOp, when: bool, a: Reg, b: Reg) -> Op {
    let offset = 0;
    match operator {
        CmpOp::Eq => Op::JumpIfEq { when, a, b, offset },
        CmpOp::NotEq => Op::JumpIfNe { when, a, b, offset },
        CmpOp::Lt => Op::JumpIfLt { when, a, b, offset },
        CmpOp::LtE => Op::JumpIfLe { when, a, b, offset },
        CmpOp::Gt => Op::JumpIfGt { when, a, b, offset },
        CmpOp::GtE => Op::JumpIfGe { when, a, b, offset },
        CmpOp::Is | CmpOp::IsNot => Op::JumpIfIs { when: when == (operator == CmpOp::Is), a, b, offset },
        CmpOp::In | CmpOp::NotIn => Op::JumpIfIn { when: when == (operator == CmpOp::In), a, b, offset },
    }
}

pub fn jump_on_literal(operator: CmpOp, when: bool, a: Reg, right: &Expr) -> Option<Op> {
    if matches!(operator, CmpOp::Is | CmpOp::IsNot) && right.is_none_literal_expr() {
        return Some(Op::JumpIfNone { when: when == (operator == CmpOp::Is), src: a, offset: 0 });
    }
    let (b, offset) = (fold::immediate(right)?, 0);
    Some(match operator {
        CmpOp::Eq => Op::JumpIfEqInt { when, a, b, offset },
        CmpOp::NotEq => Op::JumpIfNeInt { when, a, b, offset },
        CmpOp::Lt => Op::JumpIfLtInt { when, a, b, offset },
        CmpOp::LtE => Op::JumpIfLeInt { when, a, b, offset },
        CmpOp::Gt => Op::JumpIfGtInt { when, a, b, offset },
        CmpOp::GtE => Op::JumpIfGeInt { when, a, b, offset },
        _ => return None,
    })
}
