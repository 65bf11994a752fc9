//! A parsed pattern, with its flags already applied.

use crate::class::Class;
use crate::text::Case;

pub const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    LineStart,
    End,
    /// The end, or just before a line feed that ends the subject.
    LastLineEnd,
    LineEnd,
    WordBoundary {
        negated: bool,
        unicode: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

pub enum Node {
    Literal(u32),
    Class(Box<Class>),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Capture(usize, Box<Node>),
    Atomic(Box<Node>),
    Repeat { body: Box<Node>, min: u32, max: u32, greed: Greed },
    Look { body: Box<Node>, behind: u32, negated: bool },
    Backreference { group: usize, case: Case, width: Width },
    Conditional { group: usize, yes: Box<Node>, no: Box<Node> },
}

/// The fewest and the most characters that something matches.
#[derive(Clone, Copy, Default)]
pub struct Width {
    pub min: u64,
    pub max: u64,
}

impl Width {
    fn then(self, next: Self) -> Self {
        Self { min: self.min.saturating_add(next.min), max: self.max.saturating_add(next.max) }
    }

    fn or(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl Node {
    pub fn width(&self) -> Width {
        match self {
            Self::Literal(_) | Self::Class(_) => Width { min: 1, max: 1 },
            Self::Anchor(_) | Self::Look { .. } => Width::default(),
            Self::Sequence(nodes) => nodes.iter().map(Self::width).fold(Width::default(), Width::then),
            Self::Alternatives(nodes) => nodes.iter().map(Self::width).reduce(Width::or).unwrap_or_default(),
            Self::Capture(_, body) | Self::Atomic(body) => body.width(),
            Self::Repeat { body, min, max, .. } => {
                let once = body.width();
                Width { min: once.min.saturating_mul((*min).into()), max: once.max.saturating_mul((*max).into()) }
            }
            Self::Backreference { width, .. } => *width,
            Self::Conditional { yes, no, .. } => yes.width().or(no.width()),
        }
    }
}
