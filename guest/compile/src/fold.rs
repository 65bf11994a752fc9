//! Expressions whose value is known without running them.

use ruff_python_ast::{Expr, ExprContext, Number, Operator, UnaryOp};

use crate::bytecode::Constant;
use crate::literal;

/// Folding is tried at every level of an expression, so it looks only this far down.
const MAX_DEPTH: u32 = 10;

pub fn constant(expr: &Expr, source: &str) -> Option<Constant> {
    constant_within(expr, source, MAX_DEPTH)
}

pub fn constants(items: &[Expr], source: &str) -> Option<Vec<Constant>> {
    items.iter().map(|item| constant(item, source)).collect()
}

pub fn integer(expr: &Expr) -> Option<i64> {
    integer_within(expr, MAX_DEPTH)
}

/// An integer that fits an instruction's immediate operand.
pub fn immediate(expr: &Expr) -> Option<i16> {
    integer(expr)?.try_into().ok()
}

pub fn truth(expr: &Expr) -> Option<bool> {
    match expr {
        Expr::BooleanLiteral(node) => Some(node.value),
        Expr::NoneLiteral(_) => Some(false),
        _ => integer(expr).map(|value| value != 0),
    }
}

fn constant_within(expr: &Expr, source: &str, depth: u32) -> Option<Constant> {
    let depth = depth.checked_sub(1)?;
    Some(match expr {
        Expr::NoneLiteral(_) => Constant::None,
        Expr::EllipsisLiteral(_) => Constant::Ellipsis,
        Expr::BooleanLiteral(node) => Constant::Bool(node.value),
        Expr::Name(node) if node.id == "__debug__" => Constant::Bool(true),
        Expr::NumberLiteral(node) => literal::number(node, source),
        Expr::StringLiteral(node) => Constant::Str(literal::string(node, source)),
        Expr::BytesLiteral(node) => Constant::Bytes(literal::bytes(node, source)),
        Expr::Tuple(node) if node.ctx == ExprContext::Load => {
            Constant::Tuple(node.elts.iter().map(|item| constant_within(item, source, depth)).collect::<Option<_>>()?)
        }
        Expr::UnaryOp(node) if node.op == UnaryOp::USub && node.operand.is_number_literal_expr() => {
            match constant_within(&node.operand, source, depth)? {
                Constant::Int(value) => Constant::Int(-value),
                Constant::Float(value) => Constant::Float(-value),
                _ => return None,
            }
        }
        _ => Constant::Int(integer(expr)?),
    })
}

fn integer_within(expr: &Expr, depth: u32) -> Option<i64> {
    let depth = depth.checked_sub(1)?;
    match expr {
        Expr::NumberLiteral(node) => match &node.value {
            Number::Int(value) => value.as_i64(),
            _ => None,
        },
        Expr::UnaryOp(node) => match node.op {
            UnaryOp::USub => integer_within(&node.operand, depth)?.checked_neg(),
            UnaryOp::UAdd => integer_within(&node.operand, depth),
            UnaryOp::Invert => Some(!integer_within(&node.operand, depth)?),
            UnaryOp::Not => None,
        },
        Expr::BinOp(node) => {
            let right = integer_within(&node.right, depth)?;
            arithmetic(integer_within(&node.left, depth)?, node.op, right)
        }
        _ => None,
    }
}

fn arithmetic(a: i64, operator: Operator, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::FloorDiv if b > 0 => Some(a.div_euclid(b)),
        Operator::Mod if b > 0 => Some(a.rem_euclid(b)),
        Operator::Pow => a.checked_pow(b.try_into().ok()?),
        Operator::LShift if (0..63).contains(&b) => a.checked_mul(1 << b),
        Operator::RShift if (0..63).contains(&b) => Some(a >> b),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        _ => None,
    }
}
