//! What compiling a binary will take. Cranelift cannot be interrupted, and a few kilobytes can make it use gigabytes.

use wasmparser::{
    FuncValidator, FunctionBody, Operator, Parser, Payload, ValidPayload, Validator, ValidatorResources, WasmFeatures,
};

use crate::Invalid;

/// While its function is being compiled, for an instruction and for each value that it takes or gives.
const WORKING_BYTES_PER_UNIT: u64 = 200;
/// Each block may need a record of each local.
const BYTES_PER_LOCAL_AND_BLOCK: u64 = 16;
/// A local that changes in an inner loop is carried through each loop around that.
const UNITS_PER_LOCAL_AND_LOOP: u64 = 8;
/// What stays until the end.
const KEPT_BYTES_PER_UNIT: u64 = 8;
const KEPT_BYTES_PER_FUNCTION: u64 = 4 << 10;
const KEPT_COPIES_OF_BINARY: u64 = 4;

/// The proposals that the engine runs.
const FEATURES: WasmFeatures = WasmFeatures::WASM3
    .union(WasmFeatures::COMPONENT_MODEL)
    .difference(WasmFeatures::GC)
    .difference(WasmFeatures::MEMORY64)
    .difference(WasmFeatures::THREADS);

/// Validates a module or a component, and says roughly how many bytes compiling it takes. That is also a measure of
/// the time. It stops early once the estimate is beyond `limit`.
///
/// ```
/// let small = wat::parse_str("(module (func))")?;
/// assert!(fuelbox_wasm::estimate_compiler_memory(&small, u64::MAX)? < 1 << 20);
/// assert!(fuelbox_wasm::estimate_compiler_memory(&small[..10], u64::MAX).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn estimate_compiler_memory(binary: &[u8], limit: u64) -> Result<u64, Invalid> {
    let mut validator = Validator::new_with_features(FEATURES);
    let (mut kept, mut working) = (binary.len() as u64 * KEPT_COPIES_OF_BINARY, 0);
    for payload in Parser::new(0).parse_all(binary) {
        let payload = payload?;
        let size = match validator.payload(&payload)? {
            ValidPayload::Func(function, body) => {
                measure(function.into_validator(Default::default()), &body, limit / WORKING_BYTES_PER_UNIT)?
            }
            _ => Size { units: generated_units(&payload), locals_by_blocks: 0 },
        };
        kept += KEPT_BYTES_PER_FUNCTION + size.units * KEPT_BYTES_PER_UNIT;
        working = working.max(size.units * WORKING_BYTES_PER_UNIT + size.locals_by_blocks * BYTES_PER_LOCAL_AND_BLOCK);
        if kept + working > limit {
            break;
        }
    }
    Ok(kept + working)
}

struct Size {
    units: u64,
    locals_by_blocks: u64,
}

/// Wasmtime also makes code of types, and of what initialises tables and globals.
fn generated_units(payload: &Payload<'_>) -> u64 {
    match payload {
        Payload::TypeSection(section) => section.range().len() as u64,
        Payload::ElementSection(section) => section.range().len() as u64,
        Payload::GlobalSection(section) => section.range().len() as u64,
        Payload::DataSection(section) => u64::from(section.count()) * 16,
        _ => 0,
    }
}

fn measure(
    mut validator: FuncValidator<ValidatorResources>,
    body: &FunctionBody<'_>,
    max_units: u64,
) -> Result<Size, Invalid> {
    validator.read_locals(&mut body.get_binary_reader())?;
    let locals = u64::from(validator.len_locals());
    let (mut operators, mut units, mut blocks) = (body.get_operators_reader()?, locals, 1);
    // How many loops are around each open block, itself included.
    let (mut loop_depths, mut deepest) = (vec![0], 0);
    while !operators.eof() && units <= max_units {
        let (operator, offset) = operators.read_with_offset()?;
        let (taken, given) = operator.operator_arity(&validator.visitor(offset)).unwrap_or_default();
        let (repeats, new_blocks) = match &operator {
            Operator::BrTable { targets } => (u64::from(targets.len()) + 1, 1),
            Operator::Block { .. } | Operator::BrIf { .. } | Operator::TryTable { .. } => (1, 1),
            // Fuel is checked at these, which takes blocks too.
            Operator::If { .. } | Operator::Loop { .. } | Operator::MemoryCopy { .. } | Operator::MemoryFill { .. } => {
                (4, 3)
            }
            _ => (1, 0),
        };
        units += repeats * u64::from(1 + taken + given);
        blocks += new_blocks;
        validator.op(offset, &operator)?;
        let depth = loop_depths.last().copied().unwrap_or(0) + u64::from(matches!(operator, Operator::Loop { .. }));
        loop_depths.resize(validator.control_stack_height() as usize, depth);
        if matches!(operator, Operator::Loop { .. }) {
            (units, deepest) = (units + depth, deepest.max(depth));
        }
    }
    Ok(Size { units: units + locals * deepest * UNITS_PER_LOCAL_AND_LOOP, locals_by_blocks: locals * blocks })
}
