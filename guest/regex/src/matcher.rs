//! Running a program from one position, with an explicit stack of what to undo and what to try next.

use std::ops::Range;

use crate::program::{Guard, LAST_GROUP_SLOT, Op, Program, Run, group_slot};
use crate::text::{self, Case, Encoding};
use crate::tree::{Anchor, Greed, UNBOUNDED};

const UNSET: usize = usize::MAX;

/// Working memory for matching, and the groups of the latest match. One matcher serves any number of patterns;
/// reusing it saves allocating.
#[derive(Default)]
pub struct Matcher {
    slots: Vec<usize>,
    stack: Vec<Frame>,
}

#[derive(Clone, Copy)]
enum Frame {
    Restore {
        slot: usize,
        value: usize,
    },
    /// Undoes the closing of a group.
    Reopen {
        slot: usize,
        end: usize,
        last_group: usize,
    },
    Resume {
        pc: usize,
        at: usize,
    },
    /// The greedy run at `pc` can give back characters as far as `floor`.
    Shorten {
        pc: usize,
        at: usize,
        floor: usize,
    },
    /// The lazy run at `pc` can take up to `spare` more characters.
    Lengthen {
        pc: usize,
        at: usize,
        spare: u32,
    },
}

pub struct Goal<'a> {
    pub program: &'a Program,
    pub text: &'a [u8],
    pub earliest_end: usize,
}

