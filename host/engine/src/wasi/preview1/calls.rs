//! The functions of `wasi_snapshot_preview1`.

use wasmtime_wasi::I32Exit;
use wasmtime_wasi::p1::types::{
    Advice, CiovecArray, Clockid, Errno, Event, Fd, Fdflags, Fdstat, Filestat, Fstflags, IovecArray, Lookupflags,
    Oflags, Prestat, PrestatDir, Riflags, Rights, Roflags, Sdflags, Siflags, Signal, Size, Subscription, Whence,
};
use wasmtime_wasi::p1::wasi_snapshot_preview1::WasiSnapshotPreview1;
use wiggle::GuestPtr;

use super::descriptors::filestat;
use super::transfer::copy_out;
use super::{Preview1, Result, listing};
use crate::wasi::filesystem::{Failure, NewTime, OpenOptions};
use crate::wasi::types::Forbidden;

/// More than any path that can be used, and little enough to check at once.
const MAX_PATH_READ: Size = 64 << 10;

type Memory<'a> = wiggle::GuestMemory<'a>;
type Path = GuestPtr<str>;
type Bytes = GuestPtr<u8>;

impl WasiSnapshotPreview1 for Preview1 {
    fn args_get(&mut self, memory: &mut Memory<'_>, list: GuestPtr<Bytes>, texts: Bytes) -> Result<()> {
        self.standard.args_get(memory, list, texts)
    }

    fn args_sizes_get(&mut self, memory: &mut Memory<'_>) -> Result<(Size, Size)> {
        self.standard.args_sizes_get(memory)
    }

    fn environ_get(&mut self, memory: &mut Memory<'_>, list: GuestPtr<Bytes>, texts: Bytes) -> Result<()> {
        self.standard.environ_get(memory, list, texts)
    }

    fn environ_sizes_get(&mut self, memory: &mut Memory<'_>) -> Result<(Size, Size)> {
        self.standard.environ_sizes_get(memory)
    }

    fn clock_res_get(&mut self, memory: &mut Memory<'_>, clock: Clockid) -> Result<u64> {
        self.standard.clock_res_get(memory, clock)
    }

    fn clock_time_get(&mut self, memory: &mut Memory<'_>, clock: Clockid, precision: u64) -> Result<u64> {
        self.standard.clock_time_get(memory, clock, precision)
    }

    fn random_get(&mut self, memory: &mut Memory<'_>, into: Bytes, length: Size) -> Result<()> {
        self.standard.random_get(memory, into, length)
    }

    async fn poll_oneoff(
        &mut self,
        memory: &mut Memory<'_>,
        subscriptions: GuestPtr<Subscription>,
        events: GuestPtr<Event>,
        count: Size,
    ) -> Result<Size> {
        self.poll(memory, subscriptions.as_array(count), events.as_array(count)).await
    }

    fn proc_exit(&mut self, _: &mut Memory<'_>, status: u32) -> wasmtime::Error {
        I32Exit(status.cast_signed()).into()
    }

    fn proc_raise(&mut self, _: &mut Memory<'_>, _: Signal) -> Result<()> {
        Err(Errno::Notsup.into())
    }

    fn sched_yield(&mut self, _: &mut Memory<'_>) -> Result<()> {
        Ok(())
    }

    async fn fd_read(&mut self, memory: &mut Memory<'_>, fd: Fd, into: IovecArray) -> Result<Size> {
        self.read(memory, fd, into, None)
    }

    async fn fd_pread(&mut self, memory: &mut Memory<'_>, fd: Fd, into: IovecArray, offset: u64) -> Result<Size> {
        self.read(memory, fd, into, Some(offset))
    }

    async fn fd_write(&mut self, memory: &mut Memory<'_>, fd: Fd, from: CiovecArray) -> Result<Size> {
        self.write(memory, fd, from, None)
    }

    async fn fd_pwrite(&mut self, memory: &mut Memory<'_>, fd: Fd, from: CiovecArray, offset: u64) -> Result<Size> {
        self.write(memory, fd, from, Some(offset))
    }

    async fn fd_seek(&mut self, _: &mut Memory<'_>, fd: Fd, offset: i64, whence: Whence) -> Result<u64> {
        let open = self.descriptors.seekable(fd)?;
        let origin = match whence {
            Whence::Set => 0,
            Whence::Cur => open.position,
            Whence::End => open.file.stat()?.size,
        };
        open.position =
            origin.checked_add_signed(offset).filter(|it| i64::try_from(*it).is_ok()).ok_or(Errno::Inval)?;
        Ok(open.position)
    }

