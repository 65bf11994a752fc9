//! Checks the promises that the VM relies on without checking them itself.

use fuelbox_compile::bytecode::{Body, Code, CodeKind, Constant, NO_KEYWORDS, Op, Reg, Region, Storage};

/// What one instruction does to the registers, by index.
#[derive(Default)]
struct Effects {
    /// Must be bound.
    reads: Vec<usize>,
    /// May be unbound.
    inspects: Vec<usize>,
    unbinds: Vec<usize>,
    writes: Vec<usize>,
    offset: Option<i32>,
    ends: bool,
}

fn run(first: Reg, count: impl Into<usize>) -> Vec<usize> {
    (first.index()..first.index() + count.into()).collect()
}

fn uses(reads: &[Reg], writes: &[Reg]) -> Effects {
    let indexes = |registers: &[Reg]| registers.iter().map(|reg| reg.index()).collect();
    Effects { reads: indexes(reads), writes: indexes(writes), ..Effects::default() }
}

fn consumes(first: Reg, count: impl Into<usize>, dst: Reg) -> Effects {
    let reads = run(first, count);
    Effects { unbinds: reads.clone(), reads, ..uses(&[], &[dst]) }
}

fn branches(reads: &[Reg], offset: impl Into<i32>) -> Effects {
    Effects { offset: Some(offset.into()), ..uses(reads, &[]) }
}

