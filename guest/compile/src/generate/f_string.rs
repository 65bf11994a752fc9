//! Formatted string literals.

use ruff_python_ast::{ConversionFlag, ExprFString, FStringPart, InterpolatedElement, InterpolatedStringElement};

use super::Generator;
use super::display::MAX_BATCH;
use crate::bytecode::{Constant, Conversion, Op, Reg};
use crate::literal;

enum Piece<'a> {
    Text(String),
    Field { field: &'a InterpolatedElement, is_raw: bool },
}

fn add_text(pieces: &mut Vec<Piece>, text: &str) {
    match pieces.last_mut() {
        Some(Piece::Text(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => pieces.push(Piece::Text(text.into())),
    }
}

fn add_elements<'a>(
    pieces: &mut Vec<Piece<'a>>,
    elements: &'a [InterpolatedStringElement],
    is_raw: bool,
    source: &str,
) {
    for element in elements {
        match element {
            InterpolatedStringElement::Literal(text) => add_text(pieces, &literal::f_string_text(text, is_raw, source)),
            InterpolatedStringElement::Interpolation(field) => {
                if let Some(text) = &field.debug_text {
                    add_text(pieces, &text.as_str().replace("\r\n", "\n"));
                }
                pieces.push(Piece::Field { field, is_raw });
            }
        }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn f_string(&mut self, node: &'a ExprFString, dst: Reg) {
        let (source, mut pieces) = (self.unit.source, Vec::new());
        for part in &node.value {
            match part {
                FStringPart::Literal(part) => add_text(&mut pieces, &literal::string_part(part, source)),
                FStringPart::FString(part) => {
                    add_elements(&mut pieces, &part.elements, part.flags.prefix().is_raw(), source)
                }
            }
        }
        self.join(pieces, dst);
    }

    fn join(&mut self, mut pieces: Vec<Piece<'a>>, dst: Reg) {
        if pieces.len() <= 1 {
            return self.piece(pieces.pop().unwrap_or(Piece::Text(String::new())), dst);
        }
        let (first, mut count) = (self.next_temporary(), 0);
        for piece in pieces {
            if usize::from(count) == MAX_BATCH {
                self.emit(Op::BuildString { dst: first, first, count });
                self.free_above(first);
                count = 1;
            }
            let reg = self.scoped(Self::temporary);
            self.piece(piece, reg);
            self.free_above(reg);
            count += 1;
        }
        self.emit(Op::BuildString { dst, first, count });
    }

    fn piece(&mut self, piece: Piece<'a>, dst: Reg) {
        let (field, is_raw) = match piece {
            Piece::Text(text) => return self.load_constant(Constant::Str(text), dst),
            Piece::Field { field, is_raw } => (field, is_raw),
        };
        let mut conversion = match field.conversion {
            ConversionFlag::None if field.debug_text.is_some() && field.format_spec.is_none() => Conversion::Repr,
            ConversionFlag::None => Conversion::None,
            ConversionFlag::Str => Conversion::Str,
            ConversionFlag::Repr => Conversion::Repr,
            ConversionFlag::Ascii => Conversion::Ascii,
        };
        let mut src = self.operand(&field.expression);
        self.at_range(field);
        let Some(format_spec) = &field.format_spec else { return self.emit(Op::Format { conversion, dst, src }) };
        if conversion != Conversion::None && format_spec.elements.interpolations().next().is_some() {
            // The conversion runs before the fields of the specification.
            let converted = self.temporary();
            self.emit(Op::Format { conversion, dst: converted, src });
            (src, conversion) = (converted, Conversion::None);
        }
        let (mut pieces, spec) = (Vec::new(), self.scoped(Self::temporary));
        add_elements(&mut pieces, &format_spec.elements, is_raw, self.unit.source);
        self.join(pieces, spec);
        self.at_range(field);
        self.emit(Op::FormatWith { conversion, dst, src, spec });
    }
}
