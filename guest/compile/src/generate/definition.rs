//! Functions, lambdas and classes.

use ruff_python_ast::{self as ast, Decorator, Expr, ExprLambda, StmtClassDef, StmtFunctionDef};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::{Generator, NAMESPACE};
use crate::bytecode::{Body, Child, Constant, Intrinsic, Op, Parameters, Reg};
use crate::scope::{Kind, Role, ScopeId, TYPE_PARAMETERS};
use crate::{CompileError, unparse};

impl<'a> Generator<'a> {
    /// Generates nested code, and returns its index among the children.
    pub(super) fn child(
        &mut self,
        scope: ScopeId,
        name: &str,
        range: TextRange,
        parameters: Parameters,
        body: impl FnOnce(&mut Self),
    ) -> u16 {
        if !self.is_reachable() {
            return 0;
        }
        let mut child = Generator::new(self.unit, scope, name, self.qualified_name(name), parameters);
        child.prefix = match child.scope().kind {
            Kind::Annotation(_) => self.prefix.clone(),
            Kind::Function => format!("{}.<locals>.", child.code.qualified_name),
            _ => format!("{}.", child.code.qualified_name),
        };
        child.code.position = range.start().into();
        child.at_range(TextRange::empty(range.start()));
        body(&mut child);
        let captures = child.scope().free.iter().map(|id| self.registers[id]).collect();
        self.code.children.push(Child { captures, body: Body::Compiled(Box::new(child.finish())) });
        self.narrow(self.code.children.len() - 1, "functions and classes")
    }

    fn qualified_name(&self, name: &str) -> String {
        let is_global = self.scope().declares_global(&self.scope().mangler.mangle(name));
        if is_global { name.into() } else { format!("{}{name}", self.prefix) }
    }

    fn signature(&self, parameters: &ast::Parameters) -> Parameters {
        if parameters.len() > Reg::LIMIT {
            self.too_many("parameters");
            return Parameters::default();
        }
        Parameters {
            positional: (parameters.posonlyargs.len() + parameters.args.len()) as u16,
            positional_only: parameters.posonlyargs.len() as u16,
            keyword_only: parameters.kwonlyargs.len() as u16,
            star_args: parameters.vararg.is_some(),
            star_keywords: parameters.kwarg.is_some(),
        }
    }

    /// Binds the value that `definition` pushes, after passing it through the decorators.
    fn decorated(&mut self, decorators: &'a [Decorator], name: &ast::Identifier, definition: impl FnOnce(&mut Self)) {
        let result = self.next_temporary();
        let pushed: Vec<_> = decorators.iter().map(|decorator| self.push_value(&decorator.expression)).collect();
        definition(self);
        for (decorator, base) in decorators.iter().zip(pushed).rev() {
            self.at(&decorator.expression);
            self.call_pushed(base);
        }
        self.at_range(name);
        self.mark_lingering(result);
        self.store_name(name, result, true);
    }

    pub(super) fn function_definition(&mut self, node: &'a StmtFunctionDef) {
        self.decorated(&node.decorator_list, &node.name, |this| match node.type_params.as_deref() {
            Some(parameters) if !this.can_drop(parameters) => this.push_generic_function(node, parameters),
            _ => {
                let has_parts = has_defaults(&node.parameters) || this.annotations(node).next().is_some();
                let parts = this.next_temporary();
                if has_parts {
                    this.push_defaults(&node.parameters);
                }
                this.finish_function(node, has_parts, parts);
            }
        });
    }

    /// Leaves the function in `parts`, where its defaults are if it `has_parts`.
    pub(super) fn finish_function(&mut self, node: &'a StmtFunctionDef, has_parts: bool, parts: Reg) {
        if has_parts {
            self.push_named(self.annotations(node), Self::push_annotation);
        } else {
            self.temporary();
        }
        let scope = self.unit.scopes.of(node, Role::Body);
        let child = self.child(scope, &node.name, node.range, self.signature(&node.parameters), |child| {
            child.set_docstring(&node.body);
            child.statements(&node.body);
        });
        self.emit(Op::MakeFunction { has_parts, dst: parts, child, parts });
        self.free_above(parts);
    }

