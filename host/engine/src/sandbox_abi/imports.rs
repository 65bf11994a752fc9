//! The table of imports. The `Host` trait, the linker and a worker's messages are all made from it.

/// Calls the macro `$consumer` with every import that the host serves. A row is an interface and a function of the WIT
/// files. The modules of [`wit`](crate::sandbox_abi::wit) must be in scope where the types are used.
///
/// - An `immediate` import returns at once.
/// - A `waiting` import is async.
/// - A `notice` costs no fuel and has no result, so a worker does not wait for it.
#[macro_export]
macro_rules! with_imports {
    ($consumer:ident) => {
        $consumer! {
            immediate {
                console::write(channel: console::Channel, bytes: Vec<u8>);
                console::read(limit: u32) -> Vec<u8>;
                system::wall_clock() -> i64;
                system::monotonic_clock() -> u64;
                system::entropy(length: u32) -> Vec<u8>;
                files::read_at(file: u64, offset: u64, limit: u32) -> Result<Vec<u8>, files::Failure>;
                files::write_at(file: u64, offset: Option<u64>, bytes: Vec<u8>) -> Result<u64, files::Failure>;
                files::size(file: u64) -> Result<u64, files::Failure>;
                files::resize(file: u64, size: u64) -> Result<(), files::Failure>;
                files::close(file: u64);
                files::stat(path: Vec<u8>, follow_links: bool) -> Result<files::Metadata, files::Failure>;
                files::resolve(path: Vec<u8>) -> Result<Vec<u8>, files::Failure>;
                files::create_directory(path: Vec<u8>, mode: u16) -> Result<(), files::Failure>;
                files::remove_file(path: Vec<u8>) -> Result<(), files::Failure>;
                files::remove_directory(path: Vec<u8>) -> Result<(), files::Failure>;
                files::set_mode(path: Vec<u8>, mode: u16) -> Result<(), files::Failure>;
                files::set_modified(path: Vec<u8>, modified: Option<i64>) -> Result<(), files::Failure>;
                files::copy_extended_attributes(source: Vec<u8>, destination: Vec<u8>) -> Result<(), files::Failure>;
                files::attempt(what: files::Forbidden) -> Result<(), files::Failure>;
                tools::available() -> Vec<tools::Tool>;
                scope::input_names() -> Vec<String>;
                scope::take_inputs(names: Vec<String>) -> Vec<u8>;
                scope::definitions() -> Option<(Vec<u8>, String)>;
                library::extra_paths() -> Vec<Vec<u8>>;
                library::describe(path: Vec<u8>) -> Result<files::Metadata, files::Failure>;
                library::entries(path: Vec<u8>) -> Result<Vec<files::Entry>, files::Failure>;
                library::contents(path: Vec<u8>) -> Result<Vec<u8>, files::Failure>;
                display::show(media_type: String, data: Vec<u8>) -> Result<(), String>;
            }
            waiting {
                system::sleep(nanoseconds: u64);
                files::open(path: Vec<u8>, access: files::Access, mode: u16) -> Result<u64, files::Failure>;
                files::list_directory(path: Vec<u8>) -> Result<Vec<files::Entry>, files::Failure>;
                files::rename(source: Vec<u8>, destination: Vec<u8>) -> Result<(), files::Failure>;
                tools::start(name: String, arguments: Vec<u8>) -> Result<u64, tools::Failure>;
                tools::wait(nanoseconds: Option<u64>) -> Option<tools::Answer>;
                rows::refuel();
            }
            notice {
                profiler::enter_phase(phase: profiler::Phase);
                profiler::declare(functions: Vec<(String, u32)>, places: Vec<(u32, u32)>);
                profiler::mark(event: profiler::Event, depth: u32, place: u32);
                profiler::callee(name: String, is_builtin: bool);
                rows::begin_row();
                rows::finish_row(value: Vec<u8>);
                rows::fail_row(kind: String, message: String);
            }
        }
    };
}
