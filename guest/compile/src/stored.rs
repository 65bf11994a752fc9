//! Code as bytes, for the library and for expressions that are compiled ahead of time.
//!
//! Fields follow each other in order, with numbers as variable-length integers. A child is preceded by its length,
//! so that loading can skip it.

use std::ops::Range;

use crate::bytecode::{
    Body, Child, Code, CodeKind, Comparison, Constant, Conversion, Delegation, Handler, Intrinsic, Mark, Op,
    Parameters, Reg, Region, ScopeKind, Span, Storage, Variable,
};
use crate::{Mention, Unit};

pub fn store(code: &Code) -> Vec<u8> {
    encode(code)
}

/// Decodes what [`store`] made, leaving children as [`Body::Stored`].
///
/// # Panics
/// If the bytes came from anywhere else.
pub fn load(mut bytes: &'static [u8]) -> Code {
    Code::read(&mut bytes)
}

pub fn store_unit(unit: &Unit) -> Vec<u8> {
    encode(unit)
}

/// As [`load`], for [`store_unit`].
pub fn load_unit(mut bytes: &'static [u8]) -> Unit {
    Unit::read(&mut bytes)
}

pub(crate) fn encode(value: &impl Stored) -> Vec<u8> {
    let mut out = Vec::new();
    value.write(&mut out);
    out
}

type Input = &'static [u8];

pub(crate) trait Stored {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Input) -> Self;
}

impl Stored for u8 {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn read(input: &mut Input) -> Self {
        let byte = input[0];
        *input = &input[1..];
        byte
    }
}

impl Stored for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn read(input: &mut Input) -> Self {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = u8::read(input);
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
    }
}

/// Stores each type as another.
macro_rules! converted {
    ($($name:ty as $inner:ty: $to:expr, $from:expr;)*) => {$(
        impl Stored for $name {
            fn write(&self, out: &mut Vec<u8>) {
                let to: fn($name) -> $inner = $to;
                to(*self).write(out);
            }

            fn read(input: &mut Input) -> Self {
                let from: fn($inner) -> $name = $from;
                from(Stored::read(input))
            }
        }
    )*};
}

converted! {
    bool as u8: u8::from, |value| value != 0;
    u16 as u64: u64::from, |value| value as u16;
    u32 as u64: u64::from, |value| value as u32;
    usize as u64: |value| value as u64, |value| value as usize;
    i64 as u64: |value| ((value << 1) ^ (value >> 63)) as u64, |value| (value >> 1) as i64 ^ -((value & 1) as i64);
    i32 as i64: i64::from, |value| value as i32;
    i16 as i64: i64::from, |value| value as i16;
    f64 as u64: |value| value.to_bits().swap_bytes(), |value| f64::from_bits(value.swap_bytes());
    Reg as usize: Reg::index, Reg::new;
}

fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().write(out);
    out.extend_from_slice(bytes);
}

fn read_bytes(input: &mut Input) -> Input {
    let length = usize::read(input);
    let (bytes, rest) = input.split_at(length);
    *input = rest;
    bytes
}

impl Stored for String {
    fn write(&self, out: &mut Vec<u8>) {
        write_bytes(self.as_bytes(), out);
    }

    fn read(input: &mut Input) -> Self {
        str::from_utf8(read_bytes(input)).expect("stored text is UTF-8").to_owned()
    }
}

impl Stored for Body {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Compiled(code) => write_bytes(&store(code), out),
            Self::Stored(bytes) => write_bytes(bytes, out),
        }
    }

    fn read(input: &mut Input) -> Self {
        Self::Stored(read_bytes(input))
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Input) -> Self {
        (0..usize::read(input)).map(|_| T::read(input)).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Input) -> Self {
        bool::read(input).then(|| T::read(input))
    }
}

macro_rules! structs {
    ($($name:ty { $($field:ident)* })*) => {$(
        impl Stored for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Input) -> Self {
                Self { $($field: Stored::read(input)),* }
            }
        }
    )*};
}

structs! {
    Code {
        name qualified_name doc kind scope position parameters register_count
        ops spans constants names sites regions variables children
    }
    Parameters { positional positional_only keyword_only star_args star_keywords }
    Variable { name reg storage live }
    Range<u32> { start end }
    Region { start handler handling }
    Handler { target exception }
    Span { start end focus_start focus_end plain }
    Child { captures body }
    Unit { code mentions }
    Mention { name at is_function }
}

