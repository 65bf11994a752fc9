//! The engine behind Python's `re`: pattern text is parsed to a tree, emitted as a program and run by a
//! backtracking matcher that keeps its own stack.
//!
//! Patterns and subjects are bytes, and positions in a subject are byte offsets.
//!
//! ```
//! use fuelbox_regex::{Encoding, Matcher, Mode, Regex};
//!
//! let regex = Regex::compile(br"(\w+)=(\d+)", Encoding::Utf8, 0)?;
//! let mut matcher = Matcher::default();
//! assert!(matcher.find(&regex, b"took=12ms", 0..9, Mode::Search, false));
//! assert_eq!(matcher.group(2), Some(5..7));
//! # Ok::<(), fuelbox_regex::Error>(())
//! ```

#![forbid(unsafe_code)]

mod class;
mod emit;
mod error;
mod first_bytes;
mod matcher;
mod parse;
mod program;
mod search;
mod text;
mod tree;

pub use error::{Error, ErrorKind};
pub use matcher::Matcher;
pub use parse::{Piece, parse_template};
pub use search::Mode;
pub use text::Encoding;

/// The flags, with the values that `re` gives them.
pub mod flags {
    pub const IGNORECASE: u32 = 2;
    /// The only locale is "C", so this matches as [`ASCII`] does.
    pub const LOCALE: u32 = 4;
    pub const MULTILINE: u32 = 8;
    pub const DOTALL: u32 = 16;
    pub const UNICODE: u32 = 32;
    pub const VERBOSE: u32 = 64;
    pub const ASCII: u32 = 256;
}

/// A compiled pattern, which a [`Matcher`] runs.
pub struct Regex {
    program: program::Program,
    start: search::Start,
    names: Vec<(String, usize)>,
    groups: usize,
    flags: u32,
}

impl Regex {
    pub fn compile(pattern: &[u8], encoding: Encoding, flags: u32) -> Result<Self, Error> {
        let parse::Pattern { root, names, groups, flags } = parse::parse_pattern(pattern, encoding, flags)?;
        let program = emit::emit(root, groups, encoding);
        Ok(Self { start: search::Start::of(&program), program, names, groups, flags })
    }

    /// The number of capturing groups, not counting the whole match.
    pub fn groups(&self) -> usize {
        self.groups
    }

    /// The named groups and their numbers, in the pattern's order.
    pub fn names(&self) -> &[(String, usize)] {
        &self.names
    }

    pub fn group_index(&self, name: &str) -> Option<usize> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, index)| index)
    }

    /// The flags given, with those that the pattern sets or its encoding implies.
    pub fn flags(&self) -> u32 {
        self.flags
    }

    pub fn encoding(&self) -> Encoding {
        self.program.encoding
    }
}
