//! The audit log as a JSON Lines file, which any number of processes may share.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{AuditRecord, AuditSink};
use crate::files::disk;

pub(super) struct AuditFile(Mutex<Log>);

struct Log {
    file: File,
    /// Whether a full disk may have left half a line at the end.
    torn: bool,
}

impl AuditFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        match options.append(true).create(true).open(path) {
            Ok(file) => Ok(Self(Mutex::new(Log { torn: ends_mid_line(&file, path), file }))),
            Err(error) => Err(format!("cannot open the audit log '{}': {}", path.display(), disk::explain(&error))),
        }
    }
}

fn ends_mid_line(file: &File, path: &Path) -> bool {
    let length = || file.metadata().ok().filter(std::fs::Metadata::is_file).map_or(0, |metadata| metadata.len());
    let (size, mut last) = (length(), [b'\n']);
    if size > 0 {
        _ = File::open(path).and_then(|reader| disk::read_at(&reader, &mut last, size - 1));
    }
    // If it has grown, that was another process in the middle of its line.
    last != [b'\n'] && length() == size
}

impl AuditSink for AuditFile {
    fn record(&self, record: &AuditRecord) -> io::Result<()> {
        let mut log = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // One write to a file in append mode does not interleave with those of other processes.
        let line = format!("{}{}\n", if log.torn { "\n" } else { "" }, record.json());
        let written = log.file.write_all(line.as_bytes());
        log.torn = written.is_err();
        written
    }
}
