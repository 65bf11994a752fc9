//! Builds a component of the guest's world from pieces of WebAssembly text, one for each case.

use std::fmt::Write;

use fuelbox::Guest;
use wit_component::{ComponentEncoder, StringEncoding, embed_component_metadata};
use wit_parser::abi::{AbiVariant, WasmType};
use wit_parser::{Function, Resolve, WorldId, WorldItem};

/// Where imports put their results, where a snapshot is said to be, and how many rows a batch gives.
pub const ANSWER: u32 = 64;
/// The completion that every case returns. Unless the case changes it, it says that the value is `None`.
pub const COMPLETION: u32 = 512;
const TEXTS: u32 = 1024;
/// Where the host's lists and strings go.
pub const HEAP: u32 = 1 << 20;
/// The start of a mebibyte that nothing else uses.
pub const SPARE: u32 = 3 << 20;
pub const MEMORY: u32 = 4 << 20;
/// What the memory limit leaves out: all that it starts with, and a page more.
const FIXED_MEMORY: u32 = MEMORY + (1 << 16);

pub struct Builder {
    pub resolve: Resolve,
    world: WorldId,
    texts: Vec<u8>,
}

impl Builder {
    pub fn new() -> Self {
        let mut resolve = Resolve::default();
        let package = resolve.push_str("sandbox.wit", include_str!("../../wit/sandbox.wit")).unwrap();
        Self { world: resolve.select_world(&[package], None).unwrap(), resolve, texts: Vec::new() }
    }

    /// Each function that the world imports, and its interface. A case calls it as `$name`.
    pub fn imports(&self) -> Vec<(String, Function)> {
        let mut imports = Vec::new();
        for (key, item) in &self.resolve.worlds[self.world].imports {
            if let WorldItem::Interface { id, .. } = item {
                let functions = self.resolve.interfaces[*id].functions.values();
                imports.extend(functions.map(|function| (self.resolve.name_world_key(key), function.clone())));
            }
        }
        imports
    }

    /// Puts `bytes` in memory, and returns their address and length.
    pub fn place(&mut self, bytes: impl AsRef<[u8]>) -> [u32; 2] {
        let address = TEXTS + self.texts.len() as u32;
        self.texts.extend(bytes.as_ref());
        [address, bytes.as_ref().len() as u32]
    }

    /// The same, as the two arguments that pass them.
    pub fn text(&mut self, bytes: impl AsRef<[u8]>) -> String {
        words(self.place(bytes))
    }

    /// A call that opens `path`, to read it or to create and write it.
    pub fn open(&mut self, path: &str, writes: bool) -> String {
        format!("(call $open {} {})", self.text(path), words([if writes { 0b110 } else { 0b1 }, 0o666, ANSWER]))
    }

    pub fn build(self, cases: impl IntoIterator<Item = impl AsRef<str>>) -> Guest {
        Guest::new(self.component(cases), FIXED_MEMORY.into())
    }

    pub fn component(self, cases: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
        let mut module = wat::parse_str(self.module(cases)).unwrap();
        embed_component_metadata(&mut module, &self.resolve, self.world, StringEncoding::UTF8).unwrap();
        ComponentEncoder::default().module(&module).unwrap().encode().unwrap()
    }

    fn module(&self, cases: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let (mut items, mut table) = (String::new(), String::new());
        for (interface, function) in self.imports() {
            let signature = self.resolve.wasm_signature(AbiVariant::GuestImport, &function);
            let [parameters, results] = [signature.params, signature.results].map(|types| {
                String::from_iter(types.iter().map(|&kind| if kind == WasmType::I64 { " i64" } else { " i32" }))
            });
            let name = function.name;
            _ = writeln!(
                items,
                r#"(import "{interface}" "{name}" (func ${name} (param{parameters}) (result{results})))"#
            );
        }
        for (number, body) in cases.into_iter().enumerate() {
            _ = writeln!(items, "(func $case{number} (local $count i32) {})", body.as_ref());
            _ = write!(table, " $case{number}");
        }
        let texts = String::from_iter(self.texts.iter().map(|byte| format!("\\{byte:02x}")));
        let (pages, value_length) = (MEMORY >> 16, COMPLETION + 12);
        let expression = "i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i64 i32 i32 i64";
        format!(
            r#"(module {items}
                (table funcref (elem{table}))
                (memory (export "memory") {pages})
                (data (i32.const {value_length}) "\01")
                (data (i32.const {TEXTS}) "{texts}")
                (global $heap (mut i32) (i32.const {HEAP}))
                (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32)
                    (global.get $heap)
                    (global.set $heap (i32.add (global.get $heap) (i32.and (i32.add (local.get 3) (i32.const 7)) (i32.const -8)))))
                (func $recurse (call $recurse) (call $recurse))
                (func $act (param i32) (result i32) (call_indirect (local.get 0)) (i32.const {COMPLETION}))
                (func (export "evaluate") (param {expression}) (result i32) (call $act (local.get 1)))
                (func (export "run") (param i32) (result i32) (call $act (i32.load offset=4 (local.get 0))))
                (func (export "prepare-rows") (param {expression} i32 i32) (result i32) (call $act (local.get 1)))
                (func (export "evaluate-rows") (param i32 i32 i32) (local $rows i32)
                    (loop (if (i32.lt_u (local.get $rows) (i32.load (i32.const {ANSWER}))) (then
                        (call $begin-row)
                        (call $finish-row (i32.const 0) (i32.const 1))
                        (local.set $rows (i32.add (local.get $rows) (i32.const 1)))
                        (br 1)))))
                (func (export "checkpoint") (result i32) (i32.const {ANSWER}))
                (func (export "initialise") (param i32))
                (func (export "prepare-restore"))
                (func (export "restore") (param i32 i32)))"#
        )
    }
}

pub fn words(values: impl IntoIterator<Item = u32>) -> String {
    values.into_iter().map(|value| format!("(i32.const {value})")).collect()
}

/// Instructions that put `values` in memory, one word after another.
pub fn store(address: u32, values: impl IntoIterator<Item = u32>) -> String {
    (address..).step_by(4).zip(values).map(|(at, value)| format!("(i32.store {})", words([at, value]))).collect()
}

pub fn forever(body: &str) -> String {
    format!("(loop {body} (global.set $heap (i32.const {HEAP})) (br 0))")
}
