//! A tree to a program.

use crate::class::{Class, Members};
use crate::first_bytes;
use crate::program::{Fork, Loop, Op, Program, Run, group_slot};
use crate::text::{Case, Encoding};
use crate::tree::{Greed, Node, UNBOUNDED};

pub fn emit(root: Node, groups: usize, encoding: Encoding) -> Program {
    let mut program = Program { ops: Vec::new(), slots: group_slot(groups + 1), encoding };
    program.node(root);
    program.ops.push(Op::Match);
    first_bytes::add_guards(&mut program.ops);
    program
}

impl Program {
    fn node(&mut self, node: Node) {
        match node {
            Node::Literal(_) => self.sequence(vec![node]),
            Node::Class(class) => self.ops.push(Op::Class(class)),
            Node::Anchor(anchor) => self.ops.push(Op::Anchor(anchor)),
            Node::Sequence(nodes) => self.sequence(nodes),
            Node::Alternatives(branches) => self.alternatives(branches),
            Node::Capture(group, body) => {
                self.ops.push(Op::Open(group));
                self.node(*body);
                self.ops.push(Op::Close(group));
            }
            Node::Atomic(body) => {
                let slot = self.allocate(1);
                self.ops.push(Op::Atomic(slot));
                self.node(*body);
                self.ops.push(Op::Commit(slot));
            }
            Node::Repeat { body, min, max, greed } => self.repeat(*body, min, max, greed),
            Node::Look { body, behind, negated } => {
                let (slot, head) = (self.allocate(2), self.reserve());
                self.node(*body);
                self.ops.push(Op::LookEnd { slot, negated });
                self.ops[head] = Op::Look { slot, behind, negated, exit: self.ops.len() };
            }
            Node::Backreference { group, case, .. } => self.ops.push(Op::Backreference(group, case)),
            Node::Conditional { group, yes, no } => {
                let head = self.reserve();
                self.node(*yes);
                let jump = self.reserve();
                self.node(*no);
                self.ops[head] = Op::IfGroup { group, otherwise: jump + 1 };
                self.ops[jump] = Op::Jump(self.ops.len());
            }
        }
    }

    fn sequence(&mut self, nodes: Vec<Node>) {
        let mut literal = Vec::new();
        for node in nodes {
            if let Node::Literal(code) = node {
                self.encoding.encode(code, &mut literal);
            } else {
                self.flush(&mut literal);
                self.node(node);
            }
        }
        self.flush(&mut literal);
    }

    fn flush(&mut self, literal: &mut Vec<u8>) {
        match literal[..] {
            [] => {}
            [byte] => self.ops.push(Op::Byte(byte)),
            _ => self.ops.push(Op::Bytes(std::mem::take(literal))),
        }
        literal.clear();
    }

    fn alternatives(&mut self, mut branches: Vec<Node>) {
        let Some(last) = branches.pop() else { return };
        let mut jumps = Vec::new();
        for branch in branches {
            let head = self.reserve();
            self.node(branch);
            jumps.push(self.reserve());
            self.ops[head] = fork(head + 1, self.ops.len(), false);
        }
        self.node(last);
        for jump in jumps {
            self.ops[jump] = Op::Jump(self.ops.len());
        }
    }

    fn repeat(&mut self, body: Node, min: u32, max: u32, greed: Greed) {
        match body {
            Node::Literal(code) => {
                let class = Class::new(Members::single(code), Case::Exact, false, self.encoding);
                self.repeat(Node::Class(class), min, max, greed);
            }
            Node::Class(class) => {
                let greed = if min == max { Greed::Possessive } else { greed };
                self.ops.push(Op::Run(Box::new(Run { class, min, max, greed, follow: None })));
            }
            // Python gives back neither a round nor any part of one.
            _ if greed == Greed::Possessive => {
                let body = Box::new(Node::Atomic(Box::new(body)));
                self.node(Node::Atomic(Box::new(Node::Repeat { body, min, max, greed: Greed::Greedy })));
            }
            _ => self.repeat_group(body, min, max, greed == Greed::Lazy),
        }
    }

    fn repeat_group(&mut self, body: Node, min: u32, max: u32, lazy: bool) {
        if (min, max) == (0, 1) {
            let head = self.reserve();
            self.node(body);
            self.ops[head] = fork(head + 1, self.ops.len(), lazy);
        } else if min <= 1 && max == UNBOUNDED && body.width().min > 0 {
            let entry = (min == 0).then(|| self.reserve());
            let top = self.ops.len();
            self.node(body);
            self.ops.push(fork(top, self.ops.len() + 1, lazy));
            if let Some(entry) = entry {
                self.ops[entry] = fork(top, self.ops.len(), lazy);
            }
        } else {
            let slot = self.allocate(2);
            self.ops.push(Op::ResetLoop(slot));
            let head = self.reserve();
            self.ops.push(Op::Round(slot));
            self.node(body);
            self.ops.push(Op::Jump(head));
            self.ops[head] = Op::Loop(Box::new(Loop { slot, min, max, lazy, exit: self.ops.len() }));
        }
    }

    /// Keeps a place for an instruction whose target is not known yet.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Match);
        self.ops.len() - 1
    }

    fn allocate(&mut self, slots: usize) -> usize {
        self.slots += slots;
        self.slots - slots
    }
}

fn fork(enter: usize, skip: usize, lazy: bool) -> Op {
    Op::Fork(Box::new(Fork { targets: if lazy { [skip, enter] } else { [enter, skip] }, guards: [None; 2] }))
}