    /// In CPython's order, which puts the positional-only parameters second.
    fn annotations(&self, node: &'a StmtFunctionDef) -> impl Iterator<Item = (&'a str, &'a Expr)> + use<'a> {
        let ast::Parameters { posonlyargs, args, vararg, kwonlyargs, kwarg, .. } = &*node.parameters;
        let positional = args.iter().chain(posonlyargs).map(|entry| &entry.parameter);
        let keyword_only = kwonlyargs.iter().map(|entry| &entry.parameter);
        let parameters = positional.chain(vararg.as_deref()).chain(keyword_only).chain(kwarg.as_deref());
        let annotated = parameters.filter_map(|parameter| Some((parameter.name.as_str(), parameter.annotation()?)));
        let is_kept = !self.unit.is_library;
        annotated.chain(node.returns.as_deref().map(|returns| ("return", returns))).filter(move |_| is_kept)
    }

    pub(super) fn push_annotation(&mut self, annotation: &'a Expr) -> Reg {
        if !self.unit.scopes.has_future_annotations {
            return self.push_value(annotation);
        }
        let text = unparse::annotation(annotation, self.unit.source).unwrap_or_else(|| {
            let _ = self.unit.error.set(CompileError::TooDeep);
            String::new()
        });
        self.push_constant(Constant::Str(text))
    }

    /// Pushes a dict from mangled names to values, or `None` if there are none.
    fn push_named(&mut self, entries: impl Iterator<Item = (&'a str, &'a Expr)>, push: fn(&mut Self, &'a Expr) -> Reg) {
        let (first, mut count) = (self.scoped(Self::temporary), 0usize);
        for (name, value) in entries {
            self.push_string(&self.scope().mangler.mangle(name));
            push(self, value);
            count += 1;
        }
        self.emit(if count == 0 {
            Op::LoadNone { dst: first }
        } else {
            Op::BuildDict { dst: first, first, count: count as u16 }
        });
        self.free_above(first);
    }

    /// Pushes the first two parts of a function.
    pub(super) fn push_defaults(&mut self, parameters: &'a ast::Parameters) {
        let first = self.scoped(Self::temporary);
        let defaults = parameters.posonlyargs.iter().chain(&parameters.args).filter_map(|entry| entry.default());
        let count = defaults.fold(0usize, |count, default| {
            self.push_value(default);
            count + 1
        });
        self.emit(if count == 0 {
            Op::LoadNone { dst: first }
        } else {
            Op::BuildTuple { dst: first, first, count: count as u16 }
        });
        self.free_above(first);
        let named = parameters.kwonlyargs.iter().filter_map(|entry| Some((entry.name().as_str(), entry.default()?)));
        self.push_named(named, Self::push_value);
    }

    pub(super) fn lambda(&mut self, node: &'a ExprLambda, dst: Reg) {
        let with_defaults = node.parameters.as_deref().filter(|parameters| has_defaults(parameters));
        let parts = if with_defaults.is_some() { self.next_temporary() } else { dst };
        if let Some(parameters) = with_defaults {
            self.push_defaults(parameters);
            self.push_constant(Constant::None);
        }
        let signature = node.parameters.as_deref().map(|parameters| self.signature(parameters)).unwrap_or_default();
        let scope = self.unit.scopes.of(node, Role::Body);
        let child = self.child(scope, "<lambda>", node.range, signature, |child| child.return_value(&node.body));
        self.emit(Op::MakeFunction { has_parts: with_defaults.is_some(), dst, child, parts });
    }

    pub(super) fn class_definition(&mut self, node: &'a StmtClassDef) {
        self.decorated(&node.decorator_list, &node.name, |this| match node.type_params.as_deref() {
            Some(parameters) => this.push_generic_class(node, parameters),
            None => {
                this.push_class(node, None);
            }
        });
    }

    /// The class statement without its decorators.
    pub(super) fn class_range(&self, node: &StmtClassDef) -> TextRange {
        let keyword = self.unit.source[TextRange::new(node.start(), node.name.start())].rfind("class").unwrap_or(0);
        node.range.add_start(TextSize::new(keyword as u32))
    }

    pub(super) fn push_class(&mut self, node: &'a StmtClassDef, type_parameters: Option<Reg>) -> Reg {
        let range = self.class_range(node);
        let (bases, keywords) =
            node.arguments.as_deref().map_or((&[][..], &[][..]), |all| (&*all.args, &*all.keywords));
        let (base, list) = (self.push_intrinsic(Intrinsic::BuildClass), self.temporary());
        let scope = self.unit.scopes.of(node, Role::Body);
        let child = self.child(scope, &node.name, node.range, Parameters::default(), |child| child.class_body(node));
        self.emit(Op::MakeFunction { has_parts: false, dst: list, child, parts: list });
        self.push_string(&node.name);
        if keywords.is_empty()
            && type_parameters.is_none()
            && bases.len() < 8
            && !bases.iter().any(Expr::is_starred_expr)
        {
            for class in bases {
                self.push_value(class);
            }
            self.at_range(range);
            return self.call_pushed(base);
        }
        self.emit(Op::BuildList { dst: list, first: list, count: 2 });
        self.free_above(list);
        let src = self.push_list(bases, range);
        self.emit(Op::ListExtend { list, src });
        self.clear(src);
        if let Some(parameters) = type_parameters {
            let src = self.call_intrinsic(Intrinsic::GenericBase, &[parameters]);
            self.emit(Op::ListAppend { list, src });
        }
        self.free_above(list);
        self.push_keywords(keywords, base, |this| this.at_range(range));
        self.at_range(range);
        self.emit(Op::CallSpread { dst: base, base });
        self.free_above(base);
        base
    }

    fn class_body(&mut self, node: &'a StmtClassDef) {
        let scope = self.scope();
        self.set_docstring(&node.body);
        self.set_class_constant("__firstlineno__", Constant::Int(self.line_number(node.start()) as i64));
        if let Some(id) = self.place(TYPE_PARAMETERS).variable {
            let parameters = self.scoped(Self::temporary);
            self.load_variable(id, parameters);
            self.store_in_namespace("__type_params__", parameters);
        }
        if let Some(id) = scope.namespace_cell {
            self.emit(Op::StoreCell { cell: self.registers[&id], src: NAMESPACE });
        }
        self.prepare_annotations();
        self.statements(&node.body);
        let attributes = scope.static_attributes.iter().map(|&name| Constant::Str(name.into()));
        self.set_class_constant("__static_attributes__", Constant::Tuple(attributes.collect()));
        if let Some(id) = scope.class_cell {
            self.emit(Op::Return { src: self.registers[&id] });
        }
    }

    /// Library classes go without these facts about their source.
    fn set_class_constant(&mut self, name: &str, value: Constant) {
        if !self.unit.is_library {
            let src = self.scoped(|this| this.push_constant(value));
            self.store_in_namespace(name, src);
        }
    }
}

fn has_defaults(parameters: &ast::Parameters) -> bool {
    parameters.iter_non_variadic_params().any(|entry| entry.default.is_some())
}
