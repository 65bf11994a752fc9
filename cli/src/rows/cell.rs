//! The cells of a CSV file as values. One that could be read as two different numbers is refused, not guessed.

use anyhow::Result;
use fuelbox::Value;

const SYMBOLS: [char; 9] = ['%', '$', '€', '£', '¥', '₹', '₩', '₽', '₪'];
/// Between thousands, besides the point or the comma.
const SPACERS: [char; 4] = ['\u{a0}', '\u{202f}', '\'', '’'];

pub struct Cells {
    delimiter: u8,
    /// That of the file, as far as is known. Results get it too.
    mark: char,
    is_mark_given: bool,
}

#[derive(Debug, PartialEq)]
pub enum Doubt {
    Mark,
    Symbol,
    Text,
}

/// What most of a column's first cells are.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    Values,
    /// They are all empty.
    Unknown,
}

impl Doubt {
    pub fn explain(&self, column: &str, cell: &str) -> String {
        let cause = match self {
            Self::Mark => "whose decimal mark is in doubt; give it with --decimal-mark",
            Self::Symbol => "a number with a symbol; save the column as plain numbers",
            Self::Text => "which is text in a column of numbers, dates or booleans; correct it",
        };
        format!("'{column}' is {cell:?}, {cause}, or pass --text {column}")
    }
}

impl Cells {
    /// Spreadsheets part cells by semicolons where the decimal mark is a comma.
    pub fn new(delimiter: u8, mark: Option<&str>) -> Self {
        let is_comma = mark.map_or(delimiter == b';', |mark| mark == ",");
        Self { delimiter, mark: if is_comma { ',' } else { '.' }, is_mark_given: mark.is_some() }
    }

    pub fn content_of<'a>(&mut self, sample: impl Iterator<Item = &'a str>) -> Content {
        let kinds = sample.map(|cell| self.guess(cell)).filter(|value| *value != Ok(Value::None));
        let is_text = Vec::from_iter(kinds.map(|value| matches!(value, Ok(Value::Str(_)))));
        match is_text.iter().filter(|is_text| **is_text).count() {
            _ if is_text.is_empty() => Content::Unknown,
            count if 2 * count > is_text.len() => Content::Text,
            _ => Content::Values,
        }
    }

    /// Text among numbers is refused, since `"N/A" * 2` would not fail.
    pub fn read(&mut self, cell: &str, content: Content) -> Result<Value, Doubt> {
        if content == Content::Text {
            return Ok(cell.into());
        }
        let value = self.guess(cell)?;
        if content == Content::Values && value.as_str().is_some() { Err(Doubt::Text) } else { Ok(value) }
    }

    fn guess(&mut self, cell: &str) -> Result<Value, Doubt> {
        let text = cell.trim();
        if text.is_empty() {
            return Ok(Value::None);
        } else if let Some(value) = truth(text).or_else(|| moment(text)) {
            return Ok(value);
        }
        let (usual, other) = if self.delimiter == b';' { (',', '.') } else { ('.', ',') };
        let (usual, other) = if self.is_mark_given { (self.mark, other_mark(self.mark)) } else { (usual, other) };
        // Thousands that are parted by a comma are rare in a file whose cells are not.
        let trusts_groups = self.is_mark_given || self.delimiter == b',';
        match (number(text, usual), number(text, other)) {
            (Some(value), Some(second)) if value != second && text.contains(other) && !trusts_groups => {
                Err(Doubt::Mark)
            }
            (Some(value), _) => Ok(value),
            (None, Some(_)) if text.matches(usual).count() > 1 && !text.contains(other) => Ok(cell.into()),
            (None, Some(_)) if trusts_groups => Err(Doubt::Mark),
            (None, Some(value)) => {
                self.mark = other;
                Ok(value)
            }
            (None, None) if has_symbol(text) => Err(Doubt::Symbol),
            (None, None) => Ok(cell.into()),
        }
    }

    pub fn write(&self, value: &Value) -> Result<String> {
        let marked = |digits: &str| digits.replace('.', self.mark.encode_utf8(&mut [0]));
        Ok(match value {
            Value::None => String::new(),
            Value::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Value::BigInt(number) => number.to_string(),
            Value::Float(number) => marked(&format!("{number:?}")),
            Value::Decimal(digits) => marked(digits),
            Value::Str(text) | Value::Date(text) | Value::Time(text) | Value::DateTime { iso: text, .. } => {
                text.clone()
            }
            other => serde_json::to_string(other)?,
        })
    }
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn truth(text: &str) -> Option<Value> {
    [true, false]
        .into_iter()
        .find(|truth| text.eq_ignore_ascii_case(if *truth { "true" } else { "false" }))
        .map(Value::Bool)
}

