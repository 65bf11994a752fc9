//! Python objects on their way into the sandbox.

use fuelbox::{BigInt, Value};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};

use super::helpers;
use crate::errors::InputError;
use crate::exit;

/// The library's own limit, which here also ends a value that contains itself.
const MAX_DEPTH: usize = 200;

/// The least that any value takes in the sandbox.
const WORD: u64 = 8;

/// `subject` names the value in an error. `max_bytes` ends a small object whose shared parts would unfold without end.
pub fn from_python(object: &Bound<'_, PyAny>, max_bytes: u64, subject: impl FnOnce() -> String) -> PyResult<Value> {
    convert(Reader { max_bytes, is_result: false }, object, subject)
}

/// The same for a tool's result, in which a named tuple keeps its names.
pub fn from_result(object: &Bound<'_, PyAny>, max_bytes: u64, subject: &str) -> PyResult<Value> {
    convert(Reader { max_bytes, is_result: true }, object, || subject.into())
}

fn convert(mut reader: Reader, object: &Bound<'_, PyAny>, subject: impl FnOnce() -> String) -> PyResult<Value> {
    let _converting = exit::begin_conversion(object.py());
    reader.read(object, 0).map_err(|fault| match fault {
        Fault::Unfit(reason) => InputError::new_err(format!("{} {reason}", subject())),
        Fault::Raised(error) => error,
    })
}

enum Fault {
    Unfit(String),
    Raised(PyErr),
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

struct Reader {
    max_bytes: u64,
    is_result: bool,
}

impl Reader {
    fn read(&mut self, object: &Bound<'_, PyAny>, depth: usize) -> Result<Value, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::Unfit(format!("contains itself, or nests more than {MAX_DEPTH} deep")));
        }
        self.take(WORD)?;
        Ok(if object.is_none() {
            Value::None
        } else if let Ok(truth) = object.cast_exact::<PyBool>() {
            Value::Bool(truth.is_true())
        } else if let Ok(number) = object.cast::<PyFloat>() {
            Value::Float(number.value())
        } else if let Some(number) = object.cast::<PyInt>().ok().and_then(|number| number.extract().ok()) {
            Value::Int(number)
        } else if let Ok(text) = object.cast::<PyString>() {
            let text = text.to_str().map_err(|_| Fault::Unfit("holds a string with a lone surrogate".into()))?;
            self.take(text.len() as u64)?;
            Value::Str(text.into())
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            self.take(bytes.as_bytes().len() as u64)?;
            Value::Bytes(bytes.as_bytes().into())
        } else if object.is_instance_of::<PyList>() {
            Value::List(self.items(object, depth)?)
        } else if object.is_exact_instance_of::<PyTuple>() || (object.is_instance_of::<PyTuple>() && !self.is_result) {
            Value::Tuple(self.items(object, depth)?)
        } else if let Ok(dict) = object.cast_exact::<PyDict>() {
            Value::Dict(self.entries(dict, depth)?)
        } else if object.is_instance_of::<PySet>() {
            Value::Set(self.items(object, depth)?)
        } else if object.is_instance_of::<PyFrozenSet>() {
            Value::FrozenSet(self.items(object, depth)?)
        } else {
            self.other(object, depth)?
        })
    }

    fn other(&mut self, object: &Bound<'_, PyAny>, depth: usize) -> Result<Value, Fault> {
        let py = object.py();
        let (kind, parts): (String, Bound<'_, PyAny>) =
            helpers(py)?.call_method1(intern!(py, "describe"), (object,))?.extract()?;
        Ok(match kind.as_str() {
            "plain" => self.read(&parts, depth)?,
            "items" => Value::List(self.items(&parts, depth)?),
            "int" => {
                self.take(parts.len()? as u64)?;
                BigInt::from_le_bytes(parts.cast::<PyBytes>().map_err(PyErr::from)?.as_bytes()).into()
            }
            "complex" => parts.extract().map(|(real, imaginary)| Value::Complex(real, imaginary))?,
            "decimal" => Value::Decimal(parts.extract()?),
            "date" => Value::Date(parts.extract()?),
            "time" => Value::Time(parts.extract()?),
            "datetime" => parts.extract().map(|(iso, zone)| Value::DateTime { iso, zone })?,
            "timedelta" => {
                parts.extract().map(|(days, seconds, microseconds)| Value::TimeDelta { days, seconds, microseconds })?
            }
            "dataclass" => {
                let (class, fields): (String, Vec<(String, Bound<'_, PyAny>)>) = parts.extract()?;
                let fields = fields.into_iter().map(|(name, field)| Ok((name, self.read(&field, depth + 1)?)));
                Value::Dataclass { class, fields: fields.collect::<Result<_, Fault>>()? }
            }
            "unfit" => return Err(Fault::Unfit(format!("holds {parts}"))),
            _ => return Err(Fault::Unfit(format!("holds a '{parts}' object, which cannot enter the sandbox"))),
        })
    }

    fn items(&mut self, collection: &Bound<'_, PyAny>, depth: usize) -> Result<Vec<Value>, Fault> {
        collection.try_iter()?.map(|item| self.read(&item?, depth + 1)).collect()
    }

    fn entries(&mut self, dict: &Bound<'_, PyDict>, depth: usize) -> Result<Vec<(Value, Value)>, Fault> {
        // A copy, since reading a value may let another thread change the dict.
        let entries: Vec<_> = dict.iter().collect();
        entries.iter().map(|(key, value)| Ok((self.read(key, depth + 1)?, self.read(value, depth + 1)?))).collect()
    }

    fn take(&mut self, bytes: u64) -> Result<(), Fault> {
        let too_large = || Fault::Unfit("is larger than the memory limit; raise limits.memory in the policy".into());
        self.max_bytes = self.max_bytes.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}
