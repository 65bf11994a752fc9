//! Sets of characters, with a table that settles most of them from a single byte.

use crate::text::{self, Case, Encoding};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const ALL: Self = Self([u64::MAX; 4]);
    const UTF8_LEADS: Self = Self([0, 0, 0, u64::MAX]);

    fn ascii(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64, 0, 0])
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        (self.0[usize::from(byte >> 6)] >> (byte & 63)) & 1 != 0
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// The set in the form that is quickest to test.
    pub fn table(self) -> [bool; 256] {
        let mut table = [false; 256];
        for (entries, mut word) in table.chunks_exact_mut(64).zip(self.0) {
            if word.count_ones() > 32 {
                entries.fill(true);
                word = !word;
            }
            while word != 0 {
                entries[word.trailing_zeros() as usize] ^= true;
                word &= word - 1;
            }
        }
        table
    }
}

/// `\d`, `\s` or `\w`.
#[derive(Clone, Copy)]
pub enum Category {
    Digit,
    Space,
    Word,
}

impl Category {
    fn ascii_members(self, unicode: bool) -> ByteSet {
        const DIGITS: u128 = 0x3FF << b'0';
        const LETTERS: u128 = (0x3FF_FFFF << b'A') | (0x3FF_FFFF << b'a');
        ByteSet::ascii(match self {
            Self::Digit => DIGITS,
            Self::Space => (0x1F << b'\t') | (1 << b' ') | if unicode { 0xF << 0x1C } else { 0 },
            Self::Word => DIGITS | LETTERS | (1 << b'_'),
        })
    }

    fn contains(self, code: u32) -> bool {
        match self {
            Self::Digit => text::is_digit(code),
            Self::Space => text::is_space(code),
            Self::Word => text::is_word(code, true),
        }
    }
}

/// A set as the pattern spells it.
#[derive(Default)]
pub struct Members {
    pub ranges: Vec<(u32, u32)>,
    /// Each with whether it is negated, as `\D` is.
    pub categories: Vec<(Category, bool)>,
    pub negated: bool,
}

impl Members {
    pub fn single(code: u32) -> Self {
        Self { ranges: vec![(code, code)], ..Self::default() }
    }

    fn in_ranges(&self, code: u32) -> bool {
        self.ranges.iter().any(|&(low, high)| low <= code && code <= high)
    }

    /// The members below 256, before negation. Only the ASCII half holds for UTF-8.
    fn low_bytes(&self, case: Case, unicode: bool) -> ByteSet {
        let mut bytes = ByteSet::default();
        for code in self.ranges.iter().flat_map(|&(low, high)| low..=high.min(0xFF)) {
            bytes.insert(code as u8);
        }
        if case != Case::Exact {
            // Capitals and small letters lie in the same word, 32 bits apart.
            let letters = (bytes.0[1] | (bytes.0[1] >> 32)) & (0x3FF_FFFF << 1);
            bytes.0[1] |= letters | (letters << 32);
        }
        self.categories.iter().fold(bytes, |bytes, &(category, negated)| {
            let members = category.ascii_members(unicode);
            bytes.union(if negated { members.complement() } else { members })
        })
    }
}

pub struct Class {
    /// The bytes that are a whole member.
    table: [bool; 256],
    /// The bytes that a member can start with.
    pub first: ByteSet,
    /// Whether every member is one byte long.
    pub narrow: bool,
    members: Members,
    case: Case,
    unicode: bool,
}

impl Class {
    pub fn new(mut members: Members, case: Case, unicode: bool, encoding: Encoding) -> Box<Self> {
        let beyond_ascii = members.ranges.iter().any(|&(_, high)| high >= 0x80);
        if beyond_ascii && case == Case::Unicode {
            let folds: Vec<u32> = text::third_cases().filter(|&code| members.in_ranges(code)).map(text::fold).collect();
            members.ranges.extend(folds.into_iter().map(|code| (code, code)));
        }
        let mut bytes = members.low_bytes(case, unicode);
        if members.negated {
            bytes = bytes.complement();
        }
        let mut narrow = true;
        if encoding == Encoding::Utf8 {
            bytes.0[2..].fill(0);
            narrow = !(beyond_ascii
                || members.negated
                || members.categories.iter().any(|&(_, negated)| negated || unicode)
                // These three letters have a third case outside ASCII.
                || (case == Case::Unicode && b"iks".iter().any(|&letter| bytes.contains(letter))));
        }
        let first = if narrow { bytes } else { bytes.union(ByteSet::UTF8_LEADS) };
        Box::new(Self { table: bytes.table(), first, narrow, members, case, unicode })
    }

    /// The offset after the member at an offset, if there is one.
    #[inline(always)]
    pub fn step(&self, text: &[u8], at: usize) -> Option<usize> {
        let byte = *text.get(at)?;
        if self.table[usize::from(byte)] {
            Some(at + 1)
        } else if byte < 0x80 || self.narrow {
            None
        } else {
            self.step_wide(text, at)
        }
    }

    /// The offset after as many members as follow.
    #[inline(always)]
    pub fn skip_all(&self, text: &[u8], mut at: usize) -> usize {
        while at < text.len() {
            let byte = text[at];
            if self.table[usize::from(byte)] {
                at += 1;
            } else if byte >= 0x80
                && !self.narrow
                && let Some(next) = self.step_wide(text, at)
            {
                at = next;
            } else {
                break;
            }
        }
        at
    }

    #[inline(never)]
    fn step_wide(&self, text: &[u8], at: usize) -> Option<usize> {
        let (code, next) = Encoding::Utf8.decode(text, at)?;
        let members = &self.members;
        let listed = members.in_ranges(code)
            || members.categories.iter().any(|&(kind, negated)| (self.unicode && kind.contains(code)) != negated)
            || (self.case == Case::Unicode && {
                let folded = text::fold(code);
                members.in_ranges(folded) || members.in_ranges(text::upper(folded))
            });
        (listed != members.negated).then_some(next)
    }
}
