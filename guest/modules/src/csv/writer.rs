//! Rows to lines.

use fuelbox_runtime::prelude::*;

use super::csv_error;
use super::dialect::{Dialect, Quoting};
use crate::io::write_text;

#[derive(Trace)]
pub struct Writer {
    stream: Value,
    dialect: Ref<Dialect>,
    /// The bytes that begin a character which may need quoting or escaping.
    #[untraced]
    suspects: Box<[bool; 256]>,
}

payload!(Writer, WRITER);

static WRITER: ClassDef = ClassDef::new::<Writer>("_csv.writer").methods(&[WriterMethods::TABLE]);

fn specials(dialect: &Dialect) -> impl Iterator<Item = char> {
    let marks = [dialect.delimiter, '\r', '\n'].into_iter();
    marks.chain(dialect.quote).chain(dialect.escape).chain(dialect.terminator.chars())
}

fn is_number(value: &Value) -> bool {
    let conversions = [name!("__index__"), name!("__int__"), name!("__float__"), name!("__complex__")];
    conversions.into_iter().any(|name| value.class().lookup(name).is_some())
}

impl Writer {
    /// Appends text with its special characters doubled or escaped, and says whether it needs quotes.
    fn push_escaped(&self, line: &mut String, text: &str) -> PyResult<bool> {
        let (dialect, mut needs_quotes) = (&*self.dialect, false);
        for character in text.chars() {
            if self.suspects[usize::from(lead_byte(character))] && specials(dialect).any(|other| other == character) {
                let (is_quote, is_escape) = (Some(character) == dialect.quote, Some(character) == dialect.escape);
                if dialect.quoting == Quoting::Never || is_escape || (is_quote && !dialect.doubles_quotes) {
                    line.push(dialect.escape.ok_or_else(|| csv_error("need to escape, but no escapechar set"))?);
                } else {
                    line.extend(is_quote.then_some(character));
                    needs_quotes = true;
                }
            }
            line.push(character);
        }
        Ok(needs_quotes)
    }

    /// The quotes for an empty field that would otherwise vanish.
    fn push_empty(&self, line: &mut String, is_none: bool, refusal: &str) -> PyResult<()> {
        let Dialect { quoting, quote, .. } = *self.dialect;
        if quoting == Quoting::Never || (is_none && quoting.has_nulls()) {
            return Err(csv_error(refusal));
        }
        line.extend(quote.into_iter().chain(quote));
        Ok(())
    }

    fn push_field(&self, line: &mut String, field: &Value) -> PyResult<()> {
        let dialect = &*self.dialect;
        let mut quoted = match dialect.quoting {
            Quoting::Minimal | Quoting::Never => false,
            Quoting::All => true,
            Quoting::NonNumeric => !is_number(field),
            Quoting::Strings => field.as_str().is_some(),
            Quoting::NotNull => !field.is_none(),
        };
        let converted = if field.is_none() || field.as_str().is_some() { None } else { Some(field.to_str()?) };
        let text = converted.as_ref().map_or(field.as_str().unwrap_or_default(), |text| text.as_str());
        if text.is_empty() && !quoted && dialect.delimiter == ' ' && dialect.skips_space {
            let refusal = "empty field must be quoted if delimiter is a space and skipinitialspace is true";
            return self.push_empty(line, field.is_none(), refusal);
        }
        let start = line.len();
        if text.bytes().any(|byte| self.suspects[usize::from(byte)]) {
            quoted |= self.push_escaped(line, text)?;
        } else {
            line.push_str(text);
        }
        if let Some(quote) = dialect.quote.filter(|_| quoted) {
            line.insert(start, quote);
            line.push(quote);
        }
        Ok(())
    }

    fn write_row(&self, line: &mut String, row: &Value) -> PyResult {
        let Some(fields) = error::ignoring(Exc::TypeError, row.iterate())? else {
            return Err(csv_error(&format!("iterable expected, not {}", row.type_name())));
        };
        line.clear();
        let mut last_is_none = None;
        for field in fields {
            let field = field?;
            if last_is_none.replace(field.is_none()).is_some() {
                line.push(self.dialect.delimiter);
            }
            self.push_field(line, &field)?;
        }
        if let Some(is_none) = last_is_none.filter(|_| line.is_empty()) {
            self.push_empty(line, is_none, "single empty field record must be quoted")?;
        }
        line.push_str(&self.dialect.terminator);
        write_text(&self.stream, line)
    }
}

fn lead_byte(character: char) -> u8 {
    character.encode_utf8(&mut [0; 4]).as_bytes()[0]
}

#[natives("writer")]
impl WriterMethods {
    fn writerow(this: &Ref<Writer>, row: &Value) -> PyResult {
        this.write_row(&mut String::with_capacity(128), row)
    }

    fn writerows(this: &Ref<Writer>, rows: &Value) -> PyResult<()> {
        let mut line = String::new();
        rows.iterate()?.try_for_each(|row| this.write_row(&mut line, &row?).map(drop))
    }

    #[getter]
    fn dialect(this: &Ref<Writer>) -> Ref<Dialect> {
        this.dialect.clone()
    }
}

#[natives]
impl Functions {
    fn writer(stream: Value, args: Args) -> PyResult<Ref<Writer>> {
        if !stream.get_attr_opt(name!("write"))?.is_some_and(|write| write.is_callable()) {
            bail!(TypeError, "argument 1 must have a \"write\" method");
        }
        let (dialect, mut suspects) = (Dialect::of(args)?, Box::new([false; 256]));
        specials(&dialect).for_each(|special| suspects[usize::from(lead_byte(special))] = true);
        Ok(Ref::new(Writer { stream, dialect, suspects }))
    }
}
