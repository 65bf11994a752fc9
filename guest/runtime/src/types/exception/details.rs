//! The exception classes that have fields or a text of their own.

use super::Exception;
use super::base::refuse_keywords;
use crate::prelude::*;

/// The attribute for one of [`Exception::detail`]'s fields, which is `None` until set.
#[derive(Trace)]
struct Detail(&'static str);

payload!(Detail, DETAIL);

static DETAIL: ClassDef = ClassDef::new::<Detail>("member_descriptor").methods(&[DetailMethods::TABLE]);

pub(super) fn declare(class: &Class, names: &[&'static str]) {
    names.iter().for_each(|name| class.define(name, Ref::new(Detail(name))));
}

#[natives("member_descriptor")]
impl DetailMethods {
    fn __get__(this: &Ref<Detail>, instance: Option<&Ref<Exception>>, _class: Option<&Value>) -> Option<Value> {
        instance.map_or_else(|| Some(this.to_value()), |exception| exception.detail(this.0))
    }

    fn __set__(this: &Ref<Detail>, instance: &Ref<Exception>, value: Value) -> PyResult<()> {
        if matches!(this.0, "message" | "exceptions") {
            bail!(AttributeError, "readonly attribute");
        }
        instance.set_detail(this.0, value);
        Ok(())
    }

    fn __delete__(this: &Ref<Detail>, instance: &Ref<Exception>) -> PyResult<()> {
        Self::__set__(this, instance, Value::NONE)
    }
}

fn set_details(this: &Exception, names: &[&str], values: &[Value]) {
    names.iter().zip(values).for_each(|(name, value)| this.set_detail(name, value));
}

#[natives("AttributeError")]
impl KeywordDetailMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        this.set_args(args.positional());
        let class = this.as_value().class();
        for (name, value) in args.keywords() {
            let name = name.as_str().unwrap_or_default();
            if class.lookup(Name::new(name)).is_none_or(|found| found.exact::<Detail>().is_none()) {
                bail!(TypeError, "{}() got an unexpected keyword argument '{name}'", class.name());
            }
            this.set_detail(name, value);
        }
        Ok(())
    }
}

#[natives("ImportError")]
impl ImportErrorMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        if let [message] = args.positional() {
            this.set_detail("msg", message);
        }
        KeywordDetailMethods::__init__(this, args)
    }

    fn __str__(this: &Ref<Exception>) -> PyResult<Ref<Str>> {
        this.detail("msg").as_ref().and_then(Value::exact::<Str>).cloned().map_or_else(|| this.plain_text(), Ok)
    }
}

#[natives("KeyError")]
impl KeyErrorMethods {
    fn __str__(this: &Ref<Exception>) -> PyResult<Ref<Str>> {
        if let [key] = &this.args()[..] { key.repr() } else { this.plain_text() }
    }
}

#[natives("SystemExit")]
impl SystemExitMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        refuse_keywords(this, args)?;
        match args.values {
            [] => {}
            [code] => this.set_detail("code", code),
            _ => this.set_detail("code", this.args()),
        }
        Ok(())
    }
}

impl Exception {
    /// The `value` of a `StopIteration`.
    pub fn stop_value(&self) -> Value {
        self.detail("value").or_else(|| self.args().first().cloned()).unwrap_or_default()
    }
}

#[natives("StopIteration")]
impl StopIterationMethods {
    #[getter]
    fn value(this: &Ref<Exception>) -> Value {
        this.stop_value()
    }

    #[setter]
    fn set_value(this: &Ref<Exception>, value: Value) {
        this.set_detail("value", value);
    }
}

#[natives("SyntaxError")]
impl SyntaxErrorMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        refuse_keywords(this, args)?;
        set_details(this, &["msg"], args.values);
        if let [_, place] = args.values {
            set_details(this, &["filename", "lineno", "offset", "text", "end_lineno", "end_offset"], &place.to_vec()?);
        }
        Ok(())
    }

    fn __str__(this: &Ref<Exception>) -> PyResult<String> {
        let message = this.detail("msg").or_else(|| this.args().first().cloned()).unwrap_or_default().to_str()?;
        let path = this.detail("filename").unwrap_or_default();
        let file = path.as_str().and_then(|path| path.rsplit('/').next());
        Ok(match (file, this.detail("lineno").and_then(|line| line.as_i64())) {
            (Some(file), Some(line)) => format!("{message} ({file}, line {line})"),
            (Some(file), None) => format!("{message} ({file})"),
            (None, Some(line)) => format!("{message} (line {line})"),
            (None, None) => message.to_string(),
        })
    }
}

const UNICODE_DETAILS: [&str; 5] = ["encoding", "object", "start", "end", "reason"];

/// A `UnicodeEncodeError` for a `str`, or a `UnicodeDecodeError` for `bytes`.
pub fn unicode_error(encoding: &str, object: Value, start: usize, end: usize, reason: &str) -> Ref<Exception> {
    let class = if object.as_str().is_some() { Exc::UnicodeEncodeError } else { Exc::UnicodeDecodeError };
    let args = Tuple::new([encoding.into_value(), object, start.into_value(), end.into_value(), reason.into_value()]);
    let exception = Exception::of(class.get(), args.clone());
    set_details(&exception, &UNICODE_DETAILS, &args);
    exception
}

#[natives("UnicodeError")]
impl UnicodeErrorMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        refuse_keywords(this, args)?;
        if args.values.len() != UNICODE_DETAILS.len() {
            bail!(TypeError, "function takes exactly 5 arguments ({} given)", args.values.len());
        }
        set_details(this, &UNICODE_DETAILS, args.values);
        Ok(())
    }

    fn __str__(this: &Ref<Exception>) -> PyResult<String> {
        let [encoding, object, start, end, reason] = UNICODE_DETAILS.map(|name| this.detail(name).unwrap_or_default());
        let (first, last) = (start.to_i64()?, end.to_i64()?.saturating_sub(1));
        let is_one = first == last && (0..object.len()?).contains(&first);
        let what = match (object.downcast::<Str>(), is_one) {
            (Some(text), true) => {
                let escape = ops::escape(text.char_at(first as usize).unwrap_or_default());
                format!("encode character '{escape}' in position {first}")
            }
            (Some(_), false) => format!("encode characters in position {first}-{last}"),
            (None, true) => format!("decode byte 0x{:02x} in position {first}", object.get_item(&start)?.to_i64()?),
            (None, false) => format!("decode bytes in position {first}-{last}"),
        };
        Ok(format!("'{}' codec can't {what}: {}", encoding.to_str()?, reason.to_str()?))
    }
}

#[natives("UnicodeTranslateError")]
impl TranslateErrorMethods {
    fn __init__(this: &Ref<Exception>, args: Args) -> PyResult<()> {
        refuse_keywords(this, args)?;
        if args.values.len() != 4 {
            bail!(TypeError, "function takes exactly 4 arguments ({} given)", args.values.len());
        }
        set_details(this, &UNICODE_DETAILS[1..], args.values);
        Ok(())
    }

    fn __str__(this: &Ref<Exception>) -> PyResult<String> {
        Ok(UnicodeErrorMethods::__str__(this)?.replacen("'None' codec can't encode", "can't translate", 1))
    }
}
