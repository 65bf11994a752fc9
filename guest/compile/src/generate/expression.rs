//! Evaluating expressions into registers.

use ruff_python_ast::{BoolOp, Expr, ExprAttribute, ExprBoolOp, ExprIf, ExprSlice, ExprSubscript, UnaryOp};

use super::Generator;
use super::assemble::Label;
use super::pools::Access;
use crate::bytecode::{Constant, Delegation, Op, Reg};
use crate::{CompileError, allowlist, fold, tree};

impl<'a> Generator<'a> {
    /// Evaluates into a new temporary.
    pub(super) fn push_value(&mut self, expr: &'a Expr) -> Reg {
        let dst = self.temporary();
        // Nothing is in it yet, so the evaluation may use it too.
        self.top -= 1;
        self.evaluate(expr, dst);
        self.top += 1;
        dst
    }

    pub(super) fn push_optional(&mut self, expr: Option<&'a Expr>) -> Reg {
        match expr {
            Some(expr) => self.push_value(expr),
            None => self.push_constant(Constant::None),
        }
    }

    /// A register to borrow the value from: a local's own, or a new temporary.
    pub(super) fn operand(&mut self, expr: &'a Expr) -> Reg {
        self.stable_local(expr).unwrap_or_else(|| {
            let reg = self.push_value(expr);
            if !expr.is_literal_expr() && !matches!(expr, Expr::UnaryOp(_) | Expr::Compare(_) | Expr::FString(_)) {
                self.mark_lingering(reg);
            }
            reg
        })
    }

    /// Writes `dst` only when nothing more can fail or read it, so it may be a variable.
    pub(super) fn evaluate(&mut self, expr: &'a Expr, dst: Reg) {
        let top = self.top;
        match fold::constant(expr, self.unit.source) {
            Some(constant) => self.load_constant(constant, dst),
            None => self.compute(expr, dst),
        }
        self.top = top;
    }

    fn compute(&mut self, expr: &'a Expr, dst: Reg) {
        self.at_range(expr);
        match expr {
            Expr::Name(node) => self.load_name(&node.id, dst),
            Expr::BinOp(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_) => self.chain(expr, dst),
            Expr::UnaryOp(node) => {
                let src = self.operand(&node.operand);
                self.at(expr);
                self.emit(match node.op {
                    UnaryOp::Invert => Op::Invert { dst, src },
                    UnaryOp::Not => Op::Not { dst, src },
                    UnaryOp::UAdd => Op::Positive { dst, src },
                    UnaryOp::USub => Op::Negative { dst, src },
                });
            }
            Expr::BoolOp(node) => self.short_circuit(node, dst),
            Expr::Compare(node) => self.comparison(node, dst),
            Expr::If(node) => self.conditional(node, dst),
            Expr::Named(node) => {
                let value = self.push_value(&node.value);
                self.assign(&node.target, value, false);
                self.deliver(value, dst);
            }
            Expr::List(node) => self.list(&node.elts, node.range, dst),
            Expr::Tuple(node) => self.tuple(&node.elts, node.range, dst),
            Expr::Set(node) => self.set(&node.elts, node.range, dst),
            Expr::Dict(node) => self.dict(node, dst),
            Expr::Slice(node) => self.slice(node, dst),
            Expr::FString(node) => self.f_string(node, dst),
            Expr::Lambda(node) => self.lambda(node, dst),
            Expr::Generator(node) => self.generator_expression(node, dst),
            Expr::ListComp(node) => self.comprehension(expr, &node.generators, None, &node.elt, dst),
            Expr::SetComp(node) => self.comprehension(expr, &node.generators, None, &node.elt, dst),
            Expr::DictComp(node) => self.comprehension(expr, &node.generators, node.key.as_deref(), &node.value, dst),
            Expr::Yield(node) => {
                let src = match &node.value {
                    Some(value) => self.operand(value),
                    None => self.push_constant(Constant::None),
                };
                self.at(expr);
                self.emit(Op::Yield { dst, src });
            }
            Expr::YieldFrom(node) => self.delegation(Delegation::YieldFrom, expr, &node.value, dst),
            Expr::Await(node) => self.delegation(Delegation::Await, expr, &node.value, dst),
            // Only as the annotation of `*args` or the default of `*Ts`.
            Expr::Starred(node) => {
                let first = self.temporary();
                let src = self.operand(&node.value);
                self.at(expr);
                self.emit(Op::Unpack { first, src, count: 1 });
                self.deliver(first, dst);
            }
            _ => {
                let _ = self.unit.error.set(CompileError::syntax("invalid syntax", expr));
            }
        }
    }

