//! `open_folders _ _ PREFIX`: moves and removes folders while they are open, which chance seldom does.

use std::ffi::{CStr, c_char};
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;

unsafe extern "C" {
    fn mkdirat(folder: i32, path: *const c_char, mode: u32) -> i32;
}

fn main() {
    let prefix = std::env::args().nth(3).unwrap();
    let at = |path| format!("{prefix}{path}");
    let [outer, inner, empty] = ["d", "to-inner", "e"].map(|path| File::open(at(path)).unwrap());

    // These names lead up twice after one step down, and yet stay inside.
    show("through a link", fs::write(at("to-inner/../../c"), "up"));
    show("through itself", fs::rename(at("d"), at("d/../moved")));
    make_in(&outer, c"after-move");
    make_in(&inner, c"after-move");
    make_in(&inner, c"after-move/../../outside");

    show("over an open one", fs::rename(at("moved/d"), at("e")));
    make_in(&inner, c"after-replacing");
    make_in(&empty, c"in-the-replaced");

    let removed = File::open(at("moved/after-move")).unwrap();
    show("remove", fs::remove_dir(at("moved/after-move")));
    show("make again", fs::create_dir(at("moved/after-move")));
    make_in(&removed, c"in-the-removed");
    println!("{:?}", [empty, removed].map(|folder| folder.metadata().unwrap().is_dir()));
}

fn make_in(folder: &File, path: &CStr) {
    // SAFETY: the path ends in a NUL.
    let is_made = unsafe { mkdirat(folder.as_raw_fd(), path.as_ptr(), 0o777) } == 0;
    show(path.to_str().unwrap(), if is_made { Ok(()) } else { Err(io::Error::last_os_error()) });
}

fn show(what: &str, result: io::Result<()>) {
    println!("{what} -> {:?}", result.map_err(|error| error.raw_os_error()));
}
