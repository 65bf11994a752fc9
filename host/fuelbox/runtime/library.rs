//! A runtime's library, as its guest's imports see it. It costs fuel, and no operations.

use std::io;

use fuelbox_core::error::explain;
use fuelbox_core::{Budget, Limit, Stop};
use fuelbox_engine::sandbox_abi::wit::files::{Entry, EntryKind, Metadata};
use fuelbox_files::errno;
use fuelbox_runtime_file::Node;

use super::opening::{self, RuntimeInfo};
use crate::guest::Guest;
use crate::{CpythonPolicy, Error};

const LOOKUP_FUEL: u64 = 5000;
const FUEL_PER_ENTRY: u64 = 200;
const FUEL_PER_BYTE: u64 = 10;

/// The inner error is a number for code to handle.
type Found<T> = Result<Result<T, u16>, Stop>;

pub(crate) struct Library {
    pub info: RuntimeInfo,
    tree: fuelbox_runtime_file::Library,
}

impl Library {
    pub(super) fn open(policy: &CpythonPolicy) -> Result<(Guest, Self), Error> {
        let runtime = opening::open(&policy.file.clone().map_or_else(opening::installed, Ok)?)?;
        Ok((runtime.guest, Self { info: runtime.info, tree: runtime.file.library(&policy.packages)? }))
    }

    pub fn summary(&self) -> String {
        format!("CPython {}, from {}", self.info.python, self.info.file.display())
    }

    pub fn added_paths(&self) -> Vec<Vec<u8>> {
        self.tree.added_paths().map(String::into_bytes).collect()
    }

    pub fn describe(&self, budget: &mut Budget, path: &[u8]) -> Found<Metadata> {
        self.with_node(budget, path, |_, node| {
            let mode = if node.entries().is_some() { 0o555 } else { 0o444 };
            Ok(Ok(Metadata {
                kind: kind(node),
                size: node.size().map_err(unreadable)?,
                modified: 0,
                mode,
                writable: false,
            }))
        })
    }

    pub fn entries(&self, budget: &mut Budget, path: &[u8]) -> Found<Vec<Entry>> {
        self.with_node(budget, path, |budget, node| {
            let Some(entries) = node.entries() else { return Ok(Err(errno::ENOTDIR)) };
            budget.work(FUEL_PER_ENTRY * entries.len() as u64)?;
            Ok(Ok(entries
                .iter()
                .map(|(name, node)| Entry { name: name.as_bytes().into(), kind: kind(node) })
                .collect()))
        })
    }

    pub fn contents(&self, budget: &mut Budget, path: &[u8]) -> Found<Vec<u8>> {
        self.with_node(budget, path, |budget, node| {
            if node.entries().is_some() {
                return Ok(Err(errno::EISDIR));
            }
            let size = node.size().map_err(unreadable)?;
            if size > budget.limits().memory {
                return Err(Stop::Limit(Limit::Memory));
            }
            budget.work(FUEL_PER_BYTE.saturating_mul(size))?;
            Ok(Ok(node.read().map_err(unreadable)?))
        })
    }

    fn with_node<T>(
        &self,
        budget: &mut Budget,
        path: &[u8],
        read: impl FnOnce(&mut Budget, &Node) -> Found<T>,
    ) -> Found<T> {
        budget.work(LOOKUP_FUEL + path.len() as u64)?;
        self.tree.find(path).map_err(unreadable)?.map_or(Ok(Err(errno::ENOENT)), |node| read(budget, node))
    }
}

fn kind(node: &Node) -> EntryKind {
    if node.entries().is_some() { EntryKind::Directory } else { EntryKind::File }
}

/// Code would take an error number for a missing module, and could go on without it.
fn unreadable(error: io::Error) -> Stop {
    Error::internal(format!("cannot read the runtime's library: {}", explain(&error))).with_source(error).into()
}
