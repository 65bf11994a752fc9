//! Explains the parser's first complaint as CPython would, from the tokens and expressions around it.

use ruff_python_ast::token::{Token, TokenKind as Kind};
use ruff_python_ast::{Expr, Mod, UnaryOp};
use ruff_python_parser::{InterpolatedStringErrorType, LexicalErrorType, ParseErrorType as Mistake, Parsed};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::nesting::ends_operand;
use super::{nodes, wording};
use crate::{CompileError, SyntaxKind, tree};

const MEANT_COMPARISON: &str = "here. Maybe you meant '==' instead of '='?";

/// `None` if the source is valid.
pub fn diagnose(parsed: &Parsed<Mod>, source: &str) -> Option<CompileError> {
    let Some(first) = parsed.errors().first() else {
        let newer = parsed.unsupported_syntax_errors().first()?;
        return Some(CompileError::syntax(wording::of_newer_syntax(newer), newer.range));
    };
    let tokens: Vec<_> = parsed.tokens().iter().filter(|token| !token.kind().is_trivia()).copied().collect();
    let (before, after) = tokens.split_at(tokens.partition_point(|token| token.start() < first.start()));
    let site = Site { source, tree: parsed.syntax(), range: first.location, before, after };
    Some(site.explain(&first.error).unwrap_or_else(|| {
        CompileError::syntax(wording::of(&first.error).unwrap_or(wording::INVALID), site.on_one_line())
    }))
}

struct Site<'a> {
    source: &'a str,
    tree: &'a Mod,
    range: TextRange,
    before: &'a [Token],
    /// Starts with the token at fault.
    after: &'a [Token],
}

fn error(message: impl Into<String>, at: impl Ranged) -> Option<CompileError> {
    Some(CompileError::syntax(message, at))
}

fn kind(token: Option<&Token>) -> Kind {
    token.map_or(Kind::EndOfFile, Token::kind)
}

fn starts_line(token: &Token) -> bool {
    matches!(token.kind(), Kind::Newline | Kind::Indent | Kind::Dedent)
}

/// Whether it binds at least as tightly as `|`, and is no keyword or display.
fn could_be_compared(expr: &Expr) -> bool {
    !matches!(
        expr,
        Expr::List(_) | Expr::Tuple(_) | Expr::Generator(_) | Expr::NoneLiteral(_) | Expr::BooleanLiteral(_)
    ) && !matches!(expr, Expr::Lambda(_) | Expr::If(_) | Expr::BoolOp(_) | Expr::Compare(_))
        && !matches!(expr, Expr::UnaryOp(node) if node.op == UnaryOp::Not)
}

impl<'a> Site<'a> {
    fn explain(&self, mistake: &Mistake) -> Option<CompileError> {
        match mistake {
            Mistake::UnexpectedIndentation => self.indentation("unexpected indent"),
            Mistake::Lexical(LexicalErrorType::IndentationError) => self.bad_dedent(),
            Mistake::Lexical(
                LexicalErrorType::UnicodeError
                | LexicalErrorType::MissingUnicodeLbrace
                | LexicalErrorType::MissingUnicodeRbrace,
            ) => self.bad_escape(),
            Mistake::OtherError(text) if text.starts_with("Expected an indented block") => self.missing_block(),
            Mistake::OtherError(text) if text == "Expected a parameter name" => self.bad_keyword(),
            Mistake::InvalidAssignmentTarget => self.bad_target(),
            Mistake::InvalidDeleteTarget => self.about_node(|what| format!("cannot delete {what}")),
            Mistake::InvalidAugmentedAssignmentTarget => self.about_node(not_augmentable),
            Mistake::InvalidNamedAssignmentTarget => {
                self.about_node(|what| format!("cannot use assignment expressions with {what}"))
            }
            Mistake::VarParameterWithDefault => {
                let is_keywords = kind(self.before.iter().rev().nth(1)) == Kind::DoubleStar;
                let what = if is_keywords { "keyword" } else { "positional" };
                error(format!("var-{what} argument cannot have default value"), self.range)
            }
            Mistake::FStringError(InterpolatedStringErrorType::InvalidConversionFlag) => {
                let found = self.source.get(self.range.to_std_range())?;
                error(
                    format!("f-string: invalid conversion character '{found}': expected 's', 'r', or 'a'"),
                    self.range,
                )
            }
            Mistake::FStringError(InterpolatedStringErrorType::UnclosedLbrace) => self.missing_comma(),
            Mistake::ExpectedExpression => self.missing_expression(),
            Mistake::ExpectedToken { expected, .. } => self.missing_token(*expected),
            Mistake::SimpleStatementsOnSameLine | Mistake::UnexpectedExpressionToken => self.run_on_statement(),
            _ => None,
        }
    }

