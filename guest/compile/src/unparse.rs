//! An annotation as the text that `from __future__ import annotations` stores.

use std::fmt::Write;

use ruff_python_ast::{
    BoolOp, Comprehension, Expr, ExprCall, ExprFString, FStringPart, InterpolatedStringElement, Operator,
    ParameterWithDefault, Parameters, UnaryOp,
};

use crate::bytecode::Constant;
use crate::{code_point, fold, literal, tree};

const MAX_DEPTH: u32 = 500;

// How tightly each form binds.
const TUPLE: u8 = 0;
const TEST: u8 = 1;
const OR: u8 = 2;
const AND: u8 = 3;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const BIT_OR: u8 = 6;
const SIGN: u8 = 12;
const POWER: u8 = 13;
const AWAIT: u8 = 14;
const ATOM: u8 = 15;

/// `None` if the annotation is too deep.
pub fn annotation(expr: &Expr, source: &str) -> Option<String> {
    let mut writer = Writer { source, text: String::new(), depth: 0, is_too_deep: false };
    writer.expression("", expr, TEST);
    (!writer.is_too_deep).then_some(writer.text)
}

fn binding(expr: &Expr) -> u8 {
    match expr {
        Expr::Tuple(node) if !node.elts.is_empty() => TUPLE,
        Expr::Named(_) | Expr::Yield(_) | Expr::YieldFrom(_) => TUPLE,
        Expr::Lambda(_) | Expr::If(_) => TEST,
        Expr::BoolOp(node) if node.op == BoolOp::Or => OR,
        Expr::BoolOp(_) => AND,
        Expr::UnaryOp(node) if node.op == UnaryOp::Not => NOT,
        Expr::UnaryOp(_) => SIGN,
        Expr::Compare(_) => COMPARISON,
        Expr::BinOp(node) => match node.op {
            Operator::BitOr => BIT_OR,
            Operator::BitXor => BIT_OR + 1,
            Operator::BitAnd => BIT_OR + 2,
            Operator::LShift | Operator::RShift => BIT_OR + 3,
            Operator::Add | Operator::Sub => BIT_OR + 4,
            Operator::Pow => POWER,
            _ => BIT_OR + 5,
        },
        Expr::Await(_) => AWAIT,
        _ => ATOM,
    }
}

struct Writer<'a> {
    source: &'a str,
    text: String,
    depth: u32,
    is_too_deep: bool,
}

