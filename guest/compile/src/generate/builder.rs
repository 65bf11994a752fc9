//! Instructions, labels and temporaries, and what is known of the registers along the way.

use super::Generator;
use super::assemble::{Instruction, Label};
use crate::bytecode::{Op, Reg};

/// Leaves room for the few registers that instructions address relative to an operand.
const MAX_REGISTERS: usize = Reg::LIMIT - 8;
/// `finally` blocks are copied to each exit, so nested ones multiply.
const MAX_INSTRUCTIONS: usize = 2_000_000;

/// A set of the first 128 registers. Nothing is ever known of the others.
#[derive(Clone, Copy, Default)]
pub struct RegisterSet(u128);

impl RegisterSet {
    pub const CAPACITY: usize = 128;

    fn bit(reg: Reg) -> u128 {
        1u128.checked_shl(reg.index() as u32).unwrap_or(0)
    }

    pub fn insert(&mut self, reg: Reg) {
        self.0 |= Self::bit(reg);
    }

    fn remove(&mut self, reg: Reg) {
        self.0 &= !Self::bit(reg);
    }

    fn contains(self, reg: Reg) -> bool {
        self.0 & Self::bit(reg) != 0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Flow {
    /// Variables that are bound on every path here.
    bound: RegisterSet,
    /// Temporaries that may still refer to an object after their use.
    lingering: RegisterSet,
}

fn join(a: Option<Flow>, b: Option<Flow>) -> Option<Flow> {
    let (Some(a), Some(b)) = (a, b) else { return a.or(b) };
    Some(Flow { bound: RegisterSet(a.bound.0 & b.bound.0), lingering: RegisterSet(a.lingering.0 | b.lingering.0) })
}

#[derive(Default)]
pub struct LabelState {
    pub position: u32,
    flow: Option<Flow>,
}

impl Generator<'_> {
    pub(super) fn is_reachable(&self) -> bool {
        self.flow.is_some() && self.unit.error.get().is_none()
    }

    pub(super) fn emit(&mut self, op: Op) {
        self.push(op, None);
    }

    /// Emits a jump, whose offset is filled in later.
    pub(super) fn emit_jump(&mut self, op: Op, target: Label) {
        let label = &mut self.labels[target.0 as usize];
        label.flow = join(label.flow, self.flow);
        self.push(op, Some(target));
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit_jump(Op::Jump { offset: 0 }, target);
    }

    fn push(&mut self, op: Op, target: Option<Label>) {
        if !self.is_reachable() {
            return;
        }
        if self.unit.instruction_count.replace(self.unit.instruction_count.get() + 1) > MAX_INSTRUCTIONS {
            self.too_many("instructions");
        }
        self.instructions.push(Instruction::new(op, target, self.span, self.protection));
        match op {
            Op::Jump { .. } | Op::Return { .. } | Op::ReturnNone => self.flow = None,
            Op::Raise { .. } | Op::RaiseFrom { .. } | Op::RaiseHandled | Op::Reraise { .. } => self.flow = None,
            Op::Clear { reg } | Op::Move { src: reg, .. } => self.mark_unbound(reg),
            _ => {}
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, label: Label) {
        let label = &mut self.labels[label.0 as usize];
        label.position = self.instructions.len() as u32;
        self.flow = join(label.flow, self.flow);
    }

    /// A label that later code may reach from anywhere: the head of a loop, or an exception handler.
    pub(super) fn reentry_label(&mut self) -> Label {
        let flow = self.flow.map(|flow| Flow { bound: RegisterSet(flow.bound.0 & !self.deletable.0), ..flow });
        self.labels.push(LabelState { position: 0, flow });
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn is_bound(&self, reg: Reg) -> bool {
        self.flow.is_none_or(|flow| flow.bound.contains(reg))
    }

    pub(super) fn mark_bound(&mut self, reg: Reg) {
        if let Some(flow) = &mut self.flow {
            flow.bound.insert(reg);
        }
    }

    pub(super) fn mark_unbound(&mut self, reg: Reg) {
        if let Some(flow) = &mut self.flow {
            flow.bound.remove(reg);
            flow.lingering.remove(reg);
        }
    }

    pub(super) fn mark_lingering(&mut self, reg: Reg) {
        if let Some(flow) = &mut self.flow {
            flow.lingering.insert(reg);
        }
    }

    /// Releases whatever the free temporaries may still refer to.
    pub(super) fn clear_lingering(&mut self) {
        for reg in (self.top..RegisterSet::CAPACITY.min(self.code.register_count.into())).map(Reg::new) {
            if self.flow.is_some_and(|flow| flow.lingering.contains(reg)) {
                self.clear(reg);
            }
        }
    }

    pub(super) fn clear(&mut self, reg: Reg) {
        self.emit(Op::Clear { reg });
    }

    /// The register that the next temporary will have.
    pub(super) fn next_temporary(&self) -> Reg {
        Reg::new(self.top.min(MAX_REGISTERS))
    }

    pub(super) fn temporary(&mut self) -> Reg {
        self.temporaries(1)
    }

    /// The first of `count` new registers.
    pub(super) fn temporaries(&mut self, count: usize) -> Reg {
        let first = self.next_temporary();
        self.top += count;
        if self.top > MAX_REGISTERS {
            self.too_many("variables and intermediate values");
        }
        self.code.register_count = self.code.register_count.max(self.top.min(MAX_REGISTERS) as u16);
        first
    }

    /// Frees the temporaries that `body` takes.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.top;
        let result = body(self);
        self.top = top;
        result
    }

    /// Frees every register above `reg`.
    pub(super) fn free_above(&mut self, reg: Reg) {
        self.top = reg.index() + 1;
    }

    /// Moves a finished result out of the temporary in which it was made.
    pub(super) fn deliver(&mut self, src: Reg, dst: Reg) {
        if src != dst {
            self.emit(Op::Move { dst, src });
        }
    }

    pub(super) fn copy_to_temporary(&mut self, src: Reg) -> Reg {
        let dst = self.temporary();
        self.emit(Op::Copy { dst, src });
        dst
    }
}

/// The register `index` places after `first`. Past the limit, compilation has already failed.
pub fn nth(first: Reg, index: usize) -> Reg {
    Reg::new((first.index() + index).min(MAX_REGISTERS))
}
