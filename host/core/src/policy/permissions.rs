//! Which commands and tools may go ahead.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Denial, Remedy, Rule};

/// The operations that the host carries out itself. Any other name is a tool's.
pub const COMMANDS: [&str; 5] = ["read_file", "write_file", "delete_file", "http_get", "http_request"];

/// The name under which a policy's `approval` marks writes to protected files.
pub const PROTECTED_WRITE: &str = "protected_write";

/// How a policy's `approval` marks a command, a tool or `protected_write`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Permission {
    /// It goes ahead.
    Allow,
    /// It goes ahead each time that the `Approver` says so. With no approver, it is refused.
    Ask,
    /// It is refused.
    Deny,
}

/// A policy's `commands` and `approval` together.
#[derive(Clone, Debug)]
pub struct Permissions {
    commands: Vec<String>,
    marks: BTreeMap<String, Permission>,
}

impl Permissions {
    pub fn new(commands: &[String], approval: &BTreeMap<String, Permission>) -> Self {
        Self { commands: commands.into(), marks: approval.clone() }
    }

    /// What is said of a command, a tool or `protected_write`, by its mark or else by default.
    pub fn of(&self, name: &str) -> Permission {
        self.of_function(name, !COMMANDS.contains(&name) && name != PROTECTED_WRITE)
    }

    /// A tool may have the name of a command. A mark then holds for both, and the allowlist for the command alone.
    pub fn of_function(&self, name: &str, is_tool: bool) -> Permission {
        let is_allowed = is_tool || self.commands.iter().any(|allowed| allowed == name);
        self.marks.get(name).copied().unwrap_or(if is_allowed { Permission::Allow } else { Permission::Deny })
    }

    /// Whether it can go ahead, with or without asking.
    pub fn allows(&self, name: &str) -> bool {
        self.of(name) != Permission::Deny
    }

    /// Why a command or tool is denied, given that it is.
    pub fn denial(&self, name: &str) -> Denial {
        let rule = if COMMANDS.contains(&name) { Rule::Command(name.into()) } else { Rule::Tool(name.into()) };
        if self.marks.contains_key(name) {
            return Denial::new(rule, format!("'{name}' is denied by approval.{name} in the policy"));
        }
        let reason = format!("command '{name}' not on the allowlist");
        Denial::new(rule, reason).with_remedy(Remedy::AllowCommand(name.into()))
    }

    pub fn marks(&self) -> &BTreeMap<String, Permission> {
        &self.marks
    }
}
