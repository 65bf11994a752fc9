//! The source that a traceback shows for each instruction.

use ruff_python_ast::{Expr, ExprAttribute, ExprBinOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Generator;
use crate::bytecode::Span;

impl Generator<'_> {
    /// Attributes the next instructions to a piece of source with nothing marked in it.
    pub(super) fn at_range(&mut self, node: impl Ranged) {
        self.span = Span { start: node.start().into(), end: node.end().into(), ..Span::default() };
    }

    /// Attributes the next instructions to an expression.
    pub(super) fn at(&mut self, expr: &Expr) {
        self.at_range(expr);
        let source = self.unit.source;
        (self.span.focus_start, self.span.focus_end) = match expr {
            Expr::BinOp(node) => operator(node, source),
            Expr::Subscript(node) => (token_after(node.value.end(), source), self.span.end),
            Expr::Call(node) => (node.arguments.start().into(), self.span.end),
            _ => return,
        };
        self.span.plain = expr.range() == self.plain_call;
    }

    /// In a chain that spans lines, an attribute or method call is reported on the line of its name.
    pub(super) fn start_at_name(&mut self, node: &ExprAttribute) {
        if self.unit.source[node.range].bytes().rev().any(|byte| byte == b'\n') {
            self.span.start = node.attr.start().into();
            self.span.plain = false;
        }
    }

    /// Notes the value of `return f(x)` or `y = f(x)`, if the statement starts its line.
    pub(super) fn note_plain_call(&mut self, statement: TextRange, value: &Expr) {
        let before = self.unit.source[..statement.start().into()].trim_end_matches([' ', '\t']);
        if value.is_call_expr() && (before.is_empty() || before.ends_with(['\n', '\r'])) {
            self.plain_call = value.range();
        }
    }

    pub(super) fn line_number(&self, offset: TextSize) -> usize {
        let source = self.unit.source;
        let starts = self.unit.line_starts.get_or_init(|| source.match_indices('\n').map(|(at, _)| at + 1).collect());
        1 + starts.partition_point(|&start| start <= offset.into())
    }
}

/// As in CPython, a parenthesis directly after a one-character operator is marked with it.
fn operator(node: &ExprBinOp, source: &str) -> (u32, u32) {
    let start = token_after(node.left.end(), source);
    let second = source.as_bytes().get(start as usize + 1).filter(|_| start + 1 < node.right.start().into());
    let is_wide = second.is_some_and(|byte| !byte.is_ascii_whitespace() && !b"\\#".contains(byte));
    (start, start + 1 + u32::from(is_wide))
}

/// The first token after an operand and the parentheses around it.
fn token_after(operand_end: TextSize, source: &str) -> u32 {
    let mut in_comment = false;
    let skipped = source.bytes().skip(operand_end.into()).take_while(|&byte| {
        in_comment = byte == b'#' || (in_comment && byte != b'\n' && byte != b'\r');
        in_comment || byte.is_ascii_whitespace() || byte == b')' || byte == b'\\'
    });
    u32::from(operand_end) + skipped.count() as u32
}
