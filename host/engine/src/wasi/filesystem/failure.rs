//! How an operation fails, and what each version of WASI calls that.

use fuelbox_core::Stop;
use wasmtime_wasi::p1::types as preview1;
use wasmtime_wasi::p2::FsError;
use wasmtime_wasi::p2::bindings::filesystem::types::ErrorCode;

use crate::wasi::types::Errno;

pub const ENOENT: Errno = 2;
pub const EBADF: Errno = 9;
pub const EBUSY: Errno = 16;
pub const EEXIST: Errno = 17;
pub const ENOTDIR: Errno = 20;
pub const EISDIR: Errno = 21;
pub const EINVAL: Errno = 22;
pub const EMFILE: Errno = 24;
pub const ENAMETOOLONG: Errno = 36;
pub const ELOOP: Errno = 40;

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    /// For the program to handle.
    Errno(Errno),
    Stop(Stop),
}

/// What the host answered.
pub fn served<T>(answer: std::result::Result<std::result::Result<T, Errno>, Stop>) -> Result<T> {
    answer?.map_err(Failure::Errno)
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub fn error_code(number: Errno) -> ErrorCode {
    match number {
        1 => ErrorCode::NotPermitted,
        ENOENT => ErrorCode::NoEntry,
        EBADF => ErrorCode::BadDescriptor,
        13 => ErrorCode::Access,
        EBUSY => ErrorCode::Busy,
        EEXIST => ErrorCode::Exist,
        ENOTDIR => ErrorCode::NotDirectory,
        EISDIR => ErrorCode::IsDirectory,
        EINVAL => ErrorCode::Invalid,
        // WASI 0.2 has no code for too many open files.
        EMFILE => ErrorCode::Quota,
        27 => ErrorCode::FileTooLarge,
        28 => ErrorCode::InsufficientSpace,
        ENAMETOOLONG => ErrorCode::NameTooLong,
        39 => ErrorCode::NotEmpty,
        ELOOP => ErrorCode::Loop,
        _ => ErrorCode::Io,
    }
}

impl From<Failure> for FsError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Errno(number) => error_code(number).into(),
            Failure::Stop(stop) => Self::trap(stop),
        }
    }
}

impl From<Failure> for preview1::Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Errno(EMFILE) => preview1::Errno::Mfile.into(),
            other => FsError::from(other).into(),
        }
    }
}
