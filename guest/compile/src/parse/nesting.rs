//! Refuses, from the tokens alone, source that the parser would recurse too far into or build too tall a tree for.

use ruff_python_ast::token::TokenKind as Token;
use ruff_python_parser::{Mode, lexer};
use rustc_hash::FxHashSet;

/// The parser's recursion, in which operators of rising precedence count too, whatever limit was asked for.
/// A level takes about 2 KiB of stack.
const MAX_RECURSION: u32 = 420;
/// The height of the tree. Only dropping it recurses along flat chains such as `a + b + c`.
const MAX_HEIGHT: u32 = 4000;
const PRECEDENCE_LEVELS: u32 = 10;

/// The inside of one pair of brackets, or a logical line.
#[derive(Default)]
struct Group {
    closer: Option<Token>,
    outer_nesting: u32,
    outer_recursion: u32,
    /// `yield`s, which reach to the end of the group.
    yields: u32,
    /// Lambdas whose parameters have not ended.
    open_lambdas: u32,
    /// The height of the tallest finished item.
    height: u32,
    item: Item,
}

/// What has come since the last comma.
#[derive(Default)]
struct Item {
    /// Lambdas and conditionals, which reach to the end of the item.
    loose: u32,
    /// `not` and `*`, which reach to the next `and` or `or`.
    medium: u32,
    /// Signs, `await` and `**`, which reach to the next binary operator.
    tight: u32,
    /// Finished operands. The operator after each may bind tighter than the last.
    operands: u32,
    /// Arithmetic operators, each of which makes the tree taller.
    operators: u32,
    /// The height of the current operand with its attributes, calls and subscripts.
    operand: u32,
    tallest_operand: u32,
}

impl Group {
    fn nesting(&self) -> u32 {
        self.outer_nesting + self.prefixes()
    }

    fn recursion(&self) -> u32 {
        self.outer_recursion + self.prefixes() + self.item.operands.min(PRECEDENCE_LEVELS)
    }

    fn prefixes(&self) -> u32 {
        self.yields + self.item.loose + self.item.medium + self.item.tight
    }

    fn height(&self) -> u32 {
        self.height.max(self.item.operators + self.item.operand.max(self.item.tallest_operand))
    }

    fn end_operand(&mut self) {
        self.item.tallest_operand = self.item.tallest_operand.max(std::mem::take(&mut self.item.operand));
        self.item.tight = 0;
        self.item.operands += 1;
    }

    fn take(&mut self, token: Token, follows_operand: bool) {
        match token {
            Token::Comma | Token::Semi if self.open_lambdas == 0 => {
                self.height = self.height();
                self.item = Item::default();
            }
            Token::Lambda => {
                self.open_lambdas += 1;
                self.item.loose += 1;
            }
            Token::Colon => self.open_lambdas = self.open_lambdas.saturating_sub(1),
            Token::Yield => self.yields += 1,
            Token::If | Token::Async => self.item.loose += 1,
            Token::Dot => self.item.operand += 1,
            Token::Not | Token::Star if !follows_operand => self.item.medium += 1,
            Token::Plus | Token::Minus if !follows_operand => self.item.tight += 1,
            Token::Tilde | Token::Await | Token::DoubleStar => self.item.tight += 1,
            Token::And | Token::Or | Token::Else => {
                self.end_operand();
                self.item.medium = 0;
            }
            Token::Less | Token::LessEqual | Token::Greater | Token::GreaterEqual => self.end_operand(),
            Token::EqEqual | Token::NotEqual | Token::Equal | Token::In | Token::Is => self.end_operand(),
            _ if token.as_binary_operator().is_some() => {
                self.end_operand();
                self.item.operators += 1;
            }
            _ => {}
        }
    }
}

pub enum Shape {
    Shallow,
    TooDeep,
    /// Shallow as far as can be told, but with a bad token or an open bracket.
    Malformed,
}

pub fn measure(source: &str, max_nesting: u32) -> Shape {
    // Each level takes at least a byte.
    if source.len() <= max_nesting.min(MAX_RECURSION) as usize {
        return Shape::Shallow;
    }
    if has_too_many_indentations(source) {
        return Shape::TooDeep;
    }
    let mut lexer = lexer::lex(source, Mode::Module);
    let mut outer = Vec::new();
    let mut group = Group::default();
    let mut indentation = 0u32;
    let mut follows_operand = false;
    let mut is_malformed = false;
    loop {
        let token = lexer.next_token();
        match token {
            Token::EndOfFile if is_malformed || !outer.is_empty() => return Shape::Malformed,
            Token::EndOfFile => return Shape::Shallow,
            Token::Unknown => is_malformed = true,
            Token::Comment | Token::NonLogicalNewline => continue,
            Token::Indent => indentation += 1,
            Token::Dedent => indentation = indentation.saturating_sub(1),
            Token::Newline if outer.is_empty() => group = Group::default(),
            _ if closer(token).is_some() => {
                let (outer_nesting, outer_recursion) = (group.nesting() + 1, group.recursion() + 1);
                let inner = Group { closer: closer(token), outer_nesting, outer_recursion, ..Group::default() };
                outer.push(std::mem::replace(&mut group, inner));
            }
            _ if group.closer == Some(token) => {
                let height = group.height();
                group = outer.pop().unwrap_or_default();
                // Only calls and subscripts wrap what comes before them.
                let wraps = u32::from(matches!(token, Token::Rpar | Token::Rsqb));
                group.item.operand = (group.item.operand + wraps).max(height + 1);
            }
            _ => group.take(token, follows_operand),
        }
        if group.nesting().max(indentation) > max_nesting
            || group.recursion() + indentation > MAX_RECURSION
            || group.height() > MAX_HEIGHT
        {
            return Shape::TooDeep;
        }
        follows_operand = ends_operand(token);
    }
}

/// Lines inside brackets have no indentation tokens, but become blocks when the parser recovers from a mistake.
fn has_too_many_indentations(source: &str) -> bool {
    let limit = MAX_RECURSION as usize;
    let widths = source.split(['\n', '\r']).map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
    source.len() > limit * limit / 2 && widths.collect::<FxHashSet<_>>().len() > limit
}

fn closer(token: Token) -> Option<Token> {
    match token {
        Token::Lpar => Some(Token::Rpar),
        Token::Lsqb => Some(Token::Rsqb),
        Token::Lbrace => Some(Token::Rbrace),
        Token::FStringStart => Some(Token::FStringEnd),
        Token::TStringStart => Some(Token::TStringEnd),
        _ => None,
    }
}

pub fn ends_operand(token: Token) -> bool {
    token.is_soft_keyword()
        || token.is_singleton()
        || matches!(token, Token::Name | Token::Int | Token::Float | Token::Complex | Token::String | Token::Ellipsis)
        || matches!(token, Token::Rpar | Token::Rsqb | Token::Rbrace | Token::FStringEnd | Token::TStringEnd)
}
