//! Checked formatting parameters, and the registry of named ones.

use std::cell::OnceCell;

use fuelbox_runtime::prelude::*;

use super::csv_error;

/// In the order of the `QUOTE_` constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
    Strings,
    NotNull,
}

impl Quoting {
    const ALL: [Self; 6] = [Self::Minimal, Self::All, Self::NonNumeric, Self::Never, Self::Strings, Self::NotNull];

    /// Whether an empty field without quotes stands for `None`.
    pub fn has_nulls(self) -> bool {
        matches!(self, Self::Strings | Self::NotNull)
    }
}

#[derive(Trace)]
pub struct Dialect {
    pub delimiter: char,
    pub quote: Option<char>,
    pub escape: Option<char>,
    pub terminator: String,
    #[untraced]
    pub quoting: Quoting,
    pub doubles_quotes: bool,
    pub skips_space: bool,
    pub strict: bool,
}

payload!(Dialect, DIALECT);

pub static DIALECT: ClassDef = ClassDef::new::<Dialect>("_csv.Dialect").methods(&[DialectMethods::TABLE]);

const PARAMETERS: [&str; 8] =
    ["delimiter", "quotechar", "escapechar", "lineterminator", "quoting", "doublequote", "skipinitialspace", "strict"];

fn registry() -> &'static Dict {
    static REGISTRY: Global<OnceCell<Ref<Dict>>> = Global::new(OnceCell::new());
    REGISTRY.get_or_init(Dict::new)
}

fn character(parameter: &str, value: &Value, or_none: &str) -> PyResult<char> {
    let Some(text) = value.as_str() else {
        bail!(TypeError, "\"{parameter}\" must be string{or_none}, not {}", value.type_name());
    };
    text.parse().map_err(|_| error!(TypeError, "\"{parameter}\" must be a 1-character string"))
}

fn optional_character(parameter: &str, value: &Value) -> PyResult<Option<char>> {
    value.non_none().map(|value| character(parameter, value, " or None")).transpose()
}

impl Dialect {
    /// From an optional dialect or its name, then keywords that override it.
    pub fn of(args: Args<'_>) -> PyResult<Ref<Self>> {
        let mut base = match args.positional() {
            [] | [_] => args.positional().first().cloned(),
            more => bail!(TypeError, "expected at most 2 arguments, got {}", more.len() + 1),
        };
        let mut given: [Option<Value>; 8] = Default::default();
        for (name, value) in args.keywords() {
            let name = name.as_str().unwrap_or_default();
            match PARAMETERS.iter().position(|parameter| *parameter == name) {
                Some(index) => given[index] = Some(value.clone()),
                None if name == "dialect" => base = Some(value.clone()),
                None => bail!(TypeError, "this function got an unexpected keyword argument '{name}'"),
            }
        }
        if let Some(base) = base {
            let base = if base.as_str().is_some() { Functions::get_dialect(&base)? } else { base };
            if let Some(checked) = base.downcast::<Self>().filter(|_| given.iter().all(Option::is_none)) {
                return Ok(checked.clone());
            }
            for (value, name) in given.iter_mut().zip(PARAMETERS).filter(|(value, _)| value.is_none()) {
                *value = base.get_attr_opt(Name::new(name))?;
            }
        }
        let dialect = Self::convert(given)?;
        dialect.check().map(|()| Ref::new(dialect))
    }

    fn convert(given: [Option<Value>; 8]) -> PyResult<Self> {
        let [delimiter, quote, escape, terminator, quoting, doubles_quotes, skips_space, strict] = given;
        let flag = |value: Option<Value>, default| value.map_or(Ok(default), |value| value.is_true());
        let delimiter = delimiter.map_or(Ok(','), |value| character("delimiter", &value, ""))?;
        let escape = escape.map_or(Ok(None), |value| optional_character("escapechar", &value))?;
        let Some(terminator) = terminator.as_ref().map_or(Some("\r\n"), Value::as_str) else {
            bail!(TypeError, "\"lineterminator\" must be a string");
        };
        let quote = quote.map_or(Ok(Some('"')), |value| optional_character("quotechar", &value))?;
        let quoting = match quoting {
            None if quote.is_none() => Quoting::Never,
            None => Quoting::Minimal,
            Some(other) if !other.is_int() => bail!(TypeError, "\"quoting\" must be an integer"),
            Some(number) => {
                let known = usize::try_from(number.to_i64()?).ok().and_then(|index| Quoting::ALL.get(index));
                *known.ok_or_else(|| error!(TypeError, "bad \"quoting\" value"))?
            }
        };
        Ok(Self {
            delimiter,
            quote,
            escape,
            terminator: terminator.to_owned(),
            quoting,
            doubles_quotes: flag(doubles_quotes, true)?,
            skips_space: flag(skips_space, false)?,
            strict: flag(strict, false)?,
        })
    }

    fn check(&self) -> PyResult<()> {
        if self.quote.is_none() && self.quoting != Quoting::Never {
            bail!(TypeError, "quotechar must be set if quoting enabled");
        }
        let marks = [("delimiter", Some(self.delimiter)), ("escapechar", self.escape), ("quotechar", self.quote)];
        for (name, mark) in marks {
            match mark {
                Some('\r' | '\n') => bail!(ValueError, "bad {name} value"),
                Some(' ') if self.skips_space && name != "delimiter" => bail!(ValueError, "bad {name} value"),
                Some(mark) if self.terminator.contains(mark) => bail!(ValueError, "bad {name} or lineterminator value"),
                _ => {}
            }
        }
        for ((first, mark), (second, other)) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (marks[a], marks[b])) {
            if mark.is_some() && mark == other {
                bail!(ValueError, "bad {first} or {second} value");
            }
        }
        Ok(())
    }
}

#[natives("Dialect")]
impl DialectMethods {
    fn __new__(_class: &Ref<Class>, args: Args) -> PyResult<Ref<Dialect>> {
        Dialect::of(args)
    }

    #[getter]
    fn delimiter(this: &Ref<Dialect>) -> char {
        this.delimiter
    }

    #[getter]
    fn quotechar(this: &Ref<Dialect>) -> Option<char> {
        this.quote
    }

    #[getter]
    fn escapechar(this: &Ref<Dialect>) -> Option<char> {
        this.escape
    }

    #[getter]
    fn lineterminator(this: &Ref<Dialect>) -> String {
        this.terminator.clone()
    }

    #[getter]
    fn quoting(this: &Ref<Dialect>) -> u8 {
        this.quoting as u8
    }

    #[getter]
    fn doublequote(this: &Ref<Dialect>) -> bool {
        this.doubles_quotes
    }

    #[getter]
    fn skipinitialspace(this: &Ref<Dialect>) -> bool {
        this.skips_space
    }

    #[getter]
    fn strict(this: &Ref<Dialect>) -> bool {
        this.strict
    }
}

#[natives]
impl Functions {
    fn register_dialect(name: &Value, args: Args) -> PyResult<()> {
        if name.as_str().is_none() {
            bail!(TypeError, "dialect name must be a string");
        }
        registry().set(name.clone(), Dialect::of(args)?.into())
    }

    fn unregister_dialect(#[named] name: &Value) -> PyResult<()> {
        registry().remove(name)?.map(drop).ok_or_else(|| csv_error("unknown dialect"))
    }

    fn get_dialect(#[named] name: &Value) -> PyResult {
        registry().get(name)?.ok_or_else(|| csv_error("unknown dialect"))
    }

    fn list_dialects() -> Vec<Value> {
        registry().items().map(|(name, _)| name).collect()
    }
}
