//! Paths as text, with `/` between their names.

/// In bytes, as on Linux.
pub(crate) const MAX_PATH_LENGTH: usize = 4095;

/// The names in a path, without any `.`.
pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// The folder that holds a path. Empty for `/`, and at the top of a relative path.
pub fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", name)) if !name.is_empty() => "/",
        Some((parent, _)) => parent,
        None => "",
    }
}

/// The part of `path` that lies beneath `folder`. Empty for the folder itself.
pub(crate) fn beneath<'a>(path: &'a str, folder: &str) -> &'a str {
    path.get(folder.trim_end_matches('/').len() + 1..).unwrap_or("")
}

/// A relative path and each folder above it, ending with the top.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The path of a name in a folder.
pub fn join(folder: &str, name: &str) -> String {
    let mut path = String::with_capacity(folder.len() + 1 + name.len());
    path.push_str(folder);
    push(&mut path, name);
    path
}

/// As [`join`], in place.
pub(crate) fn push(path: &mut String, name: &str) {
    if !matches!(path.as_str(), "" | "/") {
        path.push('/');
    }
    path.push_str(name);
}

/// Whether `path` is `folder` or lies beneath it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder == "/" || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a canonical path begins with a drive letter. cap-std takes any other, such as a share's, for a relative one.
pub(super) fn is_on_a_drive(canonical: &str) -> bool {
    matches!(canonical.strip_prefix(r"\\?\").map(str::as_bytes), Some([letter, b':', ..]) if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_drive_letter_counts_as_a_drive() {
        assert!(is_on_a_drive(r"\\?\C:\work") && is_on_a_drive(r"\\?\z:\"));
        for path in [r"\\?\UNC\server\share", r"\\?\Volume{1}\work", r"\\?\", r"\\.\pipe\a", "/work"] {
            assert!(!is_on_a_drive(path), "{path}");
        }
    }
}