/// The interpreter checks that the day exists.
fn moment(text: &str) -> Option<Value> {
    let fits = |shape: &str| {
        let is_like = |(found, wanted): (u8, u8)| if wanted == b'9' { found.is_ascii_digit() } else { found == wanted };
        text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(is_like)
    };
    if fits("9999-99-99") && text.len() == 10 {
        return Some(Value::Date(text.into()));
    }
    let has_time = fits("9999-99-99 99:99") || fits("9999-99-99T99:99");
    (has_time && text[16..].bytes().all(|byte| b"0123456789:.+-Z".contains(&byte)))
        .then(|| Value::DateTime { iso: text.into(), zone: None })
}

/// A leading zero makes it text, as in a postal code. An exponent needs its sign, or `2E5` would not be a product's code.
fn number(text: &str, mark: char) -> Option<Value> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (sign, rest) = text.strip_prefix(['-', '−']).map_or(("", text), |rest| ("-", rest));
    let (rest, exponent) = rest.split_once(['e', 'E']).map_or((rest, None), |(rest, power)| (rest, Some(power)));
    let (whole, fraction) = rest.split_once(mark).map_or((rest, None), |(whole, part)| (whole, Some(part)));
    let whole = if whole.is_empty() && fraction.is_some() { "0" } else { whole };
    let mut groups = whole.split(|it| it == other_mark(mark) || SPACERS.contains(&it));
    let first = groups.next()?;
    let is_valid = is_digits(first)
        && (whole == "0" || !whole.starts_with('0'))
        && (first.len() == whole.len() || first.len() <= 3)
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && fraction.is_none_or(is_digits)
        && exponent.is_none_or(|power| power.strip_prefix(['+', '-']).is_some_and(is_digits));
    let digits = is_valid.then(|| String::from_iter(sign.chars().chain(whole.chars().filter(char::is_ascii_digit))))?;
    match (fraction, exponent) {
        (None, None) => digits.parse().map(Value::Int).or_else(|_| Value::from_json(&digits)).ok(),
        _ => format!("{digits}.{}e{}", fraction.unwrap_or("0"), exponent.unwrap_or("0")).parse().ok().map(Value::Float),
    }
}

/// An amount, a percentage, or a negative amount in brackets.
fn has_symbol(text: &str) -> bool {
    let bare = text.trim_matches(|it: char| SYMBOLS.contains(&it) || it.is_whitespace() || "()-".contains(it));
    let is_marked = text.contains(SYMBOLS) || (text.starts_with('(') && text.ends_with(')'));
    is_marked && number(bare, '.').or_else(|| number(bare, ',')).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_only_where_it_has_one_meaning() {
        let text = |text: &str| Ok(Value::from(text));
        for (delimiter, mark, cell, expected) in [
            (b',', None, " 12 ", Ok(12.into())),
            (b',', None, "-1.5E+03", Ok((-1500.0).into())),
            (b',', None, "1,234.50", Ok(1234.5.into())),
            (b',', None, "1,234", Ok(1234.into())),
            (b',', None, "1.234", Ok(1.234.into())),
            (b',', None, "1,5", Err(Doubt::Mark)),
            (b',', Some(","), "1,5", Ok(1.5.into())),
            (b',', None, "192.168.100.200", text("192.168.100.200")),
            (b';', None, "1,234", Ok(1.234.into())),
            (b';', None, "1.234,5", Ok(1234.5.into())),
            (b';', None, "1\u{a0}234", Ok(1234.into())),
            (b';', None, "1.5", Ok(1.5.into())),
            (b';', None, "1.234", Err(Doubt::Mark)),
            (b';', Some(","), "1.234", Ok(1234.into())),
            (b'\t', None, "1,234", Err(Doubt::Mark)),
            (b'\t', None, "0,25", Ok(0.25.into())),
            (b',', None, "$1,200.50", Err(Doubt::Symbol)),
            (b';', None, "12,5 %", Err(Doubt::Symbol)),
            (b',', None, "007", text("007")),
            (b',', None, "2E5", text("2E5")),
            (b',', None, "+4930123", text("+4930123")),
            (b',', None, "TRUE", Ok(true.into())),
            (b',', None, "2024-02-29", Ok(Value::Date("2024-02-29".into()))),
            (b',', None, "", Ok(Value::None)),
        ] {
            assert_eq!(Cells::new(delimiter, mark).guess(cell), expected, "{cell}");
        }
    }
}
