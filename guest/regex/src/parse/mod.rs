//! Pattern text to a tree.

mod cursor;
mod escape;
mod group;
mod inline_flags;
mod template;

pub use template::{Piece, parse_template};

use crate::class::{Class, Members};
use crate::error::{Error, ErrorKind};
use crate::flags::{ASCII, DOTALL, IGNORECASE, MULTILINE, VERBOSE};
use crate::text::{self, Case, Encoding};
use crate::tree::{Anchor, Greed, Node, UNBOUNDED, Width};
use cursor::{Cursor, invalid_reference};
use escape::Item;

pub struct Pattern {
    pub root: Node,
    pub names: Vec<(String, usize)>,
    pub groups: usize,
    pub flags: u32,
}

pub fn parse_pattern(source: &[u8], encoding: Encoding, flags: u32) -> Result<Pattern, Error> {
    let mut parser = Parser {
        cursor: Cursor::new(source, encoding),
        flags,
        depth: 0,
        names: Vec::new(),
        groups: Vec::new(),
        groups_before_lookbehind: None,
        conditions: Vec::new(),
        lookbehind_error: None,
    };
    let pattern = parser.pattern();
    parser.cursor.finish(pattern)
}

struct Parser {
    cursor: Cursor,
    flags: u32,
    depth: usize,
    names: Vec<(String, usize)>,
    /// The width of each group from the first, once it is closed.
    groups: Vec<Option<Width>>,
    /// Set while inside a lookbehind.
    groups_before_lookbehind: Option<usize>,
    /// The groups that conditionals test, which may be defined later, and where each is mentioned.
    conditions: Vec<(usize, usize)>,
    /// The earliest lookbehind without a usable width, by position. Any error of syntax is reported first.
    lookbehind_error: Option<(usize, &'static str)>,
}

impl Parser {
    fn pattern(&mut self) -> Result<Pattern, Error> {
        let root = self.alternatives()?;
        let flags = inline_flags::settle(self.flags, self.cursor.encoding)?;
        if self.cursor.peek().is_some() {
            return Err(Error::at(self.cursor.at, "unbalanced parenthesis"));
        }
        let groups = self.groups.len();
        if let Some(&(group, position)) = self.conditions.iter().find(|&&(group, _)| group > groups) {
            return Err(invalid_reference(position, group));
        }
        if let Some((_, problem)) = self.lookbehind_error {
            return Err(Error::new(ErrorKind::Pattern, problem));
        }
        Ok(Pattern { root, names: std::mem::take(&mut self.names), groups, flags })
    }

    fn alternatives(&mut self) -> Result<Node, Error> {
        let first = self.sequence(self.depth == 0)?;
        if self.cursor.peek() != Some('|') {
            return Ok(first);
        }
        let mut branches = vec![first];
        while self.cursor.eat('|') {
            branches.push(self.sequence(false)?);
        }
        Ok(Node::Alternatives(branches))
    }

    fn sequence(&mut self, opens_pattern: bool) -> Result<Node, Error> {
        let mut nodes = Vec::new();
        // Why a quantifier may not come next, if it may not.
        let mut unrepeatable = Some("nothing to repeat");
        while let Some(character) = self.cursor.take_if(|next| next != '|' && next != ')') {
            let start = self.cursor.at - 1;
            if self.has(VERBOSE) && matches!(character, ' ' | '\t'..='\r' | '#') {
                if character == '#' {
                    self.cursor.skip_past('\n');
                }
            } else if let Some((min, max)) = self.quantifier(character)? {
                if let Some(problem) = unrepeatable.replace("multiple repeat") {
                    return Err(Error::at(start, problem));
                }
                let body = Box::new(nodes.pop().expect("something repeatable came before"));
                nodes.push(Node::Repeat { body, min, max, greed: self.greed() });
            } else if character != '(' {
                let node = self.atom(character, start)?;
                unrepeatable = matches!(node, Node::Anchor(_)).then_some("nothing to repeat");
                nodes.push(node);
            } else if let Some(node) = self.group(start, opens_pattern && nodes.is_empty())? {
                unrepeatable = None;
                nodes.push(node);
            }
        }
        Ok(if nodes.len() == 1 { nodes.swap_remove(0) } else { Node::Sequence(nodes) })
    }

