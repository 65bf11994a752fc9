//! `std_files SEED STEPS PREFIX`: random file operations through `std`, a line for each. Paths begin with PREFIX.

mod chance;

use std::fmt::Debug;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::{Duration, UNIX_EPOCH};

use chance::{Chance, digest};

fn main() {
    let [_, seed, steps, prefix] = &std::env::args().collect::<Vec<_>>()[..] else { panic!("wrong arguments") };
    let chance = &mut Chance::new(seed);
    let mut files: [Option<File>; 4] = Default::default();
    for _ in 0..steps.parse().unwrap() {
        let slot = chance.below(4) as usize;
        match (chance.below(10), &mut files[slot]) {
            (0..4, _) => use_path(chance, prefix),
            (4..9, Some(file)) => use_file(chance, slot, file),
            (_, file) => *file = open(chance, slot, prefix),
        }
    }
}

fn show<T: Debug>(call: String, result: io::Result<T>) {
    println!("{call} -> {:?}", result.map_err(|error| (error.raw_os_error(), error.kind())));
}

fn open(chance: &mut Chance, slot: usize, prefix: &str) -> Option<File> {
    let path = format!("{prefix}{}", chance.path());
    let [read, write, append, truncate, create, new] = [3, 3, 1, 1, 2, 1].map(|odds| chance.below(5) < odds);
    let mut options = File::options();
    let result =
        options.read(read).write(write).append(append).truncate(truncate).create(create).create_new(new).open(&path);
    let call = format!("open #{slot} {path:?} {read} {write} append={append} truncate={truncate} {create} new={new}");
    let mut opened = None;
    show(call, result.map(|file| opened = Some(file)));
    opened
}

fn use_path(chance: &mut Chance, prefix: &str) {
    let path = format!("{prefix}{}", chance.path());
    let source = format!("{prefix}{}", chance.source(&path));
    match chance.below(22) {
        0..3 => show(format!("rename {source:?} {path:?}"), fs::rename(&source, &path)),
        3..6 => show(format!("create_dir {path:?}"), fs::create_dir(&path)),
        6 => show(format!("create_dir_all {path:?}"), fs::create_dir_all(&path)),
        7..9 => show(format!("remove_file {path:?}"), fs::remove_file(&path)),
        9 => {
            let path = format!("{prefix}{}", chance.folder_to_remove());
            show(format!("remove_dir {path:?}"), fs::remove_dir(&path));
        }
        10 => {
            // What is left after a failure halfway would depend on the order of a listing, so the path is plain.
            let path = format!("{prefix}{}", chance.pick(&["a", "c", "d/d", "e", "to-d"]));
            show(format!("remove_dir_all {path:?}"), fs::remove_dir_all(&path));
        }
        11 => show(format!("metadata {path:?}"), fs::metadata(&path).map(describe)),
        12 => {
            let path = format!("{prefix}{}", chance.entry());
            show(format!("symlink_metadata {path:?}"), fs::symlink_metadata(&path).map(describe));
        }
        13 => show(format!("read_link {path:?}"), fs::read_link(&path)),
        14 => show(format!("read {path:?}"), fs::read(&path).map(|bytes| digest(&bytes))),
        15..17 => {
            let bytes = chance.bytes();
            show(format!("write {path:?} {}", bytes.len()), fs::write(&path, bytes));
        }
        17 => show(format!("copy {source:?} {path:?}"), fs::copy(&source, &path)),
        18..20 if !fs::metadata(&path).is_ok_and(|found| found.is_dir()) => {
            let time = UNIX_EPOCH + Duration::from_nanos(chance.time());
            show(format!("set_modified {path:?} {time:?}"), File::open(&path).and_then(|file| file.set_modified(time)));
        }
        _ => show(format!("read_dir {path:?}"), list(&path)),
    }
}

fn use_file(chance: &mut Chance, slot: usize, file: &mut File) {
    let (size, is_folder) = (chance.size(), file.metadata().is_ok_and(|found| found.is_dir()));
    match chance.below(13) {
        0..3 => {
            let mut bytes = Vec::new();
            let result = file.take(size).read_to_end(&mut bytes);
            show(format!("read #{slot} {size}"), result.map(|_| digest(&bytes)));
        }
        3..7 => {
            let bytes = chance.bytes();
            show(format!("write #{slot} {}", bytes.len()), file.write_all(&bytes));
        }
        // The end of a folder would tell its size.
        7..9 if !is_folder => {
            let step = size as i64 - 10;
            let to = chance.pick(&[SeekFrom::Start(size), SeekFrom::Current(step), SeekFrom::End(step)]);
            show(format!("seek #{slot} {to:?}"), file.seek(to));
        }
        9 => show(format!("set_len #{slot} {size}"), file.set_len(size)),
        // In preview 1, Wasmtime flushes no folder. Linux does, and so does fuelbox.
        10 if cfg!(target_env = "p2") || !is_folder => {
            show(format!("sync #{slot}"), if chance.one_in(2) { file.sync_all() } else { file.sync_data() })
        }
        _ => show(format!("metadata #{slot}"), file.metadata().map(describe)),
    }
}

fn list(path: &str) -> io::Result<Vec<String>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        entries.push(format!("{} {}", entry.file_name().display(), kind(entry.file_type()?)));
    }
    entries.sort();
    Ok(entries)
}

fn kind(kind: fs::FileType) -> &'static str {
    match (kind.is_file(), kind.is_dir(), kind.is_symlink()) {
        (true, ..) => "file",
        (_, true, _) => "folder",
        (.., true) => "link",
        _ => "other",
    }
}

fn describe(found: Metadata) -> String {
    let modified = found.modified().unwrap().duration_since(UNIX_EPOCH).unwrap().as_nanos() as u64;
    let size = if found.is_dir() { 0 } else { found.len() };
    format!("{} {size} {}", kind(found.file_type()), chance::time(modified))
}
