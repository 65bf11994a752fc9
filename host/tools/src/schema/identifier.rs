//! The names that Python allows.

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Whether a function or a parameter can have this name.
pub(crate) fn is_identifier(name: &str) -> bool {
    name != "__debug__"
        && name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

/// What code calls a parameter whose name Python does not allow: `from_` for `from`, and `user_id` for `user-id`.
pub(super) fn respell(name: &str) -> Option<String> {
    let spelt = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let candidates = [spelt.clone(), format!("{spelt}_"), format!("_{spelt}")];
    candidates.into_iter().find(|name| is_identifier(name) && !name.starts_with("__"))
}
