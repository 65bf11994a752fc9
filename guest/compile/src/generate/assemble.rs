//! Turns labels into offsets, after shortening the paths that jumps take.

use crate::bytecode::{Code, Handler, Op, Reg, Region, Span};

const MAX_THREADED_JUMPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub u32);

/// How exceptions behave at an instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Protection {
    pub handler: Option<(Label, Reg)>,
    pub handling: Option<Reg>,
}

pub struct Instruction {
    op: Op,
    target: Option<Label>,
    span: Span,
    protection: Protection,
    /// How many ops it becomes: none if removed, or [`FAR`].
    size: u8,
}

/// A branch whose offset does not fit hops to a plain jump, which the other path skips.
const FAR: u8 = 3;

impl Instruction {
    pub fn new(op: Op, target: Option<Label>, span: Span, protection: Protection) -> Self {
        Self { op, target, span, protection, size: 1 }
    }

    fn is_jump(&self) -> bool {
        matches!(self.op, Op::Jump { .. })
    }
}

/// `labels` gives the index of the instruction at each label.
pub fn assemble(instructions: &mut [Instruction], labels: &[u32], keep_spans: bool, code: &mut Code) {
    let index_of = |label: Label| labels[label.0 as usize] as usize;
    if !labels.is_empty() {
        invert_branches_over_jumps(instructions, labels);
        thread_jumps(instructions, index_of);
    }
    let positions = lay_out(instructions, index_of);
    let position_of = |label: Label| positions[index_of(label)];
    code.ops.reserve_exact(positions[instructions.len()] as usize);
    let mut protection = Protection::default();
    for instruction in instructions.iter().filter(|instruction| instruction.size > 0) {
        let start = code.ops.len() as u32;
        if instruction.protection != protection {
            protection = instruction.protection;
            let handler =
                protection.handler.map(|(label, exception)| Handler { target: position_of(label), exception });
            code.regions.push(Region { start, handler, handling: protection.handling });
        }
        let end = start + u32::from(instruction.size);
        match instruction.target.map(|label| position_of(label) as i32 - end as i32) {
            None => code.ops.push(instruction.op),
            Some(offset) if instruction.size == FAR => {
                code.ops.extend(with_offset(instruction.op, 1));
                code.ops.extend([Op::Jump { offset: 1 }, Op::Jump { offset }]);
            }
            Some(offset) => code.ops.extend(with_offset(instruction.op, offset)),
        }
        if keep_spans {
            code.spans.resize(code.ops.len(), instruction.span);
        }
    }
    for variable in &mut code.variables {
        let position = |index: u32| positions[(index as usize).min(instructions.len())];
        variable.live = position(variable.live.start)..position(variable.live.end);
    }
}

/// Makes `if x: break` one instruction.
fn invert_branches_over_jumps(instructions: &mut [Instruction], labels: &[u32]) {
    let mut is_labelled = vec![false; instructions.len() + 1];
    labels.iter().for_each(|&index| is_labelled[index as usize] = true);
    for index in 1..instructions.len() {
        let [branch, jump] = &mut instructions[index - 1..=index] else { continue };
        let skips_jump = branch.target.is_some_and(|label| labels[label.0 as usize] as usize == index + 1);
        if skips_jump
            && jump.is_jump()
            && !is_labelled[index]
            && let Some((Some(when), _)) = jump_fields(&mut branch.op)
        {
            *when = !*when;
            branch.target = jump.target;
            jump.size = 0;
        }
    }
}

fn thread_jumps(instructions: &mut [Instruction], index_of: impl Fn(Label) -> usize) {
    for index in 0..instructions.len() {
        let Some(mut target) = instructions[index].target else { continue };
        if instructions[index].is_jump() && index_of(target) == index + 1 {
            instructions[index].size = 0;
        }
        for _ in 0..MAX_THREADED_JUMPS {
            let next = &instructions[index_of(target)];
            let Some(onward) = next.target.filter(|_| next.is_jump()) else { break };
            target = onward;
        }
        let destination = instructions[index_of(target)].op;
        let instruction = &mut instructions[index];
        if instruction.is_jump() && matches!(destination, Op::Return { .. } | Op::ReturnNone) {
            (instruction.op, instruction.target) = (destination, None);
        } else {
            instruction.target = Some(target);
        }
    }
}

/// Each instruction's position, and then the end. Widens branches until all of them reach.
fn lay_out(instructions: &mut [Instruction], index_of: impl Fn(Label) -> usize) -> Vec<u32> {
    let mut positions = Vec::with_capacity(instructions.len() + 1);
    loop {
        positions.clear();
        positions.push(0);
        for (index, instruction) in instructions.iter().enumerate() {
            positions.push(positions[index] + u32::from(instruction.size));
        }
        let mut is_settled = true;
        for (index, instruction) in instructions.iter_mut().enumerate() {
            let Some(target) = instruction.target.filter(|_| instruction.size == 1) else { continue };
            if with_offset(instruction.op, positions[index_of(target)] as i32 - positions[index + 1] as i32).is_none() {
                instruction.size = FAR;
                is_settled = false;
            }
        }
        if is_settled {
            return positions;
        }
    }
}

fn with_offset(mut op: Op, value: i32) -> Option<Op> {
    match jump_fields(&mut op)?.1 {
        Offset::Short(offset) => *offset = value.try_into().ok()?,
        Offset::Long(offset) => *offset = value,
    }
    Some(op)
}

pub fn offset_of(mut op: Op) -> Option<i32> {
    Some(match jump_fields(&mut op)?.1 {
        Offset::Short(offset) => (*offset).into(),
        Offset::Long(offset) => *offset,
    })
}

enum Offset<'a> {
    Short(&'a mut i16),
    Long(&'a mut i32),
}

/// A jump's `when`, if it has one, and its offset.
fn jump_fields(op: &mut Op) -> Option<(Option<&mut bool>, Offset<'_>)> {
    Some(match op {
        Op::Jump { offset } => (None, Offset::Long(offset)),
        Op::ForNext { offset, .. } => (None, Offset::Short(offset)),
        Op::JumpIf { when, offset, .. }
        | Op::JumpIfNone { when, offset, .. }
        | Op::JumpIfBound { when, offset, .. } => (Some(when), Offset::Long(offset)),
        Op::JumpIfLt { when, offset, .. }
        | Op::JumpIfLe { when, offset, .. }
        | Op::JumpIfEq { when, offset, .. }
        | Op::JumpIfNe { when, offset, .. }
        | Op::JumpIfGt { when, offset, .. }
        | Op::JumpIfGe { when, offset, .. }
        | Op::JumpIfLtInt { when, offset, .. }
        | Op::JumpIfLeInt { when, offset, .. }
        | Op::JumpIfEqInt { when, offset, .. }
        | Op::JumpIfNeInt { when, offset, .. }
        | Op::JumpIfGtInt { when, offset, .. }
        | Op::JumpIfGeInt { when, offset, .. }
        | Op::JumpIfIs { when, offset, .. }
        | Op::JumpIfIn { when, offset, .. }
        | Op::JumpIfCaught { when, offset, .. } => (Some(when), Offset::Short(offset)),
        _ => return None,
    })
}
