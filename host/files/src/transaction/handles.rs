//! Opening, reading and writing files.

use std::sync::Arc;

use super::parts::Transaction;
use super::walk::{Walk, names_folder};
use crate::access::Command;
use crate::attributes::FILE_MODE;
use crate::cost::CALL_FUEL;
use crate::disk::EntryKind;
use crate::errno::{EACCES, EEXIST, EFBIG, EINVAL, EISDIR, EMFILE, ENOENT};
use crate::failure::Failure;
use crate::overlay::{Content, FileId, MAX_TRANSFER, Node, OpenFile, OpenOptions, Resolved, Staged};
use fuelbox_core::budget::{Charge, Meter};

impl Transaction {
    /// Opens a file, and returns its handle.
    pub fn open(&mut self, meter: &mut dyn Meter, path: &str, options: OpenOptions) -> Result<u64, Failure> {
        meter.charge(Charge::Operation)?;
        self.open_uncounted(meter, path, options)
    }

    pub(super) fn open_uncounted(
        &mut self,
        meter: &mut dyn Meter,
        path: &str,
        options: OpenOptions,
    ) -> Result<u64, Failure> {
        let changes = options.write || options.create || options.truncate;
        if options.read || !changes {
            self.access.check_command(meter, Command::Read, path)?;
        }
        if changes {
            self.access.check_command(meter, Command::Write, path)?;
        }
        let exclusive = options.create && options.exclusive;
        let target = match self.walk(meter, path, if exclusive { Walk::NoFollow } else { Walk::Follow }) {
            // Where making the missing folder would not help, the rule is the more useful answer.
            Err(Failure::Errno(ENOENT)) if options.create => {
                let target = self.walk(meter, path, Walk::Lenient)?;
                return self.access.check_change(meter, &self.overlay, &target, 0).and(Err(Failure::Errno(ENOENT)));
            }
            other => other?,
        };
        match target.node.kind() {
            Some(_) if exclusive => return Err(Failure::Errno(EEXIST)),
            Some(EntryKind::Directory) => return Err(Failure::Errno(EISDIR)),
            Some(EntryKind::Link | EntryKind::Other) => self.access.check_kind(meter, &target)?,
            None if !options.create => {
                if !self.overlay.entries.contains_key(&target.path) {
                    self.conflicts.note_absence(&target.path);
                    self.note_dependency(&target);
                }
                return Err(Failure::Errno(ENOENT));
            }
            None if names_folder(path) => return Err(Failure::Errno(EISDIR)),
            _ if self.open_files.is_full() => return Err(Failure::Errno(EMFILE)),
            _ => {}
        }
        if changes {
            self.access.check_change(meter, &self.overlay, &target, 0)?;
            if !self.mode_allows_writing(&target) {
                return Err(Failure::Errno(EACCES));
            }
        }
        if options.read && !options.truncate {
            self.access.check_read(meter, &self.overlay, &target)?;
            self.note_dependency(&target);
        }
        let kind = match (changes, options.read) {
            (false, _) => "read",
            (true, true) => "read-write",
            (true, false) => "write",
        };
        self.access.log_access(kind, &target.path)?;
        let emptied = options.truncate || target.node.kind().is_none();
        if emptied {
            if exclusive || !options.truncate {
                self.conflicts.note_missing(&target.path);
            }
            self.overlay.mark_changed(meter, &target.path)?;
            self.note_destroyed(&target.path);
        }
        let file = match target.node {
            Node::StagedFile(id) => id,
            Node::Host(status) if emptied => self.overlay.add(Content::without_bytes(&status)),
            Node::Host(_) => self.open_on_host(meter, &target)?,
            _ => self.overlay.add(Content::created(options.mode.unwrap_or(FILE_MODE) & FILE_MODE, 0)),
        };
        if emptied {
            let now = self.now();
            self.overlay[file] = self.overlay[file].emptied();
            self.overlay[file].note_write(now);
            self.overlay.mark_modified(file);
        } else if options.read {
            self.note_version_read(meter, &target.path, file)?;
        }
        self.overlay[file].open_base()?;
        self.overlay.entries.insert(target.path.clone(), Staged::File(file));
        self.session.last_handle += 1;
        self.open_files.insert(self.session.last_handle, OpenFile { file, path: Some(target.path), options });
        Ok(self.session.last_handle)
    }

