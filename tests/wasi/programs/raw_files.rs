//! `raw_files SEED STEPS`: random preview 1 calls in the first preopen, a line for each.
//!
//! Built for WASI 0.2, they pass through the linker's adapter, and so reach flags that `std` never sets.

mod chance;

use std::fmt::Debug;

use chance::{Chance, digest};

#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    // Addresses are passed as numbers: the worst that a wrong one can do is spoil this test.
    safe fn fd_advise(fd: u32, offset: u64, length: u64, advice: u32) -> u32;
    safe fn fd_allocate(fd: u32, offset: u64, length: u64) -> u32;
    safe fn fd_close(fd: u32) -> u32;
    safe fn fd_datasync(fd: u32) -> u32;
    safe fn fd_fdstat_get(fd: u32, out: usize) -> u32;
    safe fn fd_fdstat_set_flags(fd: u32, flags: u32) -> u32;
    safe fn fd_filestat_get(fd: u32, out: usize) -> u32;
    safe fn fd_filestat_set_size(fd: u32, size: u64) -> u32;
    safe fn fd_filestat_set_times(fd: u32, accessed: u64, modified: u64, flags: u32) -> u32;
    safe fn fd_pread(fd: u32, buffers: usize, count: usize, offset: u64, out: usize) -> u32;
    safe fn fd_prestat_get(fd: u32, out: usize) -> u32;
    safe fn fd_pwrite(fd: u32, buffers: usize, count: usize, offset: u64, out: usize) -> u32;
    safe fn fd_read(fd: u32, buffers: usize, count: usize, out: usize) -> u32;
    safe fn fd_readdir(fd: u32, buffer: usize, length: usize, cookie: u64, out: usize) -> u32;
    safe fn fd_renumber(from: u32, to: u32) -> u32;
    safe fn fd_seek(fd: u32, offset: i64, whence: u32, out: usize) -> u32;
    safe fn fd_sync(fd: u32) -> u32;
    safe fn fd_tell(fd: u32, out: usize) -> u32;
    safe fn fd_write(fd: u32, buffers: usize, count: usize, out: usize) -> u32;
    safe fn path_create_directory(fd: u32, path: usize, length: usize) -> u32;
    safe fn path_filestat_get(fd: u32, follow: u32, path: usize, length: usize, out: usize) -> u32;
    safe fn path_filestat_set_times(
        fd: u32,
        follow: u32,
        path: usize,
        length: usize,
        accessed: u64,
        modified: u64,
        flags: u32,
    ) -> u32;
    safe fn path_open(
        fd: u32,
        follow: u32,
        path: usize,
        length: usize,
        how: u32,
        rights: u64,
        inherited: u64,
        flags: u32,
        out: usize,
    ) -> u32;
    safe fn path_readlink(fd: u32, path: usize, length: usize, buffer: usize, room: usize, out: usize) -> u32;
    safe fn path_remove_directory(fd: u32, path: usize, length: usize) -> u32;
    safe fn path_rename(fd: u32, path: usize, length: usize, to_fd: u32, to: usize, to_length: usize) -> u32;
    safe fn path_unlink_file(fd: u32, path: usize, length: usize) -> u32;
}

const PREOPEN: u32 = 3;
const CLOSED: u32 = 99;
const SLOTS: usize = 5;
const FOLDER: u64 = 3;
const FILE: u64 = 4;
const READ: u64 = 1 << 1;
const WRITE: u64 = 1 << 6;
const ENTRY_HEADER: usize = 24;

/// Append and not blocking. Wasmtime refuses the three flags that flush. fuelbox takes them: a commit flushes.
/// In WASI 0.2, a read that does not block gets nothing from Wasmtime until a thread has fetched it.
const FLAGS: &[u32] = if cfg!(target_env = "p1") { &[0, 0, 0, 1, 4, 5] } else { &[0, 0, 1] };

/// Device, inode, type, links, size, and three times.
type Status = [u64; 8];

