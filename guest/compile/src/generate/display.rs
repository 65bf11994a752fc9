//! List, tuple, set and dict displays.

use ruff_python_ast::{Expr, ExprDict};
use ruff_text_size::TextRange;

use super::Generator;
use crate::bytecode::{Constant, Op, Reg};
use crate::fold;

/// The most items that wait in registers for one instruction. The rest are added one at a time.
pub const MAX_BATCH: usize = 30;

impl<'a> Generator<'a> {
    /// Pushes the items that one instruction can take, and returns the rest.
    fn push_batch(&mut self, items: &'a [Expr], range: TextRange) -> (Reg, u16, &'a [Expr]) {
        let count = items.iter().position(Expr::is_starred_expr).unwrap_or(items.len());
        let (batch, rest) = items.split_at(if count > MAX_BATCH { 0 } else { count });
        let first = self.scoped(Self::temporary);
        for item in batch {
            self.push_value(item);
        }
        self.at_range(range);
        (first, batch.len() as u16, rest)
    }

    fn add_items(&mut self, items: &'a [Expr], range: TextRange, collection: Reg, op: fn(Reg, Reg, bool) -> Op) {
        self.free_above(collection);
        for item in items {
            let src = self.operand(item.as_starred_expr().map_or(item, |starred| &starred.value));
            self.at_range(range);
            self.emit(op(collection, src, item.is_starred_expr()));
            self.free_above(collection);
        }
    }

    pub(super) fn push_list(&mut self, items: &'a [Expr], range: TextRange) -> Reg {
        let list = self.scoped(Self::temporary);
        self.list(items, range, list);
        self.free_above(list);
        list
    }

    pub(super) fn list(&mut self, items: &'a [Expr], range: TextRange, dst: Reg) {
        if items.len() > 4
            && let Some(constants) = fold::constants(items, self.unit.source)
        {
            let list = self.temporary();
            self.emit(Op::BuildList { dst: list, first: list, count: 0 });
            let src = self.push_constant(Constant::Tuple(constants));
            self.emit(Op::ListExtend { list, src });
            return self.deliver(list, dst);
        }
        let (first, count, rest) = self.push_batch(items, range);
        if rest.is_empty() {
            return self.emit(Op::BuildList { dst, first, count });
        }
        self.emit(Op::BuildList { dst: first, first, count });
        self.add_items(rest, range, first, |list, src, is_starred| match is_starred {
            true => Op::ListExtend { list, src },
            false => Op::ListAppend { list, src },
        });
        self.deliver(first, dst);
    }

    pub(super) fn tuple(&mut self, items: &'a [Expr], range: TextRange, dst: Reg) {
        if items.len() > MAX_BATCH || items.iter().any(Expr::is_starred_expr) {
            let list = self.push_list(items, range);
            self.emit(Op::ListToTuple { dst, list });
            if list != dst {
                self.clear(list);
            }
        } else {
            let (first, count, _) = self.push_batch(items, range);
            self.emit(Op::BuildTuple { dst, first, count });
        }
    }

    pub(super) fn set(&mut self, items: &'a [Expr], range: TextRange, dst: Reg) {
        // Going through a frozenset, as CPython does, decides the order of iteration.
        if items.len() > 2
            && let Some(constants) = fold::constants(items, self.unit.source)
        {
            let set = self.temporary();
            self.emit(Op::BuildSet { dst: set, first: set, count: 0 });
            let src = self.push_constant(Constant::FrozenSet(constants));
            self.emit(Op::SetUpdate { set, src });
            return self.deliver(set, dst);
        }
        let (first, count, rest) = self.push_batch(items, range);
        self.emit(Op::BuildSet { dst: first, first, count });
        self.add_items(rest, range, first, |set, src, is_starred| match is_starred {
            true => Op::SetUpdate { set, src },
            false => Op::SetAdd { set, src },
        });
        self.deliver(first, dst);
    }

    pub(super) fn dict(&mut self, node: &'a ExprDict, dst: Reg) {
        let dict = self.scoped(Self::temporary);
        let count = node.items.iter().take(MAX_BATCH / 2).take_while(|item| item.key.is_some()).count();
        let (batch, rest) = node.items.split_at(count);
        for item in batch {
            self.push_optional(item.key.as_ref());
            self.push_value(&item.value);
        }
        self.at_range(node);
        if rest.is_empty() {
            return self.emit(Op::BuildDict { dst, first: dict, count: count as u16 });
        }
        self.emit(Op::BuildDict { dst: dict, first: dict, count: count as u16 });
        for item in rest {
            self.free_above(dict);
            let key = item.key.as_ref().map(|key| self.operand(key));
            let value = self.operand(&item.value);
            self.at_range(node);
            self.emit(key.map_or(Op::DictUpdate { dict, src: value }, |key| Op::DictInsert { dict, key, value }));
        }
        self.deliver(dict, dst);
    }

    /// An operand that is only searched or iterated over, so a display may be its immutable twin.
    pub(super) fn read_only(&mut self, expr: &'a Expr) -> Reg {
        let constant = match expr {
            Expr::List(node) => fold::constants(&node.elts, self.unit.source).map(Constant::Tuple),
            Expr::Set(node) => fold::constants(&node.elts, self.unit.source).map(Constant::FrozenSet),
            _ => None,
        };
        match constant {
            Some(constant) => self.push_constant(constant),
            None => self.operand(expr),
        }
    }
}
