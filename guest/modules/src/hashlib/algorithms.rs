//! The hash algorithms behind one interface.

use sha2::Digest;
use shake::{ExtendableOutput, Update};

/// A hash in progress.
pub trait State {
    fn absorb(&mut self, data: &[u8]);

    /// Only an algorithm of extendable output heeds the length.
    fn output(&self, length: usize) -> Vec<u8>;

    fn fork(&self) -> Box<dyn State>;
}

macro_rules! states {
    ($($type:ty),+: $absorb:expr, $output:expr) => { $(
        impl State for $type {
            fn absorb(&mut self, data: &[u8]) {
                let absorb: fn(&mut Self, &[u8]) = $absorb;
                absorb(self, data);
            }

            fn output(&self, length: usize) -> Vec<u8> {
                let output: fn(&Self, usize) -> Vec<u8> = $output;
                output(self, length)
            }

            fn fork(&self) -> Box<dyn State> {
                Box::new(self.clone())
            }
        }
    )+ };
}

states!(
    md5::Md5, sha1::Sha1, sha2::Sha224, sha2::Sha256, sha2::Sha384, sha2::Sha512, sha2::Sha512_224, sha2::Sha512_256,
    sha3::Sha3_224, sha3::Sha3_256, sha3::Sha3_384, sha3::Sha3_512:
    |state, data| Digest::update(state, data),
    |state, _| state.clone().finalize().to_vec()
);
states!(shake::Shake128, shake::Shake256: Update::update, |state, length| {
    let mut output = vec![0; length];
    state.clone().finalize_xof_into(&mut output);
    output
});
states!(
    blake2b_simd::State, blake2s_simd::State:
    |state, data| _ = state.update(data),
    |state, _| state.finalize().as_bytes().to_vec()
);

pub struct Algorithm {
    pub name: &'static str,
    /// 0 if the caller chooses.
    pub digest_size: usize,
    pub block_size: usize,
    pub start: fn() -> Box<dyn State>,
}

const fn algorithm<T: State + Default + 'static>(
    name: &'static str,
    digest_size: usize,
    block_size: usize,
) -> Algorithm {
    Algorithm { name, digest_size, block_size, start: || Box::new(T::default()) }
}

pub static ALGORITHMS: [Algorithm; 16] = [
    algorithm::<md5::Md5>("md5", 16, 64),
    algorithm::<sha1::Sha1>("sha1", 20, 64),
    algorithm::<sha2::Sha224>("sha224", 28, 64),
    algorithm::<sha2::Sha256>("sha256", 32, 64),
    algorithm::<sha2::Sha384>("sha384", 48, 128),
    algorithm::<sha2::Sha512>("sha512", 64, 128),
    algorithm::<sha2::Sha512_224>("sha512_224", 28, 128),
    algorithm::<sha2::Sha512_256>("sha512_256", 32, 128),
    algorithm::<sha3::Sha3_224>("sha3_224", 28, 144),
    algorithm::<sha3::Sha3_256>("sha3_256", 32, 136),
    algorithm::<sha3::Sha3_384>("sha3_384", 48, 104),
    algorithm::<sha3::Sha3_512>("sha3_512", 64, 72),
    algorithm::<shake::Shake128>("shake_128", 0, 168),
    algorithm::<shake::Shake256>("shake_256", 0, 136),
    algorithm::<blake2b_simd::State>("blake2b", 64, 128),
    algorithm::<blake2s_simd::State>("blake2s", 32, 64),
];

impl Algorithm {
    /// Also knows spellings such as `SHA-256`.
    pub fn named(name: &str) -> Option<&'static Self> {
        fn essence(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|byte| !b"-_/".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        ALGORITHMS.iter().find(|algorithm| essence(algorithm.name).eq(essence(name)))
    }

    fn hash(&self, mut state: Box<dyn State>, data: &[u8]) -> Vec<u8> {
        state.absorb(data);
        state.output(self.digest_size)
    }

    /// PBKDF2 (RFC 8018) over HMAC (RFC 2104). The algorithm has a fixed digest size.
    pub fn derive_key(&self, password: &[u8], salt: &[u8], iterations: u64, length: usize) -> Vec<u8> {
        let mut key =
            if password.len() > self.block_size { self.hash((self.start)(), password) } else { password.to_vec() };
        key.resize(self.block_size, 0);
        let [inner, outer] = [0x36, 0x5C].map(|pad| {
            let mut state = (self.start)();
            state.absorb(&key.iter().map(|byte| byte ^ pad).collect::<Vec<_>>());
            state
        });
        let sign = |message: &[u8]| self.hash(outer.fork(), &self.hash(inner.fork(), message));
        let mut derived = vec![0; length];
        for (block, number) in derived.chunks_mut(self.digest_size).zip(1u32..) {
            let mut link = [salt, &number.to_be_bytes()].concat();
            for _ in 0..iterations {
                link = sign(&link);
                block.iter_mut().zip(&link).for_each(|(byte, mask)| *byte ^= mask);
            }
        }
        derived
    }
}
