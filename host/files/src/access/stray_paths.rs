//! Paths that mean something else outside the sandbox, and would put a file where nobody looks for it.

use std::fs;
use std::path::{Path, PathBuf};

use super::reason::Reason;
use crate::disk::{self, is_within};
use crate::mounts::{Mounted, Mounts, SCRATCH};
use crate::rules::names::fold_path;

const COMMON_SCHEMES: [&str; 9] = ["file", "ftp", "gs", "http", "https", "s3", "sandbox", "sftp", "ssh"];

/// Refuses a path that is in no mount, but that the host would find in one.
pub(super) fn host_path(mounts: &Mounts, path: &str) -> Option<Reason> {
    let (mount, guest_path) = locate(mounts, path)?;
    (!is_within(path, SCRATCH) || !holds_host_scratch(mount)).then_some(Reason::HostPath { guest_path })
}

/// As [`host_path`], for a command that is about to create the file. It also refuses where the path has another
/// meaning here: in the private `/tmp`, or in folders that the command would have to make.
pub(super) fn host_path_to_write(mounts: &Mounts, path: &str) -> Option<Reason> {
    let (mount, guest_path) = locate(mounts, path).filter(|(_, guest_path)| guest_path != path)?;
    let top = path.strip_suffix(&guest_path[mount.at.trim_end_matches('/').len()..]).unwrap_or(path);
    let is_missing =
        |holder: &Mounted| top.len() > holder.at.len() && matches!(holder.root.inspect(holder.relative(top)), Ok(None));
    mounts.holding(path).is_none_or(is_missing).then_some(Reason::HostPath { guest_path })
}

/// Refuses a new file or folder whose path has a name that only a shell, a browser or Windows would expand.
/// `exists` is asked about each such name, since one that the user has made is meant as it is.
pub(super) fn unexpanded_name(
    mounts: &Mounts,
    path: &str,
    is_folder: bool,
    exists: impl Fn(&str) -> bool,
) -> Option<Reason> {
    let ends = path.match_indices('/').skip(1).map(|(end, _)| end).chain([path.len()]);
    ends.map(|end| &path[..end]).find_map(|reached| {
        let (folder, name) = reached.rsplit_once('/')?;
        let is_first = folder == mounts.working_directory().trim_end_matches('/');
        let meaning = meaning(name, is_first, is_folder || reached != path).filter(|_| !exists(reached))?;
        Some(Reason::UnexpandedName { name: name.into(), meaning, mount_points: mounts.list_mount_points() })
    })
}

/// Whether the host's `/tmp` is in this mount. Code still needs its private one.
fn holds_host_scratch(mount: &Mounted) -> bool {
    mount.spellings.iter().any(|spelling| Path::new(SCRATCH).starts_with(spelling))
        || fs::canonicalize(SCRATCH).is_ok_and(|scratch| scratch.starts_with(mount.root.path()))
}

/// The mount in which the host would find a path, and the guest path of the same entry.
fn locate<'a>(mounts: &'a Mounts, path: &str) -> Option<(&'a Mounted, String)> {
    let name = disk::text_to_name(path);
    let in_mount = |path: &Path| mounts.iter().find_map(|mount| Some((mount, guest_path(mount, path)?)));
    // Elsewhere a path is refused in any case, and looking it up could make the system mount a remote folder.
    let may_resolve = cfg!(unix) && !mounts.is_empty() && is_within(path, SCRATCH);
    in_mount(Path::new(&name)).or_else(|| in_mount(&may_resolve.then(|| resolve(Path::new(&name)))??))
}

/// The guest path of a host path in this mount.
fn guest_path(mount: &Mounted, path: &Path) -> Option<String> {
    let leads = |spelling: &&PathBuf| match cfg!(windows) {
        true => fold_path(path).starts_with(&fold_path(spelling)),
        false => path.starts_with(spelling),
    };
    let rest = path.iter().skip(mount.spellings.iter().find(leads)?.iter().count());
    Some(rest.fold(mount.at.clone(), |folder, name| disk::join(&folder, &disk::name_to_text(name))))
}

/// With the links resolved in as much of the path as exists.
fn resolve(path: &Path) -> Option<PathBuf> {
    let folders = Vec::from_iter(path.ancestors());
    let existing = folders.into_iter().rev().take_while(|folder| folder.exists()).last()?;
    Some(fs::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?))
}

/// What a name was probably meant as. `is_first` says that a relative path could have begun with it.
fn meaning(name: &str, is_first: bool, is_folder: bool) -> Option<&'static str> {
    let is_word = |text: &str, others: &str| {
        text.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && text.chars().all(|character| character.is_alphanumeric() || others.contains(character))
    };
    let start = name.split('\\').next().unwrap_or(name);
    let is_leading_folder = is_first && (is_folder || start != name);
    let scheme = start.strip_suffix(':').filter(|scheme| is_word(scheme, "+-."));
    let is_variable = matches!(start, "$HOME" | "${HOME}" | "$PWD" | "${PWD}")
        || start.strip_prefix('%').and_then(|rest| rest.strip_suffix('%')).is_some_and(|inner| is_word(inner, "_"));
    if start == "~" || (is_leading_folder && start.strip_prefix('~').is_some_and(|user| is_word(user, "._-"))) {
        Some("a home folder, and the sandbox has none")
    } else if scheme.is_some_and(|letter| letter.len() == 1) || name.starts_with(r"\\") {
        Some("a Windows drive or share, and the sandbox has none")
    } else if scheme.is_some_and(|scheme| is_leading_folder || COMMON_SCHEMES.contains(&scheme)) {
        Some("the start of a URL")
    } else {
        (is_variable && is_leading_folder).then_some("a variable that was not expanded")
    }
}
