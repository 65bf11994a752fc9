//! What serves a WASI program.

use std::time::Duration;

use fuelbox_core::Stop;

use super::types as wasi;
use crate::meter::GuestMeter;
use crate::sandbox_abi::ImportFuture;
use crate::wit::{console, files};

/// Says how much longer a program may be waited for.
pub type TimeLeft<'a> = &'a (dyn Fn() -> Duration + Sync);

macro_rules! declare_host {
    (
        immediate { $($i_name:ident($($i_arg:ident: $i_type:ty),*) -> $i_result:ty;)* }
        waiting { $($w_name:ident($($w_arg:ident: $w_type:ty),*) -> $w_result:ty;)* }
    ) => {
        /// Everything that a WASI program can reach. A method does what its namesake in `wit/sandbox.wit` does, and
        /// `stat_open` and `read_link` are `fstat` and `readlink`.
        ///
        /// Every argument is hostile. A [`Stop`] ends the run. The store is never refilled, so a program is stopped by
        /// `begin_import`, which is also called each time that it yields.
        #[allow(missing_docs)]
        pub trait Host: GuestMeter {
            $(fn $i_name(&mut self, $($i_arg: $i_type),*) -> Result<$i_result, Stop>;)*
            $(fn $w_name(&mut self, $($w_arg: $w_type),*) -> ImportFuture<'_, $w_result>;)*
        }
    };
}

crate::with_wasi_imports!(declare_host);
