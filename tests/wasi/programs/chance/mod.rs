//! The seeded choices and the ways of printing that `std_files.rs` and `raw_files.rs` share.
//!
//! Neither prints what fuelbox makes up on purpose: access times, inode numbers, link counts, the size of a folder and
//! the order of a listing.
//!
//! They set the times only of files that have a name. fuelbox refuses to for a link or the top of a mount, ignores it
//! for what has been removed, and does not move a folder's time when its entries change.

/// Few, so that they collide. `differential.rs` makes some of them beforehand.
const NAMES: [&str; 14] = ["a", "a", "b", "c", "d", "d", "e", "d/a", "d/c", "d/d", "d/d/b", "e/a", "e/d", "c/a"];
const LINKS: [&str; 5] = ["to-a", "to-c", "to-d", "to-inner", "loop"];
const THROUGH_LINKS: [&str; 6] = ["to-d/a", "to-d/c", "to-inner/b", "to-inner/../a", "to-c/a", "loop/a"];
const ODD: [&str; 6] = ["", ".", "..", "../a", "d/../../a", "é ü"];

/// Times that a program sets are before this one, in seconds. Those that the clock sets are after it.
const LONG_AGO: u64 = 1_000_000_000;

pub struct Chance(u64);

impl Chance {
    pub fn new(seed: &str) -> Self {
        Self(seed.parse().unwrap())
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % limit
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    pub fn path(&mut self) -> String {
        let name = match self.below(40) {
            0..3 => self.pick(&LINKS),
            3..5 => self.pick(&THROUGH_LINKS),
            5 if self.one_in(8) => &"n".repeat(300),
            5 => return self.pick(&ODD).to_owned(),
            _ => self.pick(&NAMES),
        };
        match self.below(36) {
            0..3 => format!("{name}/"),
            3 => format!("{name}/."),
            4 => format!("{name}/.."),
            5 => format!("./{name}"),
            6 => format!("{}/../{name}", self.pick(&NAMES)),
            7 => name.replace('/', "//"),
            _ => name.to_owned(),
        }
    }

    /// A path to move to `destination`. It does not end in a link, since fuelbox moves no links.
    pub fn source(&mut self, destination: &str) -> String {
        loop {
            let path = self.path();
            let name = path.trim_end_matches('/');
            // Versions of Linux differ in the error for moving a file, with a slash, onto a folder that holds it.
            let is_unsettled = name.contains('/') && (path.ends_with('/') || destination.ends_with('/'));
            if !is_unsettled && !LINKS.iter().any(|link| name.ends_with(link)) {
                return path;
            }
        }
    }

    /// A path to `lstat`. After a lone name, Wasmtime overlooks a slash, and takes a file or a link for a folder.
    pub fn entry(&mut self) -> String {
        let path = self.path();
        let name = path.trim_end_matches("/.").trim_end_matches('/');
        if name.trim_start_matches("./").contains('/') { path } else { name.to_owned() }
    }

    /// A path with no slash at its end, with which Wasmtime removes no folder. POSIX does, and so does fuelbox.
    pub fn folder_to_remove(&mut self) -> String {
        self.path().trim_end_matches('/').to_owned()
    }

    /// A length or an offset: mostly small, and now and then beyond a page.
    pub fn size(&mut self) -> u64 {
        let limit = self.pick(&[1, 8, 40, 40, 40, 300, 300, 9000]);
        self.below(limit)
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let first = self.below(251);
        (0..self.size()).map(|index| ((first + index) % 251) as u8).collect()
    }

    /// In nanoseconds since 1970.
    pub fn time(&mut self) -> u64 {
        self.below(LONG_AGO) * 1_000_000_000 + self.below(1_000_000_000)
    }
}

pub fn digest(bytes: &[u8]) -> String {
    let sum = bytes.iter().fold(0u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    format!("{} bytes {sum:08x}", bytes.len())
}

pub fn time(nanoseconds: u64) -> String {
    if nanoseconds / 1_000_000_000 < LONG_AGO { nanoseconds.to_string() } else { "lately".to_owned() }
}
