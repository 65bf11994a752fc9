//! WASI 0.2. Each interface is linked by itself, since `wasmtime-wasi`'s lists bring the machine's files and sockets.

mod closing;
mod filesystem;
mod sockets;
mod timers;

use wasmtime::Store;
use wasmtime::component::{Component, HasData, HasSelf, Linker, Resource, ResourceTable};
use wasmtime_wasi::cli::{WasiCli, WasiCliView};
use wasmtime_wasi::clocks::{WasiClocks, WasiClocksView};
use wasmtime_wasi::p2::IoError;
use wasmtime_wasi::p2::bindings::{self, CommandPre, cli, clocks, random};
use wasmtime_wasi::random::{WasiRandom, WasiRandomView};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_io::bindings::wasi::io;

use super::context;
use super::filesystem::Filesystem;
use super::shared_host::SharedHost;
use super::types::Invocation;

/// Descriptors, streams, pollables and errors.
const MAX_RESOURCES: usize = 4096;

pub(super) type Linked = CommandPre<Preview2>;

pub(super) struct Preview2 {
    host: SharedHost,
    context: WasiCtx,
    table: ResourceTable,
    filesystem: Filesystem,
}

impl Preview2 {
    pub fn new(host: &SharedHost, invocation: &Invocation) -> Self {
        let (context, mut table) = (context::builder(host, invocation).build(), ResourceTable::new());
        table.set_max_capacity(MAX_RESOURCES);
        Self { host: host.clone(), context, table, filesystem: Filesystem::new(host, &invocation.preopens) }
    }
}

pub(super) fn link(component: &Component) -> wasmtime::Result<Linked> {
    type Own = HasSelf<Preview2>;
    let mut linker = Linker::<Preview2>::new(component.engine());
    let to = &mut linker;
    io::error::add_to_linker::<_, Own>(to, |data| data)?;
    io::poll::add_to_linker::<_, Table>(to, |data| &mut data.table)?;
    io::streams::add_to_linker::<_, Table>(to, |data| &mut data.table)?;
    clocks::wall_clock::add_to_linker::<_, WasiClocks>(to, Preview2::clocks)?;
    clocks::monotonic_clock::add_to_linker::<_, Own>(to, |data| data)?;
    random::random::add_to_linker::<_, WasiRandom>(to, Preview2::random)?;
    random::insecure::add_to_linker::<_, WasiRandom>(to, Preview2::random)?;
    random::insecure_seed::add_to_linker::<_, WasiRandom>(to, Preview2::random)?;
    cli::environment::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::exit::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::stdin::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::stdout::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::stderr::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::terminal_input::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::terminal_output::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::terminal_stdin::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::terminal_stdout::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    cli::terminal_stderr::add_to_linker::<_, WasiCli>(to, Preview2::cli)?;
    bindings::filesystem::preopens::add_to_linker::<_, Own>(to, |data| data)?;
    bindings::filesystem::types::add_to_linker::<_, Own>(to, |data| data)?;
    sockets::refuse_in(to, component)?;
    let instance = linker
        .instantiate_pre(component)
        .map_err(|error| error.context("it needs more than a WASI 0.2 command gets"))?;
    CommandPre::new(instance).map_err(|error| error.context("it is not a command"))
}

/// Returns the exit status.
pub(super) async fn run(store: &mut Store<Preview2>, linked: &Linked) -> wasmtime::Result<i32> {
    let command = linked.instantiate_async(&mut *store).await?;
    Ok(command.wasi_cli_run().call_run(store).await?.is_err().into())
}

struct Table;

impl HasData for Table {
    type Data<'a> = &'a mut ResourceTable;
}

impl WasiView for Preview2 {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.context, table: &mut self.table }
    }
}

impl AsMut<SharedHost> for Preview2 {
    fn as_mut(&mut self) -> &mut SharedHost {
        &mut self.host
    }
}

impl io::error::Host for Preview2 {}

impl io::error::HostError for Preview2 {
    /// `wasmtime-wasi`'s own could show the host's backtrace.
    fn to_debug_string(&mut self, error: Resource<IoError>) -> wasmtime::Result<String> {
        Ok(self.table.get(&error)?.to_string())
    }

    fn drop(&mut self, error: Resource<IoError>) -> wasmtime::Result<()> {
        Ok(self.table.delete(error).map(drop)?)
    }
}
