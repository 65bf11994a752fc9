//! Shares out the fuel between each of the guest's reports and the next.
//!
//! The guest may lie about where it is, but not about how much it burnt, and it cannot make this hold much:
//! the tree of calls has a fixed limit, and all else counts against the run's memory.

use std::collections::HashMap;
use std::iter::successors;
use std::mem::replace;

use fuelbox_core::{Budget, Stop, text};

use super::frames::Frames;
use super::results::{FrameKind, FunctionFuel, Phases, Profile, StackFuel};
use crate::Outcome;
use crate::guest::{Event, Phase};

pub(super) const MAX_STACKS: usize = 10_000;
pub(super) const MAX_STACK_DEPTH: usize = 64;
const MAX_NAME_LENGTH: usize = 200;

/// The ways in which the guest reports, each with a cost of its own.
#[derive(Clone, Copy)]
enum Report {
    Phase,
    Instruction,
    Interpreter,
}

struct Function {
    figures: FunctionFuel,
    /// How many of its frames are on the stack, and the total when the first of them was entered.
    running: usize,
    since: u64,
}

#[derive(Clone, Copy)]
struct Frame {
    depth: u32,
    function: usize,
    /// Indexes `lines`.
    line: usize,
    node: usize,
    /// In `frames`: its function, and the line or callee that is running.
    head: usize,
    leaf: usize,
}

/// A chain of calls.
struct Node {
    caller: Option<usize>,
    function: usize,
    fuel: u64,
}

pub(crate) struct Profiler {
    phase: Phase,
    is_paused: bool,
    frames: Frames,
    /// The run's fuel at the last report.
    reading: u64,
    overheads: [Option<u64>; 3],
    total: u64,
    outside: Phases,
    lines: Vec<u64>,
    functions: Vec<Function>,
    places: Vec<(u32, u32)>,
    stack: Vec<Frame>,
    nodes: Vec<Node>,
    node_index: HashMap<(Option<usize>, usize), usize>,
}

impl Profiler {
    pub fn new(line_count: usize) -> Self {
        Self {
            phase: Phase::StartUp,
            is_paused: false,
            frames: Frames::default(),
            reading: 0,
            overheads: [None; 3],
            total: 0,
            outside: Phases::default(),
            lines: vec![0; line_count],
            functions: Vec::new(),
            places: Vec::new(),
            stack: Vec::new(),
            nodes: Vec::new(),
            node_index: HashMap::new(),
        }
    }

    pub fn enter_phase(&mut self, budget: &Budget, phase: Phase) {
        self.read(budget, Report::Phase);
        self.phase = phase;
    }

    pub fn declare(
        &mut self,
        budget: &mut Budget,
        functions: Vec<(String, u32)>,
        places: Vec<(u32, u32)>,
    ) -> Result<(), Stop> {
        if !self.functions.is_empty() || places.iter().any(|&(function, _)| function as usize >= functions.len()) {
            return Err(malformed());
        }
        budget.hold(size_of_val(&places[..]) as u64)?;
        for (name, line) in functions {
            let name = text::one_line(&text::abridge(name, MAX_NAME_LENGTH));
            budget.hold((size_of::<Function>() + name.capacity()) as u64)?;
            let figures = FunctionFuel { name, line, calls: 0, fuel: 0, inclusive: 0 };
            self.functions.push(Function { figures, running: 0, since: 0 });
        }
        self.places = places;
        Ok(())
    }

    pub fn mark(&mut self, budget: &mut Budget, event: Event, depth: u32, place: u32) -> Result<(), Stop> {
        self.read(
            budget,
            if matches!(event, Event::Resume | Event::Suspend) { Report::Interpreter } else { Report::Instruction },
        );
        self.is_paused = event == Event::Pause;
        if self.phase == Phase::Calibration || matches!(event, Event::Pause | Event::Proceed) {
            return Ok(());
        } else if event == Event::LeaveCallee {
            self.pop_while(|frame| frame.depth > depth);
            self.stack.last_mut().into_iter().for_each(|frame| frame.leaf = self.frames.caller(frame.leaf));
            return Ok(());
        }
        // An empty program has an instruction, but no line.
        if matches!(event, Event::Leave | Event::Suspend) || self.lines.is_empty() {
            self.pop_while(|frame| frame.depth >= depth);
            return Ok(());
        }
        let &(function, line) = self.places.get(place as usize).ok_or_else(malformed)?;
        let (function, line) = (function as usize, (line as usize).clamp(1, self.lines.len()) - 1);
        self.pop_while(|frame| frame.depth > depth || (frame.depth == depth && frame.function != function));
        self.functions[function].figures.calls += u64::from(event == Event::Call);
        if self.stack.last().is_none_or(|frame| frame.depth != depth) {
            self.push(budget, depth, function)?;
        }
        if let Some(frame) = self.stack.last_mut() {
            let label = (FrameKind::Line, String::new(), line as u32 + 1);
            (frame.line, frame.leaf) = (line, self.frames.child(budget, Some(frame.head), label)?);
        }
        Ok(())
    }

