//! The list of tools: their schemas and annotations.

use std::sync::Arc;

use fuelbox::{MountMode, Permission, Program, Sandbox};
use rmcp::model::{Tool, ToolAnnotations, object};
use serde_json::{Value as Json, json};

use crate::description::Descriptions;
use crate::task::Renewal;
use crate::tool_names::{DESCRIBE, EVALUATE, PENDING_DIFF, READ_FILE, RUN_PYTHON, SESSION, TOOLS, WRITE_FILE};

/// It needs no interpreter, which may take longer to compile than a client waits for the list.
pub fn tools(sandbox: &Sandbox, max_shown: usize, renewal: Renewal) -> Vec<Tool> {
    let takes_handle = renewal == Renewal::OmitHandle;
    let (policy, mounts) = (sandbox.policy(), sandbox.mounts());
    let descriptions = Descriptions { sandbox, max_shown, takes_handle };

    let allows = |command: &str| policy.permission(command) != Permission::Deny;
    let writes = mounts.iter().any(|mount| mount.mode == MountMode::Write);
    let reaches_out = !sandbox.prompt().function_names().is_empty();
    let reading = || ToolAnnotations::new().read_only(true).open_world(false);
    let changing = |destructive| ToolAnnotations::new().read_only(false).destructive(destructive);
    let running = changing(reaches_out || (writes && (allows(WRITE_FILE) || allows("delete_file"))));

    let text = |description| json!({ "type": "string", "description": description });
    let path = text("Absolute, or relative to the working directory");
    let reset = match renewal {
        Renewal::Reset => "Forget all variables and imports first, and start a new session budget. Files stay",
        _ => "Forget all variables and imports first. Files stay",
    };
    let tools = [
        ToolSpec {
            name: RUN_PYTHON,
            title: "Run Python",
            description: descriptions.run_python(),
            annotations: running.clone().idempotent(false).open_world(reaches_out),
            required: json!({ "code": text("The program") }),
            optional: json!({ "reset": { "type": "boolean", "description": reset } }),
            results: &["value", "value_error", "repr", "stdout", "stderr", "usage", "changes", "effects"],
        },
        ToolSpec {
            name: EVALUATE,
            title: "Evaluate an expression",
            description: descriptions.evaluate(),
            annotations: reading(),
            required: json!({ "expression": text("One Python expression") }),
            optional: json!({ "inputs": { "type": "object", "description": "Its variables, by name" } }),
            results: &["value", "value_error", "repr", "usage"],
        },
        ToolSpec {
            name: READ_FILE,
            title: "Read a file",
            description: descriptions.read_file(),
            annotations: reading(),
            required: json!({ "path": path }),
            optional: json!({}),
            results: &["value", "usage"],
        },
        ToolSpec {
            name: WRITE_FILE,
            title: "Write a file",
            description: descriptions.write_file(),
            annotations: changing(writes).idempotent(true).open_world(false),
            required: json!({ "path": path, "text": text("The whole new content") }),
            optional: json!({}),
            results: &["value", "usage", "changes"],
        },
        ToolSpec {
            name: PENDING_DIFF,
            title: "Show the pending changes",
            description: descriptions.pending_diff(),
            annotations: reading(),
            required: json!({}),
            optional: json!({}),
            results: &["diff", "change_set", "pending"],
        },
        ToolSpec {
            name: DESCRIBE,
            title: "Describe the sandbox",
            description: descriptions.describe(),
            annotations: reading(),
            required: json!({}),
            optional: json!({ "name": text("Only the functions whose names contain this") }),
            results: &["value"],
        },
    ];
    let is_offered = |spec: &ToolSpec<'_>| match spec.name {
        READ_FILE | WRITE_FILE => allows(spec.name),
        DESCRIBE => descriptions.is_long(),
        _ => true,
    };
    let programs = programs(sandbox).map(|(name, program)| ToolSpec {
        name,
        title: name,
        description: descriptions.program(name, &program.description),
        annotations: running.clone().idempotent(false).open_world(false),
        required: json!({}),
        optional: json!({
            "args": { "type": "array", "items": { "type": "string" }, "description": "Its arguments" },
            "stdin": text("Its standard input"),
        }),
        results: &["stdout", "stderr", "usage", "changes"],
    });
    tools.into_iter().filter(is_offered).chain(programs).map(|spec| spec.into_tool(takes_handle)).collect()
}

/// The policy's programs that are tools of their own. One with the name of another tool is left to Python code.
pub fn programs(sandbox: &Sandbox) -> impl Iterator<Item = (&str, &Program)> {
    let policy = sandbox.policy();
    let is_offered = |name: &str| !TOOLS.contains(&name) && policy.approval.get(name) != Some(&Permission::Deny);
    policy.programs.iter().map(|(name, program)| (name.as_str(), program)).filter(move |(name, _)| is_offered(name))
}

struct ToolSpec<'a> {
    name: &'a str,
    title: &'a str,
    description: String,
    annotations: ToolAnnotations,
    required: Json,
    optional: Json,
    /// Its keys of `results.json`, besides those of every result.
    results: &'static [&'static str],
}

impl ToolSpec<'_> {
    fn into_tool(mut self, takes_handle: bool) -> Tool {
        let takes_handle = takes_handle && ![EVALUATE, DESCRIBE].contains(&self.name);
        let handle = |description| json!({ "type": "string", "description": description });
        match self.name {
            _ if !takes_handle => {}
            PENDING_DIFF => self.required[SESSION] = handle("The `session` of the calls that made the changes"),
            _ => self.optional[SESSION] = handle("The `session` of an earlier result. Without it, a new one starts"),
        }
        let (required, mut properties) = (object(self.required), object(self.optional));
        let names = Vec::from_iter(required.keys().cloned());
        properties.extend(required);
        let input =
            json!({ "type": "object", "properties": properties, "required": names, "additionalProperties": false });

        let always = ["status", "truncated", "notes"];
        let mut results = object(serde_json::from_str(include_str!("results.json")).unwrap_or_default());
        results.retain(|key, _| {
            let key = key.as_str();
            always.contains(&key) || self.results.contains(&key) || key == "error" || (key == SESSION && takes_handle)
        });
        let output = json!({ "type": "object", "properties": results, "required": always });
        Tool::new(self.name.to_owned(), self.description, object(input))
            .with_title(self.title)
            .with_raw_output_schema(Arc::new(object(output)))
            .with_annotations(self.annotations)
    }
}
