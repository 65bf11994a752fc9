//! `binascii`. Base64 is decoded here because no crate is lenient in the way that Python is.

use fuelbox_runtime::native::Place;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes, hex};

pub static BINASCII: ModuleDef = ModuleDef::new("binascii").functions(&[Functions::TABLE]).setup(|module| {
    if ERROR.non_none().is_none() {
        ERROR.set(Exc::ValueError.derive("binascii", "Error")?);
    }
    module.define("Error", ERROR.get());
    module.define("Incomplete", Exc::Exception.derive("binascii", "Incomplete")?);
    Ok(())
});

static ERROR: Global<Slot> = Global::new(Slot::new(Value::NONE));

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const SEXTETS: [Option<u8>; 256] = {
    let (mut table, mut sextet) = ([None; 256], 0);
    while sextet < 64 {
        table[ALPHABET[sextet] as usize] = Some(sextet as u8);
        sextet += 1;
    }
    table
};

fn fail<T>(message: &str) -> PyResult<T> {
    Err(Raised::of_class(&ERROR.get(), message))
}

/// Bytes, or a `str` of ASCII.
struct Ascii<'a>(Buffer<'a>);

impl<'a> FromValue<'a> for Ascii<'a> {
    fn from_value(value: &'a Value, _: Place) -> PyResult<Self> {
        match value.downcast::<Str>() {
            Some(text) if text.is_ascii() => Ok(Self(Buffer::Fixed(text.as_bytes()))),
            Some(_) => bail!(ValueError, "string argument should contain only ASCII characters"),
            None => Buffer::try_of(value)?.map(Self).ok_or_else(|| {
                error!(TypeError, "argument should be bytes, buffer or ASCII string, not '{}'", value.type_name())
            }),
        }
    }
}

/// Up to three bytes as four groups of six bits.
#[inline]
fn to_sextets(bytes: &[u8]) -> [u8; 4] {
    let bits = (0..3).fold(0, |bits, at| bits << 8 | u32::from(bytes.get(at).copied().unwrap_or(0)));
    [18, 12, 6, 0].map(|shift| (bits >> shift & 63) as u8)
}

/// Packs groups of six bits into bytes.
#[derive(Default)]
struct Packer {
    bytes: Vec<u8>,
    bits: u32,
    count: usize,
}

impl Packer {
    #[inline]
    fn push(&mut self, sextet: u8) {
        self.bits = self.bits << 6 | u32::from(sextet);
        let place = self.count % 4;
        if place > 0 {
            self.bytes.push((self.bits >> (6 - 2 * place)) as u8);
        }
        self.count += 1;
    }
}

fn decode_base64(data: &[u8], strict: bool) -> PyResult<Vec<u8>> {
    let (mut packer, mut padding) = (Packer::default(), 0);
    for &byte in data {
        let place = packer.count % 4;
        match SEXTETS[usize::from(byte)] {
            Some(_) if strict && padding > 0 && place + padding == 4 => return fail("Excess data after padding"),
            Some(_) if strict && padding > 0 => return fail("Discontinuous padding not allowed"),
            Some(sextet) => {
                packer.push(sextet);
                padding = 0;
            }
            None if byte == b'=' && (!strict || (place >= 2 && place + padding < 4)) => padding += 1,
            None if !strict => {}
            None if byte != b'=' => return fail("Only base64 data is allowed"),
            None if place == 1 => break,
            None if packer.count == 0 => return fail("Leading padding not allowed"),
            None => return fail("Excess padding not allowed"),
        }
    }
    match packer.count % 4 {
        1 => fail(&format!(
            "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
            packer.count
        )),
        place if place > 0 && place + padding < 4 => fail("Incorrect padding"),
        _ => Ok(packer.bytes),
    }
}

#[natives]
impl Functions {
    fn b2a_base64(
        data: Buffer,
        #[keyword]
        #[default(true)]
        newline: bool,
    ) -> Ref<Bytes> {
        let mut text = Vec::with_capacity(data.len().div_ceil(3) * 4 + usize::from(newline));
        for chunk in data.chunks(3) {
            let mut group = to_sextets(chunk).map(|sextet| ALPHABET[usize::from(sextet)]);
            group.iter_mut().skip(chunk.len() + 1).for_each(|unused| *unused = b'=');
            text.extend(group);
        }
        text.extend(newline.then_some(b'\n'));
        Bytes::new(text)
    }

    fn a2b_base64(
        data: Ascii,
        #[keyword]
        #[default(false)]
        strict_mode: bool,
    ) -> PyResult<Ref<Bytes>> {
        decode_base64(&data.0, strict_mode).map(Bytes::new)
    }

    fn hexlify(#[named] data: Buffer, sep: Maybe<&Value>, #[default(1)] bytes_per_sep: i64) -> PyResult<Ref<Bytes>> {
        hex::encode(&data, sep.0, bytes_per_sep).map(Bytes::new)
    }

    fn b2a_hex(#[named] data: Buffer, sep: Maybe<&Value>, #[default(1)] bytes_per_sep: i64) -> PyResult<Ref<Bytes>> {
        Self::hexlify(data, sep, bytes_per_sep)
    }

    fn unhexlify(hexstr: Ascii) -> PyResult<Ref<Bytes>> {
        let (pairs, []) = hexstr.0.as_chunks() else { return fail("Odd-length string") };
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let bytes: Option<Vec<_>> =
            pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect();
        bytes.map_or_else(|| fail("Non-hexadecimal digit found"), |bytes| Ok(Bytes::new(bytes)))
    }

    fn a2b_hex(hexstr: Ascii) -> PyResult<Ref<Bytes>> {
        Self::unhexlify(hexstr)
    }

    fn b2a_uu(
        data: Buffer,
        #[keyword]
        #[default(false)]
        backtick: bool,
    ) -> PyResult<Ref<Bytes>> {
        if data.len() > 45 {
            return fail("At most 45 bytes at once");
        }
        let sextets = std::iter::once(data.len() as u8).chain(data.chunks(3).flat_map(to_sextets));
        let line = sextets.map(|sextet| if sextet == 0 && backtick { b'`' } else { b' ' + sextet });
        Ok(Bytes::new(line.chain([b'\n']).collect::<Vec<_>>()))
    }

    fn a2b_uu(data: Ascii) -> PyResult<Ref<Bytes>> {
        let sextet = |byte: u8| byte.wrapping_sub(b' ') & 63;
        let mut rest = data.0.iter().copied();
        let len = rest.next().map_or(0, sextet).into();
        let mut packer = Packer::default();
        while packer.bytes.len() < len {
            match rest.next() {
                None | Some(b'\n' | b'\r') => packer.push(0),
                Some(byte @ b' '..=b'`') => packer.push(sextet(byte)),
                Some(_) => return fail("Illegal char"),
            }
        }
        if !rest.all(|byte| matches!(byte, b' ' | b'`' | b'\n' | b'\r')) {
            return fail("Trailing garbage");
        }
        Ok(Bytes::new(packer.bytes))
    }

    fn crc32(data: Buffer, #[default(0)] crc: i64) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(crc as u32);
        hasher.update(&data);
        hasher.finalize()
    }

    fn crc_hqx(data: Buffer, crc: i64) -> u16 {
        let shift = |crc: u16, _| crc << 1 ^ if crc & 0x8000 == 0 { 0 } else { 0x1021 };
        data.iter().fold(crc as u16, |crc, &byte| (0..8).fold(crc ^ u16::from(byte) << 8, shift))
    }
}
