//! What a policy opens at each boundary, in words.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, fs};

use fuelbox_core::policy::units::{format_duration, format_size};
use fuelbox_core::policy::{COMMANDS, PROTECTED_WRITE};
use fuelbox_core::text;
use fuelbox_files::rules::defaults::{self, Groups};
use fuelbox_files::{Files, LIFETIME};
use serde::Serialize;

use crate::providers::{gateway, http};
use crate::{Error, Mount, MountMode, Permission, Policy, Remedy, Syntax, Wording, functions};

/// What a [`Policy`] opens, for a person to check. It displays as `fuelbox policy` prints it.
///
/// ```
/// use fuelbox::Policy;
///
/// let mut policy = Policy::default();
/// assert!(policy.exposure()?.warnings.is_empty());
/// policy.seed = Some(1);
/// assert!(policy.exposure()?.warnings[0].contains("predictable"));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exposure {
    /// Each boundary's name, and lines that say what passes it. The wording may change between releases.
    #[serde(serialize_with = "serialise_as_map")]
    pub boundaries: Vec<(String, Vec<String>)>,
    /// Settings, and combinations of them, that deserve a second look.
    pub warnings: Vec<String>,
}

fn serialise_as_map<S: serde::Serializer>(pairs: &[(String, Vec<String>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, lines)| (name, lines)))
}

impl fmt::Display for Exposure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, lines) in &self.boundaries {
            for (index, line) in lines.iter().enumerate() {
                writeln!(formatter, "{:13}{}", if index == 0 { name } else { "" }, text::one_line(line))?;
            }
        }
        if !self.warnings.is_empty() {
            writeln!(formatter)?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(formatter, "warning: {}", text::one_line(warning)))
    }
}

impl Policy {
    /// Checks the policy as a sandbox would, and says what it opens. Nothing is created or changed.
    pub fn exposure(&self) -> Result<Exposure, Error> {
        self.exposure_with(&Wording::default())
    }

    /// Like [`exposure`](Self::exposure), with `wording` for the remedies in its warnings.
    pub fn exposure_with(&self, wording: &Wording) -> Result<Exposure, Error> {
        self.clone().completed().describe(wording)
    }

    fn describe(&self, wording: &Wording) -> Result<Exposure, Error> {
        self.validate()?;
        let files = self.open_files(None, wording.clone()).map_err(|error| error.worded(wording))?;
        let providers = self.provider_settings();
        let (limits, rules) = (&self.limits, &self.files);
        let size = format_size;
        let days = LIFETIME.as_secs() / 86_400;
        let state = files.state().path().map_or("no folder".into(), |path| path.display().to_string());
        let pinned = |is_pinned: bool| if is_pinned { "pinned" } else { "real" };
        let mounts = files.mounts().into_iter().map(|mount| describe(&mount));
        let mut warnings = Vec::new();
        let allowed = Vec::from_iter(COMMANDS.into_iter().filter(|name| self.allows(name)).map(String::from));
        let mut execution = crate::guest::describe_execution(&self.isolation, limits, &mut warnings)?;
        if let Some((_, library)) =
            crate::runtime::open(self, &files.mounts()).map_err(|error| error.worded(wording))?
        {
            execution.push(format!("programs run in {}", library.summary()));
            execution.extend(
                self.cpython.packages.iter().map(|path| format!("they can read and import {}", path.display())),
            );
        }
        let boundaries = [
            ("execution", execution),
            ("expressions", self.describe_expressions()),
            ("commands", vec![listed(&allowed)]),
            ("approval", self.describe_marks()),
            (
                "budget",
                vec![
                    format!(
                        "{} fuel, {}, {} of memory",
                        limits.fuel,
                        format_duration(limits.timeout),
                        size(limits.memory)
                    ),
                    format!("{} of output, {} operations", size(limits.output), limits.operations),
                    format!("{} written, {} files changed", size(limits.written), limits.files),
                ],
            ),
            (
                "files",
                mounts
                    .chain(files.has_scratch().then(|| "/tmp (scratch): private, and gone afterwards".into()))
                    .collect(),
            ),
            ("hidden", describe_rules(defaults::HIDDEN, &rules.hide, &rules.unhide, None)),
            (
                "protected",
                describe_rules(defaults::PROTECTED, &rules.protect, &rules.unprotect, Some("executable files")),
            ),
            ("network", http::describe(&providers, wording, &mut warnings)?),
            ("servers", gateway::describe(&providers, wording, &mut warnings)),
            ("programs", self.describe_programs()?),
            ("tools", self.describe_tool_limits()),
            (
                "environment",
                vec![
                    format!("variables: {}", listed(&Vec::from_iter(self.environment.keys().cloned()))),
                    format!("clock: {}; entropy: {}", pinned(self.clock.is_some()), pinned(self.seed.is_some())),
                ],
            ),
            ("state", vec![format!("{state}; keys and change sets last {days} days")]),
            ("audit", vec![self.audit.as_ref().map_or("off".into(), |path| path.display().to_string())]),
        ];
        files.mounts().iter().for_each(|mount| self.warn_of_mount(&files, mount, wording, &mut warnings));
        self.warn_of_settings(&mut warnings);
        Ok(Exposure { boundaries: boundaries.map(|(name, lines)| (name.into(), lines)).into(), warnings })
    }

