//! Everything in parentheses, and references to groups. Each `start` is the position of the opening parenthesis.

use super::Parser;
use super::cursor::{Reference, quote};
use super::inline_flags::{InlineFlags, flag_for};
use crate::error::{Error, ErrorKind};
use crate::tree::{Node, Width};

/// Parsing and emitting recurse on nesting, so this bounds the native stack that they use.
const MAX_DEPTH: usize = 200;

impl Parser {
    /// Comments and global flags give no node.
    pub(super) fn group(&mut self, start: usize, opens_pattern: bool) -> Result<Option<Node>, Error> {
        if self.depth == MAX_DEPTH {
            let message = format!("pattern has groups nested more than {MAX_DEPTH} deep");
            return Err(Error::new(ErrorKind::Recursion, message));
        }
        self.depth += 1;
        let node =
            if self.cursor.eat('?') { self.extension(start, opens_pattern)? } else { Some(self.capture(start)?) };
        self.depth -= 1;
        Ok(node)
    }

    fn extension(&mut self, start: usize, opens_pattern: bool) -> Result<Option<Node>, Error> {
        if self.cursor.peek().is_some_and(|next| next == '-' || flag_for(next).is_some()) {
            return self.flag_group(start, opens_pattern);
        }
        let first = self.extension_character()?;
        let second = if matches!(first, 'P' | '<') { Some(self.extension_character()?) } else { None };
        let node = match (first, second) {
            (':', _) => self.body(start),
            ('>', _) => self.body(start).map(|body| Node::Atomic(Box::new(body))),
            ('=' | '!', _) => {
                self.body(start).map(|body| Node::Look { body: Box::new(body), behind: 0, negated: first == '!' })
            }
            ('<', Some(sign @ ('=' | '!'))) => self.lookbehind(start, sign == '!'),
            ('P', Some('<')) => self.define_name().and_then(|()| self.capture(start)),
            ('P', Some('=')) => self.named_backreference(),
            ('(', _) => self.conditional(start),
            ('#', _) if self.cursor.skip_past(')') => return Ok(None),
            ('#', _) => Err(Error::at(start, "missing ), unterminated comment")),
            _ => Err(self.cursor.reject(start + 1, "unknown extension")),
        };
        node.map(Some)
    }

    fn extension_character(&mut self) -> Result<char, Error> {
        self.cursor.take_unit().ok_or_else(|| Error::at(self.cursor.at, "unexpected end of pattern"))
    }

    fn flag_group(&mut self, start: usize, opens_pattern: bool) -> Result<Option<Node>, Error> {
        match self.cursor.inline_flags(self.flags)? {
            InlineFlags::Global(added) if opens_pattern => {
                self.flags |= added;
                Ok(None)
            }
            InlineFlags::Global(_) => Err(Error::at(start, "global flags not at the start of the expression")),
            InlineFlags::Scoped(inner) => {
                let outer = std::mem::replace(&mut self.flags, inner);
                let body = self.body(start)?;
                self.flags = outer;
                Ok(Some(body))
            }
        }
    }

    fn body(&mut self, start: usize) -> Result<Node, Error> {
        let body = self.alternatives()?;
        self.close(start).map(|()| body)
    }

    fn close(&mut self, start: usize) -> Result<(), Error> {
        if self.cursor.eat(')') { Ok(()) } else { Err(Error::at(start, "missing ), unterminated subpattern")) }
    }

    fn capture(&mut self, start: usize) -> Result<Node, Error> {
        self.groups.push(None);
        let group = self.groups.len();
        let body = self.body(start)?;
        self.groups[group - 1] = Some(body.width());
        Ok(Node::Capture(group, Box::new(body)))
    }

    fn define_name(&mut self) -> Result<(), Error> {
        let position = self.cursor.at;
        let name = self.cursor.group_name('>')?;
        let group = self.groups.len() + 1;
        if let Some((_, earlier)) = self.names.iter().find(|(known, _)| *known == name) {
            let message = format!("redefinition of group name {} as group {group}; was group {earlier}", quote(&name));
            return Err(Error::at(position, message));
        }
        self.names.push((name, group));
        Ok(())
    }

    fn named_group(&self, name: &str, position: usize) -> Result<usize, Error> {
        let group = self.names.iter().find(|(known, _)| known == name).map(|&(_, group)| group);
        group.ok_or_else(|| Error::at(position, format!("unknown group name {}", quote(name))))
    }

    fn named_backreference(&mut self) -> Result<Node, Error> {
        let position = self.cursor.at;
        let name = self.cursor.group_name(')')?;
        self.backreference(self.named_group(&name, position)?, position)
    }

    pub(super) fn backreference(&self, group: usize, position: usize) -> Result<Node, Error> {
        Ok(Node::Backreference { group, case: self.case(), width: self.settled_width(group, position)? })
    }

    /// The width of a group whose match is settled by the time this part of the pattern runs.
    fn settled_width(&self, group: usize, position: usize) -> Result<Width, Error> {
        let width = self.groups.get(group - 1).copied().flatten();
        let width = width.ok_or_else(|| Error::at(position, "cannot refer to an open group"))?;
        if self.groups_before_lookbehind.is_some_and(|before| group > before) {
            return Err(Error::at(self.cursor.at, "cannot refer to group defined in the same lookbehind subpattern"));
        }
        Ok(width)
    }

    fn lookbehind(&mut self, start: usize, negated: bool) -> Result<Node, Error> {
        let outer = self.groups_before_lookbehind;
        self.groups_before_lookbehind.get_or_insert(self.groups.len());
        let body = self.body(start)?;
        self.groups_before_lookbehind = outer;
        let width = body.width();
        let problem = if width.min > u32::MAX.into() {
            Some("looks too much behind")
        } else {
            (width.min != width.max).then_some("look-behind requires fixed-width pattern")
        };
        self.lookbehind_error = self.lookbehind_error.into_iter().chain(problem.map(|text| (start, text))).min();
        Ok(Node::Look { body: Box::new(body), behind: width.min as u32, negated })
    }

    fn conditional(&mut self, start: usize) -> Result<Node, Error> {
        let position = self.cursor.at;
        let group = match self.cursor.reference(')')? {
            Reference::Number(0) => return Err(Error::at(position, "bad group number")),
            Reference::Number(group) => group,
            Reference::Name(name) => self.named_group(&name, position)?,
        };
        self.conditions.push((group, position));
        if self.groups_before_lookbehind.is_some() {
            self.settled_width(group, self.cursor.at)?;
        }
        let yes = Box::new(self.sequence(false)?);
        let no = Box::new(if self.cursor.eat('|') { self.sequence(false)? } else { Node::Sequence(Vec::new()) });
        if self.cursor.peek() == Some('|') {
            return Err(Error::at(self.cursor.at, "conditional backref with more than two branches"));
        }
        self.close(start).map(|()| Node::Conditional { group, yes, no })
    }
}