    /// Opens a host file, which stays as it is until the run writes to it.
    fn open_on_host(&mut self, meter: &mut dyn Meter, target: &Resolved) -> Result<FileId, Failure> {
        let mounts = Arc::clone(&self.mounts);
        let mount = mounts.holding(&target.path).ok_or(Failure::Errno(ENOENT))?;
        let relative = mount.relative(&target.path);
        let (file, status) = mount.root.open_file(relative)?;
        self.access.check_content(meter, &target.path, &status)?;
        let id = self.overlay.add_opened(Content::of_file(&mount.root, relative, status, Some(file)));
        self.overlay[id].set_appended(true);
        Ok(id)
    }

    /// Notes which version of a host file the run depends on.
    fn note_version_read(&mut self, meter: &mut dyn Meter, path: &str, file: FileId) -> Result<(), Failure> {
        self.overlay[file].set_appended(false);
        let Some(mount) = self.mounts.holding(path) else { return Ok(()) };
        let status = self.overlay[file].base_at(&mount.root, mount.relative(path));
        status.map_or(Ok(()), |status| self.conflicts.note_read(meter, mount, path, status))
    }

    /// At most `limit` bytes from `offset`, and never more than a mebibyte.
    pub fn read_at(&mut self, meter: &mut dyn Meter, handle: u64, offset: u64, limit: u32) -> Result<Vec<u8>, Failure> {
        let content = &self.overlay[self.open_files.get(handle, |options| options.read)?.file];
        let length = content.size().saturating_sub(offset).min(limit.min(MAX_TRANSFER).into());
        meter.charge(Charge::Work(CALL_FUEL + length))?;
        Ok(content.read(offset, length as usize)?)
    }

    /// Writes at `offset`, or else at the end. Returns the offset after the last byte.
    pub fn write_at(
        &mut self,
        meter: &mut dyn Meter,
        handle: u64,
        offset: Option<u64>,
        bytes: &[u8],
    ) -> Result<u64, Failure> {
        let size = self.overlay[self.open_files.get(handle, |options| options.write)?.file].size();
        let (appends, offset) = (offset.is_none(), offset.unwrap_or(size));
        let end = offset.checked_add(bytes.len() as u64).ok_or(Failure::Errno(EFBIG))?;
        if !bytes.is_empty() {
            // Not every file system has holes, so one counts as written.
            let file = self.begin_change(meter, handle, end, end - offset.min(size), appends)?;
            let spool = self.spool();
            self.overlay.write(meter, &spool, file, offset, bytes)?;
        }
        Ok(end)
    }

    /// The size of an open file.
    pub fn size(&mut self, meter: &mut dyn Meter, handle: u64) -> Result<u64, Failure> {
        meter.charge(Charge::Work(0))?;
        Ok(self.overlay[self.open_files.get(handle, |_| true)?.file].size())
    }

    /// As `ftruncate`.
    pub fn resize(&mut self, meter: &mut dyn Meter, handle: u64, size: u64) -> Result<(), Failure> {
        let OpenFile { file, options, .. } = *self.open_files.get(handle, |_| true)?;
        if !options.write {
            return Err(Failure::Errno(EINVAL));
        }
        meter.charge(Charge::Work(8 * CALL_FUEL))?;
        self.begin_change(meter, handle, size, size.saturating_sub(self.overlay[file].size()), false)?;
        let spool = self.spool();
        Ok(self.overlay[file].resize(&spool, size)?)
    }

    /// Pays for `written` bytes that reach up to `end`, and makes the file the run's own.
    fn begin_change(
        &mut self,
        meter: &mut dyn Meter,
        handle: u64,
        end: u64,
        written: u64,
        appends: bool,
    ) -> Result<FileId, Failure> {
        if i64::try_from(end).is_err() {
            return Err(Failure::Errno(EFBIG));
        }
        meter.charge(Charge::Written(written))?;
        let OpenFile { file, ref path, .. } = *self.open_files.get(handle, |_| true)?;
        if let Some(path) = path.clone() {
            self.overlay.mark_changed(meter, &path)?;
            if !appends {
                self.note_destroyed(&path);
            }
        }
        if !appends {
            self.overlay[file].set_appended(false);
        }
        self.overlay.mark_modified(file);
        let now = self.now();
        self.overlay[file].note_write(now);
        Ok(file)
    }

    /// Does nothing for a handle that is not open.
    pub fn close(&mut self, handle: u64) {
        self.open_files.close(&mut self.overlay, handle);
    }
}
