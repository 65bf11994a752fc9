//! `hashlib`.

mod algorithms;
mod blake;

use std::cell::RefCell;

use algorithms::{ALGORITHMS, Algorithm, State};
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::bytes::{Buffer, Bytes};

pub static HASHLIB: ModuleDef = ModuleDef::new("hashlib")
    .functions(&[Constructors::TABLE, HashFunctions::TABLE])
    .classes(&[&blake::BLAKE2B, &blake::BLAKE2S])
    .setup(|module| {
        let (available, guaranteed) =
            (fuelbox_runtime::types::set::Set::new(), fuelbox_runtime::types::set::Set::new());
        for Algorithm { name, .. } in &ALGORITHMS {
            available.add(name.into_value())?;
            if !name.starts_with("sha512_") {
                guaranteed.add(name.into_value())?;
            }
        }
        module.define("algorithms_available", available);
        module.define("algorithms_guaranteed", guaranteed);
        Ok(())
    });

#[derive(Trace)]
struct Hash {
    algorithm: &'static Algorithm,
    digest_size: usize,
    #[untraced]
    state: RefCell<Box<dyn State>>,
}

payload!(Hash, HASH);

static HASH: ClassDef = ClassDef::new::<Hash>("_hashlib.HASH").methods(&[HashMethods::TABLE]);

impl Hash {
    fn start(algorithm: &'static Algorithm) -> Self {
        Self { algorithm, digest_size: algorithm.digest_size, state: RefCell::new((algorithm.start)()) }
    }

    fn absorb(&self, data: &Value) -> PyResult<()> {
        match Buffer::try_of(data)? {
            Some(data) => self.state.borrow_mut().absorb(&data),
            None if data.as_str().is_some() => bail!(TypeError, "Strings must be encoded before hashing"),
            None => bail!(TypeError, "object supporting the buffer API required"),
        }
        Ok(())
    }

    fn output(&self, length: Option<i64>, method: &str) -> PyResult<Vec<u8>> {
        let length = match (self.digest_size, length) {
            (0, None) => bail!(TypeError, "{method}() missing required argument 'length' (pos 1)"),
            (0, Some(..0)) => bail!(ValueError, "negative digest length"),
            (0, Some(length)) => limits::check_size(length as u64, 3),
            (size, None) => size,
            (_, Some(_)) => bail!(TypeError, "HASH.{method}() takes no arguments (1 given)"),
        };
        Ok(self.state.borrow().output(length))
    }
}

fn algorithm(name: &str) -> PyResult<&'static Algorithm> {
    Algorithm::named(name).ok_or_else(|| error!(ValueError, "unsupported hash type {name}"))
}

fn hash_of(name: &str, data: Option<&Value>) -> PyResult {
    let hash = Hash::start(algorithm(name)?);
    data.map_or(Ok(()), |data| hash.absorb(data))?;
    Ok(Ref::new(hash).into())
}

#[natives("HASH")]
impl HashMethods {
    fn update(this: &Ref<Hash>, data: &Value) -> PyResult<()> {
        this.absorb(data)
    }

    fn digest(this: &Ref<Hash>, #[named] length: Maybe<i64>) -> PyResult<Ref<Bytes>> {
        this.output(length.0, "digest").map(Bytes::new)
    }

    fn hexdigest(this: &Ref<Hash>, #[named] length: Maybe<i64>) -> PyResult<String> {
        let digits = this.output(length.0, "hexdigest")?.into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
        Ok(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect())
    }

    fn copy(this: &Ref<Hash>) -> PyResult<Ref<Hash>> {
        let state = RefCell::new(this.state.borrow().fork());
        this.as_value().class().instantiate(Hash { state, ..**this })
    }

    fn __repr__(this: &Ref<Hash>) -> String {
        format!("<{} {} object @ {:#x}>", this.algorithm.name, this.as_value().type_name(), this.as_value().bits())
    }

    #[getter]
    fn name(this: &Ref<Hash>) -> &'static str {
        this.algorithm.name
    }

    #[getter]
    fn digest_size(this: &Ref<Hash>) -> usize {
        this.digest_size
    }

    #[getter]
    fn block_size(this: &Ref<Hash>) -> usize {
        this.algorithm.block_size
    }
}

macro_rules! constructors {
    ($($name:ident)*) => {
        #[natives]
        impl Constructors {
            $(fn $name(
                #[named] data: Maybe<&Value>,
                #[keyword] _usedforsecurity: Option<bool>,
                string: Maybe<&Value>,
            ) -> PyResult {
                hash_of(stringify!($name), data.0.or(string.0))
            })*
        }
    };
}

constructors!(md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512 shake_128 shake_256);

#[natives]
impl HashFunctions {
    #[name("new")]
    fn by_name(name: &str, args: Args) -> PyResult {
        match algorithm(name)?.name {
            "blake2b" => blake::BLAKE2B.get().into_value().call_with(args),
            "blake2s" => blake::BLAKE2S.get().into_value().call_with(args),
            name => {
                let mut data = args.positional().iter().collect::<Vec<_>>();
                for (keyword, value) in args.keywords() {
                    match keyword.as_str().unwrap_or_default() {
                        "data" | "string" => data.push(value),
                        "usedforsecurity" => {}
                        other => bail!(TypeError, "new() got an unexpected keyword argument '{other}'"),
                    }
                }
                if data.len() > 1 {
                    bail!(TypeError, "new() takes at most 2 positional arguments ({} given)", data.len() + 1);
                }
                hash_of(name, data.pop())
            }
        }
    }

    fn pbkdf2_hmac(
        #[named] hash_name: &str,
        password: Buffer<'_>,
        salt: Buffer<'_>,
        iterations: i64,
        dklen: Option<i64>,
    ) -> PyResult<Ref<Bytes>> {
        let algorithm = algorithm(hash_name)?;
        let length = dklen.unwrap_or(algorithm.digest_size as i64);
        if algorithm.digest_size == 0 {
            bail!(ValueError, "unsupported hash type {hash_name}");
        } else if iterations < 1 {
            bail!(ValueError, "iteration value must be greater than 0.");
        } else if length < 1 {
            bail!(ValueError, "key length must be greater than 0.");
        }
        Ok(Bytes::new(algorithm.derive_key(&password, &salt, iterations as u64, limits::check_size(length as u64, 1))))
    }

    fn file_digest(file: &Value, digest: &Value) -> PyResult {
        let hash = digest.as_str().map_or_else(|| digest.call(&[]), |name| hash_of(name, None))?;
        if let Some(whole) = file.get_attr_opt(name!("getbuffer"))? {
            hash.call_method(name!("update"), &[whole.call(&[])?])?;
            return Ok(hash);
        }
        if file.get_attr_opt(name!("readinto"))?.is_none() || !file.call_method(name!("readable"), &[])?.is_true()? {
            bail!(ValueError, "'{}' is not a file-like object in binary reading mode.", file.repr()?);
        }
        loop {
            let chunk = file.call_method(name!("read"), &[Value::int(1 << 18)])?;
            if !chunk.is_true()? {
                return Ok(hash);
            }
            hash.call_method(name!("update"), &[chunk])?;
        }
    }
}
