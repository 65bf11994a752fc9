//! The cache of native code. Whatever is wrong with it costs a compilation, never a failure.
//!
//! Its files are executed, so one is loaded only if nobody else could have written it, and only if it is sealed:
//! its modification time is a function of its length. Any later write breaks the seal, which shows damage
//! without reading tens of megabytes at each start.

use std::cmp::Reverse;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use fuelbox_core::{flush, folders};
use wasmtime::Engine;
use wasmtime::component::Component;

const EXTENSION: &str = "cwasm";
const UNFINISHED_PREFIX: &str = "unfinished-cwasm-";

/// Artifacts kept besides the newest, for other versions of fuelbox that share the folder.
const MAX_OTHER_ARTIFACTS: usize = 4;

/// The native code of one guest, for one engine's settings and processor.
pub(crate) struct CacheEntry<'a> {
    directory: &'a Path,
    path: PathBuf,
    /// How many others its folder keeps.
    pub max_others: usize,
}

pub(crate) struct Lock(File);

impl Drop for Lock {
    /// Closing the file would not do, since the child of a `fork` may hold it too.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl<'a> CacheEntry<'a> {
    pub fn new(directory: &'a Path, engine: &Engine, digest: &[u8]) -> Self {
        let mut settings = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        let name = format!("{}-{:016x}.{EXTENSION}", hex::encode(&digest[..16]), settings.finish());
        Self { directory, path: directory.join(name), max_others: MAX_OTHER_ARTIFACTS }
    }

    pub fn load(&self, engine: &Engine) -> Option<Component> {
        // SAFETY: `load_with` passes on only what `store` wrote.
        unsafe {
            self.load_with(|path| Component::deserialize_file(engine, path), |it| Component::deserialize(engine, it))
        }
    }

    /// Only this user can have written the file, and its seal says that `store` was the last to. Entries are replaced,
    /// never changed in place.
    pub fn load_with<T>(
        &self,
        map: impl FnOnce(&Path) -> wasmtime::Result<T>,
        copy: impl FnOnce(&[u8]) -> wasmtime::Result<T>,
    ) -> Option<T> {
        if !is_private(&fs::metadata(self.directory).ok()?) || !fs::symlink_metadata(&self.path).ok()?.is_file() {
            return None;
        }
        let mut file = File::open(&self.path).ok()?;
        let metadata = file.metadata().ok()?;
        if !is_private(&metadata) || metadata.modified().ok()? != seal(metadata.len()) {
            return None;
        }
        map(&self.path_of(&file)).ok().or_else(|| {
            // A file system that forbids execution cannot be mapped.
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).ok()?;
            copy(&bytes).ok()
        })
    }

    /// Waits for any other process that is compiling. `None` if the folder cannot be used.
    pub fn lock(&self) -> Option<Lock> {
        folders::create_private(self.directory).ok()?;
        if !is_private(&fs::metadata(self.directory).ok()?) {
            return None;
        }
        let lock = File::options().append(true).read(true).create(true).open(self.path.with_extension("lock")).ok()?;
        // Where locks are unsupported, the worst outcome is that two processes compile.
        _ = lock.lock();
        Some(Lock(lock))
    }

    pub fn store(&self, artifact: &[u8]) -> io::Result<()> {
        self.prune()?;
        let mut file = tempfile::Builder::new().prefix(UNFINISHED_PREFIX).tempfile_in(self.directory)?;
        file.write_all(artifact)?;
        flush::all(file.as_file())?;
        file.as_file().set_modified(seal(artifact.len() as u64))?;
        file.persist(&self.path)?;
        Ok(())
    }

    pub fn remove(&self) {
        _ = fs::remove_file(&self.path);
    }

    /// Removes old artifacts, and what a killed process left.
    fn prune(&self) -> io::Result<()> {
        let mut artifacts = Vec::new();
        for entry in fs::read_dir(self.directory)?.flatten() {
            let Ok(created) = entry.metadata().and_then(|found| found.created().or_else(|_| found.accessed())) else {
                continue;
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.len() == self.path.file_name().unwrap_or_default().len() && name.ends_with(EXTENSION) {
                artifacts.push((Reverse(created), entry.path()));
            } else if name.starts_with(UNFINISHED_PREFIX) && created.elapsed().is_ok_and(|age| age.as_secs() > 3600) {
                _ = fs::remove_file(entry.path());
            }
        }
        artifacts.sort();
        for (_, path) in artifacts.iter().skip(self.max_others) {
            _ = fs::remove_file(path);
            _ = fs::remove_file(path.with_extension("lock"));
        }
        Ok(())
    }

    /// A name for the very file that was checked, even if its folder has been swapped since.
    #[cfg(unix)]
    fn path_of(&self, file: &File) -> PathBuf {
        format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)).into()
    }

    #[cfg(not(unix))]
    fn path_of(&self, _file: &File) -> PathBuf {
        self.path.clone()
    }
}

