//! Source text, and compiling it.

use std::cell::OnceCell;
use std::rc::Rc;

use fuelbox_compile::bytecode::Span;
use fuelbox_compile::{CompileError, Mode, Options, SyntaxKind, Unit};

use crate::host::{Limit, host};
use crate::limits::LIMITS;
use crate::prelude::*;

pub struct Source {
    pub file_name: String,
    text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(file_name: String, text: String) -> Rc<Self> {
        Rc::new(Self { file_name, text, line_starts: OnceCell::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that a byte is on, from 1, and where that line starts.
    fn locate(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }

    pub(super) fn line(&self, offset: u32) -> usize {
        self.locate(offset as usize).0
    }

    fn clamp(&self, offset: u32) -> usize {
        self.text.floor_char_boundary(offset as usize)
    }

    fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find(['\n', '\r']).map_or(self.text.len(), |length| offset + length)
    }

    /// The whole lines that a span touches, with its offsets into them in characters, as `traceback` takes them.
    pub(super) fn excerpt(&self, span: Span) -> Value {
        let start = self.locate(self.clamp(span.start)).1;
        let lines = |end: usize| self.text[start..end.max(start)].replace("\r\n", "\n");
        let column = |offset: u32| lines(self.clamp(offset)).chars().count();
        let text = lines(self.line_end(self.clamp(span.end.max(span.start))));
        tuple![text, column(span.start), column(span.end), column(span.focus_start), column(span.focus_end), span.plain]
    }

    fn syntax_error(&self, kind: SyntaxKind, message: String, start: u32, end: u32) -> Raised {
        let class = match kind {
            SyntaxKind::Syntax => Exc::SyntaxError,
            SyntaxKind::Indentation => Exc::IndentationError,
            SyntaxKind::Tab => Exc::TabError,
        };
        let position = |offset: usize| {
            let (line, line_start) = self.locate(offset);
            (line, self.text[line_start..offset].chars().count() + 1)
        };
        let (start, end) = (self.clamp(start), self.clamp(end));
        let ((line, column), (end_line, end_column)) = (position(start), position(end));
        let text = format!("{}\n", &self.text[self.locate(start).1..self.line_end(start)]);
        let place = tuple![self.file_name.as_str(), line, column, text, end_line, end_column];
        match class.get().into_value().call(&[message.into_value(), place]) {
            Ok(exception) => Raised::from_value(&exception),
            Err(raised) => raised,
        }
    }

    pub fn compile(&self, mode: Mode<'_>) -> Result<Unit, CompileError> {
        fuelbox_compile::compile_unit(&self.text, &Options { mode, max_nesting: LIMITS.nesting.get() })
    }

    /// The exception for an error of [`compile`](Self::compile), unless that ends the run.
    pub fn raise(&self, error: CompileError) -> Raised {
        match error {
            CompileError::Disallowed { message, at } => self.syntax_error(SyntaxKind::Syntax, message, at, at),
            CompileError::TooDeep => host().exceed(Limit::Nesting),
            CompileError::Syntax { kind, message, start, end } => self.syntax_error(kind, message, start, end),
        }
    }
}
