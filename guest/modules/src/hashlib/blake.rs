//! The BLAKE2 classes, which take parameters.

use std::cell::RefCell;

use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::Buffer;

use super::{HASH, Hash, algorithm};

fn ranged<T: TryFrom<i64>>(value: i64, name: &str, least: i64, most: i64, unit: &str) -> PyResult<T> {
    let accepted = T::try_from(value).ok().filter(|_| (least..=most).contains(&value));
    accepted.ok_or_else(|| error!(ValueError, "{name} must be between {least} and {most}{unit}"))
}

fn at_most<'a>(bytes: &'a Maybe<Buffer<'_>>, name: &str, most: usize) -> PyResult<&'a [u8]> {
    let bytes = bytes.0.as_deref().unwrap_or_default();
    if bytes.len() > most {
        bail!(ValueError, "maximum {name} length is {most} bytes");
    }
    Ok(bytes)
}

macro_rules! blake {
    ($class:ident, $table:ident, $name:tt, $library:ident, $size:tt, $offset_bits:tt) => {
        pub(super) static $class: ClassDef =
            ClassDef::new::<Hash>(concat!("_blake2.", $name)).base(&HASH).methods(&[$table::TABLE]).setup(|class| {
                class.define("MAX_DIGEST_SIZE", $size);
                class.define("MAX_KEY_SIZE", $size);
                class.define("SALT_SIZE", $size / 4);
                class.define("PERSON_SIZE", $size / 4);
            });

        #[natives($name)]
        impl $table {
            fn __new__(
                class: &Ref<Class>,
                #[named] data: Maybe<&Value>,
                #[keyword]
                #[default($size)]
                digest_size: i64,
                key: Maybe<Buffer<'_>>,
                salt: Maybe<Buffer<'_>>,
                person: Maybe<Buffer<'_>>,
                #[default(1)] fanout: i64,
                #[default(1)] depth: i64,
                #[default(0)] leaf_size: i64,
                #[default(0)] node_offset: i64,
                #[default(0)] node_depth: i64,
                #[default(0)] inner_size: i64,
                #[default(false)] last_node: bool,
                _usedforsecurity: Option<bool>,
            ) -> PyResult<Ref<Hash>> {
                let digest_size = ranged(digest_size, "digest_size", 1, $size, " bytes")?;
                let state = $library::Params::new()
                    .hash_length(digest_size)
                    .key(at_most(&key, "key", $size)?)
                    .salt(at_most(&salt, "salt", $size / 4)?)
                    .personal(at_most(&person, "person", $size / 4)?)
                    .fanout(ranged(fanout, "fanout", 0, 255, "")?)
                    .max_depth(ranged(depth, "depth", 1, 255, "")?)
                    .max_leaf_length(ranged(leaf_size, "leaf_size", 0, u32::MAX.into(), "")?)
                    .node_offset(ranged(node_offset, "node_offset", 0, i64::MAX >> (63 - $offset_bits), "")?)
                    .node_depth(ranged(node_depth, "node_depth", 0, 255, "")?)
                    .inner_hash_length(ranged(inner_size, "inner_size", 0, $size, "")?)
                    .last_node(last_node)
                    .to_state();
                let hash = Hash { algorithm: algorithm($name)?, digest_size, state: RefCell::new(Box::new(state)) };
                data.0.map_or(Ok(()), |data| hash.absorb(data))?;
                class.instantiate(hash)
            }
        }
    };
}

blake!(BLAKE2B, Blake2bMethods, "blake2b", blake2b_simd, 64, 63);
blake!(BLAKE2S, Blake2sMethods, "blake2s", blake2s_simd, 32, 48);
