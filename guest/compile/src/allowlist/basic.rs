//! The syntax `basic`: data, operators and calls.

use ruff_python_ast::{Expr, ExprName};
use ruff_text_size::Ranged;

use super::{Mentions, refusal};
use crate::{CompileError, tree};

const ALLOWED: &str = "an expression may use constants, names, operators, conditionals, lists, tuples, dicts, \
                       subscripts and calls of the allowed functions";

pub(super) fn check(root: &Expr, source: &str, functions: &[String], found: &mut Mentions) -> Result<(), CompileError> {
    let refuse = |what: &str, at: &Expr| Err(refusal(what, source, at.start(), ALLOWED));
    let mut pending = vec![root];
    while let Some(expr) = pending.pop() {
        let first_child = pending.len();
        match expr {
            Expr::Name(node) => found.add(node, false),
            Expr::NumberLiteral(_)
            | Expr::StringLiteral(_)
            | Expr::BytesLiteral(_)
            | Expr::BooleanLiteral(_)
            | Expr::NoneLiteral(_)
            | Expr::EllipsisLiteral(_) => {}
            Expr::BoolOp(node) => pending.extend(&node.values),
            Expr::BinOp(node) => pending.extend([&*node.left, &node.right]),
            Expr::UnaryOp(node) => pending.push(&node.operand),
            Expr::If(node) => pending.extend([&*node.body, &node.test, &node.orelse]),
            Expr::Compare(node) => pending.extend([&*node.left].into_iter().chain(&node.comparators)),
            Expr::List(node) => pending.extend(&node.elts),
            Expr::Tuple(node) => pending.extend(&node.elts),
            Expr::Subscript(node) => pending.extend([&*node.value, &node.slice]),
            Expr::Slice(node) => {
                pending.extend([&node.lower, &node.upper, &node.step].into_iter().filter_map(Option::as_deref));
            }
            Expr::Dict(node) => {
                for item in &node.items {
                    let Some(key) = &item.key else { return refuse("'**' unpacking", &item.value) };
                    pending.extend([key, &item.value]);
                }
            }
            Expr::Call(node) => {
                let callee = as_function(&node.func, functions);
                found.add(callee.ok_or_else(|| refused_call(&node.func, source, functions))?, true);
                pending.extend(&node.arguments.args);
                for keyword in &node.arguments.keywords {
                    if keyword.arg.is_none() {
                        return refuse("'**' unpacking", &keyword.value);
                    }
                    match as_function(&keyword.value, functions).filter(|_| keyword.arg.as_deref() == Some("key")) {
                        Some(function) => found.add(function, true),
                        None => pending.push(&keyword.value),
                    }
                }
            }
            Expr::Attribute(node) => return refuse(&format!("attribute access '.{}'", node.attr), expr),
            Expr::Starred(_) => return refuse("'*' unpacking", expr),
            _ => return refuse(tree::describe(expr), expr),
        }
        // The leftmost offence is the one reported.
        pending[first_child..].reverse();
    }
    Ok(())
}

fn as_function<'a>(expr: &'a Expr, functions: &[String]) -> Option<&'a ExprName> {
    expr.as_name_expr().filter(|node| functions.iter().any(|function| node.id == *function))
}

/// Names the first call that would run: `open` in `open('f').read()`.
fn refused_call(callee: &Expr, source: &str, functions: &[String]) -> CompileError {
    let inner_callees = std::iter::successors(Some(callee), |expr| tree::chain_operand(expr))
        .filter_map(|expr| Some(&*expr.as_call_expr()?.func));
    let name = [callee].into_iter().chain(inner_callees).filter_map(|callee| match callee {
        Expr::Name(node) if !functions.iter().any(|function| node.id == *function) => Some(node.id.to_string()),
        Expr::Attribute(node) => Some(format!(".{}", node.attr)),
        _ => None,
    });
    let what = name.last().map_or("function call".into(), |name| format!("function call '{name}'"));
    let allowed = match functions {
        [] => "no function may be called".into(),
        _ => format!("the allowed functions are {}", functions.join(", ")),
    };
    refusal(&what, source, callee.start(), &allowed)
}
