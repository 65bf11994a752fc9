//! Source to a syntax tree of bounded depth.

mod nesting;

use ruff_python_ast::{Mod, PythonVersion};
use ruff_python_parser::{ParseOptions, Parsed};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::{CompileError, Mode, Options, allowlist};

pub fn parse(source: &str, options: &Options) -> Result<Mod, CompileError> {
    if u32::try_from(source.len()).is_err() {
        return Err(CompileError::syntax("the source is too long", TextRange::default()));
    }
    if let Some(offset) = source.find('\0') {
        let at = TextRange::empty(TextSize::new(offset as u32));
        return Err(CompileError::syntax("source code string cannot contain null bytes", at));
    }
    if nesting::is_too_deep(source, options.max_nesting) {
        return Err(CompileError::TooDeep);
    }
    match options.mode {
        Mode::Eval => expression(source),
        Mode::Expression { functions } => {
            let tree = expression(source).map_err(|error| statement_in(source).unwrap_or(error))?;
            if let Mod::Expression(root) = &tree {
                allowlist::check(&root.body, source, functions)?;
            }
            Ok(tree)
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

fn checked(source: &str, mode: ruff_python_parser::Mode) -> Result<Mod, CompileError> {
    let options = ParseOptions::from(mode).with_target_version(PythonVersion::PY313);
    let parsed: Parsed<Mod> = ruff_python_parser::parse_unchecked(source, options);
    if let Some(e) = parsed.errors().first() {
        return Err(CompileError::syntax("invalid syntax", e.location));
    }
    if let Some(e) = parsed.unsupported_syntax_errors().first() {
        return Err(CompileError::syntax("invalid syntax", e.range));
    }
    Ok(parsed.into_syntax())
}
