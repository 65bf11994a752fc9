//! What the model is told of each tool. It names no path of the host.

use fuelbox::{MountMode, Prompt, Sandbox};

use crate::tool_names::{DESCRIBE, READ_FILE, WRITE_FILE};

/// Some clients cut a description here.
const MAX_LENGTH_SEEN: usize = 2048;
const MAX_NAMES_LENGTH: usize = 500;

pub struct Descriptions<'a> {
    pub sandbox: &'a Sandbox,
    pub max_shown: usize,
    pub takes_handle: bool,
}

impl Descriptions<'_> {
    /// Whether a client may not see all of `run_python`'s.
    pub fn is_long(&self) -> bool {
        self.run_python_with(String::new()).len() > MAX_LENGTH_SEEN
    }

    /// What matters most comes first. A failed import lists the modules anyway.
    pub fn run_python(&self) -> String {
        let prompt = self.prompt();
        let mut names = prompt.function_names().join(", ");
        if let Some(end) = names.get(MAX_NAMES_LENGTH..).and_then(|_| names[..MAX_NAMES_LENGTH].rfind(',')) {
            names.replace_range(end.., " and more");
        }
        self.run_python_with(match (self.is_long(), names.is_empty()) {
            (false, _) => String::new(),
            (true, true) => format!("If this text is cut, the tool `{DESCRIBE}` gives the rest."),
            (true, false) => format!(
                "Code can call these functions, with no import: {names}. Their signatures are below; if this text is cut, \
                 get them from the tool `{DESCRIBE}`."
            ),
        })
    }

    fn run_python_with(&self, guide: String) -> String {
        let lasting = match self.takes_handle {
            true => "Variables last between calls that pass the `session` of an earlier result.",
            false => "Variables last between calls.",
        };
        let prompt = self.prompt();
        paragraphs([
            format!(
                "Runs Python 3.13 in a sandbox, and returns what it printed and the value of its last expression. \
                 {lasting} Top-level `await` and `return` work. An exception discards the call's file writes; a limit \
                 also undoes its variables."
            ),
            guide,
            prompt.folders(),
            prompt.approvals(|_| true),
            prompt.modules(),
            prompt.functions(|_| true),
            format!("{} Of each text, {} is shown.", prompt.limits(), size(self.max_shown as u64)),
        ])
    }

    pub fn describe(&self) -> String {
        "Gives the Python signatures of the functions that run_python's code can call. Without `name`, it also gives the \
         modules, folders and limits."
            .into()
    }

    pub fn evaluate(&self) -> String {
        format!(
            "Evaluates one Python expression over `inputs`, such as `round(sum(prices) * rate, 2)`. {} It has no imports, \
             no files and none of run_python's variables.",
            self.prompt().expressions()
        )
    }

    pub fn read_file(&self) -> String {
        let what = format!(
            "Reads a text file, or a PNG or JPEG image, as run_python sees it. Beyond {} the middle of a text is cut; \
             read that with run_python.",
            size(self.max_shown as u64)
        );
        paragraphs([what, self.prompt().folders(), self.prompt().approvals(|name| name == READ_FILE)])
    }

    pub fn write_file(&self) -> String {
        let handle = if self.takes_handle { " So always pass the `session` of the result that read it." } else { "" };
        let what = format!(
            "Creates or replaces a text file, whole or not at all. If someone has changed the file since this session \
             read it, that is a conflict and their edit stays.{handle}"
        );
        paragraphs([
            what,
            self.prompt().folders(),
            self.prompt().approvals(|name| [WRITE_FILE, "protected_write"].contains(&name)),
        ])
    }

    pub fn program(&self, name: &str, description: &str) -> String {
        paragraphs([
            description.into(),
            "Runs a program on the files that run_python sees. Its changes are kept only if its exit status is 0."
                .into(),
            self.prompt().folders(),
            self.prompt().approvals(|wanted| [name, READ_FILE, WRITE_FILE].contains(&wanted)),
        ])
    }

    pub fn pending_diff(&self) -> String {
        let reviewed = self.sandbox.mounts().into_iter().filter(|mount| mount.mode == MountMode::Review);
        let reviewed = Vec::from_iter(reviewed.filter_map(|mount| mount.at));
        match &reviewed[..] {
            [] => "Shows the changes that await review. No folder is under review here, so there are none.".into(),
            places => format!(
                "Shows, as a unified diff, what this session has changed in {}. Only the user can apply that.",
                places.join(", ")
            ),
        }
    }

    fn prompt(&self) -> Prompt<'_> {
        self.sandbox.prompt()
    }
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(texts.into_iter().filter(|text| !text.is_empty())).join("\n\n")
}

fn size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    let (unit, name) =
        units.into_iter().find(|(unit, _)| bytes >= *unit && bytes.is_multiple_of(*unit)).unwrap_or((1, "bytes"));
    format!("{} {name}", bytes / unit)
}
