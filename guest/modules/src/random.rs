//! `_random`: the Mersenne Twister, seeded as in CPython so that a seed gives the same numbers.

use std::cell::RefCell;

use fuelbox_runtime::dashu_int::UBig;
use fuelbox_runtime::host::host;
use fuelbox_runtime::prelude::*;
use fuelbox_runtime::types::int::Int;

pub static RANDOM: ModuleDef = ModuleDef::new("_random").classes(&[&GENERATOR]);

const WORDS: usize = 624;

struct Twister {
    state: [u32; WORDS],
    position: usize,
}

impl Twister {
    /// Takes the key as little-endian words.
    fn seeded(key: &[u8]) -> Self {
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
        let key: Vec<u32> = if key.is_empty() { vec![0] } else { key.chunks(4).map(word).collect() };
        let spread = |word: u32, factor: u32| (word ^ word >> 30).wrapping_mul(factor);
        let mut state = [19_650_218; WORDS];
        for index in 1..WORDS {
            state[index] = spread(state[index - 1], 1_812_433_253).wrapping_add(index as u32);
        }
        let (mut previous, keyed) = (state[0], WORDS.max(key.len()));
        for (step, index) in (1..WORDS).cycle().take(keyed + WORDS - 1).enumerate() {
            let at = step % key.len();
            let (factor, addend) = if step < keyed {
                (1_664_525, key[at].wrapping_add(at as u32))
            } else {
                (1_566_083_941, (index as u32).wrapping_neg())
            };
            previous = (state[index] ^ spread(previous, factor)).wrapping_add(addend);
            state[index] = previous;
        }
        state[0] = 1 << 31;
        Self { state, position: WORDS }
    }

    #[cold]
    fn twist(&mut self) {
        let wrap = |index: usize| if index < WORDS { index } else { index - WORDS };
        for index in 0..WORDS {
            let joined = (self.state[index] & 1 << 31) | (self.state[wrap(index + 1)] & !(1 << 31));
            self.state[index] = self.state[wrap(index + 397)] ^ (joined >> 1) ^ ((joined & 1) * 0x9908_B0DF);
        }
        self.position = 0;
    }

    /// From 1 to 32 random bits.
    #[inline]
    fn bits(&mut self, count: i64) -> u32 {
        if self.position >= WORDS {
            self.twist();
        }
        let mut word = self.state[self.position];
        self.position += 1;
        word ^= word >> 11;
        word ^= (word << 7) & 0x9D2C_5680;
        word ^= (word << 15) & 0xEFC6_0000;
        (word ^ word >> 18) >> (32 - count)
    }
}

#[derive(Trace)]
struct Generator {
    /// Seeded from entropy on first use, unless it has been given a seed by then.
    #[untraced]
    twister: RefCell<Option<Box<Twister>>>,
}

payload!(Generator, GENERATOR);

static GENERATOR: ClassDef =
    ClassDef::new::<Generator>("_random.Random").subclassable().methods(&[GeneratorMethods::TABLE]);

impl Generator {
    #[inline]
    fn draw<T>(&self, draw: impl FnOnce(&mut Twister) -> T) -> T {
        draw(self.twister.borrow_mut().get_or_insert_with(|| Box::new(Twister::seeded(&host().entropy(32)))))
    }
}

fn state_word(value: &Value) -> PyResult<u32> {
    match Int::of(value) {
        None => bail!(TypeError, "an integer is required"),
        Some(word) if word.is_negative() => bail!(OverflowError, "can't convert negative value to unsigned int"),
        Some(word) => u64::try_from(word.magnitude())
            .map(|word| word as u32)
            .map_err(|_| error!(OverflowError, "Python int too large to convert to C unsigned long")),
    }
}

#[natives("Random")]
impl GeneratorMethods {
    fn __new__(class: &Ref<Class>, _args: Args) -> PyResult<Ref<Generator>> {
        class.instantiate(Generator { twister: RefCell::new(None) })
    }

    fn __init__(this: &Ref<Generator>, seed: Option<&Value>) -> PyResult<()> {
        Self::seed(this, seed)
    }

    fn seed(this: &Ref<Generator>, seed: Option<&Value>) -> PyResult<()> {
        let key = |seed| Int::of(seed).map_or_else(|| Ok(UBig::from(Value::hash(seed)? as u64)), |n| Ok(n.magnitude()));
        let key: Option<UBig> = seed.map(key).transpose()?;
        this.twister.replace(key.map(|key| Box::new(Twister::seeded(&key.to_le_bytes()))));
        Ok(())
    }

    fn random(this: &Ref<Generator>) -> f64 {
        let bits = this.draw(|twister| i64::from(twister.bits(27)) << 26 | i64::from(twister.bits(26)));
        bits as f64 / (1u64 << 53) as f64
    }

    fn getrandbits(this: &Ref<Generator>, count: i64) -> PyResult {
        Ok(match count {
            ..0 => bail!(ValueError, "number of bits must be non-negative"),
            0 => Value::int(0),
            1..=32 => this.draw(|twister| twister.bits(count)).into_value(),
            _ => {
                let mut bytes = Vec::with_capacity(limits::check_size(count as u64 / 8 + 4, 2));
                for left in (1..=count).rev().step_by(32) {
                    bytes.extend(this.draw(|twister| twister.bits(left.min(32))).to_le_bytes());
                }
                Value::big_int(UBig::from_le_bytes(&bytes).into())
            }
        })
    }

    fn getstate(this: &Ref<Generator>) -> Ref<Tuple> {
        let words = this.draw(|twister| [&twister.state[..], &[twister.position as u32]].concat());
        Tuple::new(words.into_iter().map(u32::into_value))
    }

    fn setstate(this: &Ref<Generator>, state: &Value) -> PyResult<()> {
        let Some(items) = state.downcast::<Tuple>() else { bail!(TypeError, "state vector must be a tuple") };
        if items.len() != WORDS + 1 {
            bail!(ValueError, "state vector is the wrong size");
        }
        let mut state = [0; WORDS];
        for (word, item) in state.iter_mut().zip(items.iter()) {
            *word = state_word(item)?;
        }
        let position = usize::try_from(items[WORDS].to_i64()?).ok().filter(|&position| position <= WORDS);
        let position = position.ok_or_else(|| error!(ValueError, "invalid state"))?;
        this.twister.replace(Some(Box::new(Twister { state, position })));
        Ok(())
    }
}
