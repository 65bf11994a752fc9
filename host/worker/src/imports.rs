//! `Host` over the socket: a worker sends each import, and its parent calls the same method of the run's host.

use std::{future, io};

use fuelbox_core::{Error, Stop};
use fuelbox_engine::sandbox_abi::wit::{console, files, profiler, tools};
use fuelbox_engine::sandbox_abi::{Host, ImportFuture};
use fuelbox_engine::{GuestMeter, IMPORT_FUEL, with_imports};

use crate::channel::ParentChannel;
use crate::protocol::message::{FromWorker, Import};
use crate::protocol::wire::{self, Wire};

/// The host of a guest in a worker. It decides nothing.
pub(crate) struct RemoteHost {
    pub parent: ParentChannel,
    /// What the store held when the current import began.
    pub store_fuel: u64,
    /// The fuel that the parent's answer says to put in the store.
    refill: Option<u64>,
}

impl RemoteHost {
    pub fn new(parent: ParentChannel) -> Self {
        Self { parent, store_fuel: 0, refill: None }
    }

    fn call<T: Wire>(&mut self, import: Import) -> Result<T, Stop> {
        self.notify(import)?;
        let result;
        (result, self.refill) = self.parent.receive().map_err(lost_parent)?;
        Ok(result)
    }

    fn notify(&self, import: Import) -> Result<(), Stop> {
        self.parent.queue_import(self.store_fuel, import).map_err(lost_parent)
    }
}

impl GuestMeter for RemoteHost {
    /// The parent knows the cost of each import, and does not take a worker's word for it.
    fn begin_import(&mut self, store_fuel: u64, _cost: u64) -> Result<(), Stop> {
        self.store_fuel = store_fuel;
        Ok(())
    }

    fn end_import(&mut self) -> Option<u64> {
        self.refill.take().inspect(|&fuel| self.parent.note_fuel(Some(fuel)))
    }

    fn charge_memory(&mut self, bytes: u64) -> Result<(), Stop> {
        self.parent.queue(&FromWorker::MemoryInUse(bytes)).map_err(lost_parent)
    }

    fn request_memory(&mut self, bytes: u64) -> Result<bool, Stop> {
        self.parent.ask(&FromWorker::MemoryRequest(bytes)).map_err(lost_parent)
    }
}

pub(crate) fn lost_parent(error: io::Error) -> Stop {
    Error::internal(format!("the worker lost its parent: {error}")).with_source(error).into()
}

macro_rules! define_both_ends {
    (
        immediate { $($i_interface:ident::$i_name:ident($($i_arg:ident: $i_type:ty),*) $(-> $i_result:ty)?;)* }
        waiting { $($w_interface:ident::$w_name:ident($($w_arg:ident: $w_type:ty),*) $(-> $w_result:ty)?;)* }
        notice { $($n_interface:ident::$n_name:ident($($n_arg:ident: $n_type:ty),*);)* }
    ) => {
        #[allow(unused_parens)]
        impl Host for RemoteHost {
            $(fn $i_name(&mut self, $($i_arg: $i_type),*) -> Result<($($i_result)?), Stop> {
                self.call(Import::$i_name($($i_arg),*))
            })*
            $(fn $w_name(&mut self, $($w_arg: $w_type),*) -> ImportFuture<'_, ($($w_result)?)> {
                Box::pin(future::ready(self.call(Import::$w_name($($w_arg),*))))
            })*
            $(fn $n_name(&mut self, $($n_arg: $n_type),*) -> Result<(), Stop> {
                self.notify(Import::$n_name($($n_arg),*))
            })*
        }

        /// Serves a worker's import, metered as in this process, and appends the answer to `out` if there is one.
        pub(crate) async fn serve_import(
            host: &mut dyn Host,
            store_fuel: u64,
            import: Import,
            out: &mut Vec<u8>,
        ) -> Result<(), Stop> {
            match import {
                $(Import::$i_name($($i_arg),*) => {
                    host.begin_import(store_fuel, IMPORT_FUEL)?;
                    wire::frame(&(host.$i_name($($i_arg),*)?, host.end_import()), out);
                })*
                $(Import::$w_name($($w_arg),*) => {
                    host.begin_import(store_fuel, IMPORT_FUEL)?;
                    wire::frame(&(host.$w_name($($w_arg),*).await?, host.end_import()), out);
                })*
                $(Import::$n_name($($n_arg),*) => {
                    host.begin_import(store_fuel, 0)?;
                    host.$n_name($($n_arg),*)?;
                })*
            }
            Ok(())
        }
    };
}

with_imports!(define_both_ends);