#[rustfmt::skip]
fn effects(op: Op, code: &Code) -> Effects {
    use Op::*;
    let one = |reg: Reg| vec![reg.index()];
    match op {
        LoadConst { dst, .. } | LoadInt { dst, .. } | LoadBool { dst, .. } | LoadNone { dst }
        | LoadIntrinsic { dst, .. } | LoadGlobal { dst, .. } => uses(&[], &[dst]),
        Copy { dst, src } | LoadCell { dst, cell: src, .. } | GetAttr { dst, obj: src, .. }
        | GetField { dst, obj: src, .. }
        | GetItemInt { dst, obj: src, .. } | GetItemConst { dst, obj: src, .. } | Negative { dst, src }
        | Positive { dst, src } | Invert { dst, src } | Not { dst, src } | ListToTuple { dst, list: src }
        | Format { dst, src, .. } | Yield { dst, src } | GetDelegate { dst, src, .. } => uses(&[src], &[dst]),
        AddInt { dst, a, .. } | SubInt { dst, a, .. } | MulInt { dst, a, .. } | AndInt { dst, a, .. }
        | FloorDivInt { dst, a, .. } | ModInt { dst, a, .. } | ShrInt { dst, a, .. } => uses(&[a], &[dst]),
        Add { dst, a, b, .. } | Sub { dst, a, b, .. } | Mul { dst, a, b, .. } | TrueDiv { dst, a, b, .. }
        | FloorDiv { dst, a, b, .. } | Mod { dst, a, b, .. } | Pow { dst, a, b, .. } | MatMul { dst, a, b, .. }
        | And { dst, a, b, .. } | Or { dst, a, b, .. } | Xor { dst, a, b, .. } | Shl { dst, a, b, .. }
        | Shr { dst, a, b, .. } | Compare { dst, a, b, .. } | Is { dst, a, b, .. } | In { dst, a, b, .. }
        | GetItem { dst, obj: a, key: b } | FormatWith { dst, src: a, spec: b, .. } => uses(&[a, b], &[dst]),
        DeleteGlobal { .. } => uses(&[], &[]),
        ClearCell { cell: a } | StoreGlobal { src: a, .. } | DeleteName { namespace: a, .. }
        | DeleteAttr { obj: a, .. } => uses(&[a], &[]),
        StoreCell { cell: a, src } | StoreName { namespace: a, src, .. } | SetAttr { obj: a, src, .. }
        | DeleteItem { obj: a, key: src } | ListAppend { list: a, src } | ListExtend { list: a, src }
        | SetAdd { set: a, src } | SetUpdate { set: a, src } | DictUpdate { dict: a, src } => uses(&[a, src], &[]),
        SetItem { obj: a, key: b, src: c } | DictInsert { dict: a, key: b, value: c }
        | MergeKeywords { dict: a, src: b, callee: c } => uses(&[a, b, c], &[]),
        Move { dst, src } => consumes(src, 1u8, dst),
        Clear { reg } => Effects { unbinds: one(reg), ..uses(&[], &[]) },
        CheckBound { reg, .. } | MakeCell { reg } => uses(&[], &[reg]),
        TryName { dst, namespace, .. } => Effects { unbinds: one(dst), ..uses(&[namespace], &[]) },
        GetSlice { dst, obj, bounds } => Effects { unbinds: run(bounds, 2u8), ..uses(&[obj, bounds, bounds.plus(1)], &[dst]) },
        Jump { offset } => Effects { ends: true, ..branches(&[], offset) },
        JumpIf { src, offset, .. } | JumpIfNone { src, offset, .. } => branches(&[src], offset),
        JumpIfBound { src, offset, .. } => Effects { inspects: one(src), ..branches(&[], offset) },
        JumpIfLt { a, b, offset, .. } | JumpIfLe { a, b, offset, .. } | JumpIfEq { a, b, offset, .. }
        | JumpIfNe { a, b, offset, .. } | JumpIfGt { a, b, offset, .. } | JumpIfGe { a, b, offset, .. }
        | JumpIfIs { a, b, offset, .. } | JumpIfIn { a, b, offset, .. }
        | JumpIfCaught { a, b, offset, .. } => branches(&[a, b], offset),
        JumpIfLtInt { a, offset, .. } | JumpIfLeInt { a, offset, .. } | JumpIfEqInt { a, offset, .. }
        | JumpIfNeInt { a, offset, .. } | JumpIfGtInt { a, offset, .. }
        | JumpIfGeInt { a, offset, .. } => branches(&[a], offset),
        GetIter { iter, src } => uses(&[src], &[iter, iter.plus(1)]),
        ForNext { dst, iter, offset } => Effects { inspects: one(dst), ..branches(&[iter, iter.plus(1)], offset) },
        UnpackPair { consume, first, second, src } => Effects { unbinds: run(src, consume), ..uses(&[src], &[first, second]) },
        Unpack { first, src, count } => Effects { writes: run(first, count), ..uses(&[src], &[]) },
        UnpackStar { before, first, src, after } => Effects { writes: run(first, u16::from(before) + 1 + after), ..uses(&[src], &[]) },
        BuildList { dst, first, count } | BuildTuple { dst, first, count } | BuildSet { dst, first, count }
        | BuildString { dst, first, count } => consumes(first, count, dst),
        BuildDict { dst, first, count } => consumes(first, count * 2, dst),
        BuildSlice { dst, first } | CallSpread { dst, base: first } => consumes(first, 3u8, dst),
        MakeFunction { has_parts, dst, child, parts } => {
            let mut effects = consumes(parts, u8::from(has_parts) * 3, dst);
            effects.reads.extend(code.children[usize::from(child)].captures.iter().map(|cell| cell.index()));
            effects
        }
        Call { count, dst, base, .. } => consumes(base, usize::from(count) + 1, dst),
        LoadMethod { base, obj, .. } => uses(&[obj], &[base, base.plus(1)]),
        CallMethod { count, dst, base, .. } => consumes(base, usize::from(count) + 2, dst),
        Delegate { dst, iter } => Effects { unbinds: one(iter), ..uses(&[dst, iter], &[dst]) },
        Return { src } | Raise { src } | Reraise { src } => Effects { ends: true, ..uses(&[src], &[]) },
        RaiseFrom { src, cause } => Effects { ends: true, ..uses(&[src, cause], &[]) },
        Op::Mark { .. } => uses(&[], &[]),
        ReturnNone | RaiseHandled => Effects { ends: true, ..uses(&[], &[]) },
    }
}

