//! Gives each name its place, and threads captured variables through the frames between owner and user.

use std::borrow::Cow;

use super::{Kind, Namespace, Place, ScopeId, Scopes, TOP, Variable, VariableId, flag};
use crate::CompileError;

impl<'a> Scopes<'a> {
    pub(super) fn resolve(&mut self) -> Result<(), CompileError> {
        for scope in 0..self.scopes.len() {
            for index in 0..self.scopes[scope].symbols.len() {
                self.scopes[scope].symbols[index].place = self.locate(scope, index)?;
            }
        }
        for scope in &mut self.scopes {
            scope.free.sort_by_key(|&id| &self.variables[id].name);
        }
        Ok(())
    }

    fn locate(&mut self, scope: ScopeId, index: usize) -> Result<Place, CompileError> {
        let symbol = &self.scopes[scope].symbols[index];
        let (name, flags, declaration) = (symbol.name.clone(), symbol.flags, symbol.declaration);
        let kind = self.scopes[scope].kind;
        if flags & flag::GLOBAL != 0 && flags & flag::NONLOCAL != 0 {
            return Err(CompileError::syntax(format!("name '{name}' is nonlocal and global"), declaration));
        }
        if flags & flag::GLOBAL != 0 || kind == Kind::Module {
            return Ok(Place::default());
        }
        let own = matches!(kind, Kind::Class | Kind::Dynamic).then_some(Namespace::Own);
        if flags & flag::NONLOCAL != 0 {
            return match self.find_outside(scope, &name) {
                None => Err(CompileError::syntax(format!("no binding for nonlocal '{name}' found"), declaration)),
                Some(id) if matches!(self.scopes[self.variables[id].scope].kind, Kind::Annotation(_)) => {
                    Err(CompileError::syntax(
                        format!("nonlocal binding not allowed for type parameter '{name}'"),
                        declaration,
                    ))
                }
                variable => Ok(Place { namespace: own, variable }),
            };
        }
        if flags & flag::BOUND != 0 {
            return Ok(Place {
                namespace: own,
                variable: own.is_none().then(|| self.add_variable(scope, name, flags)),
            });
        }
        if let Some(class) = self.visible_class(scope) {
            return Ok(self.locate_beside_class(scope, class, &name));
        }
        let variable = self.find_outside(scope, &name);
        let sees_locals = self.scopes[scope].frame == TOP && self.scopes[TOP].kind == Kind::Dynamic;
        if sees_locals && variable.is_none() && !self.scopes[TOP].declares_global(&name) {
            return Ok(Place { namespace: Some(Namespace::Own), variable });
        }
        Ok(Place { namespace: own, variable })
    }

    /// The class whose names an annotation scope can see.
    fn visible_class(&self, scope: ScopeId) -> Option<ScopeId> {
        let mut outer = scope;
        while matches!(self.scopes[outer].kind, Kind::Annotation(_)) {
            outer = self.scopes[outer].parent;
        }
        (outer != scope && self.scopes[outer].kind == Kind::Class).then_some(outer)
    }

    fn locate_beside_class(&mut self, scope: ScopeId, class: ScopeId, name: &str) -> Place {
        let parent = self.scopes[scope].parent;
        if parent != class && self.scopes[parent].binds(name) {
            return Place { namespace: None, variable: self.find_outside(scope, name) };
        }
        let flags = self.scopes[class].flags(name);
        if flags & flag::GLOBAL != 0 {
            return Place::default();
        }
        let cell =
            self.scopes[class].namespace_cell.unwrap_or_else(|| self.add_variable(class, "__classdict__".into(), 0));
        self.scopes[class].namespace_cell = Some(cell);
        self.capture(cell, scope);
        let is_attribute = flags & flag::BOUND != 0 && flags & flag::NONLOCAL == 0;
        let variable = if is_attribute { None } else { self.find_outside(scope, name) };
        Place { namespace: Some(Namespace::OfClass(cell)), variable }
    }

    /// The variable of an enclosing scope that a name means, made available to `user`.
    fn find_outside(&mut self, user: ScopeId, name: &str) -> Option<VariableId> {
        let mut id = self.scopes[user].parent;
        let variable = loop {
            let scope = &self.scopes[id];
            match scope.kind {
                Kind::Module | Kind::Dynamic => return None,
                Kind::Class if name == "__class__" && self.scopes[user].frame != id => {
                    let cell = scope.class_cell.unwrap_or_else(|| self.add_variable(id, "__class__".into(), 0));
                    self.scopes[id].class_cell = Some(cell);
                    break cell;
                }
                Kind::Class => {}
                _ if scope.declares_global(name) => return None,
                _ if scope.binds(name) => break scope.place(name).variable?,
                _ => {}
            }
            id = self.scopes[id].parent;
        };
        self.capture(variable, user);
        Some(variable)
    }

    fn capture(&mut self, variable: VariableId, user: ScopeId) {
        let owner = self.scopes[self.variables[variable].scope].frame;
        let mut frame = self.scopes[user].frame;
        while frame != owner && !self.scopes[frame].free.contains(&variable) {
            self.variables[variable].is_captured = true;
            self.scopes[frame].free.push(variable);
            frame = self.scopes[self.scopes[frame].parent].frame;
        }
    }

    fn add_variable(&mut self, scope: ScopeId, name: Cow<'a, str>, flags: u16) -> VariableId {
        self.scopes[scope].variables.push(self.variables.len());
        self.variables.push(Variable {
            name,
            scope,
            is_captured: false,
            is_deleted: flags & flag::DELETED != 0,
            is_walrus_target: flags & flag::WALRUS != 0,
            is_used_before_assigned: flags & flag::USED_BEFORE_ASSIGNED != 0,
        });
        self.variables.len() - 1
    }
}
