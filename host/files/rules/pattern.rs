//! Patterns over the folded names of a host path.

use super::names;

#[derive(Debug)]
pub(super) struct Pattern {
    pub text: String,
    parts: Vec<String>,
    anchored: bool,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let parts = text.split('/').filter(|part| !matches!(*part, "" | ".")).map(names::fold).collect();
        Self { text: text.into(), parts, anchored: text.starts_with('/') || text.starts_with("./") }
    }

    /// Why this pattern would not do what its author meant.
    pub fn flaw(&self) -> Option<&'static str> {
        if self.parts.is_empty() {
            Some("it names nothing")
        } else if self.parts.iter().any(|part| part == "..") {
            Some("'..' never matches")
        } else if self.text.starts_with("~/") {
            Some("'~' is not expanded; a pattern names what is inside a mount")
        } else if self.text.contains(['\\', '[', '{']) || self.text.starts_with('!') {
            Some("only '*', '?', '**' and '/' are special; write '?' for a literal '[', '{', '\\' or leading '!'")
        } else {
            None
        }
    }

    /// The rest of a pattern that reads as the absolute path of something in `folder`, whose names are folded.
    pub fn beneath(&self, folder: &[String]) -> Option<String> {
        let rest = self.parts.strip_prefix(folder)?;
        let names: Vec<&str> = self.text.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        (self.text.starts_with('/') && !folder.is_empty() && !rest.is_empty()).then(|| names[folder.len()..].join("/"))
    }

    /// Whether the pattern matches a stretch of `path` that ends with its last name.
    /// The mount's own host path takes the first `mount_depth` names.
    pub fn ends(&self, path: &[String], mount_depth: usize) -> bool {
        if self.anchored {
            path.get(mount_depth..).is_some_and(|inside| matches_tail(&self.parts, inside, true))
        } else {
            matches_tail(&self.parts, path, false)
        }
    }
}

fn matches_tail(parts: &[String], path: &[String], whole: bool) -> bool {
    match parts.split_last() {
        None => !whole || path.is_empty(),
        Some((part, earlier)) if part == "**" => (0..=path.len()).any(|end| matches_tail(earlier, &path[..end], whole)),
        Some((part, earlier)) => {
            path.split_last().is_some_and(|(name, above)| glob(part, name) && matches_tail(earlier, above, whole))
        }
    }
}

pub(super) fn glob(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    let mut retry = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some('*') {
            retry = Some((pattern.clone(), name.clone()));
            continue;
        }
        match (wanted, name.next()) {
            (None, None) => return true,
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            _ => {
                // The last star swallows one more character.
                let Some((after_star, rest)) = &mut retry else { return false };
                if rest.next().is_none() {
                    return false;
                }
                (pattern, name) = (after_star.clone(), rest.clone());
            }
        }
    }
}
