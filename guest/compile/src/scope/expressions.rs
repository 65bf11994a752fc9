//! What expressions use and bind, and where they may stand.

use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{Arguments, Comprehension, Expr, ExprAttribute, ExprContext, ExprName, ExprNamed};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

use super::collect::Collector;
use super::{Kind, Role, TOP, flag};
use crate::bytecode::Constant;
use crate::{Mode, literal, tree};

const MAX_DECIMAL_DIGITS: usize = 4300;

impl<'a> Collector<'a> {
    pub fn expression(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(node) => self.name(node),
            Expr::BinOp(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_) => self.chain(expr),
            Expr::Lambda(node) => self.lambda(node),
            Expr::Named(node) => self.walrus(node),
            Expr::List(node) => self.items(&node.elts, node.ctx, node.range),
            Expr::Tuple(node) => self.items(&node.elts, node.ctx, node.range),
            Expr::Set(node) => self.items(&node.elts, ExprContext::Load, node.range),
            Expr::Starred(node) if node.ctx == ExprContext::Store => {
                self.fail("starred assignment target must be in a list or tuple", expr);
            }
            Expr::Starred(_) => self.fail("can't use starred expression here", expr),
            Expr::ListComp(node) => self.comprehension(expr, &node.generators, None, &node.elt),
            Expr::SetComp(node) => self.comprehension(expr, &node.generators, None, &node.elt),
            Expr::Generator(node) => self.comprehension(expr, &node.generators, None, &node.elt),
            Expr::DictComp(node) => self.comprehension(expr, &node.generators, node.key.as_deref(), &node.value),
            Expr::Yield(_) | Expr::YieldFrom(_) => {
                self.check_yield(expr);
                walk_expr(self, expr);
            }
            Expr::Await(node) => {
                self.check_await(node.range);
                self.visit_expr(&node.value);
            }
            Expr::NumberLiteral(node) if usize::from(node.range.len()) > MAX_DECIMAL_DIGITS => {
                self.check_digits(literal::number(node, self.source), node.range);
            }
            _ => walk_expr(self, expr),
        }
    }

    fn check_digits(&mut self, number: Constant, at: TextRange) {
        if let Constant::BigInt { digits, radix: 10 } = number
            && digits.len() > MAX_DECIMAL_DIGITS
        {
            let message = format!(
                "Exceeds the limit ({MAX_DECIMAL_DIGITS} digits) for integer string conversion: value has {} digits; \
                 use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer \
                 literals to avoid decimal conversion limits.",
                digits.len()
            );
            self.fail(message, TextRange::empty(at.start()));
        }
    }

    fn name(&mut self, node: &'a ExprName) {
        let name = node.id.as_str();
        match node.ctx {
            ExprContext::Store => {
                if self.symbol(name).flags & flag::ASSIGNED_OUTSIDE != 0 {
                    let message =
                        format!("comprehension inner loop cannot rebind assignment expression target '{name}'");
                    self.fail(message, node);
                }
                self.assign(name, node.range);
            }
            ExprContext::Del if name == "__debug__" => self.fail("cannot delete __debug__", node),
            ExprContext::Del => self.symbol(name).flags |= flag::ASSIGNED | flag::DELETED,
            ExprContext::Load | ExprContext::Invalid => {
                self.use_name(name);
                if name == "super" && self.current != TOP && self.scope().kind != Kind::Class {
                    self.use_name("__class__");
                }
            }
        }
    }

    fn chain(&mut self, expr: &'a Expr) {
        let links: Vec<_> = std::iter::successors(Some(expr), |link| tree::chain_operand(link)).collect();
        for link in links.into_iter().rev() {
            match link {
                Expr::BinOp(node) => self.visit_expr(&node.right),
                Expr::Subscript(node) => self.item(&node.slice),
                Expr::Call(node) => self.arguments(&node.arguments),
                Expr::Attribute(node) if node.ctx == ExprContext::Store => self.assign_attribute(node),
                Expr::Attribute(_) => {}
                _ => self.visit_expr(link),
            }
        }
    }

    fn assign_attribute(&mut self, node: &'a ExprAttribute) {
        self.check_assignable(&node.attr, node.range);
        let class = self.enclosing().skip(1).find(|(_, scope)| scope.kind == Kind::Class).map(|(id, _)| id);
        if let Some(class) = class.filter(|_| tree::is_name(&node.value, "self")) {
            self.found.scopes[class].static_attributes.insert(&node.attr);
        }
    }

    pub fn arguments(&mut self, arguments: &'a Arguments) {
        arguments.args.iter().for_each(|argument| self.item(argument));
        let mut seen = FxHashSet::default();
        for keyword in &arguments.keywords {
            if let Some(name) = &keyword.arg {
                self.check_assignable(name, keyword.range);
                if !seen.insert(name.as_str()) {
                    self.fail(format!("keyword argument repeated: {name}"), keyword);
                }
            }
            self.visit_expr(&keyword.value);
        }
    }

    /// An expression that may be starred.
    pub fn item(&mut self, item: &'a Expr) {
        self.visit_expr(item.as_starred_expr().map_or(item, |starred| &starred.value));
    }

    fn items(&mut self, items: &'a [Expr], context: ExprContext, at: TextRange) {
        if context == ExprContext::Store {
            if items.iter().filter(|item| item.is_starred_expr()).count() > 1 {
                self.fail("multiple starred expressions in assignment", at);
            } else if items.iter().position(Expr::is_starred_expr) > Some(u8::MAX.into()) {
                self.fail("too many expressions in star-unpacking assignment", at);
            }
        }
        items.iter().for_each(|item| self.item(item));
    }

    fn comprehension(&mut self, expr: &Expr, clauses: &'a [Comprehension], key: Option<&'a Expr>, value: &'a Expr) {
        let Some(first) = clauses.first() else { return };
        self.iterable(&first.iter);
        let kind = if expr.is_generator_expr() { Kind::Generator } else { Kind::Comprehension(tree::describe(expr)) };
        self.in_scope(kind, expr.range(), Role::Body, |this| {
            if kind == Kind::Generator {
                this.scope().is_generator = true;
                this.symbol(".0").flags |= flag::PARAMETER;
            }
            for (index, clause) in clauses.iter().enumerate() {
                if index > 0 {
                    this.iterable(&clause.iter);
                }
                if clause.is_async {
                    this.check_await(expr.range());
                }
                this.visit_expr(&clause.target);
                clause.ifs.iter().for_each(|test| this.visit_expr(test));
            }
            key.into_iter().chain([value]).for_each(|part| this.visit_expr(part));
        });
    }

    fn iterable(&mut self, iterable: &'a Expr) {
        let outer = std::mem::replace(&mut self.context.in_iterable, true);
        self.visit_expr(iterable);
        self.context.in_iterable = outer;
    }

    fn walrus(&mut self, node: &'a ExprNamed) {
        let Expr::Name(target) = &*node.target else { return };
        let name = target.id.as_str();
        if self.context.in_iterable {
            self.fail("assignment expression cannot be used in a comprehension iterable expression", node);
        }
        self.check_assignable(name, target.range);
        self.visit_expr(&node.value);
        let mut owner = self.current;
        while matches!(self.found.scopes[owner].kind, Kind::Comprehension(_) | Kind::Generator) {
            if self.symbol_in(owner, name).flags & flag::ASSIGNED != 0 {
                self.fail(
                    format!("assignment expression cannot rebind comprehension iteration variable '{name}'"),
                    target,
                );
            }
            owner = self.found.scopes[owner].parent;
        }
        let is_outside = owner != self.current;
        let misplaced = |place| format!("assignment expression within a comprehension cannot be used {place}");
        match self.found.scopes[owner].kind {
            Kind::Class if is_outside => self.fail(misplaced("in a class body".into()), target),
            Kind::Annotation(place) if is_outside => self.fail(misplaced(format!("in {place}")), target),
            Kind::Annotation(place) => self.fail(format!("named expression cannot be used within {place}"), node),
            _ => {}
        }
        self.symbol_in(owner, name).flags |= flag::ASSIGNED | flag::WALRUS;
        if is_outside {
            self.symbol(name).flags |= flag::ASSIGNED_OUTSIDE;
            if owner == TOP {
                self.symbol_in(TOP, name).flags |= flag::GLOBAL;
            }
        }
    }

    fn check_yield(&mut self, expr: &Expr) {
        let keyword = if expr.is_yield_expr() { "yield" } else { "yield from" };
        let is_async = self.scope().is_async;
        match self.scope().kind {
            Kind::Function if expr.is_yield_from_expr() && is_async => {
                self.fail("'yield from' inside async function", expr);
            }
            Kind::Function => self.scope().is_generator = true,
            Kind::Generator => self.fail("'yield' inside generator expression", expr),
            Kind::Comprehension(place) => self.fail(format!("'yield' inside {place}"), expr),
            Kind::Annotation(place) => self.fail(format!("yield expression cannot be used within {place}"), expr),
            Kind::Module | Kind::Dynamic | Kind::Class => self.fail(format!("'{keyword}' outside function"), expr),
        }
    }

    fn check_await(&mut self, at: TextRange) {
        if self.allow_await() {
            return;
        }
        match self.scope().kind {
            Kind::Comprehension(_) => self.fail("asynchronous comprehension outside of an asynchronous function", at),
            Kind::Annotation(place) => self.fail(format!("await expression cannot be used within {place}"), at),
            Kind::Function | Kind::Generator => self.fail("'await' outside async function", at),
            Kind::Module | Kind::Dynamic | Kind::Class => self.fail("'await' outside function", at),
        }
    }

    /// Whether the current frame can await. A program or a generator expression becomes asynchronous by doing so.
    pub fn allow_await(&mut self) -> bool {
        let id = self.scope().frame;
        let frame = &mut self.found.scopes[id];
        frame.is_async |= frame.kind == Kind::Generator || (id == TOP && self.mode == Mode::Program);
        frame.is_async
    }
}
