//! Makes the guest copy and fill large ranges in steps. Nothing can interrupt one instruction, and one that touches
//! 100 MiB of fresh memory outlasts a deadline by a tenth of a second.

use std::convert::Infallible;
use std::vec;

use anyhow::{Result, ensure};
use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, Component, ComponentSectionId, Function, FunctionSection, InstructionSink, Module,
    ModuleSection, RawSection, TypeSection, ValType,
};
use wasmparser::{
    BinaryReader, CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, TypeSectionReader,
    Validator,
};

/// The most bytes that one instruction moves.
const STEP: i32 = 1 << 20;

/// The parameters of the added functions. A fill has its byte in place of the source.
const TARGET: u32 = 0;
const SOURCE: u32 = 1;
const LENGTH: u32 = 2;

type Reencoded = Result<(), reencode::Error>;

pub fn split(component: &[u8]) -> Result<Vec<u8>> {
    let (mut reader, mut result, mut rewritten) = (BinaryReader::new(component, 0), Component::new(), 0);
    reader.read_bytes(Component::HEADER.len())?;
    while !reader.eof() {
        let (id, length) = (reader.read_u8()?, reader.read_var_u32()?);
        let data = reader.read_bytes(length as usize)?;
        if id == ComponentSectionId::CoreModule as u8
            && let Some(mut splitter) = Splitter::for_module(data)?
        {
            let mut module = Module::new();
            splitter.parse_core_module(&mut module, Parser::new(0), data)?;
            result.section(&ModuleSection(&module));
            rewritten += 1;
        } else {
            result.section(&RawSection { id, data });
        }
    }
    ensure!(rewritten == 1, "expected one module with a memory in the guest, and found {rewritten}");
    Ok(result.finish())
}

/// Appends two types and two functions to a module, so that no index changes.
struct Splitter {
    /// Takes a target and a source.
    branch_type: u32,
    /// Takes a length as well.
    stepwise_type: u32,
    stepwise_copy: u32,
    stepwise_fill: u32,
    /// How many parameters each function has, of those still to come.
    parameters: vec::IntoIter<u32>,
}

impl Splitter {
    fn for_module(module: &[u8]) -> Result<Option<Self>> {
        let types = Validator::new().validate_all(module)?;
        let types = types.as_ref();
        let (branch_type, functions) = (types.core_type_count_in_module(), types.function_count());
        let parameters = (0..functions).map(|index| types[types.core_function_at(index)].unwrap_func().params().len());
        Ok((types.memory_count() == 1).then(|| Self {
            branch_type,
            stepwise_type: branch_type + 1,
            stepwise_copy: functions,
            stepwise_fill: functions + 1,
            parameters: parameters.map(|count| count as u32).collect::<Vec<_>>().into_iter(),
        }))
    }
}

impl Reencode for Splitter {
    type Error = Infallible;

    fn parse_type_section(&mut self, types: &mut TypeSection, section: TypeSectionReader<'_>) -> Reencoded {
        utils::parse_type_section(self, types, section)?;
        types.ty().function([ValType::I32; 2], []);
        types.ty().function([ValType::I32; 3], []);
        Ok(())
    }

    fn parse_function_section(&mut self, list: &mut FunctionSection, section: FunctionSectionReader<'_>) -> Reencoded {
        // Imported functions come first, and have no body.
        let imported = self.parameters.len() - section.count() as usize;
        self.parameters.by_ref().take(imported).for_each(drop);
        utils::parse_function_section(self, list, section)?;
        list.function(self.stepwise_type).function(self.stepwise_type);
        Ok(())
    }

    fn parse_code_section(&mut self, code: &mut CodeSection, section: CodeSectionReader<'_>) -> Reencoded {
        utils::parse_code_section(self, code, section)?;
        code.function(&stepwise_copy()).function(&stepwise_fill());
        Ok(())
    }

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody<'_>) -> Reencoded {
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, kind) = group?;
            locals.push((count, self.val_type(kind)?));
        }
        let parameters = self.parameters.next().expect("the module is valid");
        let length = parameters + locals.iter().map(|(count, _)| count).sum::<u32>();
        locals.push((1, ValType::I32));

        let (mut function, mut follows_small_constant) = (Function::new(locals), false);
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            let stepwise = match operator {
                _ if follows_small_constant => None,
                Operator::MemoryCopy { .. } => Some(self.stepwise_copy),
                Operator::MemoryFill { .. } => Some(self.stepwise_fill),
                _ => None,
            };
            follows_small_constant = matches!(operator, Operator::I32Const { value: 0..=STEP });
            let instruction = self.instruction(operator)?;
            if let Some(stepwise) = stepwise {
                let mut sink = function.instructions();
                sink.local_tee(length).i32_const(STEP).i32_le_u().if_(BlockType::FunctionType(self.branch_type));
                sink.local_get(length);
                function.instruction(&instruction).instructions().else_().local_get(length).call(stepwise).end();
            } else {
                function.instruction(&instruction);
            }
        }
        code.function(&function);
        Ok(())
    }
}

fn stepwise_copy() -> Function {
    let mut function = Function::new([]);
    let sink = &mut function.instructions();
    // The ranges may overlap, so each byte must be read before it is overwritten.
    sink.local_get(TARGET).local_get(SOURCE).i32_le_u().if_(BlockType::Empty);
    in_steps(sink, &[TARGET, SOURCE], |sink| {
        sink.local_get(TARGET).local_get(SOURCE).i32_const(STEP).memory_copy(0, 0);
    });
    sink.else_();
    in_steps(sink, &[], |sink| {
        sink.local_get(TARGET).local_get(LENGTH).i32_add().local_get(SOURCE).local_get(LENGTH).i32_add();
        sink.i32_const(STEP).memory_copy(0, 0);
    });
    sink.end().local_get(TARGET).local_get(SOURCE).local_get(LENGTH).memory_copy(0, 0).end();
    function
}

fn stepwise_fill() -> Function {
    let mut function = Function::new([]);
    let sink = &mut function.instructions();
    in_steps(sink, &[TARGET], |sink| {
        sink.local_get(TARGET).local_get(SOURCE).i32_const(STEP).memory_fill(0);
    });
    sink.local_get(TARGET).local_get(SOURCE).local_get(LENGTH).memory_fill(0).end();
    function
}

/// A loop, at whose head Wasmtime checks the fuel. Each round takes a step off the length, does `step`, and moves the
/// `advancing` addresses on. It leaves at most one step.
fn in_steps(sink: &mut InstructionSink<'_>, advancing: &[u32], step: impl FnOnce(&mut InstructionSink<'_>)) {
    sink.loop_(BlockType::Empty).local_get(LENGTH).i32_const(STEP).i32_sub().local_set(LENGTH);
    step(sink);
    for &address in advancing {
        sink.local_get(address).i32_const(STEP).i32_add().local_set(address);
    }
    sink.local_get(LENGTH).i32_const(STEP).i32_gt_u().br_if(0).end();
}
