//! Calls.

use ruff_python_ast::{Expr, ExprAttribute, ExprCall, Keyword};
use ruff_text_size::Ranged;

use super::Generator;
use super::pools::Access;
use crate::bytecode::{Constant, Intrinsic, NO_KEYWORDS, Op, Reg};
use crate::scope::{TOP, VariableId};
use crate::tree;

impl<'a> Generator<'a> {
    /// Calls `value`, or its `method`. `value` is a local, or else the next temporary.
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        node: &'a ExprCall,
        method: Option<&ExprAttribute>,
        value: Reg,
        dst: Reg,
    ) {
        let (positional, named) = (&*node.arguments.args, &*node.arguments.keywords);
        let keywords = self.keyword_names(positional, named);
        let base = self.temporary();
        match method {
            Some(method) if keywords.is_some() => {
                self.temporary();
                let site = self.site(Access::LoadMethod, &method.attr);
                self.at_attribute(method);
                self.emit(Op::LoadMethod { base, obj: value, site });
            }
            Some(method) => self.get_attribute(method, value, base),
            None if value != base => self.emit(Op::Copy { dst: base, src: value }),
            None => {}
        }
        let op = if let Some(keywords) = keywords {
            let mut count = (positional.len() + named.len()) as u8;
            for argument in positional.iter().chain(named.iter().map(|keyword| &keyword.value)) {
                self.push_value(argument);
            }
            for id in self.super_arguments(node).into_iter().flatten() {
                let argument = self.temporary();
                self.at(expr);
                self.load_variable(id, argument);
                count += 1;
            }
            match method {
                Some(_) => Op::CallMethod { count, dst, base, keywords },
                None => Op::Call { count, dst, base, keywords },
            }
        } else {
            if let [Expr::Starred(only)] = positional {
                self.push_value(&only.value);
            } else {
                self.push_list(positional, node.range());
            }
            self.push_keywords(named, base, |this| this.at(expr));
            Op::CallSpread { dst, base }
        };
        self.at(expr);
        method.into_iter().for_each(|method| self.start_at_name(method));
        self.emit(op);
        self.mark_unbound(base);
    }

    /// The `keywords` operand, or `None` if the arguments must be spread.
    fn keyword_names(&mut self, positional: &[Expr], named: &[Keyword]) -> Option<u16> {
        if positional.len() + named.len() > u8::MAX.into() || positional.iter().any(Expr::is_starred_expr) {
            return None;
        }
        if named.is_empty() {
            return Some(NO_KEYWORDS);
        }
        let names = named.iter().map(|keyword| Some(Constant::Str(keyword.arg.as_ref()?.to_string())));
        let index = self.constant_index(Constant::Tuple(names.collect::<Option<_>>()?));
        index.try_into().ok().filter(|&index| index != NO_KEYWORDS)
    }

    /// The class and the instance that `super()` stands for.
    fn super_arguments(&self, node: &ExprCall) -> Option<[VariableId; 2]> {
        if !tree::is_name(&node.func, "super") || !node.arguments.is_empty() || self.code.parameters.positional == 0 {
            return None;
        }
        let place = self.place("super");
        if place.variable.is_some() || place.namespace.is_some() || self.unit.scopes.scopes[TOP].binds("super") {
            return None;
        }
        Some([self.place("__class__").variable?, *self.frame().variables.first()?])
    }

    /// Pushes the dict of keywords for `CallSpread`, or `None`.
    pub(super) fn push_keywords(&mut self, keywords: &'a [Keyword], callee: Reg, locate: impl Fn(&mut Self)) {
        if keywords.is_empty() {
            self.push_constant(Constant::None);
            return;
        }
        let dict = self.temporary();
        self.emit(Op::BuildDict { dst: dict, first: dict, count: 0 });
        for (index, run) in keywords.chunk_by(|a, b| a.arg.is_some() && b.arg.is_some()).enumerate() {
            let src = match run {
                [Keyword { arg: None, value, .. }] => self.operand(value),
                _ if index == 0 => {
                    self.insert_keywords(run, dict);
                    continue;
                }
                _ => {
                    let part = self.temporary();
                    self.emit(Op::BuildDict { dst: part, first: part, count: 0 });
                    self.insert_keywords(run, part);
                    part
                }
            };
            locate(self);
            self.emit(Op::MergeKeywords { dict, src, callee });
            self.free_above(dict);
        }
    }

    fn insert_keywords(&mut self, keywords: &'a [Keyword], dict: Reg) {
        for keyword in keywords {
            let key = self.push_string(keyword.arg.as_deref().unwrap_or_default());
            let value = self.operand(&keyword.value);
            self.emit(Op::DictInsert { dict, key, value });
            self.free_above(dict);
        }
    }

    pub(super) fn push_intrinsic(&mut self, intrinsic: Intrinsic) -> Reg {
        let dst = self.temporary();
        self.emit(Op::LoadIntrinsic { intrinsic, dst });
        dst
    }

    /// Calls `base` with the temporaries above it, and leaves the result in its place.
    pub(super) fn call_pushed(&mut self, base: Reg) -> Reg {
        let count = self.top.saturating_sub(base.index() + 1) as u8;
        self.emit(Op::Call { count, dst: base, base, keywords: NO_KEYWORDS });
        self.free_above(base);
        base
    }

    /// Pushes the result of an intrinsic on borrowed arguments.
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Reg]) -> Reg {
        let base = self.push_intrinsic(intrinsic);
        for &argument in arguments {
            self.copy_to_temporary(argument);
        }
        self.call_pushed(base)
    }
}
