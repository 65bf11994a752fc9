//! The budgets of a run and of a session.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::runtime::Runtime;
use super::units;
use crate::Error;

/// The compiler recurses on the guest's stack, and has fixed bounds of its own a little above this.
const MAX_NESTING: u32 = 400;

/// The budget of one run. Every limit is always on. The defaults here are those of the built-in interpreter.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Status};
///
/// let mut policy = Policy::default();
/// policy.limits.fuel = 10_000_000;
/// let outcome = Sandbox::new(policy)?.run("while True: pass")?;
/// assert_eq!((outcome.status, outcome.usage.fuel), (Status::Limit, 10_000_000));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StatedLimits")]
#[non_exhaustive]
pub struct Limits {
    /// About one for each WebAssembly instruction. The default, 50 billion, lasts a few seconds.
    pub fuel: u64,
    /// The deadline, sleeping included: 30 seconds.
    #[serde(serialize_with = "units::serialise_duration")]
    pub timeout: Duration,
    /// Bytes of the interpreter's heap, and of what the host holds for the run: 256 MiB.
    pub memory: u64,
    /// Bytes printed, and the size of a result: 4 MiB.
    pub output: u64,
    /// Files opened, and commands and tools called: 10,000.
    pub operations: u64,
    /// Bytes written to files: 256 MiB.
    pub written: u64,
    /// Files and folders created, changed or removed: 10,000.
    pub files: u64,
    /// Bytes of source code: 1 MiB.
    pub source: u64,
    /// How deeply source code may nest: 200, and at most 400.
    pub nesting: u32,
    /// The depth of calls at which `RecursionError` is raised: 1,000.
    pub recursion: u32,
    #[serde(skip)]
    origin: Origin,
}

/// Where the amounts came from, so that a change of runtime moves only the defaults. It is not compared.
#[derive(Clone, Debug, Default, Eq)]
struct Origin {
    defaults: Runtime,
    /// For each of `BY_RUNTIME`.
    is_stated: [bool; 5],
}

/// The limits whose defaults depend on the runtime.
const BY_RUNTIME: [&str; 5] = ["fuel", "timeout", "memory", "output", "written"];

impl Origin {
    fn is_stated(&mut self, key: &str) -> Option<&mut bool> {
        self.is_stated.get_mut(BY_RUNTIME.iter().position(|known| *known == key)?)
    }

