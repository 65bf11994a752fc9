//! Assignment in all its forms, and `del`.

use ruff_python_ast::{Expr, StmtAnnAssign, StmtAssign, StmtAugAssign};
use ruff_text_size::Ranged;

use super::Generator;
use super::builder::nth;
use super::display::MAX_BATCH;
use super::pools::Access;
use crate::bytecode::{Intrinsic, Op, Reg};
use crate::scope::Kind;

fn items(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::Tuple(node) => Some(&node.elts),
        Expr::List(node) => Some(&node.elts),
        _ => None,
    }
}

/// Whether the value is likely a new object, whose life a temporary should not prolong.
fn is_fresh(value: &Expr) -> bool {
    matches!(value, Expr::Call(_) | Expr::Await(_) | Expr::Yield(_) | Expr::YieldFrom(_) | Expr::Generator(_))
        || matches!(value, Expr::List(_) | Expr::Dict(_) | Expr::Set(_))
        || matches!(value, Expr::ListComp(_) | Expr::DictComp(_) | Expr::SetComp(_))
}

impl<'a> Generator<'a> {
    pub(super) fn assignment(&mut self, node: &'a StmtAssign) {
        if let [target] = &*node.targets {
            if target.is_name_expr() {
                self.note_plain_call(node.range, &node.value);
            }
            return self.assign_value(target, &node.value);
        }
        let src = self.push_value(&node.value);
        node.targets.iter().for_each(|target| self.assign(target, src, false));
        self.clear(src);
    }

    fn assign_value(&mut self, target: &'a Expr, value: &'a Expr) {
        if let Some(dst) = self.target_register(target) {
            self.evaluate(value, dst);
            return self.mark_bound(dst);
        }
        if let (Some(targets), Some(values)) = (items(target), items(value))
            && targets.len() == values.len()
            && targets.len() <= MAX_BATCH
            && !targets.iter().chain(values).any(Expr::is_starred_expr)
        {
            return self.assign_in_parallel(targets, values);
        }
        let temporary = self.next_temporary();
        let src = self.operand(value);
        self.assign(target, src, src == temporary);
        if is_fresh(value) && items(target).is_none() {
            self.clear(src);
        }
    }

    /// `a, b = b, a + b`, without the tuple.
    fn assign_in_parallel(&mut self, targets: &'a [Expr], values: &'a [Expr]) {
        let registers: Option<Vec<_>> = targets.iter().map(|target| self.target_register(target)).collect();
        // Among distinct locals the order of the stores cannot be seen, so the last value needs no temporary.
        let direct = registers
            .and_then(|all| all.split_last().filter(|(last, rest)| !rest.contains(last)).map(|(last, _)| *last));
        let rebinds_names = !targets.iter().all(|target| target.is_subscript_expr() || target.is_attribute_expr());
        let waiting = &values[..values.len() - usize::from(direct.is_some())];
        let first = self.next_temporary();
        let sources: Vec<_> = waiting
            .iter()
            .map(|value| if rebinds_names { self.push_value(value) } else { self.operand(value) })
            .collect();
        if let Some(dst) = direct {
            self.evaluate(&values[waiting.len()], dst);
            self.mark_bound(dst);
        }
        for (target, src) in targets.iter().zip(sources) {
            self.assign(target, src, src >= first);
        }
    }

    /// `is_spent` says that `src` is a temporary with no further use.
    pub(super) fn assign(&mut self, target: &'a Expr, src: Reg, is_spent: bool) {
        let top = self.top;
        if is_spent {
            self.mark_lingering(src);
        }
        match target {
            Expr::Name(node) => {
                self.at(target);
                self.store_name(&node.id, src, is_spent);
            }
            Expr::Attribute(node) => {
                let (obj, site) = (self.operand(&node.value), self.site(Access::SetAttr, &node.attr));
                self.at_attribute(node);
                self.emit(Op::SetAttr { obj, src, site });
            }
            Expr::Subscript(node) => {
                let (obj, key) = (self.operand(&node.value), self.key(&node.slice));
                self.at(target);
                self.emit(Op::SetItem { obj, key, src });
            }
            Expr::Starred(node) => self.assign(&node.value, src, is_spent),
            _ => {
                self.at(target);
                match items(target).unwrap_or_default() {
                    [a, b] if !a.is_starred_expr() && !b.is_starred_expr() => self.unpack_pair(a, b, src, is_spent),
                    targets => {
                        let first = self.unpack(src, targets.len(), targets.iter().position(Expr::is_starred_expr));
                        if is_spent {
                            self.clear(src);
                        }
                        targets.iter().enumerate().for_each(|(index, item)| self.assign(item, nth(first, index), true));
                    }
                }
            }
        }
        self.top = top;
    }

