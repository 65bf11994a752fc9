//! `match`. Captured values wait in temporaries until their whole pattern has matched.

use ruff_python_ast::{
    CmpOp, Identifier, Pattern, PatternMatchClass, PatternMatchMapping, PatternMatchSequence, Singleton, StmtMatch,
};

use super::Generator;
use super::assemble::Label;
use super::builder::nth;
use super::condition::{jump_on_literal, jump_on_registers};
use crate::bytecode::{Constant, Intrinsic, Op, Reg};
use crate::scope;

/// Where a pattern puts its captures, and where it goes if it does not match.
#[derive(Clone, Copy)]
struct Case<'c> {
    captures: &'c [(&'c str, Reg)],
    failed: Label,
}

fn is_wildcard(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::MatchAs(node) => node.pattern.is_none() && node.name.is_none(),
        Pattern::MatchStar(node) => node.name.is_none(),
        _ => false,
    }
}

impl<'a> Generator<'a> {
    pub(super) fn match_statement(&mut self, node: &'a StmtMatch) {
        let (subject, end) = (self.push_value(&node.subject), self.label());
        self.mark_lingering(subject);
        for case in &node.cases {
            let failed = self.label();
            let names = scope::captures(&case.pattern);
            let captures: Vec<_> = names.into_iter().map(|name| (name.as_str(), self.temporary())).collect();
            self.pattern(&case.pattern, subject, Case { captures: &captures, failed });
            for (name, value) in captures {
                self.mark_lingering(value);
                self.store_name(name, value, true);
            }
            self.free_above(subject);
            case.guard.iter().for_each(|guard| self.branch(guard, false, failed));
            self.statements(&case.body);
            self.jump(end);
            self.bind(failed);
        }
        self.bind(end);
    }

    fn pattern(&mut self, pattern: &'a Pattern, subject: Reg, case: Case) {
        let top = self.top;
        self.at_range(pattern);
        match pattern {
            Pattern::MatchValue(node) => {
                let op = jump_on_literal(CmpOp::Eq, false, subject, &node.value)
                    .unwrap_or_else(|| jump_on_registers(CmpOp::Eq, false, subject, self.operand(&node.value)));
                self.emit_jump(op, case.failed);
            }
            Pattern::MatchSingleton(node) => {
                let op = if node.value == Singleton::None {
                    Op::JumpIfNone { when: false, src: subject, offset: 0 }
                } else {
                    let value = self.push_constant(Constant::Bool(node.value == Singleton::True));
                    jump_on_registers(CmpOp::Is, false, subject, value)
                };
                self.emit_jump(op, case.failed);
            }
            Pattern::MatchAs(node) => {
                node.pattern.iter().for_each(|inner| self.pattern(inner, subject, case));
                self.capture(node.name.as_ref(), subject, case);
            }
            Pattern::MatchStar(node) => self.capture(node.name.as_ref(), subject, case),
            Pattern::MatchOr(node) => {
                let Some((last, others)) = node.patterns.split_last() else { return };
                let matched = self.label();
                for alternative in others {
                    let failed = self.label();
                    self.pattern(alternative, subject, Case { failed, ..case });
                    self.jump(matched);
                    self.bind(failed);
                }
                self.pattern(last, subject, case);
                self.bind(matched);
            }
            Pattern::MatchSequence(node) => self.sequence_pattern(node, subject, case),
            Pattern::MatchMapping(node) => self.mapping_pattern(node, subject, case),
            Pattern::MatchClass(node) => self.class_pattern(node, subject, case),
        }
        self.top = top;
    }

    fn capture(&mut self, name: Option<&Identifier>, src: Reg, case: Case) {
        if let Some(&(_, dst)) = name.and_then(|name| case.captures.iter().find(|(other, _)| name.as_str() == *other)) {
            self.emit(Op::Copy { dst, src });
        }
    }

    fn short_count(&self, count: usize) -> i16 {
        count.try_into().unwrap_or_else(|_| {
            self.too_many("patterns");
            0
        })
    }

