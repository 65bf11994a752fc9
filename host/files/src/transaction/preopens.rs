//! The folders that a WASI program starts with.

use fuelbox_core::budget::Meter;

use super::parts::Transaction;
use crate::disk;
use crate::failure::Failure;
use crate::mounts::SCRATCH;
use crate::overlay::Staged;

impl Transaction {
    /// The name and the guest path of each: the mounts, `/tmp`, and the first mount as `.`.
    ///
    /// A program's C library cannot tell `/data` from `data`, so one name must not stand for two folders. The working
    /// directory's `tmp` takes the place of the private one, and any other such pair is refused. `given` is the
    /// program's arguments and the values of its variables.
    pub fn preopens(&mut self, meter: &mut dyn Meter, given: &[&String]) -> Result<Vec<(String, String)>, Failure> {
        self.prepare()?;
        let mounts = std::sync::Arc::clone(&self.mounts);
        let start = mounts.working_directory();
        let uses_scratch = given.iter().any(|text| names_scratch(text))
            || self.overlay.children(SCRATCH).any(|(_, entry)| entry != Staged::Removed);
        // What the program meant for a new `tmp` in the working directory would be lost in the private one.
        let hides_scratch = !uses_scratch && self.access.takes_writes(start);
        let mut preopens = Vec::new();
        for at in mounts.mount_points().filter(|at| !(hides_scratch && *at == SCRATCH)) {
            let namesake = disk::join(start, at.trim_start_matches('/'));
            match namesake != at && self.has_entry(&namesake) {
                true if at == SCRATCH => {}
                true => return Err(self.access.refuse_ambiguous_mount(meter, at, namesake)),
                false => preopens.push((at.to_owned(), at.to_owned())),
            }
        }
        preopens.extend((start != "/").then(|| (".".into(), start.into())));
        Ok(preopens)
    }

    /// Code has not asked, so nothing is recorded. What is hidden is no namesake, since it cannot be meant.
    fn has_entry(&self, path: &str) -> bool {
        let is_on_host = || {
            let found = self.mounts.holding(path).map(|mount| mount.root.inspect(mount.relative(path)));
            matches!(found, Some(Ok(Some(_)))) && self.access.may_name(path)
        };
        self.overlay.entries.get(path).map_or_else(is_on_host, |entry| *entry != Staged::Removed)
    }
}

/// Whether a path in `text` begins with `/tmp`, as in `--output=/tmp/a` and not in `src/tmp/a`.
fn names_scratch(text: &str) -> bool {
    let ends_path = |character: char| !character.is_alphanumeric() && !"/._-".contains(character);
    text.split(ends_path).any(|path| disk::is_within(path, SCRATCH))
}
