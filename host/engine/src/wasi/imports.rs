//! The table of what a WASI program can ask of its host. The `Host` trait and a worker's messages are made from it.

/// As [`with_imports`](crate::with_imports), for WASI programs. The modules `console`, `files` and `wasi` must be in
/// scope where the types are used.
#[macro_export]
macro_rules! with_wasi_imports {
    ($consumer:ident) => {
        $consumer! {
            immediate {
                write(channel: console::Channel, bytes: Vec<u8>) -> ();
                read(limit: u32) -> Vec<u8>;
                wall_clock() -> i64;
                monotonic_clock() -> u64;
                entropy(length: u32) -> Vec<u8>;
                read_at(file: u64, offset: u64, limit: u32) -> Result<Vec<u8>, wasi::Errno>;
                write_at(file: u64, offset: Option<u64>, bytes: Vec<u8>) -> Result<u64, wasi::Errno>;
                resize(file: u64, size: u64) -> Result<(), wasi::Errno>;
                stat_open(file: u64) -> Result<wasi::Status, wasi::Errno>;
                close(file: u64) -> ();
                stat(path: Vec<u8>, follow_links: bool) -> Result<wasi::Status, wasi::Errno>;
                read_link(path: Vec<u8>) -> Result<Vec<u8>, wasi::Errno>;
                create_directory(path: Vec<u8>) -> Result<(), wasi::Errno>;
                remove_file(path: Vec<u8>) -> Result<(), wasi::Errno>;
                remove_directory(path: Vec<u8>) -> Result<(), wasi::Errno>;
                set_modified(path: Vec<u8>, modified: Option<i64>) -> Result<(), wasi::Errno>;
                attempt(what: wasi::Forbidden) -> Result<(), wasi::Errno>;
            }
            waiting {
                sleep(nanoseconds: u64) -> ();
                open(path: Vec<u8>, access: files::Access) -> Result<u64, wasi::Errno>;
                list_directory(path: Vec<u8>) -> Result<Vec<files::Entry>, wasi::Errno>;
                rename(source: Vec<u8>, destination: Vec<u8>) -> Result<(), wasi::Errno>;
            }
        }
    };
}
