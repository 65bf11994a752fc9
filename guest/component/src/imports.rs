//! The host, as the component's imports reach it.

use fuelbox_boundary::bindings::fuelbox::sandbox::{budget, console, files, profiler, rows, scope, system, tools};
use fuelbox_boundary::{
    Access, Answer, Channel, Entry, Event, Failure, Forbidden, Handle, Host, Limit, Metadata, Phase, Ticket, Tool,
    ToolFailure,
};

pub struct Imports;

/// Implements each method by calling the import of the same name.
macro_rules! forward {
    ($($interface:ident::$name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&self, $($argument: $type),*) $(-> $result)? {
            $interface::$name($($argument),*)
        }
    )*};
}

impl Host for Imports {
    forward! {
        console::write(channel: Channel, bytes: &[u8]);
        console::read(limit: u32) -> Vec<u8>;
        system::wall_clock() -> i64;
        system::monotonic_clock() -> u64;
        system::sleep(nanoseconds: u64);
        system::entropy(length: u32) -> Vec<u8>;
        profiler::enter_phase(phase: Phase);
        profiler::declare(functions: &[(String, u32)], places: &[(u32, u32)]);
        profiler::mark(event: Event, depth: u32, place: u32);
        profiler::callee(name: &str, is_builtin: bool);
        scope::input_names() -> Vec<String>;
        scope::take_inputs(names: &[String]) -> Vec<u8>;
        scope::definitions() -> Option<(Vec<u8>, String)>;
        rows::refuel();
        rows::begin_row();
        rows::finish_row(value: &[u8]);
        rows::fail_row(kind: &str, message: &str);
        files::open(path: &[u8], access: Access, mode: u16) -> Result<Handle, Failure>;
        files::read_at(file: Handle, offset: u64, limit: u32) -> Result<Vec<u8>, Failure>;
        files::write_at(file: Handle, offset: Option<u64>, bytes: &[u8]) -> Result<u64, Failure>;
        files::size(file: Handle) -> Result<u64, Failure>;
        files::resize(file: Handle, size: u64) -> Result<(), Failure>;
        files::close(file: Handle);
        files::stat(path: &[u8], follow_links: bool) -> Result<Metadata, Failure>;
        files::list_directory(path: &[u8]) -> Result<Vec<Entry>, Failure>;
        files::resolve(path: &[u8]) -> Result<Vec<u8>, Failure>;
        files::create_directory(path: &[u8], mode: u16) -> Result<(), Failure>;
        files::remove_file(path: &[u8]) -> Result<(), Failure>;
        files::remove_directory(path: &[u8]) -> Result<(), Failure>;
        files::rename(source: &[u8], destination: &[u8]) -> Result<(), Failure>;
        files::set_mode(path: &[u8], mode: u16) -> Result<(), Failure>;
        files::set_modified(path: &[u8], modified: Option<i64>) -> Result<(), Failure>;
        files::copy_extended_attributes(source: &[u8], destination: &[u8]) -> Result<(), Failure>;
        files::attempt(what: Forbidden) -> Result<(), Failure>;
        tools::available() -> Vec<Tool>;
        tools::start(name: &str, arguments: &[u8]) -> Result<Ticket, ToolFailure>;
        tools::wait(nanoseconds: Option<u64>) -> Option<Answer>;
    }

    fn exceed(&self, limit: Limit) -> ! {
        budget::exceed(limit);
        core::arch::wasm32::unreachable()
    }

    fn collected(&self) {
        crate::heap::collected();
    }
}
