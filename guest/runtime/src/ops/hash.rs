//! Hashing. Numbers, `None` and tuples hash as in 64-bit CPython, since that decides the order of sets.

use crate::object::OBJECT;
use crate::prelude::*;

/// Numbers hash to their value modulo this prime.
pub const HASH_MODULUS: i64 = (1 << 61) - 1;

#[inline]
pub fn hash_int(value: i64) -> i64 {
    let hash = if value.unsigned_abs() < HASH_MODULUS as u64 { value } else { value % HASH_MODULUS };
    if hash == -1 { -2 } else { hash }
}

#[inline]
pub fn hash_identity(value: &Value) -> i64 {
    if value.is_none() { 0xFCA8_6420 } else { (value.bits() >> 3) as i64 }
}

/// The hash of a tuple with these items: xxHash's round over theirs.
#[inline]
pub fn hash_sequence(items: &[Value]) -> PyResult<i64> {
    const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
    let mut state = PRIMES[2];
    for item in items {
        let lane = (item.hash()? as u64).wrapping_mul(PRIMES[1]);
        state = state.wrapping_add(lane).rotate_left(31).wrapping_mul(PRIMES[0]);
    }
    let hash = state.wrapping_add(items.len() as u64 ^ PRIMES[2] ^ 3_527_539) as i64;
    Ok(if hash == -1 { 1_546_275_796 } else { hash })
}

impl Value {
    /// Python's `hash(self)`.
    #[inline(always)]
    pub fn hash(&self) -> PyResult<i64> {
        if let Some(text) = self.exact::<Str>() {
            Ok(text.hash().into())
        } else if let Some(number) = self.as_small_int() {
            Ok(hash_int(number))
        } else {
            self.hash_other()
        }
    }

    #[inline(never)]
    fn hash_other(&self) -> PyResult<i64> {
        let Some(tuple) = self.exact::<Tuple>() else { return self.hash_by_class() };
        let _nested = limits::nest(" while hashing")?;
        hash_sequence(tuple)
    }

    #[inline(never)]
    fn hash_by_class(&self) -> PyResult<i64> {
        if let Some(number) = self.as_small_float() {
            return Ok(crate::types::float::hash(number, self));
        }
        let class = self.class();
        if class.inherits(name!("__hash__"), &OBJECT) {
            return Ok(hash_identity(self));
        }
        let Some(method) = class.lookup(name!("__hash__")).filter(|method| !method.is_none()) else {
            bail!(TypeError, "unhashable type: '{}'", self.type_name());
        };
        let hash = method.call_as_method(self, Args::new(&[]))?;
        match hash.as_i64() {
            Some(hash) => Ok(if hash == -1 { -2 } else { hash }),
            None if hash.is_int() => hash.hash(),
            None => bail!(TypeError, "__hash__ method should return an integer"),
        }
    }
}
