//! Loading, storing and deleting names.

use ruff_python_ast::Expr;

use super::pools::Access;
use super::{Generator, NAMESPACE};
use crate::bytecode::{Constant, Op, Reg, ScopeKind, Storage, Variable};
use crate::scope::{Namespace, Place, VariableId};

impl Generator<'_> {
    /// Gives a variable the next register.
    pub(super) fn add_variable(&mut self, id: VariableId) -> Reg {
        let variable = &self.unit.scopes.variables[id];
        let reg = self.temporary();
        self.registers.insert(id, reg);
        if variable.is_deleted {
            self.deletable.insert(reg);
        }
        let storage = match variable.is_captured {
            true if self.is_free(id) => Storage::Free,
            true => Storage::Cell,
            false => Storage::Register,
        };
        self.describe_variable(&variable.name, reg, storage);
        reg
    }

    pub(super) fn describe_variable(&mut self, name: &str, reg: Reg, storage: Storage) {
        let name = self.name_index(name);
        self.code.variables.push(Variable { name, reg, storage, live: self.instructions.len() as u32..u32::MAX });
    }

    fn is_free(&self, id: VariableId) -> bool {
        let scopes = self.unit.scopes;
        scopes.scopes[scopes.variables[id].scope].frame != self.scope().frame
    }

    pub(super) fn place(&self, name: &str) -> Place {
        self.scope().place(&self.scope().mangler.mangle(name))
    }

    /// The variable that an expression names, if it lives directly in a register.
    fn register_variable(&self, expr: &Expr) -> Option<VariableId> {
        let Place { namespace: None, variable } = self.place(&expr.as_name_expr()?.id) else { return None };
        variable.filter(|&id| !self.unit.scopes.variables[id].is_captured)
    }

    /// The register that assigning to `target` writes, if that is all it does.
    pub(super) fn target_register(&self, target: &Expr) -> Option<Reg> {
        self.register_variable(target).map(|id| self.registers[&id])
    }

    /// The register of a local that cannot change before the end of the expression, checked to be bound.
    pub(super) fn stable_local(&mut self, expr: &Expr) -> Option<Reg> {
        let id = self.register_variable(expr).filter(|&id| !self.unit.scopes.variables[id].is_walrus_target)?;
        self.at(expr);
        Some(self.checked_register(id))
    }

    fn checked_register(&mut self, id: VariableId) -> Reg {
        let reg = self.registers[&id];
        if !self.is_bound(reg) {
            let name = self.name_index(&self.unit.scopes.variables[id].name);
            self.emit(Op::CheckBound { reg, name });
            self.mark_bound(reg);
        }
        reg
    }

    pub(super) fn load_variable(&mut self, id: VariableId, dst: Reg) {
        let variable = &self.unit.scopes.variables[id];
        if variable.is_captured {
            let name = self.name_index(&variable.name);
            let name = self.narrow(name as usize, "names");
            self.emit(Op::LoadCell { is_free: self.is_free(id), dst, cell: self.registers[&id], name });
        } else {
            let src = self.checked_register(id);
            if src != dst {
                self.emit(Op::Copy { dst, src });
            }
        }
    }

    pub(super) fn load_name(&mut self, name: &str, dst: Reg) {
        let place = self.place(name);
        let Some(namespace) = place.namespace else { return self.load_outside_namespace(name, place, dst) };
        let (value, found) = (self.temporary(), self.label());
        let namespace = match namespace {
            Namespace::Own => NAMESPACE,
            Namespace::OfClass(cell) => {
                let namespace = self.temporary();
                self.load_variable(cell, namespace);
                namespace
            }
        };
        let site = self.site(Access::TryName, name);
        self.emit(Op::TryName { dst: value, namespace, site });
        self.emit_jump(Op::JumpIfBound { when: true, src: value, offset: 0 }, found);
        self.load_outside_namespace(name, place, value);
        self.bind(found);
        self.deliver(value, dst);
    }

    fn load_outside_namespace(&mut self, name: &str, place: Place, dst: Reg) {
        if let Some(id) = place.variable {
            return self.load_variable(id, dst);
        }
        let site = self.site(Access::LoadGlobal, name);
        self.emit(Op::LoadGlobal { dst, site });
    }

    /// `is_spent` says that `src` is a temporary with no further use.
    pub(super) fn store_name(&mut self, name: &str, src: Reg, is_spent: bool) {
        let place = self.place(name);
        let op = match place.variable {
            Some(id) if self.unit.scopes.variables[id].is_captured => Op::StoreCell { cell: self.registers[&id], src },
            Some(id) => {
                let dst = self.registers[&id];
                self.emit(if is_spent { Op::Move { dst, src } } else { Op::Copy { dst, src } });
                return self.mark_bound(dst);
            }
            None if place.namespace.is_some() => return self.store_in_namespace(name, src),
            None => Op::StoreGlobal { src, site: self.site(Access::StoreGlobal, name) },
        };
        self.emit(op);
    }

    pub(super) fn store_in_namespace(&mut self, name: &str, src: Reg) {
        let site = self.site(Access::StoreName, name);
        self.emit(Op::StoreName { namespace: NAMESPACE, src, site });
    }

    pub(super) fn delete_name(&mut self, name: &str) {
        let place = self.place(name);
        let op = match place.variable {
            Some(id) if self.unit.scopes.variables[id].is_captured => {
                // Loading an empty cell raises the right error.
                let value = self.scoped(Self::temporary);
                self.load_variable(id, value);
                self.clear(value);
                Op::ClearCell { cell: self.registers[&id] }
            }
            Some(id) => Op::Clear { reg: self.checked_register(id) },
            None if place.namespace.is_some() => {
                Op::DeleteName { namespace: NAMESPACE, site: self.site(Access::Delete, name) }
            }
            None => Op::DeleteGlobal { site: self.site(Access::Delete, name) },
        };
        self.emit(op);
    }

    /// Deletes a name that may be unbound already.
    pub(super) fn unbind_name(&mut self, name: &str) {
        match self.place(name).variable {
            Some(id) if self.unit.scopes.variables[id].is_captured => {
                self.emit(Op::ClearCell { cell: self.registers[&id] })
            }
            Some(id) => self.clear(self.registers[&id]),
            None => self.scoped(|this| {
                let none = this.push_constant(Constant::None);
                this.store_name(name, none, true);
                this.delete_name(name);
            }),
        }
    }

    /// The namespace as intrinsics take it, with `None` for the globals.
    pub(super) fn push_namespace(&mut self) -> Reg {
        match self.code.scope {
            ScopeKind::Namespace => self.copy_to_temporary(NAMESPACE),
            _ => self.push_constant(Constant::None),
        }
    }
}
