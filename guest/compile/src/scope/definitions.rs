//! The scopes of functions, classes and type parameters.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{
    Expr, ExprLambda, Parameters, StmtClassDef, StmtFunctionDef, StmtTypeAlias, TypeParam, TypeParams,
};
use ruff_text_size::Ranged;

use super::collect::Collector;
use super::{Kind, Mangler, Role, TYPE_PARAMETERS, flag};
use crate::{Mode, tree};

impl<'a> Collector<'a> {
    pub fn function(&mut self, node: &'a StmtFunctionDef) {
        self.assign(&node.name, node.range);
        node.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        self.defaults(&node.parameters);
        let hidden = [".defaults", ".kwdefaults"];
        self.generic(node.type_params.as_deref(), &hidden, None, |this| {
            let annotations = node.parameters.iter().filter_map(|parameter| parameter.annotation());
            annotations.chain(node.returns.as_deref()).for_each(|annotation| this.annotation(annotation));
            this.in_scope(Kind::Function, node.range, Role::Body, |this| {
                this.scope().is_async = node.is_async;
                this.parameters(&node.parameters);
                this.visit_body(&node.body);
                if let Some(at) = this.context.value_return.filter(|_| node.is_async && this.scope().is_generator) {
                    this.fail("'return' with value in async generator", at);
                }
            });
        });
    }

    pub fn lambda(&mut self, node: &'a ExprLambda) {
        node.parameters.iter().for_each(|parameters| self.defaults(parameters));
        self.in_scope(Kind::Function, node.range, Role::Body, |this| {
            node.parameters.iter().for_each(|parameters| this.parameters(parameters));
            this.expression(&node.body);
        });
    }

    fn defaults(&mut self, parameters: &'a Parameters) {
        parameters
            .iter_non_variadic_params()
            .filter_map(|entry| entry.default())
            .for_each(|value| self.visit_expr(value));
    }

    fn parameters(&mut self, parameters: &'a Parameters) {
        for parameter in tree::parameters_in_register_order(parameters) {
            let name = parameter.name.as_str();
            self.check_assignable(name, parameter.range);
            if std::mem::replace(&mut self.symbol(name).flags, flag::PARAMETER) != 0 {
                self.fail(format!("duplicate argument '{name}' in function definition"), parameter);
            }
        }
    }

    pub fn annotation(&mut self, annotation: &'a Expr) {
        let inner = annotation.as_starred_expr().map_or(annotation, |starred| &starred.value);
        if self.mode == Mode::Library {
            return;
        }
        if self.found.has_future_annotations {
            // Never run, but checked all the same.
            self.in_scope(Kind::Annotation("an annotation"), annotation.range(), Role::Thunk, |this| {
                this.visit_expr(inner);
                this.scope().symbols.clear();
                this.scope().symbol_index.clear();
            });
        } else {
            self.visit_expr(inner);
        }
    }

    pub fn class(&mut self, node: &'a StmtClassDef) {
        self.assign(&node.name, node.range);
        node.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        let type_parameters = node.type_params.as_deref();
        let header = Mangler { class: &node.name, only: type_parameters };
        self.generic(type_parameters, &[], Some(header), |this| {
            node.arguments.iter().for_each(|arguments| this.arguments(arguments));
            if type_parameters.is_some() {
                this.assign(TYPE_PARAMETERS, node.range);
            }
            this.in_scope(Kind::Class, node.range, Role::Body, |this| {
                this.scope().mangler = Mangler { class: &node.name, only: None };
                if type_parameters.is_some() {
                    this.use_name(TYPE_PARAMETERS);
                }
                this.visit_body(&node.body);
            });
        });
    }

    pub fn type_alias(&mut self, node: &'a StmtTypeAlias) {
        self.visit_expr(&node.name);
        self.generic(node.type_params.as_deref(), &[], None, |this| this.thunk(Some(&node.value), "a type alias"));
    }

    /// Visits a definition, inside the scope of its type parameters if it has any.
    fn generic(
        &mut self,
        parameters: Option<&'a TypeParams>,
        hidden_parameters: &[&'static str],
        mangler: Option<Mangler<'a>>,
        definition: impl FnOnce(&mut Self),
    ) {
        let Some(parameters) = parameters else { return definition(self) };
        self.in_scope(
            Kind::Annotation("the definition of a generic"),
            parameters.range,
            Role::TypeParameters,
            |this| {
                if let Some(mangler) = mangler {
                    this.scope().mangler = mangler;
                }
                hidden_parameters.iter().for_each(|name| this.symbol(name).flags |= flag::PARAMETER);
                this.type_parameters(parameters);
                definition(this);
            },
        );
    }

    fn type_parameters(&mut self, parameters: &'a TypeParams) {
        let mut follows_default = false;
        for parameter in parameters.iter() {
            let name = parameter.name().as_str();
            if self.symbol(name).flags & flag::ASSIGNED != 0 {
                self.fail(format!("duplicate type parameter '{name}'"), parameter);
            }
            self.assign(name, parameter.range());
            if follows_default && parameter.default().is_none() {
                self.fail(format!("non-default type parameter '{name}' follows default type parameter"), parameter);
            }
            follows_default |= parameter.default().is_some();
            match parameter {
                TypeParam::TypeVar(node) => {
                    let is_constraint = node.bound.as_deref().is_some_and(Expr::is_tuple_expr);
                    self.thunk(
                        node.bound.as_deref(),
                        if is_constraint { "a TypeVar constraint" } else { "a TypeVar bound" },
                    );
                    self.thunk(parameter.default(), "a TypeVar default");
                }
                TypeParam::ParamSpec(_) => self.thunk(parameter.default(), "a ParamSpec default"),
                TypeParam::TypeVarTuple(_) => self.thunk(parameter.default(), "a TypeVarTuple default"),
            }
        }
    }

    fn thunk(&mut self, value: Option<&'a Expr>, description: &'static str) {
        let Some(value) = value else { return };
        self.in_scope(Kind::Annotation(description), value.range(), Role::Thunk, |this| this.item(value));
    }
}
