//! What the patterns of a `match` bind, and the rules they must follow.

use ruff_python_ast::visitor::{Visitor, walk_pattern};
use ruff_python_ast::{Identifier, Pattern, PatternMatchMapping, StmtMatch};
use ruff_text_size::Ranged;
use rustc_hash::FxHashSet;

use super::collect::Collector;
use crate::bytecode::Constant;
use crate::{fold, stored, unparse};

/// The names that a pattern binds, in source order.
pub fn captures(pattern: &Pattern) -> Vec<&Identifier> {
    match pattern {
        Pattern::MatchValue(_) | Pattern::MatchSingleton(_) => Vec::new(),
        Pattern::MatchStar(node) => node.name.iter().collect(),
        Pattern::MatchAs(node) => node.pattern.as_deref().into_iter().flat_map(captures).chain(&node.name).collect(),
        Pattern::MatchOr(node) => node.patterns.first().map(captures).unwrap_or_default(),
        Pattern::MatchSequence(node) => node.patterns.iter().flat_map(captures).collect(),
        Pattern::MatchMapping(node) => node.patterns.iter().flat_map(captures).chain(&node.rest).collect(),
        Pattern::MatchClass(node) => {
            let keywords = node.arguments.keywords.iter().map(|keyword| &keyword.pattern);
            node.arguments.patterns.iter().chain(keywords).flat_map(captures).collect()
        }
    }
}

impl<'a> Collector<'a> {
    pub fn match_statement(&mut self, node: &'a StmtMatch) {
        self.visit_expr(&node.subject);
        for (index, case) in node.cases.iter().enumerate() {
            self.visit_pattern(&case.pattern);
            if case.guard.is_none() && index + 1 < node.cases.len() {
                self.require_refutable(&case.pattern);
            }
            for name in self.distinct_captures(&case.pattern) {
                self.assign(name, case.pattern.range());
            }
            case.guard.iter().for_each(|guard| self.visit_expr(guard));
            self.visit_body(&case.body);
        }
    }

    fn distinct_captures(&mut self, pattern: &'a Pattern) -> Vec<&'a str> {
        let mut seen = FxHashSet::default();
        let names = captures(pattern);
        if let Some(name) = names.iter().find(|name| !seen.insert(name.as_str())) {
            self.fail(format!("multiple assignments to name '{name}' in pattern"), name.range);
        }
        names.into_iter().map(Identifier::as_str).collect()
    }

    pub fn pattern(&mut self, pattern: &'a Pattern) {
        walk_pattern(self, pattern);
        match pattern {
            Pattern::MatchOr(node) => {
                let mut expected = None;
                for (index, alternative) in node.patterns.iter().enumerate() {
                    if index + 1 < node.patterns.len() {
                        self.require_refutable(alternative);
                    }
                    let mut names = self.distinct_captures(alternative);
                    names.sort_unstable();
                    if *expected.get_or_insert_with(|| names.clone()) != names {
                        self.fail("alternative patterns bind different names", pattern);
                    }
                }
            }
            Pattern::MatchSequence(node) => {
                if node.patterns.iter().filter(|item| item.is_match_star()).count() > 1 {
                    self.fail("multiple starred names in sequence pattern", pattern);
                } else if node.patterns.iter().position(Pattern::is_match_star) > Some(u8::MAX.into()) {
                    self.fail("too many expressions in star-unpacking sequence pattern", pattern);
                }
            }
            Pattern::MatchClass(node) => {
                let mut seen = FxHashSet::default();
                if let Some(keyword) =
                    node.arguments.keywords.iter().find(|keyword| !seen.insert(keyword.attr.as_str()))
                {
                    self.fail(format!("attribute name repeated in class pattern: {}", keyword.attr), &keyword.pattern);
                }
            }
            Pattern::MatchMapping(node) => self.check_keys(node),
            Pattern::MatchValue(node) if node.value.is_f_string_expr() => {
                self.fail("patterns may only match literals and attribute lookups", pattern);
            }
            _ => {}
        }
    }

    fn check_keys(&mut self, node: &PatternMatchMapping) {
        let mut seen = FxHashSet::default();
        for key in &node.keys {
            if key.is_f_string_expr() {
                self.fail("mapping pattern keys may only match literals and attribute lookups", node);
            }
            let value = match fold::constant(key, self.source) {
                Some(Constant::Bool(value)) => Constant::Int(value.into()),
                Some(Constant::Float(value)) if value as i64 as f64 == value => Constant::Int(value as i64),
                Some(value) => value,
                None => continue,
            };
            if !seen.insert(stored::encode(&value)) {
                let key = unparse::annotation(key, self.source).unwrap_or_default();
                self.fail(format!("mapping pattern checks duplicate key ({key})"), node);
            }
        }
    }

    fn require_refutable(&mut self, mut pattern: &Pattern) {
        loop {
            pattern = match pattern {
                Pattern::MatchOr(node) if let Some(last) = node.patterns.last() => last,
                Pattern::MatchAs(node) if let Some(inner) = &node.pattern => inner,
                Pattern::MatchAs(node) => {
                    let what = node.name.as_ref().map_or("wildcard".into(), |name| format!("name capture '{name}'"));
                    return self.fail(format!("{what} makes remaining patterns unreachable"), node);
                }
                _ => return,
            };
        }
    }
}
