//! What a model should be told of a sandbox. It names no path of the host.

use std::fmt;

use fuelbox_core::policy::units::{format_duration, format_size};

use crate::{Mount, MountMode, Permission, Sandbox, Syntax};

/// Those of the built-in interpreter. They are listed here so that a prompt need not wait for it to be compiled.
const MODULES: &str = "abc argparse array ast asyncio base64 binascii bisect builtins calendar cmath codecs \
    collections concurrent configparser contextlib contextvars copy copyreg csv dataclasses datetime decimal difflib \
    enum errno fnmatch fractions functools gc glob graphlib gzip hashlib heapq hmac html http importlib inspect io \
    ipaddress itertools json keyword logging math numbers operator os pathlib pickle platform posixpath pprint queue \
    random re reprlib requests secrets shlex shutil stat statistics string struct sys tempfile textwrap threading time \
    timeit tomllib traceback types typing unicodedata urllib uuid warnings weakref xml zipfile zlib zoneinfo";

const PARTIAL: &str = "ast (literal_eval), gc, http (HTTPStatus), importlib, inspect, platform, requests, shlex, \
    urllib (parse, urlopen), xml (ElementTree, minidom)";

/// A sandbox in words, for a model. It displays as one text, with the stubs last, and each part can be had alone.
///
/// ```
/// use fuelbox::{Policy, Sandbox, Tool};
///
/// let sandbox = Sandbox::builder(Policy::default()).tool(Tool::new("ping", "{}", |_| Ok("pong".into()))?).build()?;
/// let prompt = sandbox.prompt();
/// assert!(prompt.modules().contains(" json "));
/// assert!(prompt.to_string().contains("def ping()"));
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a>(&'a Sandbox);

impl Sandbox {
    /// What a model needs to know in order to write code for this sandbox.
    pub fn prompt(&self) -> Prompt<'_> {
        Prompt(self)
    }

    /// This sandbox with more tools, as [`Request::tool`](crate::Request::tool) gives them to one run. It shares all else.
    #[cfg(feature = "tools")]
    pub fn with_tools(&self, tools: impl IntoIterator<Item = crate::Tool>) -> Result<Self, crate::Error> {
        let (mut services, list) = ((*self.services).clone(), tools.into_iter().collect());
        let toolbox = crate::providers::EmbedderTools { list }.added_to(&services.toolbox)?;
        services.toolbox = toolbox.unwrap_or(services.toolbox);
        Ok(Self { services: services.into() })
    }
}

impl Prompt<'_> {
    /// What can be imported.
    pub fn modules(&self) -> String {
        #[cfg(feature = "cpython")]
        if let Some(runtime) = self.0.runtime_info() {
            let own = runtime.packages.iter().map(|(name, version)| format!("{name} {version}"));
            let wheels = self.0.policy().cpython.packages.iter().filter(|path| path.is_file());
            let added = wheels.filter_map(|path| Some(path.file_stem()?.to_str()?.split('-').next()?.to_owned()));
            return format!(
                "You see each matplotlib figure that is shown or left open, and a final data frame as a table. Nothing \
                 can be installed. Besides the standard library, the packages are: {}",
                Vec::from_iter(own.chain(added)).join(", ")
            );
        }
        format!("Nothing can be installed. These modules are only partial: {PARTIAL}. The only modules are: {MODULES}")
    }

    /// Where files are, and what may be done with them.
    pub fn folders(&self) -> String {
        let mounts = self.0.mounts();
        let line = |(index, mount): (usize, &Mount)| {
            let access = match mount.mode {
                MountMode::Write => "read and write",
                MountMode::Review => "read and write, but changes reach the user's folder only after their review",
                _ => "read only",
            };
            let role = if index == 0 { " (the working directory)" } else { "" };
            format!("\n- {}{role}: {access}", mount.at.as_deref().unwrap_or_default())
        };
        let lines = String::from_iter(mounts.iter().enumerate().map(line));
        let scratch =
            if self.0.services.files.has_scratch() { "\n- /tmp: scratch, private to the session" } else { "" };
        let mut text = format!("Folders:{lines}{scratch}");
        if !mounts.is_empty() {
            text += "\nSecrets such as .env are hidden, and files that get executed, such as git hooks, are protected.";
            let commands = [("read_file", "read"), ("write_file", "written"), ("delete_file", "deleted")];
            let denied = commands.into_iter().filter(|(name, _)| self.0.policy().permission(name) == Permission::Deny);
            let verbs = Some(Vec::from_iter(denied.map(|(_, verb)| verb))).filter(|verbs| !verbs.is_empty());
            text.extend(verbs.map(|verbs| format!(" The user's files cannot be {}.", verbs.join(" or "))));
        }
        text
    }

    /// What an expression may use. It is no part of the whole text, which is about programs.
    pub fn expressions(&self) -> String {
        let functions = &self.0.services.functions;
        match (functions.syntax, functions.names.join(", ")) {
            (Syntax::Formula, names) => format!(
                "It may use fields, methods that change nothing, f-strings, comprehensions, pure builtins, math, date, \
                 datetime, timedelta and Decimal, and call: {names}."
            ),
            (_, names) if names.is_empty() => "It may call no functions.".into(),
            (_, names) => format!("It may call only these functions: {names}."),
        }
    }

    /// The limits of one run.
    pub fn limits(&self) -> String {
        let limits = &self.0.policy().limits;
        format!(
            "Limits of a call: {}, {} fuel (instructions), {} of memory, {} of output, {} written, {} files opened and \
             functions called outside.",
            format_duration(limits.timeout),
            limits.fuel,
            format_size(limits.memory),
            format_size(limits.output),
            format_size(limits.written),
            limits.operations,
        )
    }

    /// Which of the `wanted` commands and tools need approval. Empty if none does.
    pub fn approvals(&self, wanted: impl Fn(&str) -> bool) -> String {
        let (marks, toolbox) = (&self.0.policy().approval, &self.0.services.toolbox);
        let marked = marks.iter().filter(|(_, mark)| **mark == Permission::Ask).map(|(name, _)| name.as_str());
        let own = toolbox.offered().filter(|name| toolbox.needs_approval(name));
        let names = std::collections::BTreeSet::from_iter(marked.chain(own).filter(|name| wanted(name)));
        match Vec::from_iter(names) {
            names if names.is_empty() => String::new(),
            names => format!("The user is asked to approve each use of: {}.", names.join(", ")),
        }
    }

    /// The tools and HTTP commands that code may call.
    pub fn function_names(&self) -> Vec<&str> {
        self.0.services.toolbox.offered().collect()
    }

    /// The stubs of the `wanted` ones, or a sentence if there are none.
    pub fn functions(&self, wanted: impl Fn(&str) -> bool) -> String {
        match self.0.services.toolbox.stubs(wanted).trim_end() {
            "" => "There is no network, and there are no other processes.".into(),
            stubs => format!(
                "Besides files, only these functions reach outside. They need no import, and no failure undoes what they \
                 did:\n```python\n{stubs}\n```"
            ),
        }
    }
}

impl fmt::Display for Prompt<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.modules(), self.folders(), self.limits(), self.approvals(|_| true), self.functions(|_| true)];
        formatter.write_str(&Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n"))
    }
}