    /// The range at fault, or the end of its line if it is a line break or the end of the source.
    fn on_one_line(&self) -> TextRange {
        let text_end = TextSize::of(self.source.trim_end_matches(['\n', '\r']));
        if self.range.start() >= text_end || kind(self.after.first()) == Kind::Newline {
            return TextRange::empty(self.range.start().min(text_end));
        }
        self.range
    }

    /// The tokens of the logical line, up to the one at fault.
    fn line(&self) -> &'a [Token] {
        self.before.rsplit(starts_line).next().unwrap_or_default()
    }

    fn open_bracket(&self) -> Option<Kind> {
        let mut depth = 0;
        self.line().iter().rev().map(Token::kind).find(|kind| {
            depth += i32::from(matches!(kind, Kind::Rpar | Kind::Rsqb | Kind::Rbrace));
            depth -= i32::from(matches!(kind, Kind::Lpar | Kind::Lsqb | Kind::Lbrace));
            depth < 0
        })
    }

    fn node(&self) -> Option<&'a Expr> {
        nodes::around(self.tree, self.range.start()).into_iter().find(|expr| expr.range() == self.range)
    }

    fn about_node(&self, message: impl Fn(&str) -> String) -> Option<CompileError> {
        error(message(tree::describe(self.node()?)), self.range)
    }

    /// The largest expression that ends just before the token at fault.
    fn previous_expression(&self) -> Option<&'a Expr> {
        let end = self.before.last()?.end();
        let is_bare_tuple = |expr: &Expr| matches!(expr, Expr::Tuple(node) if !node.parenthesized);
        nodes::around(self.tree, end).into_iter().find(|expr| expr.end() == end && !is_bare_tuple(expr))
    }

    /// Where the expression that starts at a token ends.
    fn end_of_expression(&self, first: &Token) -> TextSize {
        let candidates = nodes::around(self.tree, first.start()).into_iter();
        let mut starting = candidates.filter(|expr| expr.start() == first.start() && !expr.is_tuple_expr());
        starting.next().map_or(first.end(), Ranged::end)
    }

    fn indentation(&self, message: impl Into<String>) -> Option<CompileError> {
        let at = match kind(self.after.first()) {
            Kind::Indent => TextRange::empty(self.range.end().checked_sub(TextSize::new(1))?),
            _ => self.on_one_line(),
        };
        Some(CompileError::of_kind(SyntaxKind::Indentation, message, at))
    }

    fn bad_dedent(&self) -> Option<CompileError> {
        let width =
            |indent: &str| indent.bytes().fold(0, |at, byte| if byte == b'\t' { at / 8 * 8 + 8 } else { at + 1 });
        let mut levels = Vec::new();
        for token in self.before {
            match token.kind() {
                Kind::Indent => levels.push(width(&self.source[token.range()])),
                Kind::Dedent => drop(levels.pop()),
                _ => {}
            }
        }
        let (own, start) = (width(self.source.get(self.range.to_std_range())?), self.range.start());
        if levels.contains(&own) || levels.last() < Some(&own) {
            let message = "inconsistent use of tabs and spaces in indentation";
            return Some(CompileError::of_kind(SyntaxKind::Tab, message, TextRange::empty(start)));
        }
        let line_end = start + TextSize::of(self.source.get(start.into()..)?.lines().next().unwrap_or_default());
        let message = "unindent does not match any outer indentation level";
        Some(CompileError::of_kind(SyntaxKind::Indentation, message, TextRange::empty(line_end)))
    }

    fn missing_block(&self) -> Option<CompileError> {
        let header = self.before.rsplit(starts_line).find(|line| !line.is_empty())?;
        let keyword = header.iter().find(|token| token.kind() != Kind::Async)?;
        let what = match keyword.kind() {
            Kind::Def => "function definition".into(),
            Kind::Class => "class definition".into(),
            Kind::Except if kind(header.get(1)) == Kind::Star => "'except*' statement".into(),
            _ => format!("'{}' statement", &self.source[keyword.range()]),
        };
        let line = tree::line_number(self.source, keyword.start());
        self.indentation(format!("expected an indented block after {what} on line {line}"))
    }

    fn bad_escape(&self) -> Option<CompileError> {
        let literal = self.before.last()?;
        let text = self.source.get(literal.start().into()..self.range.start().into())?;
        let content = if literal.kind() == Kind::String { text.split_once(['"', '\''])?.1 } else { text };
        let content = content.strip_prefix("\"\"").or(content.strip_prefix("''")).unwrap_or(content);
        let start = content.rfind('\\')?;
        let (reason, end) = match content.as_bytes().get(start + 1)? {
            b'x' => ("truncated \\xXX escape", content.len() - 1),
            b'u' => ("truncated \\uXXXX escape", content.len() - 1),
            b'U' if content.len() - start == 10 => ("illegal Unicode character", content.len() - 1),
            b'U' => ("truncated \\UXXXXXXXX escape", content.len() - 1),
            _ if self.range.is_empty() => ("malformed \\N character escape", content.len() - 1),
            _ => ("unknown Unicode character name", content.len() + usize::from(self.range.len())),
        };
        error(
            format!("(unicode error) 'unicodeescape' codec can't decode bytes in position {start}-{end}: {reason}"),
            literal,
        )
    }

    fn bad_keyword(&self) -> Option<CompileError> {
        let equals = self.after.iter().find(|token| token.start() >= self.range.end())?;
        let message = match &self.source[self.range] {
            constant @ ("True" | "False" | "None") => format!("cannot assign to {constant}"),
            _ => "expression cannot contain assignment, perhaps you meant \"==\"?".into(),
        };
        error(message, self.range.cover(equals.range()))
    }

    fn bad_target(&self) -> Option<CompileError> {
        let target = self.node()?;
        let mut rest =
            self.after.iter().skip_while(|token| token.start() < target.end()).take_while(|token| !starts_line(token));
        let is_only_assignment =
            kind(rest.next()) == Kind::Equal && !rest.chain(self.line()).any(|token| token.kind() == Kind::Equal);
        let what = tree::describe(target);
        if is_only_assignment && could_be_compared(target) {
            return error(format!("cannot assign to {what} {MEANT_COMPARISON}"), target);
        }
        error(format!("cannot assign to {what}"), target)
    }

    fn missing_expression(&self) -> Option<CompileError> {
        let [.., earlier, previous] = self.before else { return None };
        match (self.open_bracket()?, previous.kind(), kind(self.after.first())) {
            (Kind::Lpar, Kind::Equal, Kind::Comma | Kind::Rpar) if kind(self.line().first()) == Kind::Def => {
                error("expected default value expression", previous)
            }
            (Kind::Lpar, Kind::Equal, Kind::Comma | Kind::Rpar) => {
                error("expected argument value expression", earlier.range().cover(previous.range()))
            }
            (Kind::Lbrace, Kind::Colon, Kind::Comma | Kind::Rbrace) => {
                error("expression expected after dictionary key and ':'", previous)
            }
            (_, Kind::Lbrace, Kind::Rbrace) => error("f-string: valid expression required before '}'", self.range),
            _ => None,
        }
    }

    fn missing_token(&self, expected: Kind) -> Option<CompileError> {
        let (found, bracket) = (self.after.first(), self.open_bracket());
        let takes_only_colon = matches!(kind(self.line().first()), Kind::Else | Kind::Try | Kind::Finally | Kind::Def);
        match (expected, kind(found)) {
            (Kind::Colon, Kind::Newline | Kind::EndOfFile) => error("expected ':'", self.on_one_line()),
            (Kind::Colon, _) if takes_only_colon && bracket.is_none() => error("expected ':'", self.range),
            (Kind::Colon, Kind::Comma | Kind::Rbrace) if bracket == Some(Kind::Lbrace) => {
                error("':' expected after dictionary key", self.before.last()?)
            }
            (Kind::Lpar, _) => error("expected '('", self.on_one_line()),
            (Kind::Else, found) if found != Kind::Colon => {
                let keyword = self.before.iter().rfind(|token| token.kind() == Kind::If)?;
                let mut around = nodes::around(self.tree, keyword.start()).into_iter();
                let start = around.rfind(|expr| expr.is_if_expr())?.start();
                error("expected 'else' after 'if' expression", self.before.last()?.range().cover_offset(start))
            }
            (Kind::In, _) if bracket.is_some() => error("'in' expected after for-loop variables", self.range),
            (Kind::Rsqb | Kind::Rbrace, Kind::For) => {
                let opener = self.before.iter().rfind(|token| Some(token.kind()) == bracket)?;
                let range = self.before.last()?.range().cover_offset(opener.end());
                error("did you forget parentheses around the comprehension target?", range)
            }
            (_, Kind::Equal) => self.assignment_in_expression(),
            _ if found?.kind().as_augmented_assign_operator().is_some() && bracket.is_none() => {
                error(not_augmentable("tuple"), self.line().first()?.range().cover(self.before.last()?.range()))
            }
            _ => self.missing_comma(),
        }
    }

    fn assignment_in_expression(&self) -> Option<CompileError> {
        let target = self.previous_expression().filter(|target| could_be_compared(target))?;
        if !target.is_name_expr() {
            return error(format!("cannot assign to {} {MEANT_COMPARISON}", tree::describe(target)), target);
        }
        let range = target.range().cover_offset(self.end_of_expression(self.after.get(1)?));
        error("invalid syntax. Maybe you meant '==' or ':=' instead of '='?", range)
    }

    fn missing_comma(&self) -> Option<CompileError> {
        self.open_bracket()?;
        let (previous, next) = (self.previous_expression()?, self.after.first()?);
        let is_closer = matches!(next.kind(), Kind::Rpar | Kind::Rsqb | Kind::Rbrace | Kind::FStringEnd);
        let starts_operand = (ends_operand(next.kind()) && !is_closer)
            || matches!(next.kind(), Kind::Lbrace | Kind::FStringStart | Kind::Lambda | Kind::Await);
        // That is more likely a misspelt string prefix.
        let is_prefix = previous.is_name_expr() && next.kind() == Kind::String;
        let range = previous.range().cover_offset(self.end_of_expression(next));
        error("invalid syntax. Perhaps you forgot a comma?", range).filter(|_| starts_operand && !is_prefix)
    }

    fn run_on_statement(&self) -> Option<CompileError> {
        let previous = self.before.last()?;
        let rest = previous.range().cover(self.after.iter().take_while(|token| !starts_line(token)).last()?.range());
        match (&self.source[previous.range()], self.line().first()?) {
            (name @ ("print" | "exec"), _) => {
                error(format!("Missing parentheses in call to '{name}'. Did you mean {name}(...)?"), rest)
            }
            (_, first) if first.kind() == Kind::Import && kind(self.after.first()) == Kind::From => {
                error("Did you mean to use 'from ... import ...' instead?", rest.cover(first.range()))
            }
            _ => None,
        }
    }
}

fn not_augmentable(what: &str) -> String {
    format!("'{what}' is an illegal expression for augmented assignment")
}