impl Writer<'_> {
    /// Writes `prefix`, then the expression, in parentheses if it binds less tightly than `level`.
    fn expression(&mut self, prefix: &str, expr: &Expr, level: u8) {
        self.is_too_deep |= self.depth == MAX_DEPTH;
        if self.is_too_deep {
            return;
        }
        let (open, close) = if binding(expr) < level { ("(", ")") } else { ("", "") };
        self.text.extend([prefix, open]);
        self.depth += 1;
        self.bare(expr);
        self.depth -= 1;
        self.text += close;
    }

    fn optional(&mut self, prefix: &str, expr: Option<&Expr>) {
        if let Some(expr) = expr {
            self.expression(prefix, expr, TEST);
        }
    }

    fn list(&mut self, open: &str, items: &[Expr], close: &str) {
        self.text += open;
        for (index, item) in items.iter().enumerate() {
            self.expression(separator(index), item, TEST);
        }
        self.text += close;
    }

    fn bare(&mut self, expr: &Expr) {
        let level = binding(expr);
        match expr {
            Expr::Name(node) => self.text += &node.id,
            Expr::BoolOp(node) => {
                let operator = format!(" {} ", node.op.as_str());
                for (index, value) in node.values.iter().enumerate() {
                    self.expression(if index == 0 { "" } else { &operator }, value, level + 1);
                }
            }
            Expr::BinOp(node) => {
                let groups_right = u8::from(node.op == Operator::Pow);
                self.expression("", &node.left, level + groups_right);
                self.expression(&format!(" {} ", node.op.as_str()), &node.right, level + 1 - groups_right);
            }
            Expr::UnaryOp(node) if level == NOT => self.expression("not ", &node.operand, level),
            Expr::UnaryOp(node) => self.expression(node.op.as_str(), &node.operand, level),
            Expr::Compare(node) => {
                self.expression("", &node.left, level + 1);
                for (operator, right) in node.ops.iter().zip(&node.comparators) {
                    self.expression(&format!(" {} ", operator.as_str()), right, level + 1);
                }
            }
            Expr::If(node) => {
                self.expression("", &node.body, OR);
                self.expression(" if ", &node.test, OR);
                self.expression(" else ", &node.orelse, TEST);
            }
            Expr::Lambda(node) => {
                self.text += "lambda";
                node.parameters.iter().for_each(|parameters| self.parameters(parameters));
                self.expression(": ", &node.body, TEST);
            }
            Expr::Named(node) => {
                self.expression("", &node.target, ATOM);
                self.expression(" := ", &node.value, ATOM);
            }
            Expr::Await(node) => self.expression("await ", &node.value, ATOM),
            Expr::YieldFrom(node) => self.expression("yield from ", &node.value, TEST),
            Expr::Yield(node) => {
                self.text += "yield";
                self.optional(" ", node.value.as_deref());
            }
            Expr::Starred(node) => self.expression("*", &node.value, BIT_OR),
            Expr::Attribute(node) => {
                self.expression("", &node.value, ATOM);
                self.text.extend([if tree::is_integer(&node.value) { " ." } else { "." }, node.attr.as_str()]);
            }
            Expr::Subscript(node) => {
                self.expression("", &node.value, ATOM);
                self.expression("[", &node.slice, TUPLE);
                self.text += "]";
            }
            Expr::Slice(node) => {
                self.optional("", node.lower.as_deref());
                self.text += ":";
                self.optional("", node.upper.as_deref());
                self.optional(":", node.step.as_deref());
            }
            Expr::Call(node) => self.call(node),
            Expr::Tuple(node) if node.elts.is_empty() => self.text += "()",
            Expr::Tuple(node) => self.list("", &node.elts, if node.elts.len() == 1 { "," } else { "" }),
            Expr::List(node) => self.list("[", &node.elts, "]"),
            Expr::Set(node) => self.list("{", &node.elts, "}"),
            Expr::Dict(node) => {
                self.text += "{";
                for (index, item) in node.items.iter().enumerate() {
                    self.text += separator(index);
                    self.optional("", item.key.as_ref());
                    let (prefix, level) = if item.key.is_some() { (": ", TEST) } else { ("**", BIT_OR) };
                    self.expression(prefix, &item.value, level);
                }
                self.text += "}";
            }
            Expr::ListComp(node) => self.comprehension("[", &node.elt, &node.generators, "]"),
            Expr::SetComp(node) => self.comprehension("{", &node.elt, &node.generators, "}"),
            Expr::Generator(node) => self.comprehension("(", &node.elt, &node.generators, ")"),
            Expr::DictComp(node) => {
                self.optional("{", node.key.as_deref());
                self.comprehension(": ", &node.value, &node.generators, "}");
            }
            Expr::FString(node) => self.f_string(node),
            _ => self.constant(expr),
        }
    }

    fn call(&mut self, node: &ExprCall) {
        self.expression("", &node.func, ATOM);
        let (positional, keywords) = (&node.arguments.args, &node.arguments.keywords);
        if let ([only @ Expr::Generator(_)], []) = (&**positional, &**keywords) {
            return self.expression("", only, ATOM);
        }
        self.list("(", positional, "");
        for (index, keyword) in keywords.iter().enumerate() {
            self.text += separator(positional.len() + index);
            let prefix = keyword.arg.as_ref().map_or("**".into(), |name| format!("{name}="));
            self.expression(&prefix, &keyword.value, TEST);
        }
        self.text += ")";
    }

    fn comprehension(&mut self, open: &str, element: &Expr, clauses: &[Comprehension], close: &str) {
        self.expression(open, element, TEST);
        for clause in clauses {
            self.expression(if clause.is_async { " async for " } else { " for " }, &clause.target, TUPLE);
            self.expression(" in ", &clause.iter, OR);
            clause.ifs.iter().for_each(|test| self.expression(" if ", test, OR));
        }
        self.text += close;
    }

    fn parameters(&mut self, parameters: &Parameters) {
        fn named(entry: &ParameterWithDefault) -> (String, Option<&Expr>) {
            (entry.name().to_string(), entry.default())
        }
        let mut entries: Vec<_> = parameters.posonlyargs.iter().map(named).collect();
        if !entries.is_empty() {
            entries.push(("/".into(), None));
        }
        entries.extend(parameters.args.iter().map(named));
        if !entries.is_empty() {
            self.text += " ";
        }
        if parameters.vararg.is_some() || !parameters.kwonlyargs.is_empty() {
            entries.push((format!("*{}", parameters.vararg.as_ref().map_or("", |rest| rest.name.as_str())), None));
        }
        entries.extend(parameters.kwonlyargs.iter().map(named));
        entries.extend(parameters.kwarg.iter().map(|rest| (format!("**{}", rest.name), None)));
        for (index, (name, default)) in entries.into_iter().enumerate() {
            self.text.extend([separator(index), &name]);
            self.optional("=", default);
        }
    }

    fn f_string(&mut self, node: &ExprFString) {
        let before = std::mem::take(&mut self.text);
        for part in &node.value {
            match part {
                FStringPart::Literal(part) => self.f_string_text(&literal::string_part(part, self.source)),
                FStringPart::FString(part) => self.f_string_elements(&part.elements),
            }
        }
        let body = std::mem::replace(&mut self.text, before);
        self.quoted("f", &body, false);
    }

    fn f_string_text(&mut self, text: &str) {
        self.text += &text.replace('{', "{{").replace('}', "}}");
    }

    fn f_string_elements(&mut self, elements: &[InterpolatedStringElement]) {
        for element in elements {
            let field = match element {
                InterpolatedStringElement::Interpolation(field) => field,
                InterpolatedStringElement::Literal(text) => {
                    self.f_string_text(&text.value);
                    continue;
                }
            };
            field.debug_text.iter().for_each(|text| self.f_string_text(text.as_str()));
            let start = self.text.len() + 1;
            self.expression("{", &field.expression, OR);
            if self.text.as_bytes().get(start) == Some(&b'{') {
                self.text.insert(start, ' ');
            }
            let implied = (field.debug_text.is_some() && field.format_spec.is_none()).then_some('r');
            if let Some(conversion) = field.conversion.to_char().or(implied) {
                self.text.extend(['!', conversion]);
            }
            if let Some(spec) = &field.format_spec {
                self.text += ":";
                self.f_string_elements(&spec.elements);
            }
            self.text += "}";
        }
    }

    fn constant(&mut self, expr: &Expr) {
        let has_u_prefix = expr.as_string_literal_expr().is_some_and(|node| node.value.is_unicode());
        match fold::constant(expr, self.source) {
            Some(Constant::Str(text)) => self.quoted(if has_u_prefix { "u" } else { "" }, &text, false),
            Some(Constant::Bytes(bytes)) => {
                self.quoted("b", &String::from_iter(bytes.into_iter().map(char::from)), true)
            }
            Some(Constant::Int(value)) => self.text += &value.to_string(),
            Some(Constant::BigInt { digits, radix: 10 }) => self.text += &digits,
            Some(Constant::Float(value)) => self.text += &float(value),
            Some(Constant::Imaginary(value)) => self.text.extend([float(value).trim_end_matches(".0"), "j"]),
            _ => self.text += &self.source[ruff_text_size::Ranged::range(expr)],
        }
    }

    fn quoted(&mut self, prefix: &str, content: &str, is_ascii: bool) {
        let quote = if content.contains('\'') && !content.contains('"') { '"' } else { '\'' };
        self.text += prefix;
        self.text.push(quote);
        for character in content.chars() {
            let is_hidden = character.is_control() || character.is_whitespace() || code_point::is_surrogate(character);
            let _ = match (character, code_point::from_char(character)) {
                ('\n' | '\r' | '\t' | '\\', _) => write!(self.text, "{}", character.escape_default()),
                _ if character == quote => write!(self.text, "\\{quote}"),
                (' '..='~', _) => self.text.write_char(character),
                (_, code @ ..0x100) if is_hidden || is_ascii => write!(self.text, "\\x{code:02x}"),
                (_, code) if is_hidden => write!(self.text, "\\u{code:04x}"),
                _ => self.text.write_char(character),
            };
        }
        self.text.push(quote);
    }
}

fn separator(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}

fn float(value: f64) -> String {
    if value.is_infinite() {
        return "1e309".into();
    }
    let text = format!("{value:?}");
    match text.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => text,
    }
}
