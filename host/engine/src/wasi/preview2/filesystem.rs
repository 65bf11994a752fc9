//! `wasi:filesystem`. The generated types of its resources only name handles here: the table holds our own.

use std::sync::Arc;

use wasmtime::component::{Resource, ResourceTableError};
use wasmtime_wasi::p2::bindings::filesystem::preopens;
use wasmtime_wasi::p2::bindings::filesystem::types::{
    self, Advice, Datetime, DescriptorFlags, DescriptorStat, DescriptorType, DirectoryEntry, DirectoryEntryStream,
    ErrorCode, MetadataHashValue, NewTimestamp, OpenFlags, PathFlags,
};
use wasmtime_wasi::p2::{DynInputStream, DynOutputStream, FsError, FsResult, IoError};

use super::Preview2;
use super::closing::Closing;
use crate::wasi::filesystem::{
    Descriptor, Directory, EISDIR, Failure, File, Listing, MAX_TRANSFER, Metadata, NewTime, OpenOptions,
};
use crate::wasi::streams::{Input, Output};
use crate::wit::files::EntryKind;

const NANOSECONDS_PER_SECOND: u64 = 1_000_000_000;

type Handle = Resource<types::Descriptor>;

/// A listing, and how much of it has been read.
struct Entries(Listing, usize);

fn cast<From: 'static, To: 'static>(resource: &Resource<From>) -> Resource<To> {
    Resource::new_own(resource.rep())
}

impl Preview2 {
    fn descriptor(&self, handle: &Handle) -> Result<&Descriptor, ResourceTableError> {
        self.table.get(&cast(handle))
    }

    fn file(&self, handle: &Handle) -> FsResult<Arc<File>> {
        Ok(Arc::clone(self.descriptor(handle)?.file()?))
    }

    fn directory(&self, handle: &Handle) -> FsResult<Arc<Directory>> {
        Ok(Arc::clone(self.descriptor(handle)?.directory()?))
    }

    fn output(&mut self, handle: &Handle, offset: Option<u64>) -> FsResult<Resource<DynOutputStream>> {
        let stream: DynOutputStream = Box::new(Closing::new(Output::File(self.file(handle)?, offset)));
        Ok(self.table.push(stream)?)
    }
}

impl preopens::Host for Preview2 {
    fn get_directories(&mut self) -> wasmtime::Result<Vec<(Handle, String)>> {
        let open = |(name, directory): &(String, Arc<Directory>)| {
            Ok((cast(&self.table.push(Descriptor::Directory(Arc::clone(directory)))?), name.clone()))
        };
        self.filesystem.preopens.iter().map(open).collect()
    }
}

impl types::Host for Preview2 {
    fn convert_error_code(&mut self, error: FsError) -> wasmtime::Result<ErrorCode> {
        error.downcast()
    }

    fn filesystem_error_code(&mut self, error: Resource<IoError>) -> wasmtime::Result<Option<ErrorCode>> {
        Ok(self.table.get(&error)?.downcast_ref().copied())
    }
}

impl types::HostDescriptor for Preview2 {
    async fn open_at(
        &mut self,
        start: Handle,
        lookup: PathFlags,
        path: String,
        how: OpenFlags,
        access: DescriptorFlags,
    ) -> FsResult<Handle> {
        let options = OpenOptions {
            read: access.contains(DescriptorFlags::READ),
            write: access.contains(DescriptorFlags::WRITE),
            create: how.contains(OpenFlags::CREATE),
            exclusive: how.contains(OpenFlags::EXCLUSIVE),
            truncate: how.contains(OpenFlags::TRUNCATE),
            only_directory: how.contains(OpenFlags::DIRECTORY),
            follow_links: follows(lookup),
        };
        let start = self.directory(&start)?;
        let descriptor = self.filesystem.open(&start, &path, options).await?;
        Ok(cast(&self.table.push(descriptor)?))
    }

    fn drop(&mut self, handle: Handle) -> wasmtime::Result<()> {
        Ok(self.table.delete::<Descriptor>(cast(&handle)).map(drop)?)
    }

    fn read_via_stream(&mut self, handle: Handle, offset: u64) -> FsResult<Resource<DynInputStream>> {
        let file = self.descriptor(&handle)?.file().map_err(|_| Failure::Errno(EISDIR))?;
        let stream: DynInputStream = Box::new(Closing::new(Input::File(Arc::clone(file), offset)));
        Ok(self.table.push(stream)?)
    }

