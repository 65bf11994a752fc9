//! A staged file: the pages that were written, over the host file it started from.
//!
//! So appending to a large file stages only the addition, and a session's snapshot shares its pages.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;

use super::spool::{PAGE_SIZE, Page, Spool};
use crate::files::commit::Source;
use crate::files::disk::{self, Root, Status};

const PAGE: u64 = PAGE_SIZE as u64;

#[derive(Clone, Default)]
pub(in crate::files) struct Content {
    base: Option<Base>,
    pages: BTreeMap<u64, Arc<Page>>,
    size: u64,
    /// Nanoseconds since the Unix epoch.
    pub modified: i64,
    /// The mode of the host file that this began as. It follows a rename.
    pub mode: Option<u32>,
}

#[derive(Clone)]
struct Base {
    root: Arc<Root>,
    path: String,
    status: Status,
    /// How much of it has not been truncated away.
    length: u64,
    /// Held only while the guest has the file open, because descriptors are scarce.
    file: Option<Arc<File>>,
}

impl Base {
    fn open(&self) -> io::Result<Arc<File>> {
        if let Some(file) = &self.file {
            return Ok(Arc::clone(file));
        }
        match disk::unless_absent(self.root.open_file(&self.path))? {
            Some((file, status)) if status.continues(&self.status) => Ok(Arc::new(file)),
            _ => Err(stale()),
        }
    }
}

fn stale() -> io::Error {
    io::Error::new(ErrorKind::StaleNetworkFileHandle, "the file changed after the run opened it")
}

impl Content {
    pub fn empty(modified: i64) -> Self {
        Self { modified, ..Self::default() }
    }

    pub fn of_file(root: &Arc<Root>, path: &str, status: Status, file: Option<File>) -> Self {
        let (root, file) = (Arc::clone(root), file.map(Arc::new));
        let base = Base { root, path: path.into(), status, length: status.size, file };
        let (size, modified) = (status.size, status.modified);
        Self { base: Some(base), pages: BTreeMap::new(), size, modified, mode: Some(status.mode) }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn has_base(&self) -> bool {
        self.base.is_some()
    }

    pub fn hold_open(&mut self) -> io::Result<()> {
        if let Some(base) = &mut self.base {
            base.file = Some(base.open()?);
        }
        Ok(())
    }

    pub fn let_go(&mut self) {
        if let Some(base) = &mut self.base {
            base.file = None;
        }
    }

    /// At most `limit` bytes from `offset`.
    pub fn read(&self, offset: u64, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size.saturating_sub(offset).min(limit as u64) as usize];
        if bytes.is_empty() {
            return Ok(bytes);
        }
        if let Some(base) = &self.base
            && offset < base.length
        {
            let shared = (base.length - offset).min(bytes.len() as u64) as usize;
            disk::read_at(&*base.open()?, &mut bytes[..shared], offset)
                .map_err(|error| if error.kind() == ErrorKind::UnexpectedEof { stale() } else { error })?;
        }
        let end = offset + bytes.len() as u64;
        for (index, page) in self.pages.range(offset / PAGE..end.div_ceil(PAGE)) {
            let (from, to) = (offset.max(index * PAGE), end.min((index + 1) * PAGE));
            page.read((from % PAGE) as usize, &mut bytes[(from - offset) as usize..(to - offset) as usize])?;
        }
        Ok(bytes)
    }

    pub fn write(&mut self, spool: &Arc<Spool>, mut offset: u64, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let (index, within) = (offset / PAGE, (offset % PAGE) as usize);
            let (piece, rest) = bytes.split_at(bytes.len().min(PAGE_SIZE - within));
            if let Some(page) = self.pages.get_mut(&index).and_then(Arc::get_mut) {
                page.write(within, piece)?;
            } else {
                let mut page = self.copy_page(spool, index, PAGE_SIZE)?;
                page.write(within, piece)?;
                self.pages.insert(index, Arc::new(page));
            }
            offset += piece.len() as u64;
            self.size = self.size.max(offset);
            bytes = rest;
        }
        Ok(())
    }

    pub fn resize(&mut self, spool: &Arc<Spool>, size: u64) -> io::Result<()> {
        if size < self.size {
            let (last, kept) = (size / PAGE, (size % PAGE) as usize);
            let cut = (kept > 0 && self.pages.contains_key(&last)).then(|| self.copy_page(spool, last, kept));
            let cut = cut.transpose()?;
            self.pages.split_off(&last);
            self.pages.extend(cut.map(|page| (last, Arc::new(page))));
            self.base.take_if(|base| {
                base.length = base.length.min(size);
                base.length == 0
            });
        }
        self.size = size;
        Ok(())
    }

    fn copy_page(&self, spool: &Arc<Spool>, index: u64, length: usize) -> io::Result<Page> {
        let mut page = Page::new(spool);
        page.write(0, &self.read(index * PAGE, length)?)?;
        Ok(page)
    }
}

impl Source for Content {
    fn write_to(&self, output: &mut dyn Write) -> io::Result<()> {
        const CHUNK: usize = 4 * PAGE_SIZE;
        let mut content = self.clone();
        content.hold_open()?;
        (0..self.size).step_by(CHUNK).try_for_each(|offset| output.write_all(&content.read(offset, CHUNK)?))
    }

    fn original(&self) -> Option<(&Root, &str)> {
        let whole = |base: &&Base| base.length == base.status.size && base.length == self.size;
        self.base.as_ref().filter(whole).filter(|_| self.pages.is_empty()).map(|base| (&*base.root, base.path.as_str()))
    }
}