    pub fn enter_callee(&mut self, budget: &mut Budget, name: String, is_builtin: bool) -> Result<(), Stop> {
        let Some(frame) = self.stack.last_mut() else { return Ok(()) };
        let kind = if is_builtin { FrameKind::Builtin } else { FrameKind::Module };
        let name = text::one_line(&text::abridge(name, MAX_NAME_LENGTH));
        frame.leaf = self.frames.child(budget, Some(frame.leaf), (kind, name, 0))?;
        Ok(())
    }

    pub fn finish(mut self, outcome: Outcome) -> Profile {
        self.attribute(outcome.usage.fuel.saturating_sub(self.reading));
        self.pop_while(|_| true);
        let stack = |node: &Node| {
            let chain = successors(Some(node), |node| node.caller.map(|caller| &self.nodes[caller]));
            let mut functions: Vec<_> = chain.map(|node| node.function).collect();
            functions.reverse();
            StackFuel { functions, fuel: node.fuel }
        };
        Profile {
            outcome,
            fuel: self.total,
            outside: self.outside,
            stacks: self.nodes.iter().map(stack).collect(),
            lines: self.lines,
            frames: self.frames.nodes,
            functions: self.functions.into_iter().map(|function| function.figures).collect(),
        }
    }

    fn read(&mut self, budget: &Budget, report: Report) {
        let burnt = budget.fuel_used() - replace(&mut self.reading, budget.fuel_used());
        let overhead = &mut self.overheads[report as usize];
        if self.phase == Phase::Calibration {
            *overhead = Some(overhead.map_or(burnt, |least| least.min(burnt)));
        } else {
            let fuel = burnt.saturating_sub(overhead.unwrap_or(0));
            self.attribute(fuel);
        }
    }

    fn attribute(&mut self, fuel: u64) {
        match (self.stack.last(), self.phase) {
            (_, Phase::Calibration) => return,
            _ if self.is_paused => return,
            (Some(frame), _) => {
                self.lines[frame.line] += fuel;
                self.functions[frame.function].figures.fuel += fuel;
                self.nodes[frame.node].fuel += fuel;
                self.frames.nodes[frame.leaf].fuel += fuel;
            }
            (None, Phase::StartUp) => self.outside.startup += fuel,
            (None, Phase::Compile) => self.outside.compile += fuel,
            (None, Phase::Run) => self.outside.run += fuel,
            (None, Phase::Finish) => self.outside.finish += fuel,
        }
        self.total += fuel;
    }

    fn push(&mut self, budget: &mut Budget, depth: u32, function: usize) -> Result<(), Stop> {
        if self.stack.len() == self.stack.capacity() {
            let more = self.stack.len().max(MAX_STACK_DEPTH);
            budget.hold((more * size_of::<Frame>()) as u64)?;
            self.stack.reserve_exact(more);
        }
        let node = self.node(function);
        let FunctionFuel { name, line, .. } = &self.functions[function].figures;
        let (caller, label) = (self.stack.last().map(|frame| frame.leaf), (FrameKind::Function, name.clone(), *line));
        let head = self.frames.child(budget, caller, label)?;
        self.stack.push(Frame { depth, function, line: 0, node, head, leaf: head });
        let function = &mut self.functions[function];
        if function.running == 0 {
            function.since = self.total;
        }
        function.running += 1;
        Ok(())
    }

    /// The chain that a call of `function` makes, or its caller's if there is no room for it.
    fn node(&mut self, function: usize) -> usize {
        let caller = self.stack.last().map(|frame| frame.node);
        if let Some(caller) = caller.filter(|_| self.stack.len() >= MAX_STACK_DEPTH) {
            return caller;
        }
        let (nodes, key) = (&mut self.nodes, (caller, function));
        if nodes.len() == MAX_STACKS {
            return self.node_index.get(&key).copied().or(caller).unwrap_or(0);
        }
        *self.node_index.entry(key).or_insert_with(|| {
            nodes.push(Node { caller, function, fuel: 0 });
            nodes.len() - 1
        })
    }

    fn pop_while(&mut self, has_ended: impl Fn(&Frame) -> bool) {
        while let Some(frame) = self.stack.pop_if(|frame| has_ended(frame)) {
            let function = &mut self.functions[frame.function];
            function.running -= 1;
            if function.running == 0 {
                function.figures.inclusive += self.total - function.since;
            }
        }
    }
}

fn malformed() -> Stop {
    Stop::fault("the guest sent a malformed profile")
}