    fn write_via_stream(&mut self, handle: Handle, offset: u64) -> FsResult<Resource<DynOutputStream>> {
        self.output(&handle, Some(offset))
    }

    fn append_via_stream(&mut self, handle: Handle) -> FsResult<Resource<DynOutputStream>> {
        self.output(&handle, None)
    }

    async fn read(&mut self, handle: Handle, length: u64, offset: u64) -> FsResult<(Vec<u8>, bool)> {
        let bytes = self.file(&handle)?.read(offset, length.min(MAX_TRANSFER as u64) as u32)?;
        let is_at_end = bytes.is_empty();
        Ok((bytes, is_at_end))
    }

    async fn write(&mut self, handle: Handle, mut bytes: Vec<u8>, offset: u64) -> FsResult<u64> {
        bytes.truncate(MAX_TRANSFER);
        Ok(self.file(&handle)?.write(Some(offset), bytes)? - offset)
    }

    async fn set_size(&mut self, handle: Handle, size: u64) -> FsResult<()> {
        Ok(self.file(&handle)?.resize(size)?)
    }

    async fn advise(&mut self, handle: Handle, _offset: u64, _length: u64, _advice: Advice) -> FsResult<()> {
        self.file(&handle).map(drop)
    }

    /// Nothing reaches the disk before the commit, which flushes it.
    async fn sync(&mut self, handle: Handle) -> FsResult<()> {
        Ok(self.descriptor(&handle).map(drop)?)
    }

    async fn sync_data(&mut self, handle: Handle) -> FsResult<()> {
        self.sync(handle).await
    }

    async fn get_flags(&mut self, handle: Handle) -> FsResult<DescriptorFlags> {
        let flag = |is_set, flag| if is_set { flag } else { DescriptorFlags::empty() };
        Ok(match self.descriptor(&handle)? {
            Descriptor::File(file) => {
                flag(file.is_readable, DescriptorFlags::READ) | flag(file.is_writable, DescriptorFlags::WRITE)
            }
            Descriptor::Directory(_) => DescriptorFlags::READ | DescriptorFlags::MUTATE_DIRECTORY,
        })
    }

    async fn get_type(&mut self, handle: Handle) -> FsResult<DescriptorType> {
        Ok(match self.descriptor(&handle)? {
            Descriptor::File(_) => DescriptorType::RegularFile,
            Descriptor::Directory(_) => DescriptorType::Directory,
        })
    }

    async fn stat(&mut self, handle: Handle) -> FsResult<DescriptorStat> {
        Ok(describe(&self.descriptor(&handle)?.stat()?))
    }

    async fn stat_at(&mut self, start: Handle, lookup: PathFlags, path: String) -> FsResult<DescriptorStat> {
        Ok(describe(&self.directory(&start)?.stat_at(&path, follows(lookup))?))
    }

    async fn metadata_hash(&mut self, handle: Handle) -> FsResult<MetadataHashValue> {
        Ok(hash(&self.descriptor(&handle)?.stat()?))
    }

    async fn metadata_hash_at(
        &mut self,
        start: Handle,
        lookup: PathFlags,
        path: String,
    ) -> FsResult<MetadataHashValue> {
        Ok(hash(&self.directory(&start)?.stat_at(&path, follows(lookup))?))
    }

    async fn is_same_object(&mut self, first: Handle, second: Handle) -> wasmtime::Result<bool> {
        match (self.descriptor(&first)?.stat(), self.descriptor(&second)?.stat()) {
            (Ok(first), Ok(second)) => Ok(first.inode == second.inode),
            (Err(Failure::Stop(stop)), _) | (_, Err(Failure::Stop(stop))) => Err(stop.into()),
            _ => Ok(false),
        }
    }

    async fn set_times(&mut self, handle: Handle, _accessed: NewTimestamp, modified: NewTimestamp) -> FsResult<()> {
        Ok(self.descriptor(&handle)?.set_modified(new_time(modified))?)
    }

    async fn set_times_at(
        &mut self,
        start: Handle,
        lookup: PathFlags,
        path: String,
        _accessed: NewTimestamp,
        modified: NewTimestamp,
    ) -> FsResult<()> {
        Ok(self.directory(&start)?.set_modified_at(&path, follows(lookup), new_time(modified))?)
    }

