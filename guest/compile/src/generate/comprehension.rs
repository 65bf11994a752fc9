//! Comprehensions, which run in the frame around them, and generator expressions, which have their own.

use ruff_python_ast::{Comprehension, Expr, ExprGenerator};
use ruff_text_size::Ranged;

use super::builder::RegisterSet;
use super::{Generator, positional};
use crate::bytecode::{NO_KEYWORDS, Op, Reg};
use crate::scope::Role;

impl<'a> Generator<'a> {
    pub(super) fn comprehension(
        &mut self,
        expr: &Expr,
        clauses: &'a [Comprehension],
        key: Option<&'a Expr>,
        value: &'a Expr,
        dst: Reg,
    ) {
        let result = self.temporary();
        let iter = self.push_iterator(&clauses[0].iter, clauses[0].is_async);
        let outer = std::mem::replace(&mut self.scope_id, self.unit.scopes.of(expr, Role::Body));
        let described = self.add_comprehension_variables();
        self.emit(match expr {
            Expr::ListComp(_) => Op::BuildList { dst: result, first: result, count: 0 },
            Expr::SetComp(_) => Op::BuildSet { dst: result, first: result, count: 0 },
            _ => Op::BuildDict { dst: result, first: result, count: 0 },
        });
        self.clauses(clauses, iter, |this| {
            let key = key.map(|key| (this.operand(key), key.start()));
            let src = this.operand(value);
            this.at(value);
            let op = match key {
                Some((key, start)) => {
                    this.at_range(value.range().cover_offset(start));
                    Op::DictInsert { dict: result, key, value: src }
                }
                None if expr.is_list_comp_expr() => Op::ListAppend { list: result, src },
                None => Op::SetAdd { set: result, src },
            };
            this.emit(op);
        });
        for index in described {
            self.code.variables[index].live.end = self.instructions.len() as u32;
            self.clear(self.code.variables[index].reg);
        }
        self.scope_id = outer;
        self.deliver(result, dst);
    }

    /// Returns their places in `Code::variables`.
    fn add_comprehension_variables(&mut self) -> std::ops::Range<usize> {
        let first = self.code.variables.len();
        for &id in &self.scope().variables {
            let (variable, reg) = (&self.unit.scopes.variables[id], self.add_variable(id));
            self.mark_unbound(reg);
            // The register may hold an old temporary, which must not pass for the variable's value.
            if variable.is_captured || variable.is_used_before_assigned || reg.index() >= RegisterSet::CAPACITY {
                self.clear(reg);
            }
            if variable.is_captured {
                self.emit(Op::MakeCell { reg });
            }
        }
        let start = self.instructions.len() as u32;
        self.code.variables[first..].iter_mut().for_each(|variable| variable.live.start = start);
        first..self.code.variables.len()
    }

    pub(super) fn generator_expression(&mut self, node: &'a ExprGenerator, dst: Reg) {
        let first = &node.generators[0];
        let base = self.temporary();
        let scope = self.unit.scopes.of(node, Role::Body);
        let child = self.child(scope, "<genexpr>", node.range, positional(1), |child| {
            let (iter, src) = (child.temporaries(2), Reg::new(0));
            child.at(&first.iter);
            child.emit(if first.is_async { Op::Copy { dst: iter, src } } else { Op::GetIter { iter, src } });
            child.clauses(&node.generators, iter, |child| {
                let dst = child.scoped(Self::temporary);
                let src = child.operand(&node.elt);
                child.at(&node.elt);
                child.emit(Op::Yield { dst, src });
            });
        });
        self.emit(Op::MakeFunction { has_parts: false, dst: base, child, parts: base });
        self.push_iterator_object(&first.iter, first.is_async);
        self.at_range(node);
        self.emit(Op::Call { count: 1, dst, base, keywords: NO_KEYWORDS });
    }

    /// Runs `element` inside the loops and filters. The first loop's state is in `first_iter` already.
    fn clauses(&mut self, clauses: &'a [Comprehension], first_iter: Reg, element: impl FnOnce(&mut Self)) {
        let mut iterations = Vec::with_capacity(clauses.len());
        for (index, clause) in clauses.iter().enumerate() {
            let iter = if index == 0 { first_iter } else { self.push_iterator(&clause.iter, clause.is_async) };
            let iteration = self.begin_iteration(iter, &clause.target, clause.is_async);
            clause.ifs.iter().for_each(|test| self.branch(test, false, iteration.next));
            iterations.push(iteration);
        }
        element(self);
        iterations.into_iter().rev().for_each(|iteration| self.end_iteration(iteration));
    }
}
