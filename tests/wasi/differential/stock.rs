//! Runs a program under Wasmtime's own WASI, on real folders.

use std::path::Path;

use wasmtime::{Engine, Linker, Module, Store, component};
use wasmtime_wasi::p1::{self, WasiP1Ctx};
use wasmtime_wasi::p2::bindings::sync::Command;
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{FsPerms, WasiCtx, p2};

pub enum Stock {
    Module(Module, Linker<WasiP1Ctx>),
    Component(component::Component, component::Linker<WasiP1Ctx>),
}

impl Stock {
    pub fn open(path: &Path) -> Self {
        let (engine, bytes) = (Engine::default(), std::fs::read(path).unwrap());
        if bytes.starts_with(b"\0asm\x01\0\0\0") {
            let mut linker = Linker::new(&engine);
            p1::add_to_linker_sync(&mut linker, |context| context).unwrap();
            Self::Module(Module::new(&engine, bytes).unwrap(), linker)
        } else {
            let mut linker = component::Linker::new(&engine);
            p2::add_to_linker_sync(&mut linker).unwrap();
            Self::Component(component::Component::new(&engine, bytes).unwrap(), linker)
        }
    }

    /// The output of a run that must succeed.
    pub fn run(&self, arguments: &[&str], preopens: &[(&Path, &str)]) -> String {
        let output = MemoryOutputPipe::new(1 << 24);
        let mut context = WasiCtx::builder();
        context.arg("program").args(arguments).stdout(output.clone()).stderr(output.clone());
        context.allow_blocking_current_thread(true).allow_tcp(false).allow_udp(false);
        for (folder, name) in preopens {
            context.preopened_dir(folder, name, FsPerms::ReadWrite).unwrap();
        }
        let result = self.start(context.build_p1());
        let output = String::from_utf8(output.contents().to_vec()).unwrap();
        result.unwrap_or_else(|error| panic!("{output}\n{arguments:?} failed under Wasmtime: {error:?}"));
        output
    }

    fn start(&self, context: WasiP1Ctx) -> wasmtime::Result<()> {
        match self {
            Self::Module(module, linker) => {
                let store = &mut Store::new(linker.engine(), context);
                linker.instantiate(&mut *store, module)?.get_typed_func(&mut *store, "_start")?.call(store, ())
            }
            Self::Component(component, linker) => {
                let store = &mut Store::new(linker.engine(), context);
                let status = Command::instantiate(&mut *store, component, linker)?.wasi_cli_run().call_run(store)?;
                status.map_err(|()| wasmtime::Error::msg("the status is not 0"))
            }
        }
    }
}
