//! A checked syntax tree to bytecode.
//!
//! Temporaries are allocated like a stack, above the variables. Mistakes in the program were found by `scope`,
//! so unreachable code is skipped, and the only failure left is code too large for the instruction format.

mod assemble;
mod assignment;
mod blocks;
mod builder;
mod call;
mod comprehension;
mod condition;
mod definition;
mod display;
mod exceptions;
mod expression;
mod f_string;
mod generics;
mod loops;
pub mod marks;
mod names;
mod operator;
mod pattern;
mod pools;
mod span;
mod statement;

use std::cell::{Cell, OnceCell};

use ruff_python_ast::{Mod, Stmt};
use ruff_text_size::TextRange;
use rustc_hash::FxHashMap;

use self::assemble::{Instruction, Protection};
use self::blocks::Block;
use self::builder::{Flow, LabelState, RegisterSet};
use self::pools::Pools;
use crate::bytecode::{Code, CodeKind, Op, Parameters, Reg, ScopeKind, Span, Storage};
use crate::scope::{Kind, Scope, ScopeId, Scopes, TOP, VariableId};
use crate::{CompileError, Mode, literal, tree};

/// The register of a class body's or `exec`'s namespace.
const NAMESPACE: Reg = Reg::new(0);

pub fn generate(tree: &Mod, scopes: &Scopes, source: &str, mode: Mode) -> Result<Code, CompileError> {
    let unit = Unit {
        source,
        scopes,
        is_library: mode == Mode::Library,
        error: OnceCell::new(),
        instruction_count: Cell::new(0),
        line_starts: OnceCell::new(),
    };
    let mut generator = Generator::new(&unit, TOP, "<module>", "<module>".into(), Parameters::default());
    match tree {
        Mod::Expression(root) => generator.return_value(&root.body),
        Mod::Module(module) => {
            generator.set_docstring(&module.body);
            generator.prepare_annotations();
            match module.body.split_last() {
                Some((Stmt::Expr(last), rest)) if mode == Mode::Program => {
                    generator.statements(rest);
                    generator.return_value(&last.value);
                }
                _ => generator.statements(&module.body),
            }
        }
    }
    let code = generator.finish();
    drop(generator);
    unit.error.into_inner().map_or(Ok(code), Err)
}

/// What all the code of one source shares.
struct Unit<'a> {
    source: &'a str,
    scopes: &'a Scopes<'a>,
    is_library: bool,
    /// Once this is set, nothing more is generated.
    error: OnceCell<CompileError>,
    instruction_count: Cell<usize>,
    line_starts: OnceCell<Vec<usize>>,
}

/// Makes one [`Code`].
struct Generator<'a> {
    unit: &'a Unit<'a>,
    code: Code,
    pools: Pools,
    /// What the qualified names of its children start with.
    prefix: String,
    /// The innermost scope, which may be a comprehension's.
    scope_id: ScopeId,
    registers: FxHashMap<VariableId, Reg>,
    first_temporary: usize,
    /// The first free register.
    top: usize,
    instructions: Vec<Instruction>,
    labels: Vec<LabelState>,
    /// `None` where the code cannot be reached.
    flow: Option<Flow>,
    /// The variables that can become unbound again.
    deletable: RegisterSet,
    protection: Protection,
    blocks: Vec<Block<'a>>,
    /// The source of the next instruction.
    span: Span,
    /// The call that is the whole value of the current statement.
    plain_call: TextRange,
}

impl<'a> Generator<'a> {
    fn new(unit: &'a Unit<'a>, id: ScopeId, name: &str, qualified_name: String, parameters: Parameters) -> Box<Self> {
        let scope = &unit.scopes.scopes[id];
        let kind = match (scope.is_async, scope.is_generator) {
            (false, false) => CodeKind::Plain,
            (false, true) => CodeKind::Generator,
            (true, false) => CodeKind::Coroutine,
            (true, true) => CodeKind::AsyncGenerator,
        };
        let (scope_kind, parameters) = match scope.kind {
            Kind::Module => (ScopeKind::Module, parameters),
            Kind::Dynamic | Kind::Class => (ScopeKind::Namespace, positional(1)),
            _ => (ScopeKind::Function, parameters),
        };
        let mut generator = Box::new(Self {
            unit,
            code: Code { name: name.into(), qualified_name, kind, scope: scope_kind, parameters, ..Code::default() },
            pools: Pools::default(),
            prefix: String::new(),
            scope_id: id,
            registers: FxHashMap::default(),
            first_temporary: 0,
            top: 0,
            instructions: Vec::new(),
            labels: Vec::new(),
            flow: Some(Flow::default()),
            deletable: RegisterSet::default(),
            protection: Protection::default(),
            blocks: Vec::new(),
            span: Span::default(),
            plain_call: TextRange::default(),
        });
        generator.lay_out_frame();
        generator
    }

    fn lay_out_frame(&mut self) {
        let scope = self.scope();
        let (parameters, others) = if self.code.scope == ScopeKind::Namespace {
            let namespace = self.temporary();
            self.describe_variable(".namespace", namespace, Storage::Register);
            scope.variables.split_at(0)
        } else {
            scope.variables.split_at(self.code.parameters.count())
        };
        for &id in parameters {
            let reg = self.add_variable(id);
            self.mark_bound(reg);
        }
        for &id in scope.free.iter().chain(others) {
            self.add_variable(id);
        }
        for &id in scope.variables.iter().filter(|&&id| self.unit.scopes.variables[id].is_captured) {
            self.emit(Op::MakeCell { reg: self.registers[&id] });
        }
        self.first_temporary = self.top;
    }

    fn finish(&mut self) -> Code {
        self.emit(Op::ReturnNone);
        let mut code = std::mem::take(&mut self.code);
        if self.unit.error.get().is_none() {
            let labels: Vec<_> = self.labels.iter().map(|label| label.position).collect();
            assemble::assemble(&mut self.instructions, &labels, !self.unit.is_library, &mut code);
        }
        code
    }

    fn scope(&self) -> &'a Scope<'a> {
        &self.unit.scopes.scopes[self.scope_id]
    }

    fn frame(&self) -> &'a Scope<'a> {
        &self.unit.scopes.scopes[self.scope().frame]
    }

    fn set_docstring(&mut self, body: &[Stmt]) {
        if !self.unit.is_library {
            self.code.doc = tree::docstring(body).map(|node| literal::docstring(node, self.unit.source));
        }
    }

    fn too_many(&self, what: &str) {
        let message = format!("too many {what} in one function or module; split it into smaller ones");
        let _ = self.unit.error.set(CompileError::syntax(message, TextRange::empty(self.span.start.into())));
    }
}

fn positional(count: u16) -> Parameters {
    Parameters { positional: count, ..Parameters::default() }
}
