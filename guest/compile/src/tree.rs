//! Questions about the syntax tree that several passes ask.

use ruff_python_ast::{Expr, ExprStringLiteral, Number, Parameter, Parameters, Stmt, StmtImportFrom};
use ruff_text_size::TextSize;

/// The operand on the left of an operator, attribute, subscript or call.
///
/// Chains of these are flat in the source and deep in the tree, so every pass follows them in a loop.
pub fn chain_operand(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::BinOp(node) => Some(&node.left),
        Expr::Attribute(node) => Some(&node.value),
        Expr::Subscript(node) => Some(&node.value),
        Expr::Call(node) => Some(&node.func),
        _ => None,
    }
}

pub fn docstring(body: &[Stmt]) -> Option<&ExprStringLiteral> {
    body.first()?.as_expr_stmt()?.value.as_string_literal_expr()
}

pub fn is_name(expr: &Expr, name: &str) -> bool {
    matches!(expr, Expr::Name(node) if node.id == name)
}

pub fn is_type_checking(test: &Expr) -> bool {
    is_name(test, "TYPE_CHECKING") || matches!(test, Expr::Attribute(node) if node.attr.as_str() == "TYPE_CHECKING")
}

pub fn parameters_in_register_order(parameters: &Parameters) -> impl Iterator<Item = &Parameter> {
    let named = parameters.iter_non_variadic_params().map(|entry| &entry.parameter);
    named.chain(parameters.vararg.as_deref()).chain(parameters.kwarg.as_deref())
}

/// The line of an offset, counted from 1.
pub fn line_number(source: &str, offset: TextSize) -> usize {
    1 + source.bytes().take(offset.into()).filter(|&byte| byte == b'\n').count()
}

/// The part of an offset's line that comes before it.
pub fn line_before(source: &str, offset: TextSize) -> &str {
    let before = source.get(..offset.into()).unwrap_or("");
    before.rfind(['\n', '\r']).map_or(before, |newline| &before[newline + 1..])
}

/// What error messages call an expression.
pub fn describe(expr: &Expr) -> &'static str {
    match expr {
        Expr::Attribute(_) => "attribute",
        Expr::Subscript(_) => "subscript",
        Expr::Starred(_) => "starred",
        Expr::Name(_) => "name",
        Expr::List(_) => "list",
        Expr::Tuple(_) => "tuple",
        Expr::Lambda(_) => "lambda",
        Expr::Call(_) => "function call",
        Expr::Generator(_) => "generator expression",
        Expr::Yield(_) | Expr::YieldFrom(_) => "yield expression",
        Expr::Await(_) => "await expression",
        Expr::ListComp(_) => "list comprehension",
        Expr::SetComp(_) => "set comprehension",
        Expr::DictComp(_) => "dict comprehension",
        Expr::Dict(_) => "dict literal",
        Expr::Set(_) => "set display",
        Expr::FString(_) | Expr::TString(_) => "f-string expression",
        Expr::NoneLiteral(_) => "None",
        Expr::BooleanLiteral(node) if node.value => "True",
        Expr::BooleanLiteral(_) => "False",
        Expr::EllipsisLiteral(_) => "ellipsis",
        Expr::StringLiteral(_) | Expr::BytesLiteral(_) | Expr::NumberLiteral(_) => "literal",
        Expr::Compare(_) => "comparison",
        Expr::If(_) => "conditional expression",
        Expr::Named(_) => "named expression",
        Expr::BoolOp(_) | Expr::BinOp(_) | Expr::UnaryOp(_) | Expr::Slice(_) | Expr::IpyEscapeCommand(_) => {
            "expression"
        }
    }
}

pub fn is_integer(expr: &Expr) -> bool {
    matches!(expr, Expr::NumberLiteral(node) if matches!(node.value, Number::Int(_)))
}

pub fn is_future(import: &StmtImportFrom) -> bool {
    import.level == 0 && import.module.as_ref().is_some_and(|module| module.as_str() == "__future__")
}
