//! Looks up the names of one path in turn, without opening the folders above each of them again.

use std::io;

use cap_std::fs::Dir;

use crate::disk::{self, Status, is_within};
use crate::mounts::Mounted;

/// The host folders that led to a run's last lookup, by guest path: the top of a mount, then each in the one before.
/// It holds no descriptor, so it gives no way into a folder that has been moved since.
#[derive(Default)]
pub(super) struct KnownFolders(Vec<(String, Status)>);

impl KnownFolders {
    fn keep_above(&mut self, path: &str) {
        let parent = disk::parent(path);
        while self.0.pop_if(|(folder, _)| !is_within(parent, folder)).is_some() {}
    }
}

/// Lasts for one operation. All of its `known` folders have been found or confirmed during that operation.
#[derive(Default)]
pub(super) struct Descent {
    known: KnownFolders,
    /// The folder in which the last name was looked up, by guest path.
    open: Option<(String, Dir)>,
}

impl Descent {
    /// Keeps the `known` folders above `path`, if the deepest is still reached from the top of the mount with no link
    /// on the way, and is still the same folder.
    pub fn towards(mount: &Mounted, path: &str, mut known: KnownFolders) -> Self {
        known.keep_above(path);
        let mut open = None;
        if let [_, .., (folder, status)] = &known.0[..] {
            let is_same = |dir: &Dir| dir.dir_metadata().is_ok_and(|it| Status::of(&it).identity == status.identity);
            match mount.root.folder(mount.relative(folder)).ok().filter(is_same) {
                Some(dir) => open = Some((folder.clone(), dir)),
                None => known.0.clear(),
            }
        }
        Self { known, open }
    }

    pub fn finish(self) -> KnownFolders {
        self.known
    }

    /// What is at `path`, for a walk that only passes through it. A folder's times and mode may be out of date.
    pub fn pass(&mut self, mount: &Mounted, path: &str) -> io::Result<Option<Status>> {
        match self.known.0.iter().find(|(folder, _)| folder == path) {
            Some((_, status)) => Ok(Some(*status)),
            None => self.inspect(mount, path),
        }
    }

    /// What is at `path` itself now, if anything.
    pub fn inspect(&mut self, mount: &Mounted, path: &str) -> io::Result<Option<Status>> {
        let relative = mount.relative(path);
        let found = match relative.rsplit_once('/') {
            None => mount.root.inspect(relative)?,
            Some((_, name)) => {
                disk::unless_absent(self.enter(mount, disk::parent(path)).and_then(|dir| disk::status_in(dir, name)))?
            }
        };
        self.known.keep_above(path);
        let known = &mut self.known.0;
        let continues = known.last().map_or(relative.is_empty(), |(folder, _)| folder == disk::parent(path));
        known.extend(found.filter(|status| continues && status.is_directory()).map(|status| (path.into(), status)));
        Ok(found)
    }

    fn enter(&mut self, mount: &Mounted, folder: &str) -> io::Result<&Dir> {
        let above = disk::parent(folder);
        let name = disk::beneath(folder, above);
        let open = match self.open.take() {
            Some(open) if open.0 == folder => open,
            Some((path, dir)) if path == above => (folder.into(), disk::subfolder(&dir, name)?),
            _ => (folder.into(), mount.root.folder(mount.relative(folder))?),
        };
        Ok(&self.open.insert(open).1)
    }
}
