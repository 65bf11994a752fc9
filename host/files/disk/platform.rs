//! What differs between operating systems.

pub(crate) use imp::*;

#[cfg(unix)]
mod imp {
    use std::fs::{File, Permissions};
    use std::io;
    use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
    use std::path::Path;

    use cap_std::fs::{Dir, DirBuilder, DirBuilderExt};

    use crate::files::commit::RESERVED_PREFIX;
    use crate::files::disk::{Identity, Root, Status};

    pub fn identity_of(path: &Path) -> Option<Identity> {
        std::fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()))
    }

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub fn create_folder(folder: &Dir, name: &str, mode: u32) -> io::Result<()> {
        folder.create_dir_with(name, DirBuilder::new().mode(mode))
    }

    pub fn rename(from: &Dir, name: &str, to: &Dir, new_name: &str) -> io::Result<()> {
        from.rename(name, to, new_name)
    }

    pub fn link(from: &Dir, name: &str, to: &Dir, new_name: &str) -> io::Result<()> {
        from.hard_link(name, to, new_name)
    }

    /// Gives a file this mode, and the owner of the one it replaces, as far as the system allows either.
    pub fn dress(file: &File, mode: u32, replaced: Option<&Status>) -> io::Result<()> {
        if let Some(&Status { owner: (user, group), .. }) = replaced {
            let chown = |user| std::os::unix::fs::fchown(file, user, Some(group));
            _ = chown(Some(user)).or_else(|_| chown(None));
        }
        if file.metadata()?.mode() & 0o777 == mode {
            return Ok(());
        }
        file.set_permissions(Permissions::from_mode(mode))
    }

    /// Makes a folder's entries survive a power cut. Not every file system can.
    pub fn sync_folder(folder: &Dir) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        match folder.open(".").and_then(|opened| opened.sync_all()) {
            Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
            other => other,
        }
    }

    /// Whether the execute bit means nothing here, as on FAT or a Windows drive seen from Linux.
    pub fn marks_everything_executable(root: &Root) -> bool {
        if !may_lack_modes(root.dir()) {
            return false;
        }
        let name = format!("{RESERVED_PREFIX}probe");
        let probe = root.dir().open_with(&name, cap_std::fs::OpenOptions::new().write(true).create_new(true));
        _ = root.dir().remove_file(&name);
        probe.and_then(|file| file.metadata()).is_ok_and(|metadata| Status::of(&metadata).mode & 0o111 != 0)
    }

    #[cfg(target_os = "linux")]
    fn may_lack_modes(folder: &Dir) -> bool {
        // ext4, XFS, Btrfs, tmpfs, overlayfs and ZFS keep modes, so they need no probe.
        const KEEP_MODES: [u32; 6] = [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1];
        rustix::fs::fstatfs(folder).is_ok_and(|system| !KEEP_MODES.contains(&(system.f_type as u32)))
    }

    #[cfg(not(target_os = "linux"))]
    fn may_lack_modes(_: &Dir) -> bool {
        true
    }
}

#[cfg(windows)]
mod imp {
    use std::fs::{File, OpenOptions};
    use std::io::{self, Read, Seek, SeekFrom, Write};
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    use cap_std::fs::{Dir, Metadata};

    use crate::files::disk::{Identity, Root, Status};

    pub fn identity_of(path: &Path) -> Option<Identity> {
        const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
        let file = OpenOptions::new().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()?;
        Some(Status::of(&Metadata::from_file(&file).ok()?).identity)
    }

    pub fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }

    pub fn write_at(mut file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }

    pub fn create_folder(folder: &Dir, name: &str, _mode: u32) -> io::Result<()> {
        folder.create_dir(name)
    }

    /// Waits about a second for a reader, such as a virus scanner, that has either file open.
    pub fn rename(from: &Dir, name: &str, to: &Dir, new_name: &str) -> io::Result<()> {
        const ERROR_ACCESS_DENIED: i32 = 5;
        const ERROR_SHARING_VIOLATION: i32 = 32;
        for milliseconds in (0..10).map(|doublings| 1 << doublings) {
            match from.rename(name, to, new_name) {
                Err(error) if matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION)) => {
                    std::thread::sleep(std::time::Duration::from_millis(milliseconds));
                }
                other => return other,
            }
        }
        from.rename(name, to, new_name)
    }

    /// Fails for a file that another program holds, since its second name could then not be deleted.
    pub fn link(from: &Dir, name: &str, to: &Dir, new_name: &str) -> io::Result<()> {
        use cap_std::fs::{OpenOptions, OpenOptionsExt};
        const DELETE: u32 = 0x0001_0000;
        let _deletable = from.open_with(name, OpenOptions::new().access_mode(DELETE))?;
        from.hard_link(name, to, new_name)
    }

    /// A new file inherits its folder's access list, and a read-only one is never replaced.
    pub fn dress(_: &File, _mode: u32, _replaced: Option<&Status>) -> io::Result<()> {
        Ok(())
    }

    /// NTFS journals its folders, and offers no way to flush one.
    pub fn sync_folder(_: &Dir) -> io::Result<()> {
        Ok(())
    }

    pub fn marks_everything_executable(_: &Root) -> bool {
        true
    }
}