    /// Evaluates operators, attributes, subscripts and calls from the left, with the value so far in one register.
    fn chain(&mut self, expr: &'a Expr, dst: Reg) {
        let (mut links, mut innermost) = (Vec::new(), expr);
        while let Some(inner) = tree::chain_operand(innermost).filter(|_| fold::integer(innermost).is_none()) {
            links.push(innermost);
            innermost = inner;
        }
        let (top, base) = (self.top, self.next_temporary());
        let mut value = self.operand(innermost);
        while let Some(mut link) = links.pop() {
            let method = match (link, links.last()) {
                (Expr::Attribute(attribute), Some(&call)) if call.is_call_expr() => {
                    links.pop();
                    link = call;
                    Some(attribute)
                }
                _ => None,
            };
            let out = if links.is_empty() { dst } else { base };
            match link {
                Expr::BinOp(node) => self.binary(node.op, false, out, value, &node.right, |this| this.at(link)),
                Expr::Attribute(node) => self.get_attribute(node, value, out),
                Expr::Subscript(node) => self.get_item(link, node, value, out),
                Expr::Call(node) => {
                    self.top = top;
                    self.call(link, node, method, value, out);
                }
                _ => {}
            }
            self.top = top;
            if !links.is_empty() {
                value = self.temporary();
                self.mark_lingering(value);
            }
        }
    }

    pub(super) fn at_attribute(&mut self, node: &ExprAttribute) {
        self.at_range(node);
        self.start_at_name(node);
    }

    pub(super) fn get_attribute(&mut self, node: &ExprAttribute, obj: Reg, dst: Reg) {
        let field = node.attr.id.strip_prefix(allowlist::FIELD_PREFIX);
        let site = self.site(Access::GetAttr, field.unwrap_or(&node.attr));
        self.at_attribute(node);
        self.emit(if field.is_some() { Op::GetField { dst, obj, site } } else { Op::GetAttr { dst, obj, site } });
    }

    fn get_item(&mut self, expr: &Expr, node: &'a ExprSubscript, obj: Reg, dst: Reg) {
        let op = if let Some(index) = fold::immediate(&node.slice) {
            Op::GetItemInt { dst, obj, index }
        } else if let Some(constant) = fold::constant(&node.slice, self.unit.source)
            && let Ok(key) = self.constant_index(constant).try_into()
        {
            Op::GetItemConst { dst, obj, key }
        } else if let Expr::Slice(ExprSlice { lower, upper, step: None, .. }) = &*node.slice {
            let bounds = self.push_optional(lower.as_deref());
            self.push_optional(upper.as_deref());
            Op::GetSlice { dst, obj, bounds }
        } else {
            Op::GetItem { dst, obj, key: self.key(&node.slice) }
        };
        self.at(expr);
        self.emit(op);
    }

    /// What is between a subscript's brackets.
    pub(super) fn key(&mut self, key: &'a Expr) -> Reg {
        let Expr::Starred(starred) = key else { return self.operand(key) };
        let dst = self.scoped(Self::temporary);
        self.tuple(std::slice::from_ref(key), starred.range, dst);
        self.free_above(dst);
        dst
    }

    fn slice(&mut self, node: &'a ExprSlice, dst: Reg) {
        let [first, ..] = [&node.lower, &node.upper, &node.step].map(|part| self.push_optional(part.as_deref()));
        self.emit(Op::BuildSlice { dst, first });
    }

    fn short_circuit(&mut self, node: &'a ExprBoolOp, dst: Reg) {
        let Some((last, others)) = node.values.split_last() else { return };
        let (src, end) = (self.scoped(Self::temporary), self.label());
        for value in others {
            self.exit_early(value, node.op == BoolOp::Or, src, end);
        }
        self.evaluate(last, src);
        self.bind(end);
        self.deliver(src, dst);
    }

    /// Jumps with the value in `src` if its truth is `when`. In `a and b or c`, a false `a` is tested only once.
    fn exit_early(&mut self, value: &'a Expr, when: bool, src: Reg, end: Label) {
        if let Expr::BoolOp(inner) = value
            && let Some((last, others)) = inner.values.split_last()
        {
            let next = self.label();
            for value in others {
                if (inner.op == BoolOp::Or) == when {
                    self.exit_early(value, when, src, end);
                } else {
                    self.branch(value, !when, next);
                }
            }
            self.exit_early(last, when, src, end);
            return self.bind(next);
        }
        self.evaluate(value, src);
        self.at(value);
        self.emit_jump(Op::JumpIf { when, src, offset: 0 }, end);
    }

    fn conditional(&mut self, node: &'a ExprIf, dst: Reg) {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(&node.test, false, otherwise);
        self.evaluate(&node.body, dst);
        self.jump(end);
        self.bind(otherwise);
        self.evaluate(&node.orelse, dst);
        self.bind(end);
    }

    fn delegation(&mut self, delegation: Delegation, expr: &Expr, operand: &'a Expr, dst: Reg) {
        let value = self.push_value(operand);
        self.at(expr);
        self.delegate(Some(delegation), value);
        self.deliver(value, dst);
    }

    /// Replaces the temporary `value` by what awaiting it or yielding from it gives. `None` means it is ready to drive.
    pub(super) fn delegate(&mut self, delegation: Option<Delegation>, value: Reg) {
        let iter = self.scoped(Self::temporary);
        self.emit(match delegation {
            Some(delegation) => Op::GetDelegate { delegation, dst: iter, src: value },
            None => Op::Move { dst: iter, src: value },
        });
        self.emit(Op::LoadNone { dst: value });
        self.emit(Op::Delegate { dst: value, iter });
    }
}
