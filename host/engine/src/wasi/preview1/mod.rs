//! WASI preview 1. It is served directly, since the adapter to 0.2 loses exit statuses and allows 128 descriptors.

mod calls;
mod descriptors;
mod listing;
mod poll;
mod transfer;

use wasmtime::{InstancePre, Linker, Module, Store};
use wasmtime_wasi::p1::{WasiP1Ctx, types, wasi_snapshot_preview1};

use self::descriptors::Descriptors;
use super::context;
use super::filesystem::Filesystem;
use super::shared_host::SharedHost;
use super::types::Invocation;

const IMPORT_MODULE: &str = "wasi_snapshot_preview1";
const ENTRY_POINT: &str = "_start";

type Result<T> = std::result::Result<T, types::Error>;

pub(super) type Linked = InstancePre<Preview1>;

pub(super) struct Preview1 {
    host: SharedHost,
    /// For arguments, the environment, clocks and random numbers.
    standard: WasiP1Ctx,
    filesystem: Filesystem,
    descriptors: Descriptors,
}

impl Preview1 {
    pub fn new(host: &SharedHost, invocation: &Invocation) -> Self {
        let filesystem = Filesystem::new(host, &invocation.preopens);
        let (standard, descriptors) = (context::builder(host, invocation).build_p1(), Descriptors::new(&filesystem));
        Self { host: host.clone(), standard, filesystem, descriptors }
    }
}

impl AsMut<SharedHost> for Preview1 {
    fn as_mut(&mut self) -> &mut SharedHost {
        &mut self.host
    }
}

pub(super) fn link(module: &Module) -> wasmtime::Result<Linked> {
    if let Some(import) = module.imports().find(|import| import.module() != IMPORT_MODULE) {
        wasmtime::bail!("it imports `{}::{}`, which is not part of WASI preview 1", import.module(), import.name());
    }
    let start = module.get_export(ENTRY_POINT).and_then(|export| export.func().cloned());
    let is_command = start.is_some_and(|start| start.params().len() + start.results().len() == 0);
    wasmtime::ensure!(is_command, "it is not a command, since it exports no function `{ENTRY_POINT}`");
    let mut linker = Linker::new(module.engine());
    wasi_snapshot_preview1::add_to_linker(&mut linker, |data: &mut Preview1| data)?;
    linker.instantiate_pre(module)
}

/// Returns the exit status.
pub(super) async fn run(store: &mut Store<Preview1>, linked: &Linked) -> wasmtime::Result<i32> {
    let instance = linked.instantiate_async(&mut *store).await?;
    instance.get_typed_func::<(), ()>(&mut *store, ENTRY_POINT)?.call_async(store, ()).await?;
    Ok(0)
}
