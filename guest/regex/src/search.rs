//! Choosing the positions at which to try a program.

use std::ops::Range;

use crate::Regex;
use crate::class::{ByteSet, Class};
use crate::first_bytes::first_bytes;
use crate::matcher::{Goal, Matcher};
use crate::program::{Op, Program};
use crate::tree::{Anchor, UNBOUNDED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The first match anywhere in the range.
    Search,
    /// A match at the start of the range.
    Match,
    /// A match of the whole range.
    FullMatch,
}

/// Where a match can start.
pub struct Start {
    scan: Scan,
    /// An unbounded run that opens the pattern. Once that fails, starting later in the same run fails too,
    /// since it could only end at places already tried.
    leading_run: Option<usize>,
}

enum Scan {
    Anywhere,
    SubjectStart,
    LineStart,
    Byte(u8),
    OneOf(Box<[bool; 256]>),
}

impl Start {
    pub fn of(program: &Program) -> Self {
        let ops = &program.ops;
        let first = ops.iter().position(|op| !matches!(op, Op::Open(_))).unwrap_or(0);
        let scan = match &ops[first] {
            Op::Anchor(Anchor::Start) => Scan::SubjectStart,
            Op::Anchor(Anchor::LineStart) => Scan::LineStart,
            Op::Byte(byte) => Scan::Byte(*byte),
            Op::Bytes(literal) => Scan::Byte(literal[0]),
            _ => match first_bytes(ops, 0, 4 * ops.len(), &mut Vec::new()) {
                None | Some(ByteSet::ALL) => Scan::Anywhere,
                Some(bytes) => Scan::OneOf(Box::new(bytes.table())),
            },
        };
        let opens_with_run = matches!(&ops[first], Op::Run(run) if run.max == UNBOUNDED);
        let start_matters = ops.iter().any(|op| matches!(op, Op::Backreference(..) | Op::IfGroup { .. }));
        Self { scan, leading_run: (opens_with_run && !start_matters).then_some(first) }
    }

    fn candidate(&self, text: &[u8], at: usize) -> Option<usize> {
        let rest = &text[at..];
        let skipped = match &self.scan {
            Scan::Anywhere => 0,
            Scan::SubjectStart => return (at == 0).then_some(0),
            Scan::LineStart if at == 0 || text[at - 1] == b'\n' => 0,
            Scan::LineStart => memchr::memchr(b'\n', rest)? + 1,
            Scan::Byte(byte) => memchr::memchr(*byte, rest)?,
            Scan::OneOf(table) => rest.iter().position(|&byte| table[usize::from(byte)])?,
        };
        Some(at + skipped)
    }

    fn leading_class<'a>(&self, program: &'a Program) -> Option<&'a Class> {
        if let Op::Run(run) = &program.ops[self.leading_run?] { Some(&run.class) } else { None }
    }
}

impl Matcher {
    /// Looks for a match in a range of a subject, and keeps its groups if there is one.
    ///
    /// As with Python's `pos` and `endpos`, the subject is cut off at the end of the range, while anchors and
    /// lookbehind still see what comes before its start. `must_advance` refuses an empty match at the start of the
    /// range; set it to carry on after an empty match.
    pub fn find(&mut self, regex: &Regex, subject: &[u8], range: Range<usize>, mode: Mode, must_advance: bool) -> bool {
        let text = &subject[..range.end.min(subject.len())];
        let mut at = range.start;
        if at > text.len() {
            return false;
        }
        let Regex { program, start, .. } = regex;
        self.reset(program);
        let earliest_end = (at + usize::from(must_advance)).max(if mode == Mode::FullMatch { text.len() } else { 0 });
        let goal = Goal { program, text, earliest_end };
        if mode != Mode::Search {
            return self.attempt(&goal, at);
        }
        while let Some(candidate) = start.candidate(text, at) {
            if self.attempt(&goal, candidate) {
                return true;
            }
            let failed_to = start.leading_class(program).map_or(candidate, |class| class.skip_all(text, candidate));
            let Some((_, next)) = program.encoding.decode(text, failed_to) else { break };
            at = next;
        }
        false
    }
}
