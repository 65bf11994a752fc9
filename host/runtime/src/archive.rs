//! A zip archive that threads and forked processes can read at once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use zip::ZipArchive;
use zip::read::read_zipfile_from_stream;

/// An archive that is listed on first use, since a runtime's thousands of files would slow every start.
#[derive(Clone)]
pub(crate) struct LazyArchive {
    pub path: PathBuf,
    start: Positioned,
    listed: Arc<OnceLock<Archive>>,
}

impl LazyArchive {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.into(), start: Positioned::open(path)?, listed: Arc::default() })
    }

    /// Reads from the archive's start, so it is quick for the first file.
    pub fn scan_for(&self, name: &str, max_size: u64) -> io::Result<Vec<u8>> {
        let mut stream = BufReader::new(self.start.clone());
        let damaged = |error| io::Error::other(format!("it is no zip archive, or is damaged ({error})"));
        while let Some(file) = read_zipfile_from_stream(&mut stream).map_err(damaged)? {
            if file.name_raw() == name.as_bytes() {
                return read_up_to(file, max_size);
            }
        }
        Err(missing(name))
    }

    pub fn list(&self) -> io::Result<&Archive> {
        if let Some(archive) = self.listed.get() {
            return Ok(archive);
        }
        let damaged = |error| io::Error::other(format!("'{}' is cut short or damaged ({error})", self.path.display()));
        let archive = Archive::new(self.start.clone()).map_err(damaged)?;
        Ok(self.listed.get_or_init(|| archive))
    }
}

/// Clones are cheap.
#[derive(Clone)]
pub(crate) struct Archive(ZipArchive<Cursor>);

impl Archive {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::new(Positioned::open(path)?)
    }

    fn new(file: Positioned) -> io::Result<Self> {
        Ok(Self(ZipArchive::new(Cursor(BufReader::new(file)))?))
    }

    /// Those of files, each with its index.
    pub fn names(&self) -> impl Iterator<Item = (usize, String)> {
        let names =
            (0..self.0.len()).filter_map(|index| Some((index, self.0.name_for_index(index)?.ok()?.into_owned())));
        names.filter(|(_, name)| !name.ends_with('/'))
    }

    pub fn index_of(&self, name: &str) -> io::Result<usize> {
        self.0.index_for_name(name).ok_or_else(|| missing(name))
    }

    pub fn size(&self, index: usize) -> io::Result<u64> {
        Ok(self.0.clone().by_index_raw(index)?.size())
    }

    /// Fails if the checksum is wrong, or if there is more than `max_size`, whatever the archive says.
    pub fn read(&self, index: usize, max_size: u64) -> io::Result<Vec<u8>> {
        read_up_to(self.0.clone().by_index(index)?, max_size)
    }
}

fn missing(name: &str) -> io::Error {
    io::Error::other(format!("it has no {name}"))
}

pub(crate) fn read_up_to(reader: impl Read, max_size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_size.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_size { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

struct Cursor(BufReader<Positioned>);

impl Clone for Cursor {
    fn clone(&self) -> Self {
        Self(BufReader::new(self.0.get_ref().clone()))
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    /// Unlike a seek, this keeps the buffer.
    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}

/// It has a position of its own, since the file's is shared.
#[derive(Clone)]
struct Positioned {
    file: Arc<File>,
    length: u64,
    position: u64,
}

impl Positioned {
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        Ok(Self { length: file.metadata()?.len(), file: Arc::new(file), position: 0 })
    }
}

impl Read for Positioned {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, buffer, self.position)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(&*self.file, buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Positioned {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(distance) => self.length.checked_add_signed(distance),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