    fn sequence_pattern(&mut self, node: &'a PatternMatchSequence, subject: Reg, case: Case) {
        let (patterns, count) = (&node.patterns, self.short_count(node.patterns.len()));
        let star = patterns.iter().position(Pattern::is_match_star);
        let length = self.call_intrinsic(Intrinsic::SequenceLength, &[subject]);
        let test = match star {
            Some(_) => Op::JumpIfGeInt { when: false, a: length, b: count - 1, offset: 0 },
            None => Op::JumpIfEqInt { when: false, a: length, b: count, offset: 0 },
        };
        self.emit_jump(test, case.failed);
        if let Some(star) = star.filter(|&star| is_wildcard(&patterns[star])) {
            let item = self.temporary();
            for (index, pattern) in patterns.iter().enumerate().filter(|(_, pattern)| !is_wildcard(pattern)) {
                if index < star {
                    self.emit(Op::GetItemInt { dst: item, obj: subject, index: index as i16 });
                } else {
                    // A sequence need not take negative indexes.
                    self.emit(Op::SubInt { in_place: false, dst: item, a: length, b: (patterns.len() - index) as i16 });
                    self.emit(Op::GetItem { dst: item, obj: subject, key: item });
                }
                self.mark_lingering(item);
                self.pattern(pattern, item, case);
            }
        } else if !patterns.iter().all(is_wildcard) {
            let first = self.unpack(subject, patterns.len(), star);
            for (index, pattern) in patterns.iter().enumerate() {
                self.mark_lingering(nth(first, index));
                self.pattern(pattern, nth(first, index), case);
            }
        }
    }

    fn mapping_pattern(&mut self, node: &'a PatternMatchMapping, subject: Reg, case: Case) {
        let length = self.scoped(|this| this.call_intrinsic(Intrinsic::MappingLength, &[subject]));
        let count = self.short_count(node.keys.len());
        self.emit_jump(Op::JumpIfGeInt { when: false, a: length, b: count, offset: 0 }, case.failed);
        let keys = self.scoped(Self::temporary);
        match crate::fold::constants(&node.keys, self.unit.source) {
            Some(constants) => self.load_constant(Constant::Tuple(constants), keys),
            None => self.tuple(&node.keys, node.range, keys),
        }
        self.free_above(keys);
        if count > 0 {
            let values = self.call_intrinsic(Intrinsic::MatchKeys, &[subject, keys]);
            self.match_values(node.patterns.iter(), values, case);
        }
        if node.rest.is_some() {
            let rest = self.call_intrinsic(Intrinsic::MatchRest, &[subject, keys]);
            self.capture(node.rest.as_ref(), rest, case);
        }
    }

    fn class_pattern(&mut self, node: &'a PatternMatchClass, subject: Reg, case: Case) {
        let (positional, keywords) = (&node.arguments.patterns, &node.arguments.keywords);
        let base = self.push_intrinsic(Intrinsic::MatchClass);
        self.copy_to_temporary(subject);
        self.push_value(&node.cls);
        self.push_constant(Constant::Int(positional.len() as i64));
        self.push_constant(Constant::Tuple(
            keywords.iter().map(|keyword| Constant::Str(keyword.attr.to_string())).collect(),
        ));
        self.at_range(node);
        let values = self.call_pushed(base);
        self.match_values(positional.iter().chain(keywords.iter().map(|keyword| &keyword.pattern)), values, case);
    }

    /// Matches the items of the tuple in `values`, or fails if it is `None`.
    fn match_values(&mut self, patterns: impl Iterator<Item = &'a Pattern>, values: Reg, case: Case) {
        self.emit_jump(Op::JumpIfNone { when: true, src: values, offset: 0 }, case.failed);
        self.mark_lingering(values);
        let item = self.temporary();
        for (index, pattern) in patterns.enumerate().filter(|(_, pattern)| !is_wildcard(pattern)) {
            self.emit(Op::GetItemInt { dst: item, obj: values, index: self.short_count(index) });
            self.mark_lingering(item);
            self.pattern(pattern, item, case);
        }
    }
}