    fn unpack_pair(&mut self, a: &'a Expr, b: &'a Expr, src: Reg, consume: bool) {
        let direct_a = self.target_register(a).filter(|&reg| reg != src);
        // The second may be stored early only if storing the first runs no code.
        let direct_b = self.target_register(b).filter(|&reg| reg != src && direct_a.is_some_and(|first| first != reg));
        let [first, second] = [direct_a, direct_b].map(|direct| direct.unwrap_or_else(|| self.temporary()));
        self.emit(Op::UnpackPair { consume, first, second, src });
        if consume {
            self.mark_unbound(src);
        }
        for (target, direct, reg) in [(a, direct_a, first), (b, direct_b, second)] {
            match direct {
                Some(_) => self.mark_bound(reg),
                None => self.assign(target, reg, true),
            }
        }
    }

    /// Pushes `count` items of `src`, with a list of the surplus at `star`.
    pub(super) fn unpack(&mut self, src: Reg, count: usize, star: Option<usize>) -> Reg {
        let first = self.temporaries(count.max(1));
        self.emit(match star {
            Some(before) => Op::UnpackStar { before: before as u8, first, src, after: (count - before - 1) as u16 },
            None => Op::Unpack { first, src, count: count as u16 },
        });
        first
    }

    pub(super) fn augmented_assignment(&mut self, node: &'a StmtAugAssign) {
        let target = &*node.target;
        let update =
            |this: &mut Self, value| this.binary(node.op, true, value, value, &node.value, |this| this.at_range(node));
        match target {
            Expr::Attribute(attribute) => {
                let (obj, src) = (self.operand(&attribute.value), self.temporary());
                self.get_attribute(attribute, obj, src);
                update(self, src);
                let site = self.site(Access::SetAttr, &attribute.attr);
                self.at_attribute(attribute);
                self.emit(Op::SetAttr { obj, src, site });
                self.mark_lingering(src);
            }
            Expr::Subscript(subscript) => {
                let (obj, key, src) = (self.operand(&subscript.value), self.key(&subscript.slice), self.temporary());
                self.at(target);
                self.emit(Op::GetItem { dst: src, obj, key });
                update(self, src);
                self.at(target);
                self.emit(Op::SetItem { obj, key, src });
                self.mark_lingering(src);
            }
            _ if let Some(local) = self.stable_local(target) => update(self, local),
            _ => {
                let value = self.push_value(target);
                update(self, value);
                self.assign(target, value, true);
            }
        }
    }

    /// Whether the scope keeps the annotations of its variables.
    fn keeps_annotations(&self) -> bool {
        !self.unit.is_library && matches!(self.scope().kind, Kind::Module | Kind::Dynamic | Kind::Class)
    }

    fn push_annotations(&mut self) -> Reg {
        let base = self.push_intrinsic(Intrinsic::Annotations);
        self.push_namespace();
        self.call_pushed(base)
    }

    pub(super) fn prepare_annotations(&mut self) {
        if self.scope().has_annotations && self.keeps_annotations() {
            self.scoped(Self::push_annotations);
        }
    }

    pub(super) fn annotated_assignment(&mut self, node: &'a StmtAnnAssign) {
        self.scoped(|this| match (&node.value, &*node.target) {
            (Some(value), target) => this.assign_value(target, value),
            (None, Expr::Attribute(target)) => this.discard(&target.value),
            (None, Expr::Subscript(target)) => {
                this.discard(&target.value);
                this.key(&target.slice);
            }
            (None, _) => {}
        });
        if !self.keeps_annotations() {
            return;
        }
        let src = self.push_annotation(&node.annotation);
        if let (Expr::Name(target), true) = (&*node.target, node.simple) {
            self.at_range(node.range());
            let obj = self.push_annotations();
            let key = self.push_string(&self.scope().mangler.mangle(&target.id));
            self.emit(Op::SetItem { obj, key, src });
        }
    }

    pub(super) fn delete(&mut self, target: &'a Expr) {
        let top = self.top;
        match target {
            Expr::Name(node) => {
                self.clear_lingering();
                self.at(target);
                self.delete_name(&node.id);
            }
            Expr::Attribute(node) => {
                let (obj, site) = (self.operand(&node.value), self.site(Access::Delete, &node.attr));
                self.at_attribute(node);
                self.emit(Op::DeleteAttr { obj, site });
            }
            Expr::Subscript(node) => {
                let (obj, key) = (self.operand(&node.value), self.key(&node.slice));
                self.at(target);
                self.emit(Op::DeleteItem { obj, key });
            }
            _ => items(target).unwrap_or_default().iter().for_each(|item| self.delete(item)),
        }
        self.top = top;
    }
}
