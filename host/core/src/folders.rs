//! Where fuelbox keeps its own files, unless it is told otherwise.

use std::path::{Path, PathBuf};
use std::{fs, io};

use etcetera::base_strategy::{BaseStrategy, Xdg, choose_native_strategy};

/// The user's cache folder. `XDG_CACHE_HOME` counts on macOS too.
pub fn cache() -> Option<PathBuf> {
    let native = || choose_native_strategy().ok().map(|native| native.cache_dir());
    let folder = if cfg!(windows) {
        native()?.join("fuelbox").join("cache")
    } else {
        xdg_variable("XDG_CACHE_HOME").or_else(native)?.join("fuelbox")
    };
    folder.is_absolute().then_some(folder)
}

/// The user's state folder, then the place where an invocation without `XDG_STATE_HOME` would look.
pub fn state() -> impl Iterator<Item = PathBuf> {
    let usual = if cfg!(windows) {
        choose_native_strategy().map(|native| native.cache_dir().join("fuelbox").join("state"))
    } else if cfg!(target_os = "macos") {
        choose_native_strategy().map(|native| native.data_dir().join("fuelbox"))
    } else {
        Xdg::new().map(|xdg| xdg.home_dir().join(".local/state/fuelbox"))
    };
    let chosen = xdg_variable("XDG_STATE_HOME").map(|folder| folder.join("fuelbox"));
    chosen.into_iter().chain(usual.ok().filter(|folder| folder.is_absolute()))
}

fn xdg_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Creates a folder, and those above it, for this user alone.
pub fn create_private(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Where runtimes are installed, then where else one may have been.
pub fn runtimes() -> impl Iterator<Item = PathBuf> {
    state().map(|folder| folder.join("runtimes"))
}

/// With a leading `~` as the home folder, since a policy file and an MCP client's arguments pass through no shell.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let expanded = |rest| Some(etcetera::home_dir().ok()?.join(rest));
    path.as_ref().strip_prefix("~").ok().and_then(expanded).unwrap_or_else(|| path.as_ref().into())
}
