//! `struct`.

mod layout;
pub mod scalar;

use std::cell::Cell;

use fuelbox_runtime::native::Place;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};
use fuelbox_runtime::types::memoryview::MemoryView;
use fuelbox_runtime::types::slice::SLICE;
use layout::Layout;

use crate::module_error::ModuleError;

pub static STRUCT_MODULE: ModuleDef = ModuleDef::new("struct")
    .functions(&[StructFunctions::TABLE])
    .classes(&[&STRUCT])
    .setup(|module| ERROR.define(module));

static ERROR: ModuleError = ModuleError::new();

/// The buffer flag that asks for plain bytes to write to.
const WRITABLE: i64 = 1;

/// The format of the last call, since loops repeat one.
static LATEST: Global<Slot> = Global::new(Slot::new(Value::NONE));

#[derive(Trace)]
struct Struct {
    format: String,
    #[untraced]
    layout: Layout,
}

payload!(Struct, STRUCT);

static STRUCT: ClassDef = ClassDef::new::<Struct>("_struct.Struct").subclassable().methods(&[StructMethods::TABLE]);

impl Struct {
    fn parse(format: &Value) -> PyResult<Self> {
        let format = match (format.as_str(), format.downcast::<Bytes>()) {
            (Some(text), _) => text.to_owned(),
            (_, Some(bytes)) => String::from_utf8_lossy(bytes).into_owned(),
            _ => bail!(TypeError, "Struct() argument 1 must be a str or bytes object, not {}", format.type_name()),
        };
        Ok(Self { layout: Layout::parse(&format)?, format })
    }

    /// Where a record starts in a buffer of this length, if it fits.
    fn locate(&self, offset: i64, length: usize, caller: &str, verb: &str) -> PyResult<usize> {
        let (size, start) = (self.layout.size, if offset < 0 { offset + length as i64 } else { offset });
        let complaint = if offset < 0 && size > offset.unsigned_abs() {
            let lack = if verb == "pack" { "no space" } else { "not enough data" };
            format!("{lack} to {verb} {size} bytes at offset {offset}")
        } else if start < 0 {
            format!("offset {offset} out of range for {length}-byte buffer")
        } else if start as u64 + size > length as u64 {
            format!(
                "{caller} requires a buffer of at least {} bytes for {verb}ing {size} bytes at offset {start} \
                 (actual buffer size is {length})",
                start as u64 + size
            )
        } else {
            return Ok(start as usize);
        };
        Err(ERROR.raise(&complaint))
    }
}

/// The first parameter of the module's functions.
struct Format(Ref<Struct>);

impl FromValue<'_> for Format {
    fn from_value(format: &Value, _: Place) -> PyResult<Self> {
        if let Some(latest) = LATEST.get().downcast::<Struct>().filter(|latest| format.as_str() == Some(&latest.format))
        {
            return Ok(Self(latest.clone()));
        }
        let parsed = Ref::new(Struct::parse(format)?);
        LATEST.set(parsed.to_value());
        Ok(Self(parsed))
    }
}

#[natives("Struct")]
impl StructMethods {
    fn __new__(class: &Ref<Class>, #[named] format: &Value) -> PyResult<Ref<Struct>> {
        class.instantiate(Struct::parse(format)?)
    }

    fn __repr__(this: &Ref<Struct>) -> PyResult<String> {
        Ok(format!("{}({})", this.as_value().class().name(), this.format.as_str().into_value().repr()?))
    }

    #[getter]
    fn format(this: &Ref<Struct>) -> &str {
        &this.format
    }

    #[getter]
    fn size(this: &Ref<Struct>) -> u64 {
        this.layout.size
    }

    fn pack(this: &Ref<Struct>, values: &[Value]) -> PyResult<Ref<Bytes>> {
        this.layout.pack(values, "pack").map(Bytes::new)
    }

    fn pack_into(this: &Ref<Struct>, buffer: &Value, offset: i64, values: &[Value]) -> PyResult<()> {
        let packed = this.layout.pack(values, "pack_into")?;
        let view = match MemoryView::exported_by(buffer, WRITABLE)? {
            None => error::ignoring(Exc::TypeError, MemoryView::of(buffer))?,
            exported => exported,
        };
        let view = match view.map(Value::from) {
            Some(view) if !view.get_attr(name!("readonly"))?.is_true()? => view,
            _ => bail!(TypeError, "argument must be read-write bytes-like object, not {}", buffer.type_name()),
        };
        let start = this.locate(offset, view.len()? as usize, "pack_into", "pack")?;
        let span = SLICE.get().into_value().call2(&start.into_value(), &(start + packed.len()).into_value())?;
        view.set_item(&span, Bytes::new(packed).into())
    }

    fn unpack(this: &Ref<Struct>, buffer: Buffer<'_>) -> PyResult {
        if buffer.len() as u64 != this.layout.size {
            return Err(ERROR.raise(&format!("unpack requires a buffer of {} bytes", this.layout.size)));
        }
        Ok(this.layout.unpack(&buffer))
    }

    fn unpack_from(this: &Ref<Struct>, #[named] buffer: Buffer<'_>, #[default(0)] offset: i64) -> PyResult {
        Ok(this.layout.unpack(&buffer[this.locate(offset, buffer.len(), "unpack_from", "unpack")?..]))
    }

    fn iter_unpack(this: &Ref<Struct>, buffer: Buffer<'_>) -> PyResult {
        let size = this.layout.size;
        if size == 0 {
            return Err(ERROR.raise("cannot iteratively unpack with a struct of length 0"));
        } else if !(buffer.len() as u64).is_multiple_of(size) {
            return Err(ERROR.raise(&format!("iterative unpacking requires a buffer of a multiple of {size} bytes")));
        }
        Ok(Ref::new(Records { format: this.clone(), packed: buffer.to_vec(), position: Cell::new(0) }).into())
    }
}

#[derive(Trace)]
struct Records {
    format: Ref<Struct>,
    #[untraced]
    packed: Vec<u8>,
    position: Cell<usize>,
}

payload!(Records, RECORDS);

static RECORDS: ClassDef = ClassDef::iterator::<Records>("_struct.unpack_iterator");

impl NativeIterator for Records {
    fn next(&self) -> PyResult<Option<Value>> {
        let rest = &self.packed[self.position.get()..];
        Ok((!rest.is_empty()).then(|| {
            self.position.set(self.position.get() + self.format.layout.size as usize);
            self.format.layout.unpack(rest)
        }))
    }
}

#[natives]
impl StructFunctions {
    fn calcsize(format: Format) -> u64 {
        format.0.layout.size
    }

    fn pack(format: Format, values: &[Value]) -> PyResult<Ref<Bytes>> {
        StructMethods::pack(&format.0, values)
    }

    fn pack_into(format: Format, buffer: &Value, offset: i64, values: &[Value]) -> PyResult<()> {
        StructMethods::pack_into(&format.0, buffer, offset, values)
    }

    fn unpack(format: Format, buffer: Buffer<'_>) -> PyResult {
        StructMethods::unpack(&format.0, buffer)
    }

    fn unpack_from(format: Format, #[named] buffer: Buffer<'_>, #[default(0)] offset: i64) -> PyResult {
        StructMethods::unpack_from(&format.0, buffer, offset)
    }

    fn iter_unpack(format: Format, buffer: Buffer<'_>) -> PyResult {
        StructMethods::iter_unpack(&format.0, buffer)
    }
}