/// In whole, even seconds, which every file system and archive format keeps.
fn seal(length: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 2 * (length % 99_999_989))
}

#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

/// The access list that a user's profile passes down is relied on.
#[cfg(not(unix))]
fn is_private(_metadata: &Metadata) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GuestKind::Interpreter;
    use crate::config::{self, Allocator};

    const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

    fn stored<'a>(directory: &'a Path, engine: &Engine, digest: u8) -> CacheEntry<'a> {
        let entry = CacheEntry::new(directory, engine, &[digest; 32]);
        entry.lock().unwrap();
        entry.store(&engine.precompile_component(EMPTY_COMPONENT).unwrap()).unwrap();
        assert!(entry.load(engine).is_some());
        entry
    }

    fn fixture() -> (tempfile::TempDir, PathBuf, Engine) {
        let scratch = tempfile::tempdir().unwrap();
        let directory = scratch.path().join("cache");
        (scratch, directory, config::engine(Interpreter, Allocator::OnDemand, true).unwrap())
    }

    #[test]
    fn one_artifact_serves_both_allocators() {
        let (_scratch, directory, engine) = fixture();
        stored(&directory, &engine, 0);
        let pooled = config::engine(Interpreter, Allocator::Pooled(1), true).unwrap();
        assert!(CacheEntry::new(&directory, &pooled, &[0; 32]).load(&pooled).is_some());
        assert!(CacheEntry::new(&directory, &pooled, &[1; 32]).load(&pooled).is_none());
    }

    #[test]
    fn pulley_has_an_entry_of_its_own() {
        let (_scratch, directory, native) = fixture();
        let pulley = config::engine(Interpreter, Allocator::OnDemand, false).unwrap();
        let first = stored(&directory, &native, 0);
        assert!(CacheEntry::new(&directory, &pulley, &[0; 32]).load(&pulley).is_none());
        stored(&directory, &pulley, 0);
        assert!(first.load(&native).is_some());
    }

    #[test]
    fn a_changed_artifact_is_not_loaded() {
        let (_scratch, directory, engine) = fixture();
        let entry = stored(&directory, &engine, 0);
        let mut bytes = fs::read(&entry.path).unwrap();
        bytes[200] ^= 1;
        fs::write(&entry.path, bytes).unwrap();
        assert!(entry.load(&engine).is_none());
    }

    #[cfg(unix)]
    #[test]
    fn an_artifact_that_others_can_write_is_not_loaded() {
        use std::os::unix::fs::PermissionsExt;

        let (_scratch, directory, engine) = fixture();
        let entry = stored(&directory, &engine, 0);
        for path in [&directory, &entry.path] {
            let private = fs::metadata(path).unwrap().permissions();
            assert_eq!(private.mode() & 0o077, 0);
            fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
            assert!(entry.load(&engine).is_none());
            fs::set_permissions(path, private).unwrap();
            assert!(entry.load(&engine).is_some());
        }
    }

    #[test]
    fn a_copy_of_its_descriptor_does_not_keep_a_lock() {
        let (_scratch, directory, engine) = fixture();
        let entry = CacheEntry::new(&directory, &engine, &[0; 32]);
        let _copy = entry.lock().unwrap().0.try_clone().unwrap();
        File::open(entry.path.with_extension("lock")).unwrap().try_lock().unwrap();
    }

    #[test]
    fn old_artifacts_are_pruned() {
        let (_scratch, directory, engine) = fixture();
        for digest in 0..9 {
            stored(&directory, &engine, digest);
        }
        let paths = fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path());
        assert_eq!(paths.filter(|path| path.extension().unwrap() == EXTENSION).count(), MAX_OTHER_ARTIFACTS + 1);
    }
}
