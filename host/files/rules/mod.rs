//! Which paths are hidden, protected, or fuelbox's own.

pub(crate) mod defaults;
mod guards;
pub(crate) mod names;
mod pattern;
pub(crate) mod windows;

use std::fmt;
use std::sync::LazyLock;

pub(super) use self::guards::Guards;
use self::pattern::{Pattern, glob};
use super::FilePolicy;

static HIDDEN: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::expand(defaults::HIDDEN));
static PROTECTED: LazyLock<Vec<Rule>> = LazyLock::new(|| Rule::expand(defaults::PROTECTED));

#[derive(Debug)]
pub(super) struct Rule {
    pattern: Pattern,
    reason: &'static str,
}

impl Rule {
    fn expand(groups: defaults::Groups) -> Vec<Self> {
        let rules = |&(reason, patterns): &(&'static str, &'static str)| {
            patterns.split_whitespace().map(move |text| Self { pattern: Pattern::new(text), reason })
        };
        groups.iter().flat_map(rules).collect()
    }

    pub fn pattern(&self) -> &str {
        &self.pattern.text
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rule '{}' ({})", self.pattern.text, self.reason)
    }
}

/// Paths here are the folded names of a host path, whose first `mount_depth` belong to the mount itself.
pub(super) struct Rules {
    hidden: List,
    protected: List,
}

struct List {
    added: Vec<Rule>,
    relaxed: Vec<Pattern>,
}

impl Rules {
    pub fn new(policy: &FilePolicy) -> Result<Self, String> {
        Ok(Self {
            hidden: List::new(("hide", &policy.hide), ("unhide", &policy.unhide))?,
            protected: List::new(("protect", &policy.protect), ("unprotect", &policy.unprotect))?,
        })
    }

    /// Refuses a rule that spells out a mount's own path, since it would leave open what it was meant to close.
    pub fn check_against(&self, mount: &[String]) -> Result<(), String> {
        for (key, list) in [("hide", &self.hidden), ("protect", &self.protected)] {
            for Rule { pattern, .. } in &list.added {
                if let Some(rest) = pattern.beneath(mount) {
                    let [given, meant, literal] =
                        [pattern.text.clone(), format!("./{rest}"), format!(".{}", pattern.text)]
                            .map(|text| names::quote(&text));
                    return Err(format!(
                        "the pattern {given} in files.{key} begins with a mount's own path, but patterns start \
                         inside the mount; write {meant}, or {literal} if the mount has such a folder"
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn hidden(&self, path: &[String], mount_depth: usize) -> Option<&Rule> {
        (1..=path.len()).rev().find_map(|end| self.hidden_verdict(&path[..end], mount_depth)).flatten()
    }

    /// As [`Self::hidden`], for an entry of a folder that is known to be visible.
    pub fn hides_entry(&self, path: &[String], mount_depth: usize) -> bool {
        self.hidden_verdict(path, mount_depth).flatten().is_some()
    }

    pub fn protected(&self, path: &[String], mount_depth: usize) -> Option<&Rule> {
        (1..=path.len()).rev().find_map(|end| self.protected.verdict(&PROTECTED, &path[..end], mount_depth)).flatten()
    }

    /// Whether the policy lets this very file change although it is executable.
    pub fn is_unprotected(&self, path: &[String], mount_depth: usize) -> bool {
        self.protected.relaxes(path, mount_depth)
    }

    fn hidden_verdict(&self, path: &[String], mount_depth: usize) -> Option<Option<&Rule>> {
        let is_template = |name: &String| {
            name.contains(".env") && defaults::TEMPLATES.split_whitespace().any(|template| glob(template, name))
        };
        let defaults = if path.last().is_some_and(is_template) { &[] } else { HIDDEN.as_slice() };
        self.hidden.verdict(defaults, path, mount_depth)
    }
}

impl List {
    fn new(added: (&str, &[String]), relaxed: (&str, &[String])) -> Result<Self, String> {
        let added = patterns(added)?.into_iter().map(|pattern| Rule { pattern, reason: "set by the policy" });
        Ok(Self { added: added.collect(), relaxed: patterns(relaxed)? })
    }

    fn relaxes(&self, path: &[String], mount_depth: usize) -> bool {
        self.relaxed.iter().any(|pattern| pattern.ends(path, mount_depth))
    }

    /// What the last name of `path` decides: a rule, an exemption, or nothing. The deepest name that decides wins.
    fn verdict<'a>(&'a self, defaults: &'a [Rule], path: &[String], mount_depth: usize) -> Option<Option<&'a Rule>> {
        if self.relaxes(path, mount_depth) {
            return Some(None);
        }
        self.added.iter().chain(defaults).find(|rule| rule.pattern.ends(path, mount_depth)).map(Some)
    }
}

fn patterns((key, texts): (&str, &[String])) -> Result<Vec<Pattern>, String> {
    let checked = |text: &String| {
        let pattern = Pattern::new(text);
        match pattern.flaw() {
            Some(flaw) => Err(format!("the pattern {} in files.{key} cannot work: {flaw}", names::quote(text))),
            None => Ok(pattern),
        }
    };
    texts.iter().map(checked).collect()
}