    async fn read_directory(&mut self, handle: Handle) -> FsResult<Resource<DirectoryEntryStream>> {
        let directory = self.directory(&handle)?;
        let listing = directory.list().await?;
        Ok(cast(&self.table.push(Entries(listing, 0))?))
    }

    async fn create_directory_at(&mut self, start: Handle, path: String) -> FsResult<()> {
        Ok(self.directory(&start)?.create_directory_at(&path)?)
    }

    async fn remove_directory_at(&mut self, start: Handle, path: String) -> FsResult<()> {
        Ok(self.filesystem.remove_directory(&*self.directory(&start)?, &path)?)
    }

    async fn unlink_file_at(&mut self, start: Handle, path: String) -> FsResult<()> {
        Ok(self.directory(&start)?.remove_file_at(&path)?)
    }

    async fn rename_at(&mut self, from: Handle, source: String, to: Handle, destination: String) -> FsResult<()> {
        let (from, to) = (self.directory(&from)?, self.directory(&to)?);
        Ok(self.filesystem.rename((&from, &source), (&to, &destination)).await?)
    }

    async fn readlink_at(&mut self, start: Handle, path: String) -> FsResult<String> {
        text(self.directory(&start)?.read_link_at(&path)?)
    }

    async fn link_at(&mut self, _: Handle, _: PathFlags, _: String, _: Handle, _: String) -> FsResult<()> {
        Ok(self.filesystem.make_link()?)
    }

    async fn symlink_at(&mut self, _: Handle, _: String, _: String) -> FsResult<()> {
        Ok(self.filesystem.make_link()?)
    }
}

impl types::HostDirectoryEntryStream for Preview2 {
    async fn read_directory_entry(
        &mut self,
        stream: Resource<DirectoryEntryStream>,
    ) -> FsResult<Option<DirectoryEntry>> {
        let Entries(listing, read) = self.table.get_mut(&cast(&stream))?;
        let Some(entry) = listing.entries.get(*read) else { return Ok(None) };
        *read += 1;
        Ok(Some(DirectoryEntry { type_: descriptor_type(entry.kind), name: text(entry.name.clone())? }))
    }

    fn drop(&mut self, stream: Resource<DirectoryEntryStream>) -> wasmtime::Result<()> {
        Ok(self.table.delete::<Entries>(cast(&stream)).map(drop)?)
    }
}

fn follows(lookup: PathFlags) -> bool {
    lookup.contains(PathFlags::SYMLINK_FOLLOW)
}

fn text(name: Vec<u8>) -> FsResult<String> {
    String::from_utf8(name).map_err(|_| ErrorCode::IllegalByteSequence.into())
}

fn descriptor_type(kind: EntryKind) -> DescriptorType {
    match kind {
        EntryKind::File => DescriptorType::RegularFile,
        EntryKind::Directory => DescriptorType::Directory,
        EntryKind::Link => DescriptorType::SymbolicLink,
        EntryKind::Other => DescriptorType::Unknown,
    }
}

fn describe(metadata: &Metadata) -> DescriptorStat {
    let (seconds, rest) = (metadata.modified / NANOSECONDS_PER_SECOND, metadata.modified % NANOSECONDS_PER_SECOND);
    let modified = Some(Datetime { seconds, nanoseconds: rest as u32 });
    DescriptorStat {
        type_: descriptor_type(metadata.kind),
        link_count: metadata.links,
        size: metadata.size,
        data_access_timestamp: None,
        data_modification_timestamp: modified,
        status_change_timestamp: modified,
    }
}

/// C libraries take the lower half for the inode number.
fn hash(metadata: &Metadata) -> MetadataHashValue {
    MetadataHashValue { lower: metadata.inode, upper: metadata.modified ^ metadata.size.rotate_left(32) }
}

fn new_time(time: NewTimestamp) -> NewTime {
    match time {
        NewTimestamp::NoChange => NewTime::Unchanged,
        NewTimestamp::Now => NewTime::Now,
        NewTimestamp::Timestamp(Datetime { seconds, nanoseconds }) => {
            NewTime::At(seconds.saturating_mul(NANOSECONDS_PER_SECOND).saturating_add(nanoseconds.into()))
        }
    }
}