    fn state(&mut self, key: &str) {
        self.is_stated(key).into_iter().for_each(|is_stated| *is_stated = true);
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The limits that a policy file names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of limits")]
struct StatedLimits {
    fuel: Option<Count>,
    timeout: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    operations: Option<Count>,
    written: Option<Size>,
    files: Option<Count>,
    source: Option<Size>,
    nesting: Option<Depth>,
    recursion: Option<Depth>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Count(#[serde(deserialize_with = "units::count")] u64);

#[derive(Deserialize)]
#[serde(transparent)]
struct Size(#[serde(deserialize_with = "units::size")] u64);

#[derive(Deserialize)]
#[serde(transparent)]
struct Time(#[serde(deserialize_with = "units::duration")] Duration);

#[derive(Deserialize)]
#[serde(transparent)]
struct Depth(u32);

impl From<StatedLimits> for Limits {
    fn from(stated: StatedLimits) -> Self {
        let mut limits = Self::default();
        macro_rules! take {
            ($($key:ident),*) => {$(
                if let Some(amount) = stated.$key {
                    limits.$key = amount.0;
                    limits.origin.state(stringify!($key));
                }
            )*};
        }
        take!(fuel, timeout, memory, output, operations, written, files, source, nesting, recursion);
        limits
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 50_000_000_000,
            timeout: Duration::from_secs(30),
            memory: 256 << 20,
            output: 4 << 20,
            operations: 10_000,
            written: 256 << 20,
            files: 10_000,
            source: 1 << 20,
            nesting: 200,
            recursion: 1000,
            origin: Origin::default(),
        }
    }
}

impl Limits {
    /// Sets the limit named `key` from text, as a policy file would.
    ///
    /// ```
    /// let mut limits = fuelbox::Limits::default();
    /// limits.set("memory", "64MiB")?;
    /// limits.set("timeout", "1.5s")?;
    /// assert_eq!((limits.memory, limits.timeout.as_millis()), (64 << 20, 1500));
    /// # Ok::<(), fuelbox::Error>(())
    /// ```
    pub fn set(&mut self, key: &str, amount: &str) -> Result<(), Error> {
        let depth = || units::parse_count(amount).map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        match key {
            "fuel" => self.fuel = units::parse_count(amount)?,
            "timeout" => self.timeout = units::parse_duration(amount)?,
            "memory" => self.memory = units::parse_size(amount)?,
            "output" => self.output = units::parse_size(amount)?,
            "operations" => self.operations = units::parse_count(amount)?,
            "written" => self.written = units::parse_size(amount)?,
            "files" => self.files = units::parse_count(amount)?,
            "source" => self.source = units::parse_size(amount)?,
            "nesting" => self.nesting = depth()?,
            "recursion" => self.recursion = depth()?,
            _ => return Err(Error::policy(format!("there is no limit named {key:?}"))),
        }
        self.origin.state(key);
        Ok(())
    }

    /// Gives each limit that nobody has set the default of `runtime`.
    #[doc(hidden)]
    pub fn take_defaults_of(&mut self, runtime: Runtime) {
        let (old, new) = (Self::defaults_of(self.origin.defaults), Self::defaults_of(runtime));
        macro_rules! take {
            ($($key:ident),*) => {$(
                if self.$key == old.$key && self.origin.is_stated(stringify!($key)) == Some(&mut false) {
                    self.$key = new.$key;
                }
            )*};
        }
        take!(fuel, timeout, memory, output, written);
        self.origin.defaults = runtime;
    }

    fn defaults_of(runtime: Runtime) -> Self {
        match runtime {
            Runtime::Builtin => Self::default(),
            // Enough to load and group a CSV file of 100 MB, and to show some dozens of charts.
            Runtime::Cpython => Self {
                fuel: 500_000_000_000,
                timeout: Duration::from_secs(120),
                memory: 2 << 30,
                output: 16 << 20,
                written: 1 << 30,
                ..Self::default()
            },
        }
    }

    /// No limit at all.
    #[doc(hidden)]
    pub fn unbounded() -> Self {
        let ([fuel, memory, output, operations, written, files, source], [nesting, recursion]) =
            ([u64::MAX; 7], [u32::MAX; 2]);
        let (timeout, origin) = (Duration::MAX, Self::default().origin);
        Self { fuel, timeout, memory, output, operations, written, files, source, nesting, recursion, origin }
    }

    /// The lower of each pair.
    #[doc(hidden)]
    #[must_use]
    pub fn within(mut self, other: &Self) -> Self {
        macro_rules! lower {
            ($($key:ident),*) => { $(self.$key = self.$key.min(other.$key);)* };
        }
        lower!(fuel, timeout, memory, output, operations, written, files, source, nesting, recursion);
        self
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), Error> {
        if self.nesting > MAX_NESTING {
            return Err(Error::policy(format!("limits.nesting can be at most {MAX_NESTING}")));
        }
        Ok(())
    }
}

/// The budget of all the runs of a `Session` together. Time between runs is free.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SessionLimits {
    /// A trillion by default.
    #[serde(deserialize_with = "units::count")]
    pub fuel: u64,
    /// Ten minutes by default.
    #[serde(deserialize_with = "units::duration", serialize_with = "units::serialise_duration")]
    pub timeout: Duration,
    /// 64 MiB by default.
    #[serde(deserialize_with = "units::size")]
    pub output: u64,
    /// 200,000 by default.
    #[serde(deserialize_with = "units::count")]
    pub operations: u64,
    /// 1 GiB by default.
    #[serde(deserialize_with = "units::size")]
    pub written: u64,
    /// 100,000 by default.
    #[serde(deserialize_with = "units::count")]
    pub files: u64,
}

impl Default for SessionLimits {
    fn default() -> Self {
        Self {
            fuel: 1_000_000_000_000,
            timeout: Duration::from_secs(600),
            output: 64 << 20,
            operations: 200_000,
            written: 1 << 30,
            files: 100_000,
        }
    }
}
