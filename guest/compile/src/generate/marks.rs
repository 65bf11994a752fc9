//! Adds the profiler's marks to finished code, so that compiling costs the same with them as without.

use std::mem::take;

use super::assemble::{Instruction, Label, Protection, assemble, offset_of};
use crate::bytecode::{Body, Code, Mark, Op};

/// What the operand of each [`Op::Mark`] stands for.
#[derive(Debug, Default)]
pub struct Places {
    /// The qualified name and first line of each function, class body and module.
    pub functions: Vec<(String, u32)>,
    /// An index into `functions`, and a line.
    pub lines: Vec<(u32, u32)>,
}

/// Marks `code` and all that it defines. `line_of` gives the line of a byte offset.
pub fn add_marks(code: &mut Code, line_of: &dyn Fn(u32) -> u32) -> Places {
    let mut places = Places::default();
    let mut pending = vec![code];
    while let Some(code) = pending.pop() {
        mark(code, line_of, &mut places);
        pending.extend(code.children.iter_mut().rev().filter_map(|child| match &mut child.body {
            Body::Compiled(code) => Some(&mut **code),
            Body::Stored(_) => None,
        }));
    }
    places
}

fn mark(code: &mut Code, line_of: &dyn Fn(u32) -> u32, places: &mut Places) {
    let (function, first_line) = (places.functions.len() as u32, line_of(code.position));
    places.functions.push((code.qualified_name.clone(), first_line));
    let mut mark = |mark, line| {
        if places.lines.last() != Some(&(function, line)) {
            places.lines.push((function, line));
        }
        Op::Mark { mark, place: places.lines.len() as u32 - 1 }
    };

    let mut lines: Vec<u32> = code.spans.iter().map(|span| line_of(span.start)).collect();
    // To append to a string in place, the VM looks at the store that follows an addition.
    for index in 1..lines.len() {
        if let [Op::Add { .. }, Op::StoreGlobal { .. } | Op::StoreCell { .. } | Op::SetAttr { .. }] =
            code.ops[index - 1..=index]
        {
            lines[index] = lines[index - 1];
        }
    }
    let is_arrival = arrivals(code, &lines);
    let (ops, spans) = (take(&mut code.ops), take(&mut code.spans));
    let mut regions = take(&mut code.regions).into_iter().peekable();
    let mut protection = Protection::default();
    let mut instructions = vec![Instruction::new(mark(Mark::Call, lines[0]), None, spans[0], protection)];
    // Each old instruction has a label, which is on its marks if it gets any.
    let mut labels = Vec::with_capacity(ops.len() + 1);
    for (index, &op) in ops.iter().enumerate() {
        while let Some(region) = regions.next_if(|region| region.start as usize <= index) {
            let handler = region.handler.map(|handler| (Label(handler.target), handler.exception));
            protection = Protection { handler, handling: region.handling };
        }
        labels.push(instructions.len() as u32);
        let mut push = |op, target| instructions.push(Instruction::new(op, target, spans[index], protection));
        match op {
            Op::Return { .. } | Op::ReturnNone | Op::Yield { .. } => push(mark(Mark::Leave, lines[index]), None),
            _ if is_arrival[index] => push(mark(Mark::Line, lines[index]), None),
            _ => {}
        }
        if is_call(op) {
            push(mark(Mark::Pause, lines[index]), None);
            push(mark(Mark::Proceed, lines[index]), None);
        }
        push(op, target_of(op, index).map(|target| Label(target as u32)));
    }
    labels.push(instructions.len() as u32);
    for variable in &mut code.variables {
        variable.live = labels[variable.live.start as usize]..labels[variable.live.end as usize];
    }
    assemble(&mut instructions, &labels, true, code);
}

/// Whether each instruction can be reached from another line, or from outside the frame.
fn arrivals(code: &Code, lines: &[u32]) -> Vec<bool> {
    let mut is_arrival = vec![false; lines.len()];
    for (index, &op) in code.ops.iter().enumerate() {
        let next = Some(index + 1).filter(|&next| next < lines.len());
        for successor in next.into_iter().chain(target_of(op, index)) {
            is_arrival[successor] |= lines[successor] != lines[index] || matches!(op, Op::Yield { .. }) || is_call(op);
        }
        // The VM resumes a delegation by itself, and finds its place in the mark before it.
        is_arrival[index] |= matches!(op, Op::Delegate { .. });
    }
    for handler in code.regions.iter().filter_map(|region| region.handler) {
        is_arrival[handler.target as usize] = true;
    }
    is_arrival
}

fn is_call(op: Op) -> bool {
    matches!(op, Op::Call { .. } | Op::CallMethod { .. } | Op::CallSpread { .. })
}

fn target_of(op: Op, index: usize) -> Option<usize> {
    offset_of(op).map(|offset| (index + 1).wrapping_add_signed(offset as isize))
}