/// Stores a variant's position in the list given here, then its fields.
macro_rules! enums {
    ($($name:ident { $($variant:ident $({ $($field:ident)* })? $(($single:ident))?)* })*) => {$(
        const _: () = {
            #[derive(Clone, Copy)]
            enum Tag { $($variant),* }

            impl Stored for $name {
                fn write(&self, out: &mut Vec<u8>) {
                    match self {$(
                        Self::$variant $({ $($field),* })? $(($single))? => {
                            out.push(Tag::$variant as u8);
                            $($($field.write(out);)*)?
                            $($single.write(out);)?
                        }
                    )*}
                }

                fn read(input: &mut Input) -> Self {
                    const TAGS: &[Tag] = &[$(Tag::$variant),*];
                    match TAGS[usize::from(u8::read(input))] {$(
                        Tag::$variant => {
                            $(let $single = Stored::read(input);)?
                            Self::$variant $({ $($field: Stored::read(input)),* })? $(($single))?
                        }
                    )*}
                }
            }
        };
    )*};
}

enums! {
    CodeKind { Plain Generator Coroutine AsyncGenerator }
    ScopeKind { Module Namespace Function }
    Storage { Register Cell Free }
    Comparison { Lt Le Eq Ne Gt Ge }
    Conversion { None Str Repr Ascii }
    Delegation { YieldFrom Await }
    Mark { Call Line Leave Pause Proceed }
    Constant {
        None Ellipsis Bool(value) Int(value) BigInt { digits radix } Float(value) Imaginary(value)
        Str(text) Bytes(bytes) Tuple(items) FrozenSet(items)
    }
    Intrinsic {
        AssertionError StopAsyncIteration BuildClass Import ImportFrom ImportStar Annotations ContextMethods
        ExceptionInfo AsyncIter AsyncNext Iter SequenceLength MappingLength MatchKeys MatchRest MatchClass SplitGroup
        MergeGroups TypeParameter TypeAlias GenericBase
    }
    Op {
        Copy { dst src } Move { dst src } Clear { reg } LoadConst { dst index } LoadInt { dst value }
        LoadBool { value dst } LoadNone { dst } LoadIntrinsic { intrinsic dst } CheckBound { reg name }
        MakeCell { reg } LoadCell { is_free dst cell name } StoreCell { cell src } ClearCell { cell }
        LoadGlobal { dst site } StoreGlobal { src site } DeleteGlobal { site } TryName { dst namespace site }
        StoreName { namespace src site } DeleteName { namespace site } GetAttr { dst obj site }
        SetAttr { obj src site } DeleteAttr { obj site } GetItem { dst obj key } GetItemInt { dst obj index }
        GetItemConst { dst obj key } GetSlice { dst obj bounds } SetItem { obj key src } DeleteItem { obj key }
        Add { in_place dst a b } Sub { in_place dst a b } Mul { in_place dst a b } TrueDiv { in_place dst a b }
        FloorDiv { in_place dst a b } Mod { in_place dst a b } Pow { in_place dst a b } MatMul { in_place dst a b }
        And { in_place dst a b } Or { in_place dst a b } Xor { in_place dst a b } Shl { in_place dst a b }
        Shr { in_place dst a b } AddInt { in_place dst a b } SubInt { in_place dst a b } MulInt { in_place dst a b }
        AndInt { in_place dst a b } FloorDivInt { in_place dst a b } ModInt { in_place dst a b }
        ShrInt { in_place dst a b } Negative { dst src } Positive { dst src } Invert { dst src } Not { dst src }
        Compare { comparison dst a b } Is { negated dst a b } In { negated dst a b } Jump { offset }
        JumpIf { when src offset } JumpIfNone { when src offset } JumpIfBound { when src offset }
        JumpIfLt { when a b offset } JumpIfLe { when a b offset } JumpIfEq { when a b offset }
        JumpIfNe { when a b offset } JumpIfGt { when a b offset } JumpIfGe { when a b offset }
        JumpIfLtInt { when a b offset } JumpIfLeInt { when a b offset } JumpIfEqInt { when a b offset }
        JumpIfNeInt { when a b offset } JumpIfGtInt { when a b offset } JumpIfGeInt { when a b offset }
        JumpIfIs { when a b offset } JumpIfIn { when a b offset } JumpIfCaught { when a b offset }
        GetIter { iter src } ForNext { dst iter offset } UnpackPair { consume first second src }
        Unpack { first src count } UnpackStar { before first src after } BuildList { dst first count }
        BuildTuple { dst first count } BuildSet { dst first count } BuildDict { dst first count }
        BuildSlice { dst first } BuildString { dst first count } ListAppend { list src } ListExtend { list src }
        ListToTuple { dst list } SetAdd { set src } SetUpdate { set src } DictInsert { dict key value }
        DictUpdate { dict src } MergeKeywords { dict src callee } Format { conversion dst src }
        FormatWith { conversion dst src spec } MakeFunction { has_parts dst child parts }
        Call { count dst base keywords } LoadMethod { base obj site } CallMethod { count dst base keywords }
        CallSpread { dst base } Return { src } ReturnNone Yield { dst src } GetDelegate { delegation dst src }
        Delegate { dst iter } Raise { src } RaiseFrom { src cause } RaiseHandled Reraise { src }
        Mark { mark place } GetField { dst obj site }
    }
}
