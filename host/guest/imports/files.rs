//! The `files` interface. It only translates: every decision is the transaction's.

use wasmtime::component::Linker;

use super::super::instance::State;
use super::super::wit::fuelbox::sandbox::files as wit;
use super::{Store, begin, end, serve};
use crate::files::{Access, EntryKind, Failure};
use crate::run::Stop;

/// Links an import to an operation on the run's transaction.
macro_rules! link {
    ($files:ident, $name:literal, |$tx:ident, $meter:ident, $($argument:ident: $type:ty),*| $operation:expr) => {
        $files.func_wrap($name, |mut store: Store<'_>, ($($argument,)*): ($($type,)*)| {
            serve(&mut store, |run| {
                let result = run.with_files(|$tx, $meter| $operation);
                translate(result, || run.budget.reason_for_stopping()).map(|result| (result,))
            })
        })?
    };
}

/// The same, for an operation that may have to wait for approval to read.
macro_rules! link_asking {
    ($files:ident, $name:literal, |$tx:ident, $meter:ident, $($argument:ident: $type:ty),*| $operation:expr) => {
        $files.func_wrap_async($name, |mut store: Store<'_>, ($($argument,)*): ($($type,)*)| {
            Box::new(async move {
                let run = begin(&mut store)?;
                let result = run.with_files_asking(|$tx, $meter| $operation).await?;
                let result = translate(result, || run.budget.reason_for_stopping())?;
                end(&mut store, (result,))
            })
        })?
    };
}

pub(super) fn link(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    let mut files = linker.instance("fuelbox:sandbox/files")?;
    link_asking!(files, "open", |tx, meter, path: String, flags: wit::Access| tx.open(meter, &path, access(flags)));
    link!(files, "read-at", |tx, meter, file: u64, at: u64, limit: u32| tx.read_at(meter, file, at, limit));
    link!(files, "write-at", |tx, meter, file: u64, at: Option<u64>, bytes: Vec<u8>| {
        tx.write_at(meter, file, at, &bytes)
    });
    link!(files, "size", |tx, meter, file: u64| tx.size(meter, file));
    link!(files, "resize", |tx, meter, file: u64, size: u64| tx.resize(meter, file, size));
    link!(files, "stat", |tx, meter, path: String, follow_links: bool| {
        tx.stat(meter, &path, follow_links).map(|found| wit::Metadata {
            kind: kind(found.kind),
            size: found.size,
            modified: found.modified,
            writable: found.writable,
        })
    });
    link_asking!(files, "list-directory", |tx, meter, path: String| {
        let entries = tx.list_directory(meter, &path)?.into_iter();
        Ok(entries.map(|(name, found)| wit::Entry { name, kind: kind(found) }).collect::<Vec<_>>())
    });
    link!(files, "resolve", |tx, meter, path: String| tx.resolve(meter, &path));
    link!(files, "create-directory", |tx, meter, path: String| tx.create_directory(meter, &path));
    link!(files, "remove-file", |tx, meter, path: String| tx.remove_file(meter, &path));
    link!(files, "remove-directory", |tx, meter, path: String| tx.remove_directory(meter, &path));
    link_asking!(files, "rename", |tx, meter, from: String, to: String| tx.rename(meter, &from, &to));
    link!(files, "attempt", |tx, meter, what: wit::Forbidden| {
        let (rule, reason) = match what {
            wit::Forbidden::Process => ("process", "the sandbox runs no processes"),
            wit::Forbidden::Link => ("link", "the sandbox makes no links"),
            wit::Forbidden::SpecialFile => ("special-file", "the sandbox makes no special files"),
            wit::Forbidden::FileAttributes => ("file-attributes", "the sandbox cannot change modes, owners or times"),
        };
        Err::<(), _>(tx.refuse_outright(meter, &format!("never:{rule}"), reason))
    });
    files.func_wrap("close", |mut store: Store<'_>, (file,): (u64,)| {
        serve(&mut store, |run| {
            run.close_file(file);
            Ok(())
        })
    })
}

/// Separates the failures that code may handle from those that end the run.
fn translate<T>(result: Result<T, Failure>, stop: impl FnOnce() -> Stop) -> Result<Result<T, wit::Failure>, Stop> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Refused(reason)) => Ok(Err(wit::Failure::Refused(reason))),
        Err(Failure::Errno(number)) => Ok(Err(wit::Failure::Errno(number))),
        Err(Failure::Stopped) => Err(stop()),
        Err(Failure::Unasked(_)) => Err(Stop::Fault("a read was not asked about".into())),
        Err(Failure::Fault(message)) => Err(Stop::Fault(message)),
    }
}

fn access(flags: wit::Access) -> Access {
    Access {
        read: flags.contains(wit::Access::READ),
        write: flags.contains(wit::Access::WRITE),
        create: flags.contains(wit::Access::CREATE),
        exclusive: flags.contains(wit::Access::EXCLUSIVE),
        truncate: flags.contains(wit::Access::TRUNCATE),
    }
}

fn kind(kind: EntryKind) -> wit::EntryKind {
    match kind {
        EntryKind::File => wit::EntryKind::File,
        EntryKind::Directory => wit::EntryKind::Directory,
        EntryKind::Link => wit::EntryKind::Link,
        EntryKind::Other => wit::EntryKind::Other,
    }
}
