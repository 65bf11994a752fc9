//! The directives of a `%` template: `%[(key)][flags][width][.precision][length]conversion`.
//!
//! A directive is read in steps, because `*` and keys fetch arguments along the way.

use super::float::{Style, magnitude};
use super::number::{radix_prefix, sign_text};
use crate::methods::Text;
use crate::methods::layout::push_ascii_run;
use crate::{Error, Result};

pub struct Template<'a, T: ?Sized> {
    text: &'a T,
    at: usize,
}

/// A width or a precision.
pub enum Amount {
    Given(usize),
    FromArgument,
}

#[derive(Default)]
pub struct Directive {
    pub left: bool,
    zero: bool,
    alternate: bool,
    sign: Option<u8>,
    pub width: usize,
    pub precision: Option<usize>,
}

impl<'a, T: Text + ?Sized> Template<'a, T> {
    pub fn new(text: &'a T) -> Self {
        Self { text, at: 0 }
    }

    fn peek(&self) -> Option<u8> {
        self.text.raw().get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Copies the text before the next directive, and tells whether there is one.
    pub fn advance(&mut self, out: &mut T::Buffer) -> bool {
        loop {
            let start = self.at;
            while self.peek().is_some_and(|byte| byte != b'%') {
                self.at += 1;
            }
            self.text[start..self.at].append_to(out);
            if !self.take(b'%') {
                return false;
            }
            if !self.take(b'%') {
                return true;
            }
            T::push_ascii(out, b'%');
        }
    }

    pub fn has_key(&self) -> bool {
        self.peek() == Some(b'(')
    }

    pub fn key(&mut self) -> Result<&'a T> {
        let (start, mut depth) = (self.at + 1, 0);
        while let Some(byte) = self.peek() {
            self.at += 1;
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            if depth == 0 {
                return Ok(&self.text[start..self.at - 1]);
            }
        }
        Error::value("incomplete format key")
    }

    pub fn flags(&mut self) -> Directive {
        let mut directive = Directive::default();
        loop {
            match self.peek() {
                Some(b'-') => directive.left = true,
                Some(b'0') => directive.zero = true,
                Some(b'#') => directive.alternate = true,
                Some(b'+') => directive.sign = Some(b'+'),
                Some(b' ') => directive.sign = directive.sign.or(Some(b' ')),
                _ => return directive,
            }
            self.at += 1;
        }
    }

    fn amount(&mut self, limit: u64, too_big: &str) -> Result<Amount> {
        if self.take(b'*') {
            return Ok(Amount::FromArgument);
        }
        let mut number = 0;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            let digit = u64::from(digit - b'0');
            if number > (limit - digit) / 10 {
                return Error::value(too_big);
            }
            number = number * 10 + digit;
            self.at += 1;
        }
        Ok(Amount::Given(number.try_into().unwrap_or(usize::MAX)))
    }

    pub fn width(&mut self) -> Result<Amount> {
        self.amount(i64::MAX as u64, "width too big")
    }

    pub fn precision(&mut self) -> Result<Option<Amount>> {
        self.take(b'.').then(|| self.amount(i32::MAX as u64, "precision too big")).transpose()
    }

    /// The first byte of the conversion, and its offset.
    pub fn conversion(&mut self) -> Result<(u8, usize)> {
        self.at += usize::from(matches!(self.peek(), Some(b'h' | b'l' | b'L')));
        let Some(lead) = self.peek() else { return Error::value("incomplete format") };
        let offset = self.at;
        self.at += T::unit_size(lead);
        Ok((lead, offset))
    }
}

impl Directive {
    pub fn push_text<T: Text + ?Sized>(&self, out: &mut T::Buffer, mut text: &T) -> Result<()> {
        if let Some(precision) = self.precision {
            let mut end = 0;
            for _ in 0..precision {
                let Some(&lead) = text.raw().get(end) else { break };
                end += T::unit_size(lead);
            }
            text = &text[..end];
        }
        let spare = if self.width == 0 { 0 } else { self.width.saturating_sub(text.unit_count()) };
        push_ascii_run::<T>(out, b' ', if self.left { 0 } else { spare })?;
        text.append_to(out);
        push_ascii_run::<T>(out, b' ', if self.left { spare } else { 0 })
    }

    fn push_number<T: Text + ?Sized>(
        &self,
        out: &mut T::Buffer,
        negative: bool,
        prefix: &str,
        least_digits: usize,
        digits: &str,
    ) -> Result<()> {
        let sign = sign_text(negative, self.sign);
        let room = self.width.saturating_sub(usize::from(sign.is_some()) + prefix.len());
        let size = digits.len().max(least_digits).max(if self.zero && !self.left { room } else { 0 });
        let spare = room.saturating_sub(size);
        push_ascii_run::<T>(out, b' ', if self.left { 0 } else { spare })?;
        sign.map(|sign| sign as u8).into_iter().chain(prefix.bytes()).for_each(|byte| T::push_ascii(out, byte));
        push_ascii_run::<T>(out, b'0', size - digits.len())?;
        digits.bytes().for_each(|byte| T::push_ascii(out, byte));
        push_ascii_run::<T>(out, b' ', if self.left { spare } else { 0 })
    }

    /// Appends an integer given its lower-case digits in the base of `kind`.
    pub fn push_integer<T: Text + ?Sized>(
        &self,
        out: &mut T::Buffer,
        kind: u8,
        negative: bool,
        digits: &str,
    ) -> Result<()> {
        let prefix = if self.alternate { radix_prefix(kind.into()) } else { "" };
        let upper = (kind == b'X').then(|| digits.to_ascii_uppercase());
        self.push_number::<T>(out, negative, prefix, self.precision.unwrap_or(0), upper.as_deref().unwrap_or(digits))
    }

    pub fn push_float<T: Text + ?Sized>(&self, out: &mut T::Buffer, kind: u8, value: f64) -> Result<()> {
        let precision = self.precision.unwrap_or(6);
        let style = Style { kind: kind.into(), precision, alternate: self.alternate, point_zero: false };
        self.push_number::<T>(out, value.is_sign_negative() && !value.is_nan(), "", 0, &magnitude(value, style)?)
    }
}
