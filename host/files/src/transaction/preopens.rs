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
    /// A program's C library cannot tell `/data` from `data`, so one name must not stand for two folders. A working
    /// directory with a `tmp` takes the place of the private one, and any other such pair is refused.
    pub fn preopens(&mut self, meter: &mut dyn Meter) -> Result<Vec<(String, String)>, Failure> {
        self.prepare()?;
        let mounts = std::sync::Arc::clone(&self.mounts);
        let start = mounts.working_directory();
        let mut preopens = Vec::new();
        for at in mounts.mount_points() {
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