    fn describe_expressions(&self) -> Vec<String> {
        let defined = Vec::from_iter(functions::defined_in(&self.definitions).map(String::from));
        let tools = Vec::from_iter(functions::wanted_tools(self).cloned());
        let formulas = "may be formulas, with fields, comprehensions, and methods and functions that change nothing";
        let lines = [
            Some(format!("may call {}; no files", listed(&self.functions))),
            (self.syntax == Syntax::Formula).then(|| formulas.into()),
            (!defined.is_empty()).then(|| format!("may call the definitions {}", listed(&defined))),
            (!tools.is_empty())
                .then(|| format!("the sandbox opens only if these are read-only tools: {}", listed(&tools))),
        ];
        lines.into_iter().flatten().collect()
    }

    fn describe_programs(&self) -> Result<Vec<String>, Error> {
        let describe = |(name, program): (&String, &crate::Program)| {
            crate::wasi::open_module(name, program)?;
            Ok(format!("{name}: {}, with the run's files and budget", program.module.display()))
        };
        if self.programs.is_empty() { Ok(vec!["none".into()]) } else { self.programs.iter().map(describe).collect() }
    }

    fn describe_marks(&self) -> Vec<String> {
        let marked = |wanted| {
            Vec::from_iter(self.approval.iter().filter(|(_, mark)| **mark == wanted).map(|(name, _)| name.clone()))
        };
        let marks = [("asks first", Permission::Ask), ("denies", Permission::Deny), ("allows", Permission::Allow)];
        let marks = marks.into_iter().map(|(label, wanted)| (label, marked(wanted)));
        let shown = marks.filter(|(label, names)| !names.is_empty() || *label == "asks first");
        shown.map(|(label, names)| format!("{label}: {}", listed(&names))).collect()
    }

    fn describe_tool_limits(&self) -> Vec<String> {
        let describe = |name: &str, limits: &crate::ToolLimits| {
            let (time, size) = (format_duration(limits.timeout), format_size(limits.result_size));
            let rate = limits.rate.map(|rate| format!(", at most {rate}")).unwrap_or_default();
            format!("{name}: {time} and {size} for a call, {} calls in a run{rate}", limits.calls)
        };
        let named = self.tools.iter().map(|(name, limits)| describe(name, limits));
        named.chain([describe("by default", &crate::ToolLimits::default())]).collect()
    }

