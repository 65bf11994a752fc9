//! Source to a syntax tree of bounded depth.

mod diagnosis;
mod lexical;
mod nesting;
mod nodes;
mod wording;

use fuelbox_text::unicode;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{Mod, PythonVersion};
use ruff_python_parser::{ParseOptions, Parsed};
use ruff_text_size::{Ranged, TextRange, TextSize};

use self::lexical::Fault;
use self::nesting::Shape;
use crate::{CompileError, Mode, Options, allowlist};

pub fn parse(source: &str, options: &Options) -> Result<Mod, CompileError> {
    if u32::try_from(source.len()).is_err() {
        return Err(CompileError::syntax("the source is too long", TextRange::default()));
    }
    if let Some(offset) = source.find('\0') {
        let at = TextRange::empty(TextSize::new(offset as u32));
        return Err(CompileError::syntax("source code string cannot contain null bytes", at));
    }
    match nesting::measure(source, options.max_nesting) {
        Shape::Shallow => {}
        Shape::TooDeep => return Err(CompileError::TooDeep),
        // The parser would recover by reading the source differently, and then the measure does not hold.
        Shape::Malformed => lexical_error(source).map_or(Ok(()), Err)?,
    }
    match options.mode {
        Mode::Eval => expression(source),
        Mode::Expression { .. } | Mode::Formula { .. } => {
            expression(source).map_err(|error| statement_in(source).unwrap_or(error))
        }
        _ => checked(source, ruff_python_parser::Mode::Module),
    }
}

fn expression(source: &str) -> Result<Mod, CompileError> {
    let blanks = source.len() - source.trim_start_matches([' ', '\t']).len();
    if blanks == 0 {
        return checked(source, ruff_python_parser::Mode::Expression);
    }
    // A form feed resets the indentation, and leaves every offset as it was.
    checked(&("\x0c".repeat(blanks) + &source[blanks..]), ruff_python_parser::Mode::Expression)
}

/// The refusal for source that is no expression, if it is a valid program.
fn statement_in(source: &str) -> Option<CompileError> {
    let program = source.trim_start_matches([' ', '\t']);
    let Ok(Mod::Module(module)) = checked(program, ruff_python_parser::Mode::Module) else { return None };
    let statement = module.body.iter().find(|statement| !statement.is_expr_stmt()).or(module.body.get(1))?;
    Some(allowlist::refused_statement(source, statement.start() + TextSize::of(source) - TextSize::of(program)))
}

fn unchecked(source: &str, mode: ruff_python_parser::Mode) -> Parsed<Mod> {
    ruff_python_parser::parse_unchecked(source, ParseOptions::from(mode).with_target_version(PythonVersion::PY313))
}

fn checked(source: &str, mode: ruff_python_parser::Mode) -> Result<Mod, CompileError> {
    let parsed = unchecked(source, mode);
    match diagnosis::diagnose(&parsed, source) {
        None => later_character(&parsed, source).map_or_else(|| Ok(parsed.into_syntax()), Err),
        Some(error) => Err(lexical_error(source).unwrap_or(error)),
    }
}

/// The parser takes names from a later Unicode version than Python's.
fn later_character(parsed: &Parsed<Mod>, source: &str) -> Option<CompileError> {
    if source.is_ascii() {
        return None;
    }
    let mut names = parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Name);
    names.find(|name| !source[name.range()].chars().all(unicode::is_identifier_continue))?;
    lexical_error(source)
}

fn lexical_error(source: &str) -> Option<CompileError> {
    let bracket = match lexical::first_fault(source)? {
        Fault::Definite(error) => return Some(error),
        Fault::NeverClosed(bracket) => bracket,
    };
    let before = &source[..bracket.end().into()];
    let parsed = unchecked(before, ruff_python_parser::Mode::Module);
    let has_earlier_mistake =
        !before.starts_with([' ', '\t']) && parsed.errors().first().is_some_and(|first| first.end() <= bracket.start());
    let earlier = has_earlier_mistake.then(|| diagnosis::diagnose(&parsed, before)).flatten();
    earlier.or_else(|| Some(CompileError::syntax(format!("'{}' was never closed", &source[bracket]), bracket)))
}
