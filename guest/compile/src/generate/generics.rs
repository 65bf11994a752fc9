//! Type parameters and aliases. A generic definition runs inside a function that holds its parameters.

use ruff_python_ast::{Expr, StmtClassDef, StmtFunctionDef, StmtTypeAlias, TypeParam, TypeParams};
use ruff_text_size::Ranged;

use super::{Generator, positional};
use crate::bytecode::{Constant, Intrinsic, Op, Reg};
use crate::scope::{Role, TYPE_PARAMETERS};

impl<'a> Generator<'a> {
    /// Whether a function's type parameters served only annotations that library code drops.
    pub(super) fn can_drop(&self, parameters: &TypeParams) -> bool {
        let scopes = self.unit.scopes;
        let scope = &scopes.scopes[scopes.of(parameters, Role::TypeParameters)];
        self.unit.is_library && scope.variables.iter().all(|&id| !scopes.variables[id].is_captured)
    }

    /// Pushes the function of a generic definition. `definition` is given the tuple of type parameters.
    fn push_generic(
        &mut self,
        name: &str,
        parameters: &'a TypeParams,
        argument_count: u16,
        definition: impl FnOnce(&mut Self, Reg) -> Reg,
    ) -> Reg {
        let (dst, scope) = (self.temporary(), self.unit.scopes.of(parameters, Role::TypeParameters));
        let name = format!("<generic parameters of {name}>");
        let child = self.child(scope, &name, parameters.range, positional(argument_count), |child| {
            let first = child.next_temporary();
            parameters.iter().for_each(|parameter| child.push_type_parameter(parameter));
            child.emit(Op::BuildTuple { dst: first, first, count: parameters.len() as u16 });
            child.free_above(first);
            let src = definition(child, first);
            child.emit(Op::Return { src });
        });
        self.emit(Op::MakeFunction { has_parts: false, dst, child, parts: dst });
        dst
    }

    fn push_type_parameter(&mut self, parameter: &'a TypeParam) {
        let (kind, bound) = match parameter {
            TypeParam::TypeVar(node) => (0, node.bound.as_deref()),
            TypeParam::ParamSpec(_) => (1, None),
            TypeParam::TypeVarTuple(_) => (2, None),
        };
        let (name, base) = (parameter.name(), self.push_intrinsic(Intrinsic::TypeParameter));
        self.push_constant(Constant::Int(kind));
        self.push_string(name);
        self.push_thunk(name, bound);
        self.push_thunk(name, parameter.default());
        self.at_range(parameter);
        self.call_pushed(base);
        self.store_name(name, base, false);
    }

    fn push_thunk(&mut self, name: &str, value: Option<&'a Expr>) {
        let dst = self.temporary();
        let Some(value) = value else { return self.emit(Op::LoadNone { dst }) };
        let scope = self.unit.scopes.of(value, Role::Thunk);
        let child = self.child(scope, name, value.range(), positional(0), |child| child.return_value(value));
        self.emit(Op::MakeFunction { has_parts: false, dst, child, parts: dst });
    }

    pub(super) fn push_generic_function(&mut self, node: &'a StmtFunctionDef, parameters: &'a TypeParams) {
        let base = self.push_generic(&node.name, parameters, 2, |child, parameters| {
            let [function, _] = [0, 1].map(|defaults| child.copy_to_temporary(Reg::new(defaults)));
            child.finish_function(node, true, function);
            child.set_attribute(function, "__type_params__", parameters);
            function
        });
        self.push_defaults(&node.parameters);
        self.at_range(&node.name);
        self.call_pushed(base);
    }

    pub(super) fn push_generic_class(&mut self, node: &'a StmtClassDef, parameters: &'a TypeParams) {
        let base = self.push_generic(&node.name, parameters, 0, |child, parameters| {
            child.store_name(TYPE_PARAMETERS, parameters, false);
            child.push_class(node, Some(parameters))
        });
        self.at_range(self.class_range(node));
        self.call_pushed(base);
    }

    pub(super) fn type_alias(&mut self, node: &'a StmtTypeAlias) {
        let Expr::Name(name) = &*node.name else { return };
        let push_alias = |this: &mut Self, parameters: Reg| {
            let base = this.push_intrinsic(Intrinsic::TypeAlias);
            this.push_string(&name.id);
            this.copy_to_temporary(parameters);
            this.push_thunk(&name.id, Some(&node.value));
            this.call_pushed(base)
        };
        let alias = if let Some(parameters) = &node.type_params {
            let base = self.push_generic(&name.id, parameters, 0, push_alias);
            self.call_pushed(base)
        } else {
            let parameters = self.push_constant(Constant::Tuple(Vec::new()));
            push_alias(self, parameters)
        };
        self.assign(&node.name, alias, true);
    }
}