    fn quantifier(&mut self, character: char) -> Result<Option<(u32, u32)>, Error> {
        match character {
            '*' => Ok(Some((0, UNBOUNDED))),
            '+' => Ok(Some((1, UNBOUNDED))),
            '?' => Ok(Some((0, 1))),
            '{' => self.counts(),
            _ => Ok(None),
        }
    }

    /// The bounds in braces. A brace that opens anything else is an ordinary character.
    fn counts(&mut self) -> Result<Option<(u32, u32)>, Error> {
        let start = self.cursor.at;
        let min = self.cursor.number(10, usize::MAX);
        let max = if self.cursor.eat(',') { self.cursor.number(10, usize::MAX) } else { min };
        if self.cursor.at == start || !self.cursor.eat('}') {
            self.cursor.at = start;
            return Ok(None);
        }
        if [min, max].contains(&Some(UNBOUNDED)) {
            return Err(Error::new(ErrorKind::Overflow, "the repetition number is too large"));
        }
        let (min, max) = (min.unwrap_or(0), max.unwrap_or(UNBOUNDED));
        if min > max { Err(Error::at(start, "min repeat greater than max repeat")) } else { Ok(Some((min, max))) }
    }

    fn greed(&mut self) -> Greed {
        match self.cursor.take_if(|next| next == '?' || next == '+') {
            Some('?') => Greed::Lazy,
            Some(_) => Greed::Possessive,
            None => Greed::Greedy,
        }
    }

    fn atom(&mut self, character: char, start: usize) -> Result<Node, Error> {
        Ok(match character {
            '^' => Node::Anchor(if self.has(MULTILINE) { Anchor::LineStart } else { Anchor::Start }),
            '$' => Node::Anchor(if self.has(MULTILINE) { Anchor::LineEnd } else { Anchor::LastLineEnd }),
            '.' => {
                let excluded = if self.has(DOTALL) { Members::default() } else { Members::single('\n'.into()) };
                self.class(Members { negated: true, ..excluded }, Case::Exact)
            }
            '[' => self.cursor.set(start).map(|members| self.class(members, self.case()))?,
            '\\' => self.escape(start)?,
            _ => self.literal(text::code_point(character.into())),
        })
    }

    fn escape(&mut self, start: usize) -> Result<Node, Error> {
        if let Some(letter) = self.cursor.take_if(|letter| matches!(letter, 'A' | 'Z' | 'b' | 'B')) {
            return Ok(Node::Anchor(match letter {
                'A' => Anchor::Start,
                'Z' => Anchor::End,
                _ => Anchor::WordBoundary { negated: letter == 'B', unicode: self.unicode() },
            }));
        }
        if let Some(group) = self.cursor.group_number() {
            if group > self.groups.len() {
                return Err(invalid_reference(start + 1, group));
            }
            return self.backreference(group, start);
        }
        Ok(match self.cursor.escape(start)? {
            Item::Code(code) => self.literal(code),
            Item::Category(category, negated) => {
                self.class(Members { categories: vec![(category, negated)], ..Members::default() }, Case::Exact)
            }
        })
    }

    fn literal(&self, code: u32) -> Node {
        let case = self.case();
        let may_vary =
            if code < 0x80 { case != Case::Exact && (code as u8).is_ascii_alphabetic() } else { case == Case::Unicode };
        // A stand-in's own code point cannot be encoded, and as a class it matches nothing.
        if may_vary || text::is_stand_in(code) { self.class(Members::single(code), case) } else { Node::Literal(code) }
    }

    fn class(&self, members: Members, case: Case) -> Node {
        Node::Class(Class::new(members, case, self.unicode(), self.cursor.encoding))
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn unicode(&self) -> bool {
        self.cursor.encoding == Encoding::Utf8 && !self.has(ASCII)
    }

    fn case(&self) -> Case {
        match (self.has(IGNORECASE), self.unicode()) {
            (false, _) => Case::Exact,
            (true, false) => Case::Ascii,
            (true, true) => Case::Unicode,
        }
    }
}
