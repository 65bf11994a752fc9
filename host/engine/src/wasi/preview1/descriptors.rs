//! A program's table of descriptors, and what it is told about each.

use std::sync::Arc;

use wasmtime_wasi::p1::types::{Errno, Fd, Fdflags, Fdstat, Filestat, Filetype, Rights};

use super::Result;
use crate::wasi::filesystem::{Descriptor, Directory, EMFILE, Failure, File, Filesystem, Listing, Metadata};
use crate::wit::console::Channel;
use crate::wit::files::EntryKind;

const MAX_DESCRIPTORS: usize = 1024;

pub enum Entry {
    Stdin,
    Console(Channel),
    File(OpenFile),
    Directory(OpenDirectory),
}

pub struct OpenFile {
    pub file: Arc<File>,
    pub position: u64,
    pub flags: Fdflags,
}

pub struct OpenDirectory {
    pub directory: Arc<Directory>,
    /// Only a preopen has one.
    pub name: Option<String>,
    /// What `fd_readdir` is part of the way through.
    pub listing: Option<Listing>,
}

/// By number.
pub struct Descriptors(Vec<Option<Entry>>);

impl Descriptors {
    pub fn new(filesystem: &Filesystem) -> Self {
        let preopens = filesystem.preopens.iter().map(|(name, directory)| {
            Entry::Directory(OpenDirectory {
                directory: Arc::clone(directory),
                name: Some(name.clone()),
                listing: None,
            })
        });
        let standard = [Entry::Stdin, Entry::Console(Channel::Stdout), Entry::Console(Channel::Stderr)];
        Self(standard.into_iter().chain(preopens).map(Some).collect())
    }

    /// The lowest number that is free. It is asked for first, so that no file is created for a call that then fails.
    pub fn next_free(&mut self) -> Result<Fd> {
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if index >= MAX_DESCRIPTORS {
            return Err(Failure::Errno(EMFILE).into());
        }
        self.0.resize_with(self.0.len().max(index + 1), || None);
        Ok((index as u32).into())
    }

    pub fn insert(&mut self, fd: Fd, descriptor: Descriptor, flags: Fdflags) -> Result<()> {
        *self.slot(fd)? = Some(match descriptor {
            Descriptor::File(file) => Entry::File(OpenFile { file, position: 0, flags }),
            Descriptor::Directory(directory) => {
                Entry::Directory(OpenDirectory { directory, name: None, listing: None })
            }
        });
        Ok(())
    }

    pub fn remove(&mut self, fd: Fd) -> Result<Entry> {
        Ok(self.slot(fd)?.take().ok_or(Errno::Badf)?)
    }

    pub fn renumber(&mut self, from: Fd, to: Fd) -> Result<()> {
        self.get(to)?;
        *self.slot(to)? = Some(self.remove(from)?);
        Ok(())
    }

    fn slot(&mut self, fd: Fd) -> Result<&mut Option<Entry>> {
        Ok(self.0.get_mut(u32::from(fd) as usize).ok_or(Errno::Badf)?)
    }

    pub fn get(&mut self, fd: Fd) -> Result<&mut Entry> {
        Ok(self.slot(fd)?.as_mut().ok_or(Errno::Badf)?)
    }

    pub fn file(&mut self, fd: Fd) -> Result<&mut OpenFile> {
        if let Entry::File(open) = self.get(fd)? { Ok(open) } else { Err(Errno::Badf.into()) }
    }

    /// As [`file`](Self::file), for a call that needs a position.
    pub fn seekable(&mut self, fd: Fd) -> Result<&mut OpenFile> {
        match self.get(fd)? {
            Entry::File(open) => Ok(open),
            Entry::Stdin | Entry::Console(_) => Err(Errno::Spipe.into()),
            Entry::Directory(_) => Err(Errno::Badf.into()),
        }
    }

    pub fn open_directory(&mut self, fd: Fd) -> Result<&mut OpenDirectory> {
        if let Entry::Directory(open) = self.get(fd)? { Ok(open) } else { Err(Errno::Badf.into()) }
    }

    pub fn directory(&mut self, fd: Fd) -> Result<Arc<Directory>> {
        self.open_directory(fd).map(|open| Arc::clone(&open.directory))
    }

    /// `None` for a standard stream.
    pub fn descriptor(&mut self, fd: Fd) -> Result<Option<Descriptor>> {
        Ok(match self.get(fd)? {
            Entry::File(open) => Some(Descriptor::File(Arc::clone(&open.file))),
            Entry::Directory(open) => Some(Descriptor::Directory(Arc::clone(&open.directory))),
            Entry::Stdin | Entry::Console(_) => None,
        })
    }
}

impl Entry {
    /// Rights only describe a descriptor. What may be done is the policy's decision.
    pub fn fdstat(&self) -> Fdstat {
        let only_of_files =
            Rights::FD_SEEK | Rights::FD_WRITE | Rights::FD_FILESTAT_SET_SIZE | Rights::PATH_FILESTAT_SET_SIZE;
        let (fs_filetype, fs_flags, rights) = match self {
            Self::Stdin => (Filetype::Unknown, Fdflags::empty(), Rights::FD_READ),
            Self::Console(_) => (Filetype::Unknown, Fdflags::empty(), Rights::FD_WRITE),
            Self::File(OpenFile { file, flags, .. }) => {
                let mut rights = Rights::all();
                rights.set(Rights::FD_READ | Rights::FD_READDIR, file.is_readable);
                rights.set(Rights::FD_WRITE, file.is_writable);
                (Filetype::RegularFile, *flags, rights)
            }
            Self::Directory(_) => (Filetype::Directory, Fdflags::empty(), Rights::all() - only_of_files),
        };
        let fs_rights_inheriting = if fs_filetype == Filetype::Directory { Rights::all() } else { rights };
        Fdstat { fs_filetype, fs_flags, fs_rights_base: rights, fs_rights_inheriting }
    }
}

pub fn filetype(kind: EntryKind) -> Filetype {
    match kind {
        EntryKind::File => Filetype::RegularFile,
        EntryKind::Directory => Filetype::Directory,
        EntryKind::Link => Filetype::SymbolicLink,
        EntryKind::Other => Filetype::Unknown,
    }
}

/// That of a standard stream, without any `metadata`.
pub fn filestat(metadata: Option<Metadata>) -> Filestat {
    let dev = metadata.is_some().into();
    let Metadata { kind, inode, links, size, modified } =
        metadata.unwrap_or(Metadata { kind: EntryKind::Other, inode: 0, links: 0, size: 0, modified: 0 });
    Filestat { dev, ino: inode, filetype: filetype(kind), nlink: links, size, atim: 0, mtim: modified, ctim: modified }
}