impl Matcher {
    /// What a group matched, after [`Matcher::find`] has succeeded. Group 0 is the whole match.
    ///
    /// The number must not exceed the pattern's [`groups`](crate::Regex::groups).
    #[inline]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let slot = group_slot(group);
        let (start, end) = (self.slots[slot], self.slots[slot + 1]);
        (start <= end && end != UNSET).then_some(start..end)
    }

    /// The group that closed last, which is Python's `lastindex`.
    pub fn last_group(&self) -> Option<usize> {
        self.slots.get(LAST_GROUP_SLOT).copied().filter(|&group| group != UNSET)
    }

    /// A failed attempt undoes all that it did, so one reset serves a whole search.
    pub(crate) fn reset(&mut self, program: &Program) {
        self.stack.clear();
        self.slots.clear();
        self.slots.resize(program.slots, UNSET);
    }

    pub(crate) fn attempt(&mut self, goal: &Goal, start: usize) -> bool {
        let (mut pc, mut at) = (0, start);
        loop {
            if let Some(end) = self.advance(goal, pc, at) {
                self.slots[group_slot(0)] = start;
                self.slots[group_slot(0) + 1] = end;
                return true;
            }
            let Some(choice) = self.backtrack(goal) else { return false };
            (pc, at) = choice;
        }
    }

    /// Follows one path to the end of a match, or until it fails.
    #[inline(always)]
    fn advance(&mut self, goal: &Goal, mut pc: usize, mut at: usize) -> Option<usize> {
        let (text, ops, encoding) = (goal.text, &goal.program.ops[..], goal.program.encoding);
        loop {
            let op = &ops[pc];
            pc += 1;
            match op {
                Op::Byte(byte) => at = (text.get(at)? == byte).then_some(at + 1)?,
                Op::Bytes(literal) => at = skip_literal(text, at, literal)?,
                Op::Class(class) => at = class.step(text, at)?,
                Op::Run(run) => at = self.enter_run(goal, run, pc - 1, at)?,
                Op::Anchor(anchor) => holds(*anchor, text, at, encoding).then_some(())?,
                Op::Open(group) => self.assign(group_slot(*group), at),
                Op::Close(group) => {
                    let slot = group_slot(*group) + 1;
                    let end = std::mem::replace(&mut self.slots[slot], at);
                    let last_group = std::mem::replace(&mut self.slots[LAST_GROUP_SLOT], *group);
                    self.stack.push(Frame::Reopen { slot, end, last_group });
                }
                Op::Jump(target) => pc = *target,
                Op::Fork(fork) => {
                    pc = fork.targets[1];
                    if admits(&fork.guards[0], text, at) {
                        if admits(&fork.guards[1], text, at) {
                            self.stack.push(Frame::Resume { pc, at });
                        }
                        pc = fork.targets[0];
                    }
                }
                Op::ResetLoop(slot) => {
                    self.assign(*slot, 0);
                    self.assign(slot + 1, UNSET);
                }
                Op::Loop(head) => {
                    let rounds = self.slots[head.slot];
                    if rounds < head.min as usize {
                        self.assign(head.slot, rounds + 1);
                        pc += 1;
                    } else if rounds == head.max as usize || self.slots[head.slot + 1] == at {
                        // An optional round that matched nothing is kept, but it is the last.
                        pc = head.exit;
                    } else if head.lazy {
                        self.stack.push(Frame::Resume { pc, at });
                        pc = head.exit;
                    } else {
                        self.stack.push(Frame::Resume { pc: head.exit, at });
                    }
                }
                Op::Round(slot) => {
                    self.assign(*slot, self.slots[*slot] + 1);
                    self.assign(slot + 1, at);
                }
                // Nothing backtracks into a finished atomic group or lookaround, so their slots need no undoing.
                Op::Atomic(slot) => self.slots[*slot] = self.stack.len(),
                Op::Commit(slot) => self.commit(self.slots[*slot]),
                Op::Look { slot, behind, negated, exit } => {
                    self.slots[*slot] = self.stack.len();
                    self.slots[slot + 1] = at;
                    if *negated {
                        self.stack.push(Frame::Resume { pc: *exit, at });
                    }
                    at = (0..*behind).try_fold(at, |at, _| encoding.previous(text, at))?;
                }
                Op::LookEnd { slot, negated } => {
                    self.commit(self.slots[*slot]);
                    at = (!negated).then_some(self.slots[slot + 1])?;
                }
                Op::Backreference(group, case) => {
                    at = skip_copy(text, at, &text[self.group(*group)?], *case, encoding)?;
                }
                Op::IfGroup { group, otherwise } => {
                    if self.group(*group).is_none() {
                        pc = *otherwise;
                    }
                }
                Op::Match => return (at >= goal.earliest_end).then_some(at),
            }
        }
    }

    /// Undoes the path as far as its latest choice, and gives the instruction and position to go on from.
    #[inline(always)]
    fn backtrack(&mut self, goal: &Goal) -> Option<(usize, usize)> {
        let run_at = |pc: usize| match &goal.program.ops[pc] {
            Op::Run(run) => run,
            _ => unreachable!("only a run can be resized"),
        };
        loop {
            match self.stack.pop()? {
                Frame::Restore { slot, value } => self.slots[slot] = value,
                Frame::Reopen { slot, end, last_group } => {
                    self.slots[slot] = end;
                    self.slots[LAST_GROUP_SLOT] = last_group;
                }
                Frame::Resume { pc, at } => return Some((pc, at)),
                Frame::Shorten { pc, at, floor } => {
                    if let Some(at) = goal.program.encoding.previous(goal.text, at).filter(|&at| at >= floor)
                        && let Some(at) = self.longest(goal.text, run_at(pc), pc, at, floor)
                    {
                        return Some((pc + 1, at));
                    }
                }
                Frame::Lengthen { pc, at, spare } => {
                    let run = run_at(pc);
                    if let Some(at) = run.class.step(goal.text, at)
                        && let Some(at) = self.shortest(goal.text, run, pc, at, spare - 1)
                    {
                        return Some((pc + 1, at));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn enter_run(&mut self, goal: &Goal, run: &Run, pc: usize, mut at: usize) -> Option<usize> {
        let text = goal.text;
        for _ in 0..run.min {
            at = run.class.step(text, at)?;
        }
        if run.greed == Greed::Lazy {
            return self.shortest(text, run, pc, at, run.max - run.min);
        }
        let floor = at;
        if run.max == UNBOUNDED {
            at = run.class.skip_all(text, at);
        } else {
            for _ in run.min..run.max {
                let Some(next) = run.class.step(text, at) else { break };
                at = next;
            }
        }
        if run.greed == Greed::Possessive { Some(at) } else { self.longest(text, run, pc, at, floor) }
    }

    /// Ends a greedy run at the last place up to `at` where what follows could start.
    #[inline(always)]
    fn longest(&mut self, text: &[u8], run: &Run, pc: usize, mut at: usize, floor: usize) -> Option<usize> {
        if let Some(follow) = &run.follow {
            // No guard holds a UTF-8 continuation byte, so this stops between characters.
            at = floor + text[floor..text.len().min(at + 1)].iter().rposition(|&byte| follow.contains(byte))?;
        }
        if at > floor {
            self.stack.push(Frame::Shorten { pc, at, floor });
        }
        Some(at)
    }

    /// Ends a lazy run at the first place from `at` where what follows could start.
    fn shortest(&mut self, text: &[u8], run: &Run, pc: usize, mut at: usize, mut spare: u32) -> Option<usize> {
        while !admits(&run.follow, text, at) {
            spare = spare.checked_sub(1)?;
            at = run.class.step(text, at)?;
        }
        if spare > 0 {
            self.stack.push(Frame::Lengthen { pc, at, spare });
        }
        Some(at)
    }

    #[inline(always)]
    fn assign(&mut self, slot: usize, value: usize) {
        let value = std::mem::replace(&mut self.slots[slot], value);
        self.stack.push(Frame::Restore { slot, value });
    }

    /// Drops the choices above a height, keeping what must still be undone if an earlier choice is retried.
    fn commit(&mut self, height: usize) {
        let mut kept = height;
        for index in height..self.stack.len() {
            if matches!(self.stack[index], Frame::Restore { .. } | Frame::Reopen { .. }) {
                self.stack[kept] = self.stack[index];
                kept += 1;
            }
        }
        self.stack.truncate(kept);
    }
}

#[inline(always)]
fn admits(guard: &Guard, text: &[u8], at: usize) -> bool {
    guard.as_ref().is_none_or(|bytes| text.get(at).is_some_and(|&byte| bytes.contains(byte)))
}

/// Literals are short and mostly differ early, so a loop beats a call to `memcmp`.
#[inline(always)]
fn skip_literal(text: &[u8], at: usize, literal: &[u8]) -> Option<usize> {
    let end = at + literal.len();
    text.get(at..end)?.iter().zip(literal).all(|(found, wanted)| found == wanted).then_some(end)
}

fn skip_copy(text: &[u8], mut at: usize, original: &[u8], case: Case, encoding: Encoding) -> Option<usize> {
    if case == Case::Exact {
        return skip_literal(text, at, original);
    }
    let mut read = 0;
    while let Some((wanted, next)) = encoding.decode(original, read) {
        let (found, after) = encoding.decode(text, at)?;
        if text::lower(found, case) != text::lower(wanted, case) {
            return None;
        }
        (read, at) = (next, after);
    }
    Some(at)
}

#[inline]
fn holds(anchor: Anchor, text: &[u8], at: usize, encoding: Encoding) -> bool {
    match anchor {
        Anchor::Start => at == 0,
        Anchor::LineStart => at == 0 || text[at - 1] == b'\n',
        Anchor::End => at == text.len(),
        Anchor::LastLineEnd => matches!(text[at..], [] | [b'\n']),
        Anchor::LineEnd => matches!(text[at..], [] | [b'\n', ..]),
        Anchor::WordBoundary { negated, unicode } => {
            let word_at = |at| encoding.decode(text, at).is_some_and(|(code, _)| text::is_word(code, unicode));
            // In Python 3.13 not even `\B` matches an empty subject.
            !text.is_empty() && (encoding.previous(text, at).is_some_and(word_at) != word_at(at)) != negated
        }
    }
}
