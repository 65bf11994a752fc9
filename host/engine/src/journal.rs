//! A run as the answers that its guest was given. Equal answers give an equal run, so a snapshot and the journals of the
//! runs since then stand in for a later snapshot.

use std::future;
use std::sync::Arc;

use fuelbox_core::{Budget, Stop};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::meter::HasBudget;
use crate::sandbox_abi::wit::runs::{Completion, Program};
use crate::sandbox_abi::wit::{console, files, profiler, tools};
use crate::sandbox_abi::{Host, ImportFuture};
use crate::wire::{self, Wire};

/// A program, then a checksum of each of its imports with the answer, then a checksum of its completion.
/// Only the build of the guest that it came from can repeat it. Clones share it.
#[derive(Clone)]
pub struct Journal(Arc<[u8]>);

impl Journal {
    /// From what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// For storing it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// A digest of this run and of those before it, whose digest is `earlier`.
    pub fn digest(&self, earlier: &str) -> String {
        format!("{:032x}", xxh3_128_with_seed(&self.0, xxh3_64(earlier.as_bytes())))
    }
}

/// A host whose answers can be written to a [`Journal`], or taken from one.
pub struct Journaled<H> {
    /// During a replay, only its budget is used.
    pub host: H,
    mode: Mode,
}

enum Mode {
    Off,
    Recording { bytes: Vec<u8>, max_size: usize },
    Replaying { journal: Journal, position: usize },
}

impl<H> Journaled<H> {
    /// It only passes calls on, until it is told otherwise.
    pub fn new(host: H) -> Self {
        Self { host, mode: Mode::Off }
    }

    /// Starts a journal, which is given up if it grows beyond `max_size`.
    pub fn begin_recording(&mut self, program: &Program, max_size: usize) {
        self.mode = Mode::Recording { bytes: Vec::new(), max_size };
        self.record(program);
    }

    /// `None` if it was given up.
    pub fn end_recording(&mut self, completion: &Completion) -> Option<Journal> {
        self.record(&checksum("", |out| completion.put(out)));
        match std::mem::replace(&mut self.mode, Mode::Off) {
            Mode::Recording { bytes, .. } => Some(Journal(bytes.into())),
            _ => None,
        }
    }

    /// Answers from `journal` from now on. Returns the program to run.
    pub fn begin_replay(&mut self, journal: &Journal) -> Result<Program, Stop> {
        self.mode = Mode::Replaying { journal: journal.clone(), position: 0 };
        self.next()
    }

    /// Fails unless the run ended as it did before.
    pub fn end_replay(&mut self, completion: &Completion) -> Result<(), Stop> {
        self.expect(checksum("", |out| completion.put(out)))?;
        self.mode = Mode::Off;
        Ok(())
    }

    fn record(&mut self, value: &impl Wire) {
        if let Mode::Recording { bytes, max_size } = &mut self.mode {
            value.put(bytes);
            if bytes.len() > *max_size {
                self.mode = Mode::Off;
            }
        }
    }

    fn next<T: Wire>(&mut self) -> Result<T, Stop> {
        let Mode::Replaying { journal, position } = &mut self.mode else { return Err(diverged()) };
        let mut rest = &journal.0[*position..];
        let value = wire::parse_next(&mut rest).map_err(|_| diverged())?;
        *position = journal.0.len() - rest.len();
        Ok(value)
    }

    fn expect(&mut self, checksum: u64) -> Result<(), Stop> {
        if self.next::<u64>()? == checksum { Ok(()) } else { Err(diverged()) }
    }

    /// Notes an import, and gives its answer if this is a replay.
    fn begin<T: Wire>(&mut self, name: &str, put_arguments: impl FnOnce(&mut Vec<u8>)) -> Option<Result<T, Stop>> {
        match self.mode {
            Mode::Off => {}
            Mode::Recording { .. } => self.record(&checksum(name, put_arguments)),
            Mode::Replaying { .. } => {
                return Some(self.expect(checksum(name, put_arguments)).and_then(|()| self.next()));
            }
        }
        None
    }
}

fn checksum(name: &str, put: impl FnOnce(&mut Vec<u8>)) -> u64 {
    let mut bytes = name.as_bytes().to_vec();
    put(&mut bytes);
    xxh3_64(&bytes)
}

fn diverged() -> Stop {
    Stop::fault("the session's variables cannot be restored, because an earlier run went differently when repeated")
}

impl<H: HasBudget> HasBudget for Journaled<H> {
    fn budget(&mut self) -> &mut Budget {
        self.host.budget()
    }
}

macro_rules! implement_host {
    (
        immediate { $($i_interface:ident::$i_name:ident($($i_arg:ident: $i_type:ty),*) $(-> $i_result:ty)?;)* }
        waiting { $($w_interface:ident::$w_name:ident($($w_arg:ident: $w_type:ty),*) $(-> $w_result:ty)?;)* }
        notice { $($n_interface:ident::$n_name:ident($($n_arg:ident: $n_type:ty),*);)* }
    ) => {
        #[allow(unused_parens)]
        impl<H: Host + HasBudget> Host for Journaled<H> {
            $(fn $i_name(&mut self, $($i_arg: $i_type),*) -> Result<($($i_result)?), Stop> {
                self.begin(stringify!($i_name), |_out| { $($i_arg.put(_out);)* })
                    .unwrap_or_else(|| self.host.$i_name($($i_arg),*).inspect(|answer| self.record(answer)))
            })*
            $(fn $w_name(&mut self, $($w_arg: $w_type),*) -> ImportFuture<'_, ($($w_result)?)> {
                match self.begin(stringify!($w_name), |_out| { $($w_arg.put(_out);)* }) {
                    Some(answer) => Box::pin(future::ready(answer)),
                    None if matches!(self.mode, Mode::Off) => self.host.$w_name($($w_arg),*),
                    None => Box::pin(async move {
                        self.host.$w_name($($w_arg),*).await.inspect(|answer| self.record(answer))
                    }),
                }
            })*
            $(fn $n_name(&mut self, $($n_arg: $n_type),*) -> Result<(), Stop> {
                self.host.$n_name($($n_arg),*)
            })*
        }
    };
}

crate::with_imports!(implement_host);
