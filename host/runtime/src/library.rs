//! The read-only tree that a runtime imports from.
//!
//! Only names that were listed when it was opened can be asked for, so no path from a guest reaches the host's files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fuelbox_core::Error;
use fuelbox_core::error::explain;
use walkdir::WalkDir;

use crate::archive::{Archive, LazyArchive, read_up_to};

pub(crate) const MAX_FILE_SIZE: u64 = 256 << 20;
const MAX_ADDED_FILES: usize = 100_000;
const MAX_DEPTH: usize = 64;
const COMPILED_SUFFIXES: [&str; 3] = [".so", ".pyd", ".dylib"];

/// A file or a folder of a [`Library`].
pub struct Node(Content);

enum Content {
    Folder(BTreeMap<String, Node>),
    Archived(Archive, usize),
    OnDisk(PathBuf),
}

impl Node {
    fn folder() -> Self {
        Self(Content::Folder(BTreeMap::new()))
    }

    /// `None` for a file. They are sorted by name.
    pub fn entries(&self) -> Option<&BTreeMap<String, Self>> {
        if let Content::Folder(entries) = &self.0 { Some(entries) } else { None }
    }

    /// Zero for a folder.
    pub fn size(&self) -> io::Result<u64> {
        match &self.0 {
            Content::Folder(_) => Ok(0),
            Content::Archived(archive, index) => archive.size(*index),
            Content::OnDisk(path) => Ok(path.metadata()?.len()),
        }
    }

    /// All of a file.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        let max_size = self.size()?.min(MAX_FILE_SIZE);
        match &self.0 {
            Content::Folder(_) => Err(io::ErrorKind::IsADirectory.into()),
            Content::Archived(archive, index) => archive.read(*index, max_size),
            Content::OnDisk(path) => read_up_to(File::open(path)?, max_size),
        }
    }

    /// A name that clashes with a file's is left out.
    fn insert(&mut self, path: &str, content: Content) {
        let Content::Folder(entries) = &mut self.0 else { return };
        match path.split_once('/') {
            Some((name, rest)) => entries.entry(name.into()).or_insert_with(Self::folder).insert(rest, content),
            None => _ = entries.entry(path.into()).or_insert(Self(content)),
        }
    }

    fn of_archive(archive: &Archive, prefix: &str) -> Self {
        let mut root = Self::folder();
        for (index, name) in archive.names().filter(|(_, name)| name.matches('/').count() < MAX_DEPTH) {
            name.strip_prefix(prefix).inspect(|path| root.insert(path, Content::Archived(archive.clone(), index)));
        }
        root
    }
}

/// A runtime's standard library and packages, and under `extra/` those that a policy adds.
pub struct Library {
    archive: LazyArchive,
    /// Many runs import nothing that the snapshot lacks.
    own: OnceLock<Node>,
    added: Node,
}

impl Library {
    pub(crate) fn new(archive: LazyArchive, packages: &[PathBuf]) -> Result<Self, Error> {
        let mut added = BTreeMap::new();
        for (index, path) in packages.iter().enumerate() {
            let tree = if path.is_dir() { list_folder(path) } else { list_wheel(path) };
            let failed = |error| {
                Error::policy(format!("the package '{}': {}", path.display(), explain(&error))).with_source(error)
            };
            added.insert(index.to_string(), tree.map_err(failed)?);
        }
        Ok(Self { archive, own: OnceLock::new(), added: Node(Content::Folder(added)) })
    }

    /// The library of an archive that has no manifest yet.
    pub fn of_unfinished(path: &Path) -> Result<Self, Error> {
        Self::new(LazyArchive::open(path).map_err(Error::wrap)?, &[])
    }

    /// The folders of the added packages, in order.
    pub fn added_paths(&self) -> impl Iterator<Item = String> {
        (0..self.added.entries().map_or(0, BTreeMap::len)).map(|index| format!("extra/{index}"))
    }

    /// The root is the empty path.
    pub fn find(&self, path: &[u8]) -> io::Result<Option<&Node>> {
        let Ok(path) = str::from_utf8(path) else { return Ok(None) };
        let mut names = path.split('/').filter(|name| !name.is_empty()).peekable();
        let root = match names.next_if_eq(&"extra") {
            Some(_) => &self.added,
            None => {
                let archive = self.archive.list()?;
                self.own.get_or_init(|| Node::of_archive(archive, "library/"))
            }
        };
        Ok(names.try_fold(root, |node, name| node.entries()?.get(name)))
    }
}

fn list_wheel(path: &Path) -> io::Result<Node> {
    let archive = Archive::open(path)?;
    if let Some((_, name)) =
        archive.names().find(|(_, name)| COMPILED_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
    {
        return Err(io::Error::other(format!("it holds compiled code ({name}), and only pure Python can be added")));
    }
    Ok(Node::of_archive(&archive, ""))
}

/// Leaves out links, which could lead anywhere, names such as `.env` and `.git`, and bytecode, which may be stale.
fn list_folder(folder: &Path) -> io::Result<Node> {
    let is_listed = |name: &str| !name.starts_with('.') && name != "__pycache__";
    let walk = WalkDir::new(folder.canonicalize()?).min_depth(1).max_depth(MAX_DEPTH).into_iter();
    let (mut root, mut names) = (Node::folder(), Vec::new());
    for (count, entry) in walk.filter_entry(|entry| entry.file_name().to_str().is_some_and(is_listed)).enumerate() {
        let entry = entry?;
        if count == MAX_ADDED_FILES {
            return Err(io::Error::other(format!("it holds more than {MAX_ADDED_FILES} files")));
        }
        names.truncate(entry.depth() - 1);
        names.push(entry.file_name().to_string_lossy().into_owned());
        if entry.file_type().is_file() {
            root.insert(&names.join("/"), Content::OnDisk(entry.into_path()));
        }
    }
    Ok(root)
}