    fn fd_tell(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<u64> {
        Ok(self.descriptors.seekable(fd)?.position)
    }

    async fn fd_close(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<()> {
        self.descriptors.remove(fd).map(drop)
    }

    async fn fd_renumber(&mut self, _: &mut Memory<'_>, from: Fd, to: Fd) -> Result<()> {
        self.descriptors.renumber(from, to)
    }

    async fn fd_advise(&mut self, _: &mut Memory<'_>, fd: Fd, _offset: u64, _length: u64, _: Advice) -> Result<()> {
        self.descriptors.file(fd).map(drop)
    }

    fn fd_allocate(&mut self, _: &mut Memory<'_>, fd: Fd, _offset: u64, _length: u64) -> Result<()> {
        self.descriptors.file(fd).and(Err(Errno::Notsup.into()))
    }

    /// Nothing reaches the disk before the commit, which flushes it.
    async fn fd_sync(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<()> {
        self.descriptors.descriptor(fd)?.map(drop).ok_or(Errno::Badf.into())
    }

    async fn fd_datasync(&mut self, memory: &mut Memory<'_>, fd: Fd) -> Result<()> {
        self.fd_sync(memory, fd).await
    }

    async fn fd_fdstat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Fdstat> {
        Ok(self.descriptors.get(fd)?.fdstat())
    }

    fn fd_fdstat_set_flags(&mut self, _: &mut Memory<'_>, fd: Fd, flags: Fdflags) -> Result<()> {
        self.descriptors.file(fd)?.flags = flags;
        Ok(())
    }

    fn fd_fdstat_set_rights(&mut self, _: &mut Memory<'_>, fd: Fd, _: Rights, _: Rights) -> Result<()> {
        self.descriptors.descriptor(fd)?.ok_or(Errno::Badf).and(Err(Errno::Notsup)).map_err(Into::into)
    }

    async fn fd_filestat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Filestat> {
        Ok(filestat(self.descriptors.descriptor(fd)?.map(|descriptor| descriptor.stat()).transpose()?))
    }

    async fn fd_filestat_set_size(&mut self, _: &mut Memory<'_>, fd: Fd, size: u64) -> Result<()> {
        Ok(self.descriptors.file(fd)?.file.resize(size)?)
    }

    async fn fd_filestat_set_times(
        &mut self,
        _: &mut Memory<'_>,
        fd: Fd,
        _accessed: u64,
        modified: u64,
        which: Fstflags,
    ) -> Result<()> {
        let time = new_time(modified, which)?;
        Ok(self.descriptors.descriptor(fd)?.ok_or(Errno::Badf)?.set_modified(time)?)
    }

    fn fd_prestat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Prestat> {
        let name = self.descriptors.open_directory(fd)?.name.as_ref().ok_or(Errno::Badf)?;
        Ok(Prestat::Dir(PrestatDir { pr_name_len: name.len().try_into()? }))
    }

    fn fd_prestat_dir_name(&mut self, memory: &mut Memory<'_>, fd: Fd, into: Bytes, room: Size) -> Result<()> {
        self.descriptors.get(fd)?;
        let name = self.descriptors.open_directory(fd).ok().and_then(|open| open.name.as_ref()).ok_or(Errno::Notdir)?;
        if name.len() > room as usize {
            return Err(Errno::Nametoolong.into());
        }
        copy_out(memory, name.as_bytes(), into, room).map(drop)
    }

    /// The folder is read again only from its start, so that a long listing takes linear time.
    async fn fd_readdir(
        &mut self,
        memory: &mut Memory<'_>,
        fd: Fd,
        into: Bytes,
        room: Size,
        cookie: u64,
    ) -> Result<Size> {
        let open = self.descriptors.open_directory(fd)?;
        let listing = match open.listing.take().filter(|_| cookie > 0) {
            Some(listing) => listing,
            None => open.directory.list().await?,
        };
        copy_out(memory, &listing::encode(open.listing.insert(listing), cookie, room as usize), into, room)
    }

    async fn path_open(
        &mut self,
        memory: &mut Memory<'_>,
        start: Fd,
        lookup: Lookupflags,
        path: Path,
        how: Oflags,
        rights: Rights,
        _inherited: Rights,
        flags: Fdflags,
    ) -> Result<Fd> {
        let options = OpenOptions {
            read: rights.contains(Rights::FD_READ),
            write: rights.contains(Rights::FD_WRITE),
            create: how.contains(Oflags::CREAT),
            exclusive: how.contains(Oflags::EXCL),
            truncate: how.contains(Oflags::TRUNC),
            only_directory: how.contains(Oflags::DIRECTORY),
            follow_links: follows(lookup),
        };
        let (path, start) = (text(memory, path)?, self.descriptors.descriptor(start)?.ok_or(Errno::Badf)?);
        let fd = self.descriptors.next_free()?;
        let descriptor = self.filesystem.open(start.directory()?, &path, options).await?;
        self.descriptors.insert(fd, descriptor, flags).map(|()| fd)
    }

    async fn path_filestat_get(
        &mut self,
        memory: &mut Memory<'_>,
        start: Fd,
        lookup: Lookupflags,
        path: Path,
    ) -> Result<Filestat> {
        Ok(filestat(Some(self.descriptors.directory(start)?.stat_at(&text(memory, path)?, follows(lookup))?)))
    }

    async fn path_filestat_set_times(
        &mut self,
        memory: &mut Memory<'_>,
        start: Fd,
        lookup: Lookupflags,
        path: Path,
        _accessed: u64,
        modified: u64,
        which: Fstflags,
    ) -> Result<()> {
        let time = new_time(modified, which)?;
        Ok(self.descriptors.directory(start)?.set_modified_at(&text(memory, path)?, follows(lookup), time)?)
    }

    async fn path_create_directory(&mut self, memory: &mut Memory<'_>, start: Fd, path: Path) -> Result<()> {
        Ok(self.descriptors.directory(start)?.create_directory_at(&text(memory, path)?)?)
    }

    async fn path_remove_directory(&mut self, memory: &mut Memory<'_>, start: Fd, path: Path) -> Result<()> {
        Ok(self.filesystem.remove_directory(&*self.descriptors.directory(start)?, &text(memory, path)?)?)
    }

    async fn path_unlink_file(&mut self, memory: &mut Memory<'_>, start: Fd, path: Path) -> Result<()> {
        Ok(self.descriptors.directory(start)?.remove_file_at(&text(memory, path)?)?)
    }

    async fn path_rename(
        &mut self,
        memory: &mut Memory<'_>,
        from: Fd,
        source: Path,
        to: Fd,
        destination: Path,
    ) -> Result<()> {
        let (from, to) = (self.descriptors.directory(from)?, self.descriptors.directory(to)?);
        let (source, destination) = (text(memory, source)?, text(memory, destination)?);
        Ok(self.filesystem.rename((&from, &source), (&to, &destination)).await?)
    }

    async fn path_readlink(
        &mut self,
        memory: &mut Memory<'_>,
        start: Fd,
        path: Path,
        into: Bytes,
        room: Size,
    ) -> Result<Size> {
        let target = self.descriptors.directory(start)?.read_link_at(&text(memory, path)?)?;
        copy_out(memory, &target, into, room)
    }

    async fn path_link(&mut self, _: &mut Memory<'_>, _: Fd, _: Lookupflags, _: Path, _: Fd, _: Path) -> Result<()> {
        Ok(self.filesystem.make_link()?)
    }

    async fn path_symlink(&mut self, _: &mut Memory<'_>, _: Path, _: Fd, _: Path) -> Result<()> {
        Ok(self.filesystem.make_link()?)
    }

    fn sock_accept(&mut self, _: &mut Memory<'_>, fd: Fd, _: Fdflags) -> Result<Fd> {
        self.refuse_socket(fd)
    }

    fn sock_recv(&mut self, _: &mut Memory<'_>, fd: Fd, _: IovecArray, _: Riflags) -> Result<(Size, Roflags)> {
        self.refuse_socket(fd)
    }

    fn sock_send(&mut self, _: &mut Memory<'_>, fd: Fd, _: CiovecArray, _: Siflags) -> Result<Size> {
        self.refuse_socket(fd)
    }

    fn sock_shutdown(&mut self, _: &mut Memory<'_>, fd: Fd, _: Sdflags) -> Result<()> {
        self.refuse_socket(fd)
    }
}

impl Preview1 {
    /// Preview 1 can use only the sockets that it is handed, and no descriptor is one.
    fn refuse_socket<T>(&mut self, fd: Fd) -> Result<T> {
        _ = self.host.attempt(Forbidden::Socket).map_err(Failure::from)?;
        self.descriptors.get(fd).and(Err(Errno::Notsock.into()))
    }
}

fn text(memory: &Memory<'_>, path: Path) -> Result<String> {
    if path.len() > MAX_PATH_READ {
        return Err(Errno::Nametoolong.into());
    }
    Ok(memory.as_cow_str(path)?.into_owned())
}

fn follows(lookup: Lookupflags) -> bool {
    lookup.contains(Lookupflags::SYMLINK_FOLLOW)
}

fn new_time(modified: u64, which: Fstflags) -> Result<NewTime> {
    if which.contains(Fstflags::ATIM | Fstflags::ATIM_NOW) {
        return Err(Errno::Inval.into());
    }
    match (which.contains(Fstflags::MTIM), which.contains(Fstflags::MTIM_NOW)) {
        (true, true) => Err(Errno::Inval.into()),
        (true, false) => Ok(NewTime::At(modified)),
        (false, true) => Ok(NewTime::Now),
        (false, false) => Ok(NewTime::Unchanged),
    }
}
