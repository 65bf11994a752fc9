//! The types of `wit/sandbox.wit`, and the one trait through which the interpreter reaches the outside.
//!
//! The crate builds natively too, so the interpreter can be tested without WebAssembly.

/// The generated glue. Its functions work only inside the component.
#[allow(clippy::too_many_arguments, reason = "the canonical ABI flattens records into arguments")]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "sandbox",
        pub_export_macro: true,
        default_bindings_module: "fuelbox_boundary::bindings",
        additional_derives: [PartialEq],
        // These pass memory itself rather than a copy, so the component writes them by hand.
        skip: ["checkpoint", "prepare-restore", "restore"],
    });
}

pub use bindings::fuelbox::sandbox::budget::Limit;
pub use bindings::fuelbox::sandbox::console::Channel;
pub use bindings::fuelbox::sandbox::files::{Access, Entry, EntryKind, Failure, Forbidden, Handle, Metadata};
pub use bindings::fuelbox::sandbox::profiler::{Event, Phase};
pub use bindings::fuelbox::sandbox::runs::{
    Action, Completion, Exception, Expression, Limits, Program, Success, Syntax,
};
pub use bindings::fuelbox::sandbox::tools::{Answer, Failure as ToolFailure, Ticket, Tool};

/// Everything outside the interpreter. Each required method is the WIT import of the same name, documented there.
pub trait Host {
    fn write(&self, channel: Channel, bytes: &[u8]);
    fn read(&self, limit: u32) -> Vec<u8>;

    fn wall_clock(&self) -> i64;
    fn monotonic_clock(&self) -> u64;
    fn sleep(&self, nanoseconds: u64);
    fn entropy(&self, length: u32) -> Vec<u8>;

    fn exceed(&self, limit: Limit) -> !;

    fn open(&self, path: &[u8], access: Access, mode: u16) -> Result<Handle, Failure>;
    fn read_at(&self, file: Handle, offset: u64, limit: u32) -> Result<Vec<u8>, Failure>;
    fn write_at(&self, file: Handle, offset: Option<u64>, bytes: &[u8]) -> Result<u64, Failure>;
    fn size(&self, file: Handle) -> Result<u64, Failure>;
    fn resize(&self, file: Handle, size: u64) -> Result<(), Failure>;
    fn close(&self, file: Handle);
    fn stat(&self, path: &[u8], follow_links: bool) -> Result<Metadata, Failure>;
    fn list_directory(&self, path: &[u8]) -> Result<Vec<Entry>, Failure>;
    fn resolve(&self, path: &[u8]) -> Result<Vec<u8>, Failure>;
    fn create_directory(&self, path: &[u8], mode: u16) -> Result<(), Failure>;
    fn remove_file(&self, path: &[u8]) -> Result<(), Failure>;
    fn remove_directory(&self, path: &[u8]) -> Result<(), Failure>;
    fn rename(&self, source: &[u8], destination: &[u8]) -> Result<(), Failure>;
    fn set_mode(&self, path: &[u8], mode: u16) -> Result<(), Failure>;
    fn set_modified(&self, path: &[u8], modified: Option<i64>) -> Result<(), Failure>;
    fn copy_extended_attributes(&self, source: &[u8], destination: &[u8]) -> Result<(), Failure>;
    fn attempt(&self, what: Forbidden) -> Result<(), Failure>;

    fn available(&self) -> Vec<Tool>;
    fn start(&self, name: &str, arguments: &[u8]) -> Result<Ticket, ToolFailure>;
    fn wait(&self, nanoseconds: Option<u64>) -> Option<Answer>;

    // The profiler's imports, which mean nothing where there is no fuel.
    fn enter_phase(&self, _phase: Phase) {}
    fn declare(&self, _functions: &[(String, u32)], _places: &[(u32, u32)]) {}
    fn mark(&self, _event: Event, _depth: u32, _place: u32) {}
    fn callee(&self, _name: &str, _is_builtin: bool) {}

    // Those of expressions, which a host of programs alone has no use for.
    fn input_names(&self) -> Vec<String> {
        Vec::new()
    }
    /// No bytes at all stand for an empty dict.
    fn take_inputs(&self, _names: &[String]) -> Vec<u8> {
        Vec::new()
    }
    fn definitions(&self) -> Option<(Vec<u8>, String)> {
        None
    }
    fn refuel(&self) {}
    fn begin_row(&self) {}
    fn finish_row(&self, _value: &[u8]) {}
    fn fail_row(&self, _kind: &str, _message: &str) {}

    /// Called after each cycle collection, so that the allocator can pace the next by what survived.
    fn collected(&self) {}
}
