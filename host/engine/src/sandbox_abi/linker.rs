//! Joins a component's imports to the [`Host`], and finds its exports.

use std::convert::identity;

use fuelbox_core::{Limit, Stop, text};
use wasmtime::component::{Component, ComponentExportIndex, InstancePre, Linker, LinkerInstance};
use wasmtime::{StoreContextMut, format_err};

use super::host::Host;
use super::wit::{budget, console, files, profiler, tools};
use crate::meter::{GuestMeter, IMPORT_FUEL};
use crate::store::StoreData;
use crate::template::Abi;

const MAX_PANIC_MESSAGE: usize = 1000;

/// It has a name because the compiler cannot tell that a future is `Send` if its store's type mentions a `dyn`.
pub(super) struct BoxedHost(pub Box<dyn Host>);

impl AsMut<dyn GuestMeter> for BoxedHost {
    fn as_mut(&mut self) -> &mut (dyn GuestMeter + 'static) {
        &mut *self.0
    }
}

pub(super) type Data = StoreData<BoxedHost>;

type Context<'a> = StoreContextMut<'a, Data>;

/// The [`Abi`] of the world `fuelbox:sandbox`.
pub struct SandboxAbi {
    pub(super) pre: InstancePre<Data>,
    pub(super) evaluate: ComponentExportIndex,
    pub(super) run: ComponentExportIndex,
    pub(super) prepare_rows: ComponentExportIndex,
    pub(super) evaluate_rows: ComponentExportIndex,
    pub(super) checkpoint: ComponentExportIndex,
    pub(super) prepare_restore: ComponentExportIndex,
    pub(super) restore: ComponentExportIndex,
}

impl Abi for SandboxAbi {
    fn link(component: &Component) -> wasmtime::Result<Self> {
        let mut linker = Linker::new(component.engine());
        link_host(&mut linker)?;
        link_traps(&mut linker)?;
        let export = |name: &str| {
            component.get_export_index(None, name).ok_or_else(|| format_err!("it does not export `{name}`"))
        };
        Ok(Self {
            pre: linker.instantiate_pre(component)?,
            evaluate: export("evaluate")?,
            run: export("run")?,
            prepare_rows: export("prepare-rows")?,
            evaluate_rows: export("evaluate-rows")?,
            checkpoint: export("checkpoint")?,
            prepare_restore: export("prepare-restore")?,
            restore: export("restore")?,
        })
    }
}

// Wasmtime wants results as a tuple, which is empty for an import that has none.
macro_rules! define_link_host {
    (
        immediate { $($i_interface:ident::$i_name:ident($($i_arg:ident: $i_type:ty),*) $(-> $i_result:ty)?;)* }
        waiting { $($w_interface:ident::$w_name:ident($($w_arg:ident: $w_type:ty),*) $(-> $w_result:ty)?;)* }
        notice { $($n_interface:ident::$n_name:ident($($n_arg:ident: $n_type:ty),*);)* }
    ) => {
        fn link_host(linker: &mut Linker<Data>) -> wasmtime::Result<()> {
            $(interface(linker, stringify!($i_interface))?.func_wrap(
                &wit_name(stringify!($i_name)),
                |mut store: Context<'_>, ($($i_arg,)*): ($($i_type,)*)| {
                    let _result = begin_import(&mut store, IMPORT_FUEL)?.$i_name($($i_arg),*)?;
                    end_import(&mut store)?;
                    Ok(($(identity::<$i_result>(_result),)?))
                },
            )?;)*
            $(interface(linker, stringify!($w_interface))?.func_wrap_async(
                &wit_name(stringify!($w_name)),
                |mut store: Context<'_>, ($($w_arg,)*): ($($w_type,)*)| Box::new(async move {
                    let _result = begin_import(&mut store, IMPORT_FUEL)?.$w_name($($w_arg),*).await?;
                    end_import(&mut store)?;
                    Ok(($(identity::<$w_result>(_result),)?))
                }),
            )?;)*
            $(interface(linker, stringify!($n_interface))?.func_wrap(
                &wit_name(stringify!($n_name)),
                |mut store: Context<'_>, ($($n_arg,)*): ($($n_type,)*)| {
                    Ok(begin_import(&mut store, 0)?.$n_name($($n_arg),*)?)
                },
            )?;)*
            Ok(())
        }
    };
}

crate::with_imports!(define_link_host);

/// The imports that never return. They need no host, so a worker serves them itself.
fn link_traps(linker: &mut Linker<Data>) -> wasmtime::Result<()> {
    interface(linker, "budget")?.func_wrap("exceed", |_, (limit,): (budget::Limit,)| {
        Err::<(), _>(wasmtime::Error::from(Stop::Limit(match limit {
            budget::Limit::Memory => Limit::Memory,
            budget::Limit::Nesting => Limit::Nesting,
        })))
    })?;
    interface(linker, "faults")?.func_wrap("abort", |_, (message,): (String,)| {
        let message = text::one_line(&text::abridge(message, MAX_PANIC_MESSAGE));
        Err::<(), _>(wasmtime::Error::from(Stop::fault(format!("the interpreter panicked: {message}"))))
    })
}

fn interface<'a>(linker: &'a mut Linker<Data>, name: &str) -> wasmtime::Result<LinkerInstance<'a, Data>> {
    linker.instance(&format!("fuelbox:sandbox/{name}"))
}

fn wit_name(method: &str) -> String {
    method.replace('_', "-")
}

fn begin_import<'a>(store: &'a mut Context<'_>, cost: u64) -> wasmtime::Result<&'a mut dyn Host> {
    let store_fuel = store.get_fuel()?;
    let host = &mut *store.data_mut().host()?.0;
    host.begin_import(store_fuel, cost)?;
    Ok(host)
}

fn end_import(store: &mut Context<'_>) -> wasmtime::Result<()> {
    match store.data_mut().host()?.0.end_import() {
        Some(fuel) => store.set_fuel(fuel),
        None => Ok(()),
    }
}
