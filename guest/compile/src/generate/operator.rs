//! Binary operators.

use ruff_python_ast::{Expr, Operator};

use super::Generator;
use crate::bytecode::{Op, Reg};
use crate::fold;

impl<'a> Generator<'a> {
    /// `locate` sets the span, once the right operand has been evaluated.
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        in_place: bool,
        dst: Reg,
        a: Reg,
        right: &'a Expr,
        locate: impl FnOnce(&mut Self),
    ) {
        let op = fold::immediate(right)
            .and_then(|b| with_immediate(operator, in_place, dst, a, b))
            .unwrap_or_else(|| with_register(operator, in_place, dst, a, self.operand(right)));
        locate(self);
        self.emit(op);
    }
}

fn with_immediate(operator: Operator, in_place: bool, dst: Reg, a: Reg, b: i16) -> Option<Op> {
    Some(match operator {
        Operator::Add => Op::AddInt { in_place, dst, a, b },
        Operator::Sub => Op::SubInt { in_place, dst, a, b },
        Operator::Mult => Op::MulInt { in_place, dst, a, b },
        Operator::BitAnd => Op::AndInt { in_place, dst, a, b },
        Operator::FloorDiv if b > 0 => Op::FloorDivInt { in_place, dst, a, b },
        Operator::Mod if b > 0 => Op::ModInt { in_place, dst, a, b },
        Operator::RShift if (0..63).contains(&b) => Op::ShrInt { in_place, dst, a, b },
        _ => return None,
    })
}

fn with_register(operator: Operator, in_place: bool, dst: Reg, a: Reg, b: Reg) -> Op {
    match operator {
        Operator::Add => Op::Add { in_place, dst, a, b },
        Operator::Sub => Op::Sub { in_place, dst, a, b },
        Operator::Mult => Op::Mul { in_place, dst, a, b },
        Operator::MatMult => Op::MatMul { in_place, dst, a, b },
        Operator::Div => Op::TrueDiv { in_place, dst, a, b },
        Operator::Mod => Op::Mod { in_place, dst, a, b },
        Operator::Pow => Op::Pow { in_place, dst, a, b },
        Operator::LShift => Op::Shl { in_place, dst, a, b },
        Operator::RShift => Op::Shr { in_place, dst, a, b },
        Operator::BitOr => Op::Or { in_place, dst, a, b },
        Operator::BitXor => Op::Xor { in_place, dst, a, b },
        Operator::BitAnd => Op::And { in_place, dst, a, b },
        Operator::FloorDiv => Op::FloorDiv { in_place, dst, a, b },
    }
}
