//! Code pages of one byte or several.
//!
//! A page is 16-bit words. The first 256 give the character of each byte, and a single-byte page ends there.
//! The next 256 give the offset of each lead byte's row, and 256 more do so for EUC-JP's sequences after 0x8F.
//! A row is its first trail byte, its length and its characters. Word 768 is the offset of the pairs of
//! character and code for which encoding is not simply the inverse of decoding.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::{Fault, RESERVED, encode_each};
use crate::code_point;
use crate::table::word;

static PAGES: &[u8] = include_bytes!("../../data/pages.bin");
/// Pairs of the number of a four-byte GB 18030 code and its character, from which both count up.
static GB18030_RUNS: &[u8] = include_bytes!("../../data/gb18030_runs.bin");

const INVALID: u16 = 0xFFFF;
const LEAD: u16 = 0xFFFE;
const GB18030_BASIC_CODES: u32 = 39_420;
const GB18030_FIRST_ASTRAL: u32 = 189_000;
const ILLEGAL: &str = "illegal multibyte sequence";
const UNDEFINED: &str = "character maps to <undefined>";

/// The code of each character of the basic plane.
type Inverse = Rc<[u16]>;

thread_local! {
    static INVERSES: RefCell<Vec<(&'static str, Inverse)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
pub(super) struct Page {
    name: &'static str,
    words: &'static [u8],
}

impl Page {
    pub(super) fn new(name: &'static str, range: Range<usize>) -> Self {
        Self { name, words: &PAGES[range] }
    }

    pub(super) fn is_single_byte(self) -> bool {
        self.words.len() == 512
    }

    fn word(self, index: impl Into<usize>) -> u16 {
        word(self.words, index.into())
    }

    fn pair(self, plane: usize, lead: u8, trail: u8) -> Option<u16> {
        let row = usize::from(Some(self.word(256 * (plane + 1) + usize::from(lead))).filter(|&row| row != 0)?);
        let column = u16::from(trail).checked_sub(self.word(row)).filter(|&column| column < self.word(row + 1))?;
        Some(self.word(row + 2 + usize::from(column))).filter(|&point| point != INVALID)
    }

    pub(super) fn decode(self, out: &mut String, input: &[u8], mut at: usize) -> Result<(), Fault> {
        out.reserve(input.len() - at);
        while let Some(&byte) = input.get(at) {
            let (point, size) = match self.word(byte) {
                INVALID => return Fault::invalid(at, 1, if self.is_single_byte() { UNDEFINED } else { ILLEGAL }),
                LEAD => self.sequence(input, at)?,
                point => (point.into(), 1),
            };
            let Some(character) = code_point::to_char(point) else { return Fault::invalid(at, size, RESERVED) };
            out.push(character);
            at += size;
        }
        Ok(())
    }

    fn sequence(self, input: &[u8], at: usize) -> Result<(u32, usize), Fault> {
        let size = match input[at..] {
            [0x8F, ..] if self.name == "euc_jp" => 3,
            [_, b'0'..=b'9', ..] if self.name == "gb18030" => 4,
            _ => 2,
        };
        let point = match input.get(at..at + size) {
            Some(&[lead, trail]) => self.pair(0, lead, trail).map(u32::from),
            Some(&[_, lead, trail]) => self.pair(1, lead, trail).map(u32::from),
            Some(code) => decode_gb18030(code),
            None => return Fault::incomplete(at, input, "incomplete multibyte sequence"),
        };
        point.map_or(Fault::invalid(at, 1, ILLEGAL), |point| Ok((point, size)))
    }

    pub(super) fn encode(self, out: &mut Vec<u8>, text: &str, start: usize) -> Result<(), Fault> {
        if self.is_single_byte() {
            return encode_each(out, text, start, true, UNDEFINED, |out, character| {
                let point = u16::try_from(character).ok().filter(|&point| point < LEAD)?;
                let likely = std::iter::once(point as u8);
                likely.chain((0..=255).rev()).find(|&byte| self.word(byte) == point).map(|byte| out.push(byte))
            });
        }
        let inverse = self.inverse();
        encode_each(out, text, start, false, ILLEGAL, |out, character| {
            match inverse.get(character as usize).unwrap_or(&INVALID).to_be_bytes() {
                [0xFF, 0xFF] if self.name == "gb18030" => out.extend(encode_gb18030(character)?),
                [0xFF, 0xFF] => return None,
                [0, byte] => out.push(byte),
                [lead, trail @ 0..0x80] if self.name == "euc_jp" => out.extend([0x8F, lead, trail | 0x80]),
                code => out.extend(code),
            }
            Some(())
        })
    }

    fn inverse(self) -> Inverse {
        INVERSES.with_borrow_mut(|inverses| {
            if let Some((_, inverse)) = inverses.iter().find(|(name, _)| *name == self.name) {
                return inverse.clone();
            }
            let inverse = self.invert();
            inverses.push((self.name, inverse.clone()));
            inverse
        })
    }

    fn invert(self) -> Inverse {
        let mut codes = vec![INVALID; 0x1_0000];
        for byte in (0..=255_u8).filter(|&byte| self.word(byte) < LEAD) {
            codes[usize::from(self.word(byte))] = byte.into();
        }
        // A three-byte code is told apart by the cleared top bit of its last byte.
        for (plane, mask) in [(0, 0xFFFF), (1, 0xFF7F)] {
            for code in 0x8000..=0xFFFF_u16 {
                if let Some(point) = self.pair(plane, (code >> 8) as u8, code as u8) {
                    codes[usize::from(point)] = code & mask;
                }
            }
        }
        for at in (usize::from(self.word(768_usize))..self.words.len() / 2).step_by(2) {
            codes[usize::from(self.word(at))] = self.word(at + 1);
        }
        codes.into()
    }
}

/// Maps a value in column `from` of the runs to the other column.
fn follow_run(value: u32, from: usize) -> u32 {
    let runs = GB18030_RUNS.as_chunks::<4>().0;
    let run = &runs[runs.partition_point(|run| u32::from(word(run, from)) <= value) - 1];
    value - u32::from(word(run, from)) + u32::from(word(run, 1 - from))
}

fn decode_gb18030(code: &[u8]) -> Option<u32> {
    let &[first @ 0x81..=0xFE, second, third @ 0x81..=0xFE, fourth @ b'0'..=b'9'] = code else { return None };
    let [first, second, third, fourth] = [first - 0x81, second - b'0', third - 0x81, fourth - b'0'].map(u32::from);
    match ((first * 10 + second) * 126 + third) * 10 + fourth {
        number @ ..GB18030_BASIC_CODES => Some(follow_run(number, 0)),
        number => Some(number.checked_sub(GB18030_FIRST_ASTRAL)? + 0x1_0000).filter(|&point| point < 0x11_0000),
    }
}

fn encode_gb18030(character: char) -> Option<[u8; 4]> {
    let number = match character as u32 {
        _ if code_point::is_surrogate(character) => return None,
        point @ ..0x1_0000 => follow_run(point, 1),
        point => point - 0x1_0000 + GB18030_FIRST_ASTRAL,
    };
    let code = [0x81 + number / 12_600, 0x30 + number / 1260 % 10, 0x81 + number / 10 % 126, 0x30 + number % 10];
    Some(code.map(|byte| byte as u8))
}