    fn warn_of_mount(
        &self,
        files: &Files,
        Mount { path, at, mode, .. }: &Mount,
        wording: &Wording,
        warnings: &mut Vec<String>,
    ) {
        let at = at.as_deref().unwrap_or_default();
        let mut warn = |applies: bool, text: &str| warnings.extend(applies.then(|| format!("{at} {text}")));
        let holds =
            |inner: PathBuf| inner.is_absolute() && fs::canonicalize(inner).is_ok_and(|inner| inner.starts_with(path));
        let is_system =
            ["/etc", "/usr", "/var/lib", "/proc", "/sys", "/dev"].into_iter().any(|folder| holds(folder.into()));
        let writes = *mode == MountMode::Write && self.allows("write_file");
        let [hidden, protected] = files.rules_over(at);
        warn(
            is_system || path.parent().is_none() || env::home_dir().is_some_and(holds),
            "opens a whole home or system folder, where the hidden names do not cover every secret; mount less",
        );
        warn(
            *mode == MountMode::Write && self.permission("delete_file") == Permission::Allow,
            &wording
                .advise("is writable and delete_file is allowed, so one run can empty it", &Remedy::ReviewDeletions),
        );
        warn(
            writes && (!self.files.unprotect.is_empty() || self.permission(PROTECTED_WRITE) == Permission::Allow),
            "is writable with protection relaxed, so code can plant files that someone later executes or obeys",
        );
        warn(
            writes && env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(holds),
            "is writable and holds a folder that is on PATH",
        );
        warn(
            writes && is_repository(path),
            &wording.advise("is a writable repository, and source files are not protected", &Remedy::ReviewEdits),
        );
        warn(
            *mode != MountMode::Read && !self.allows("write_file"),
            "is meant for writing, but write_file is not allowed",
        );
        if let Some(rule) = hidden {
            warn(true, &format!("is hidden as a whole, by {rule}"));
        } else if let Some(rule) = protected {
            warn(*mode != MountMode::Read, &format!("is protected as a whole, by {rule}"));
        }
    }

    fn warn_of_settings(&self, warnings: &mut Vec<String>) {
        let mut warn = |applies: bool, text: String| warnings.extend(applies.then_some(text));
        warn(
            !self.files.unhide.is_empty() && !self.files.mounts.is_empty(),
            format!("files.unhide lets code read and print what may be secrets: {}", listed(&self.files.unhide)),
        );
        let is_secret =
            |name: &&String| ["KEY", "TOKEN", "SECRET", "PASSW"].iter().any(|word| name.to_uppercase().contains(word));
        let secrets = Vec::from_iter(self.environment.keys().filter(is_secret).cloned());
        warn(!secrets.is_empty(), format!("code can read and print these variables: {}", listed(&secrets)));
        let is_escape = |name: &&String| ["eval", "exec", "compile", "getattr", "__import__"].contains(&name.as_str());
        let escapes = Vec::from_iter(self.functions.iter().filter(is_escape).cloned());
        warn(!escapes.is_empty(), format!("with {}, an expression can get round its allowlist", listed(&escapes)));
        warn(self.seed.is_some(), "the seed is pinned, so `secrets` and `os.urandom` are predictable".into());
        warn(
            self.limits.timeout > Duration::from_secs(3600),
            format!("one run can go on for {}", format_duration(self.limits.timeout)),
        );
    }
}

fn describe(Mount { path, at, mode, .. }: &Mount) -> String {
    let effect = match mode {
        MountMode::Read => "read only",
        MountMode::Write => "writes arrive if the run succeeds",
        _ => "writes wait in a change set",
    };
    format!("{} ({mode}): {}; {effect}", at.as_deref().unwrap_or_default(), path.display())
}

fn describe_rules(defaults: Groups, added: &[String], relaxed: &[String], also: Option<&str>) -> Vec<String> {
    const EXAMPLES: usize = 5;
    let group = |(reason, patterns): &(&str, &str)| {
        let patterns = Vec::from_iter(patterns.split_whitespace());
        let (shown, rest) = patterns.split_at(patterns.len().min(EXAMPLES));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        format!("{reason}: {}{more}", shown.join(" "))
    };
    let own = [("also", added), ("except", relaxed)].into_iter().filter(|(_, patterns)| !patterns.is_empty());
    let own = own.map(|(label, patterns)| format!("{label}: {}", patterns.join(" ")));
    defaults.iter().map(group).chain(also.map(String::from)).chain(own).collect()
}

fn is_repository(path: &Path) -> bool {
    [".git", ".hg", ".jj"].iter().any(|name| path.join(name).exists())
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
