//! What serves a guest's imports.

use std::any::Any;
use std::pin::Pin;

use fuelbox_core::Stop;

use super::wit::{console, files, profiler, tools};
use crate::meter::GuestMeter;

/// The result of an import that may wait.
pub type ImportFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, Stop>> + Send + 'a>>;

macro_rules! declare_host {
    (
        immediate { $($i_interface:ident::$i_name:ident($($i_arg:ident: $i_type:ty),*) $(-> $i_result:ty)?;)* }
        waiting { $($w_interface:ident::$w_name:ident($($w_arg:ident: $w_type:ty),*) $(-> $w_result:ty)?;)* }
        notice { $($n_interface:ident::$n_name:ident($($n_arg:ident: $n_type:ty),*);)* }
    ) => {
        /// Everything that the guest can call: one method for each import of the WIT file, which documents them.
        ///
        /// A run implements it, and so does a worker, which passes each call on to the run in its parent. Every argument
        /// is hostile. A [`Stop`] ends the run, and the guest cannot catch it.
        #[allow(missing_docs, unused_parens)]
        pub trait Host: GuestMeter + Any {
            $(fn $i_name(&mut self, $($i_arg: $i_type),*) -> Result<($($i_result)?), Stop>;)*
            $(fn $w_name(&mut self, $($w_arg: $w_type),*) -> ImportFuture<'_, ($($w_result)?)>;)*
            $(fn $n_name(&mut self, $($n_arg: $n_type),*) -> Result<(), Stop>;)*
        }
    };
}

crate::with_imports!(declare_host);