/// Lines name a descriptor by its slot, because a host is free to choose the numbers.
struct Program {
    chance: Chance,
    slots: [u32; SLOTS],
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let mut program = Program { chance: Chance::new(&arguments[1]), slots: [CLOSED; SLOTS] };
    for _ in 0..arguments[2].parse().unwrap() {
        let slot = program.chance.below(SLOTS as u64) as usize;
        match program.chance.below(20) {
            0..7 => program.use_path(),
            7 => program.close(slot),
            8 => program.use_descriptor(slot),
            9..18 if program.slots[slot] != CLOSED => program.use_descriptor(slot),
            _ => program.open(slot),
        }
    }
}

fn address<T: ?Sized>(value: &T) -> usize {
    (&raw const *value).expose_provenance()
}

fn room<T: ?Sized>(value: &mut T) -> usize {
    (&raw mut *value).expose_provenance()
}

fn done(error: u32) -> Result<(), u32> {
    if error == 0 { Ok(()) } else { Err(error) }
}

/// What a call stores at the address that it is given.
fn answer<T: Default>(call: impl FnOnce(usize) -> u32) -> Result<T, u32> {
    let mut value = T::default();
    done(call(room(&mut value))).map(|()| value)
}

fn show<T: Debug>(call: String, result: Result<T, u32>) {
    println!("{call} -> {result:?}");
}

impl Program {
    /// A folder to start from, a path, and both in words.
    fn place(&mut self, choose: impl FnOnce(&mut Chance) -> String) -> (u32, String, String) {
        let slot = self.chance.below(6 * SLOTS as u64) as usize;
        let path = if self.chance.one_in(200) { "/a".to_owned() } else { choose(&mut self.chance) };
        let (fd, name) = self.slots.get(slot).map_or((PREOPEN, String::new()), |&fd| (fd, format!("#{slot}:")));
        // On Linux, `.` is the one name that is left in a removed folder. In fuelbox there is none.
        let path = if path == "." && is_removed(fd) { "a".to_owned() } else { path };
        let words = format!("{name}{path:?}");
        (fd, path, words)
    }

    fn open(&mut self, slot: usize) {
        let (fd, path, words) = self.place(Chance::path);
        let chance = &mut self.chance;
        // Create, folder, exclusive and truncate are the four bits.
        let how = if chance.one_in(3) { chance.below(16) as u32 } else { chance.pick(&[0, 0, 1, 2]) };
        let rights = chance.pick(&[0, READ, READ, WRITE, READ | WRITE, READ | WRITE]);
        let flags = chance.pick(FLAGS);
        let follow = u32::from(!chance.one_in(4));
        let opened = answer(|out| path_open(fd, follow, address(&*path), path.len(), how, rights, 0, flags, out));
        let call = format!("open #{slot} {words} follow={follow} how={how} rights={rights} flags={flags}");
        show(call, opened.map(drop));
        if let Ok(opened) = opened {
            fd_close(std::mem::replace(&mut self.slots[slot], opened));
        }
    }

    fn close(&mut self, slot: usize) {
        let (fd, other) = (self.slots[slot], self.chance.below(SLOTS as u64) as usize);
        // The adapter takes a closed descriptor as the target, which WASI leaves to the host.
        if self.chance.one_in(2) && (self.slots[other] != CLOSED || cfg!(target_env = "p1")) {
            let result = done(fd_renumber(fd, self.slots[other]));
            show(format!("renumber #{slot} #{other}"), result);
            if result.is_err() || slot == other {
                return;
            }
        } else {
            show(format!("close #{slot}"), done(fd_close(fd)));
        }
        show(format!("close #{slot} again"), done(fd_close(fd)));
        self.slots[slot] = CLOSED;
    }

