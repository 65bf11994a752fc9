//! The host that the runtime is initialised in. It has the library, and nothing of this machine.

use std::io::{self, Write};
use std::sync::Arc;

use fuelbox_runtime_file::{Library, Node};
use wasmtime::component::Linker;

use self::generated::fuelbox::sandbox::console::Channel;
use self::generated::fuelbox::sandbox::files::{Access, Entry, EntryKind, Failure, Forbidden, Metadata};

mod generated {
    wasmtime::component::bindgen!({ path: "../wit", world: "runtime" });
}

type Path = Vec<u8>;

const MISSING: Failure = Failure::Errno(2);

fn missing<T>() -> wasmtime::Result<(Result<T, Failure>,)> {
    Ok((Err(MISSING),))
}

pub fn link(linker: &mut Linker<()>, library: Library) -> wasmtime::Result<()> {
    let mut console = linker.instance("fuelbox:sandbox/console")?;
    console.func_wrap("write", |_, (_, bytes): (Channel, Vec<u8>)| Ok(io::stderr().write_all(&bytes)?))?;

    let mut system = linker.instance("fuelbox:sandbox/system")?;
    system.func_wrap("wall-clock", |_, (): ()| Ok((0_i64,)))?;
    system.func_wrap("monotonic-clock", |_, (): ()| Ok((0_u64,)))?;
    system.func_wrap("entropy", |_, (length,): (u32,)| Ok((vec![0_u8; length as usize],)))?;

    let mut files = linker.instance("fuelbox:sandbox/files")?;
    files.func_wrap("open", |_, _: (Path, Access, u16)| missing::<u64>())?;
    files.func_wrap("stat", |_, _: (Path, bool)| missing::<Metadata>())?;
    files.func_wrap("list-directory", |_, _: (Path,)| missing::<Vec<Entry>>())?;
    files.func_wrap("attempt", |_, _: (Forbidden,)| missing::<()>())?;

    let library = Arc::new(library);
    let mut instance = linker.instance("fuelbox:sandbox/library")?;
    macro_rules! serve {
        ($name:literal, $read:expr) => {
            let library = Arc::clone(&library);
            instance.func_wrap($name, move |_, (path,): (Path,)| {
                Ok((library.find(&path)?.and_then($read).ok_or(MISSING),))
            })?;
        };
    }
    serve!("describe", describe);
    serve!("entries", entries);
    serve!("contents", |node| node.read().ok());
    Ok(())
}

fn describe(node: &Node) -> Option<Metadata> {
    Some(Metadata { kind: kind(node), size: node.size().ok()?, modified: 0, mode: 0o555, writable: false })
}

fn entries(node: &Node) -> Option<Vec<Entry>> {
    Some(node.entries()?.iter().map(|(name, node)| Entry { name: name.as_bytes().into(), kind: kind(node) }).collect())
}

fn kind(node: &Node) -> EntryKind {
    if node.entries().is_some() { EntryKind::Directory } else { EntryKind::File }
}
