//! Makes a guest copy and fill large ranges in steps. Nothing can interrupt one instruction, and one that touches
//! 100 MiB of fresh memory outlasts a deadline by a tenth of a second.

use std::convert::Infallible;
use std::vec;

use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, Component, ComponentSectionId, Function, FunctionSection, InstructionSink, Module,
    RawSection, TypeSection, ValType,
};
use wasmparser::{
    BinaryReader, CodeSectionReader, CustomSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser,
    Payload, TypeSectionReader, Validator,
};

use crate::{Invalid, MAX_MEMORIES};

/// How deeply components may hold each other.
const MAX_DEPTH: u32 = 16;

/// The most bytes that one instruction moves.
const STEP: i32 = 1 << 20;

/// The parameters of the added functions. A fill has its byte in place of the source.
const TARGET: u32 = 0;
const SOURCE: u32 = 1;
const LENGTH: u32 = 2;

type Reencoded = Result<(), reencode::Error>;

/// Rewrites a module, or every module of a component, so that fuel is checked after each mebibyte that it moves.
///
/// ```
/// let module = wat::parse_str("(module (memory 1) (func (param i32) (memory.fill (i32.const 0) (i32.const 0) (local.get 0))))")?;
/// assert!(fuelbox_wasm::split_large_copies(&module)?.len() > module.len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn split_large_copies(binary: &[u8]) -> Result<Vec<u8>, Invalid> {
    if Parser::is_component(binary) { split_component(binary, 0) } else { split_module(binary) }
}

fn split_component(component: &[u8], depth: u32) -> Result<Vec<u8>, Invalid> {
    if depth > MAX_DEPTH {
        return Err(Invalid(format!("its components nest more than {MAX_DEPTH} deep")));
    }
    let (mut reader, mut result) = (BinaryReader::new(component, 0), Component::new());
    reader.read_bytes(Component::HEADER.len())?;
    while !reader.eof() {
        let (id, length) = (reader.read_u8()?, reader.read_var_u32()?);
        let data = reader.read_bytes(length as usize)?;
        let rewritten = match id {
            _ if id == ComponentSectionId::CoreModule as u8 => Some(split_module(data)?),
            _ if id == ComponentSectionId::Component as u8 => Some(split_component(data, depth + 1)?),
            _ => None,
        };
        result.section(&RawSection { id, data: rewritten.as_deref().unwrap_or(data) });
    }
    Ok(result.finish())
}

fn split_module(module: &[u8]) -> Result<Vec<u8>, Invalid> {
    let Some(mut splitter) = Splitter::for_module(module)? else { return Ok(module.into()) };
    let mut result = Module::new();
    splitter.parse_core_module(&mut result, Parser::new(0), module)?;
    Ok(result.finish())
}

/// Appends two types to a module, and the stepwise functions: a copy for each pair of memories, then a fill for each
/// memory. So no index changes.
struct Splitter {
    /// Takes a target and a source.
    branch_type: u32,
    /// Takes a length as well.
    stepwise_type: u32,
    first_added: u32,
    memories: u32,
    /// How many parameters each function has, of those still to come.
    parameters: vec::IntoIter<u32>,
}

impl Splitter {
    /// `None` if the module has no memory, or no code.
    fn for_module(module: &[u8]) -> Result<Option<Self>, Invalid> {
        let types = Validator::new().validate_all(module)?;
        let types = types.as_ref();
        let (branch_type, functions, memories) =
            (types.core_type_count_in_module(), types.function_count(), types.memory_count());
        if memories > MAX_MEMORIES {
            return Err(Invalid(format!("it has more than {MAX_MEMORIES} memories")));
        }
        let has_code = Parser::new(0).parse_all(module).any(|it| matches!(it, Ok(Payload::CodeSectionEntry(_))));
        let parameters = (0..functions).map(|index| types[types.core_function_at(index)].unwrap_func().params().len());
        Ok((memories > 0 && has_code).then(|| Self {
            branch_type,
            stepwise_type: branch_type + 1,
            first_added: functions,
            memories,
            parameters: parameters.map(|count| count as u32).collect::<Vec<_>>().into_iter(),
        }))
    }

    fn stepwise_functions(&self) -> impl Iterator<Item = Function> + use<> {
        let memories = self.memories;
        let copies = (0..memories * memories).map(move |pair| stepwise_copy(pair / memories, pair % memories));
        copies.chain((0..memories).map(stepwise_fill))
    }
}

impl Reencode for Splitter {
    type Error = Infallible;

    /// A custom section may be malformed in a valid module, so none is parsed.
    fn parse_custom_section(&mut self, module: &mut Module, section: CustomSectionReader<'_>) -> Reencoded {
        module.section(&self.custom_section(section)?);
        Ok(())
    }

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
        self.stepwise_functions().for_each(|_| _ = list.function(self.stepwise_type));
        Ok(())
    }

    fn parse_code_section(&mut self, code: &mut CodeSection, section: CodeSectionReader<'_>) -> Reencoded {
        utils::parse_code_section(self, code, section)?;
        self.stepwise_functions().for_each(|function| _ = code.function(&function));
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
                Operator::MemoryCopy { dst_mem, src_mem } => Some(self.first_added + dst_mem * self.memories + src_mem),
                Operator::MemoryFill { mem } => Some(self.first_added + self.memories * self.memories + mem),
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

fn stepwise_copy(to: u32, from: u32) -> Function {
    let mut function = Function::new([]);
    let sink = &mut function.instructions();
    // The ranges may overlap, so each byte must be read before it is overwritten.
    sink.local_get(TARGET).local_get(SOURCE).i32_le_u().if_(BlockType::Empty);
    in_steps(sink, &[TARGET, SOURCE], |sink| {
        sink.local_get(TARGET).local_get(SOURCE).i32_const(STEP).memory_copy(to, from);
    });
    sink.else_();
    in_steps(sink, &[], |sink| {
        sink.local_get(TARGET).local_get(LENGTH).i32_add().local_get(SOURCE).local_get(LENGTH).i32_add();
        sink.i32_const(STEP).memory_copy(to, from);
    });
    sink.end().local_get(TARGET).local_get(SOURCE).local_get(LENGTH).memory_copy(to, from).end();
    function
}

fn stepwise_fill(memory: u32) -> Function {
    let mut function = Function::new([]);
    let sink = &mut function.instructions();
    in_steps(sink, &[TARGET], |sink| {
        sink.local_get(TARGET).local_get(SOURCE).i32_const(STEP).memory_fill(memory);
    });
    sink.local_get(TARGET).local_get(SOURCE).local_get(LENGTH).memory_fill(memory).end();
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