    fn use_path(&mut self) {
        let (fd, path, words) = self.place(Chance::path);
        let (start, length) = (address(&*path), path.len());
        match self.chance.below(16) {
            0..4 => {
                let (from_fd, from, from_words) = self.place(|chance| chance.source(&path));
                // A lone name in another folder may be in the destination too: see `source`.
                let is_unsettled = from_fd != PREOPEN && (from.ends_with('/') || path.ends_with('/'));
                // Of two faults, fuelbox reports a removed folder first, and Linux last.
                if is_unsettled || is_removed(from_fd) || is_removed(fd) {
                    return self.use_path();
                }
                let error = path_rename(from_fd, address(&*from), from.len(), fd, start, length);
                show(format!("rename {from_words} {words}"), done(error));
            }
            4..7 => show(format!("mkdir {words}"), done(path_create_directory(fd, start, length))),
            7 => {
                let (fd, path, words) = self.place(Chance::folder_to_remove);
                show(format!("rmdir {words}"), done(path_remove_directory(fd, address(&*path), path.len())));
            }
            8..10 => show(format!("unlink {words}"), done(path_unlink_file(fd, start, length))),
            10 => {
                let mut target = vec![0; self.chance.pick(&[1, 64])];
                let used = answer(|out| path_readlink(fd, start, length, room(&mut *target), target.len(), out));
                show(format!("readlink {words}"), used.map(|used: usize| String::from_utf8_lossy(&target[..used])));
            }
            11 => show("list".to_owned(), list(PREOPEN, self.chance.size() as usize)),
            _ => self.use_metadata(),
        }
    }

    fn use_metadata(&mut self) {
        let follow = self.chance.below(2) as u32;
        let (fd, path, words) = self.place(if follow == 1 { Chance::path } else { Chance::entry });
        let found = answer(|out| path_filestat_get(fd, follow, address(&*path), path.len(), out));
        show(format!("stat {words} follow={follow}"), found.map(describe));
        if self.chance.one_in(3) && found.map_or(true, is_named_file) {
            let (time, flags) = self.times();
            let error = path_filestat_set_times(fd, follow, address(&*path), path.len(), time, time, flags);
            show(format!("set_times {time} {flags}"), done(error));
        }
    }

    /// The four bits set the access time to the one given or to now, and likewise the time of the last change.
    /// With none of them, Linux would not even look for the file.
    fn times(&mut self) -> (u64, u32) {
        (self.chance.time(), if self.chance.one_in(2) { 1 + self.chance.below(15) as u32 } else { 4 })
    }