#[rustfmt::skip]
fn has_valid_operands(op: Op, code: &Code) -> bool {
    use Op::*;
    match op {
        LoadConst { index, .. } => (index as usize) < code.constants.len(),
        GetItemConst { key, .. } => usize::from(key) < code.constants.len(),
        CheckBound { name, .. } => (name as usize) < code.names.len(),
        LoadCell { name, cell, .. } => code.variables.iter().any(|variable| {
            variable.reg == cell && variable.name == u32::from(name) && variable.storage != Storage::Register
        }),
        LoadGlobal { site, .. } | StoreGlobal { site, .. } | DeleteGlobal { site } | TryName { site, .. }
        | StoreName { site, .. } | DeleteName { site, .. } | GetAttr { site, .. } | GetField { site, .. }
        | SetAttr { site, .. }
        | DeleteAttr { site, .. } | LoadMethod { site, .. } => usize::from(site) < code.sites.len(),
        Call { count, keywords, .. } | CallMethod { count, keywords, .. } => keywords == NO_KEYWORDS
            || matches!(code.constants.get(usize::from(keywords)), Some(Constant::Tuple(names)) if names.len() <= count.into()),
        FloorDivInt { b, .. } | ModInt { b, .. } => b > 0,
        ShrInt { b, .. } => (0..63).contains(&b),
        Yield { .. } => matches!(code.kind, CodeKind::Generator | CodeKind::AsyncGenerator),
        Delegate { dst, iter } => dst != iter && code.kind != CodeKind::Plain,
        _ => true,
    }
}

/// Panics at the first broken promise in the code or its children.
pub fn verify(code: &Code, capture_count: usize) {
    let name = &code.qualified_name;
    let register_count = usize::from(code.register_count);
    assert!(code.spans.is_empty() || code.spans.len() == code.ops.len(), "{name}: spans");
    assert!(code.sites.iter().all(|&index| (index as usize) < code.names.len()), "{name}: sites");
    assert!(code.regions.is_sorted_by(|a, b| a.start < b.start), "{name}: regions");
    assert!(code.parameters.count() + capture_count <= register_count, "{name}: parameters");
    let all: Vec<_> = code.ops.iter().map(|&op| effects(op, code)).collect();
    for (index, (&op, effects)) in code.ops.iter().zip(&all).enumerate() {
        let touched = [&effects.reads, &effects.inspects, &effects.unbinds, &effects.writes];
        assert!(touched.into_iter().flatten().all(|&reg| reg < register_count), "{name}: register of {index} {op:?}");
        assert!(has_valid_operands(op, code), "{name}: operand of {index} {op:?}");
    }
    verify_flow(code, &all, code.parameters.count() + capture_count);
    for child in &code.children {
        if let Body::Compiled(body) = &child.body {
            verify(body, child.captures.len());
        }
    }
}

/// Follows every path, keeping for each instruction the registers that are bound on all of them.
fn verify_flow(code: &Code, all: &[Effects], bound_on_entry: usize) {
    let name = &code.qualified_name;
    let mut states: Vec<Option<Vec<bool>>> = vec![None; code.ops.len()];
    let mut pending = vec![(0, (0..code.register_count.into()).map(|reg| reg < bound_on_entry).collect::<Vec<_>>())];
    while let Some((index, mut bound)) = pending.pop() {
        let known = states.get_mut(index).unwrap_or_else(|| panic!("{name}: leaves the code at {index}"));
        known.iter().for_each(|known| bound.iter_mut().zip(known).for_each(|(now, before)| *now &= before));
        if known.replace(bound.clone()).as_ref() == Some(&bound) {
            continue;
        }
        let (op, effects) = (code.ops[index], &all[index]);
        assert!(effects.reads.iter().all(|&reg| bound[reg]), "{name}: {index} {op:?} may read an unbound register");
        effects.unbinds.iter().for_each(|&reg| bound[reg] = false);
        let region = code.regions[..code.regions.partition_point(|region| region.start as usize <= index)].last();
        if let Some(Region { handler: Some(handler), .. }) = region
            && !matches!(op, Op::Move { .. } | Op::Clear { .. })
        {
            let mut caught = bound.clone();
            caught[handler.exception.index()..].fill(false);
            caught[handler.exception.index()] = true;
            pending.push((handler.target as usize, caught));
        }
        effects.writes.iter().for_each(|&reg| bound[reg] = true);
        let mut taken = bound.clone();
        match op {
            Op::JumpIfBound { when: true, src, .. } => taken[src.index()] = true,
            Op::JumpIfBound { src, .. } => bound[src.index()] = true,
            Op::ForNext { dst, iter, .. } => {
                taken[dst.index()] = true;
                bound[iter.index()..][..2].fill(false);
            }
            _ => {}
        }
        pending.extend(effects.offset.map(|offset| ((index + 1).wrapping_add_signed(offset as isize), taken)));
        pending.extend((!effects.ends).then_some((index + 1, bound)));
    }
}