    fn use_descriptor(&mut self, slot: usize) {
        let fd = self.slots[slot];
        let (size, mut bytes) = (self.chance.size(), self.chance.bytes());
        if cfg!(target_env = "p2") {
            // Wasmtime ends a stream at an empty read, and the adapter traps on a longer `pwrite` that appends.
            bytes.resize(bytes.len().clamp(1, 4096), 0);
        }
        let length = bytes.len();
        // Only one buffer has room, because a host may stop after the first that has.
        let buffers = [room(&mut *bytes), 0, room(&mut *bytes), length];
        let buffers = address(&buffers);
        let filled = |used: usize| digest(&bytes[..used]);
        match self.chance.below(26) {
            0..3 => show(format!("read #{slot} {length}"), answer(|out| fd_read(fd, buffers, 2, out)).map(filled)),
            3..5 => {
                let used = answer(|out| fd_pread(fd, buffers, 2, size, out));
                show(format!("pread #{slot} {length} at {size}"), used.map(filled));
            }
            5..9 => show(format!("write #{slot} {length}"), answer::<u32>(|out| fd_write(fd, buffers, 2, out))),
            9..11 => {
                let used = answer::<u32>(|out| fd_pwrite(fd, buffers, 2, size, out));
                show(format!("pwrite #{slot} {length} at {size}"), used);
            }
            11..13 => {
                let (step, whence) = (size as i64 - 10, self.chance.below(3) as u32);
                show(format!("seek #{slot} {step} {whence}"), answer::<u64>(|out| fd_seek(fd, step, whence, out)));
            }
            13 => show(format!("tell #{slot}"), answer::<u64>(|out| fd_tell(fd, out))),
            14..16 => show(format!("set_size #{slot} {size}"), done(fd_filestat_set_size(fd, size))),
            16 if stat(fd).map_or(true, is_named_file) => {
                let (time, flags) = self.times();
                show(format!("set_times #{slot} {time} {flags}"), done(fd_filestat_set_times(fd, time, time, flags)));
            }
            16..20 => show(format!("stat #{slot}"), stat(fd).map(describe)),
            20 => {
                let found = answer(|out| fd_fdstat_get(fd, out));
                let words = |[head, rights, inherited]: [u64; 3]| {
                    // Wasmtime's folders do not pass on the right to write, so libc could not write a file in one.
                    let inherited = if head & 0xff == FOLDER { 0 } else { inherited };
                    format!("type={} flags={} {rights:x} {inherited:x}", head as u8, (head >> 16) as u16)
                };
                show(format!("fdstat #{slot}"), found.map(words));
            }
            21 => {
                let flags = self.chance.pick(FLAGS);
                show(format!("set_flags #{slot} {flags}"), done(fd_fdstat_set_flags(fd, flags)));
            }
            22..24 => show(format!("list #{slot}"), list(fd, size as usize)),
            _ => match self.chance.below(5) {
                // In preview 1, Wasmtime flushes no folder. Linux does, and so does fuelbox.
                0 | 1 if cfg!(target_env = "p1") && stat(fd).is_ok_and(is_folder) => self.use_descriptor(slot),
                0 => show(format!("sync #{slot}"), done(fd_sync(fd))),
                1 => show(format!("datasync #{slot}"), done(fd_datasync(fd))),
                2 => show(format!("advise #{slot}"), done(fd_advise(fd, size, 10, self.chance.below(6) as u32))),
                3 => show(format!("allocate #{slot}"), done(fd_allocate(fd, size, 10))),
                _ => show(format!("prestat #{slot}"), answer::<[u32; 2]>(|out| fd_prestat_get(fd, out))),
            },
        }
    }
}

/// Reads a whole folder through a buffer that starts at `size` bytes, and grows only when no entry fits.
fn list(fd: u32, size: usize) -> Result<Vec<String>, u32> {
    let (mut buffer, mut cookie, mut entries) = (vec![0u8; size + 1], 0, Vec::new());
    loop {
        let used: usize = answer(|out| fd_readdir(fd, room(&mut *buffer), buffer.len(), cookie, out))?;
        let mut rest = &buffer[..used];
        while let Some((header, after)) = rest.split_first_chunk::<ENTRY_HEADER>()
            && let Some((name, after)) =
                after.split_at_checked(usize::from_le_bytes(header[16..20].try_into().unwrap()))
        {
            entries.push(format!("{} {}", String::from_utf8_lossy(name), header[20]));
            cookie = u64::from_le_bytes(header[..8].try_into().unwrap());
            rest = after;
        }
        if used < buffer.len() {
            entries.sort();
            return Ok(entries);
        }
        if rest.len() == used {
            buffer.resize(used + 7, 0);
        }
    }
}

fn stat(fd: u32) -> Result<Status, u32> {
    answer(|out| fd_filestat_get(fd, out))
}

fn is_named_file([_, _, kind, links, ..]: Status) -> bool {
    kind & 0xff == FILE && links > 0
}

fn is_removed(fd: u32) -> bool {
    stat(fd).is_ok_and(|[_, _, _, links, ..]| links == 0)
}

fn is_folder([_, _, kind, ..]: Status) -> bool {
    kind & 0xff == FOLDER
}

fn describe([_, _, kind, _, size, _, modified, _]: Status) -> String {
    let kind = kind & 0xff;
    format!("type={kind} size={} {}", if kind == FOLDER { 0 } else { size }, chance::time(modified))
}
