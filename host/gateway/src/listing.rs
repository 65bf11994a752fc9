//! Finding the allowed tools among those that a server lists.

use std::collections::HashSet;

use fuelbox_core::policy::units::format_size;
use fuelbox_core::{Error, Value, text};
use rmcp::model::PaginatedRequestParams;
use rmcp::{Peer, RoleClient};

use crate::config::ServerConfig;
use crate::{errors, message};

const MAX_PAGES: usize = 100;

/// Of the tools that are not allowed, only names are kept, for a hint.
const MAX_NAMES_KEPT: usize = 4000;
const MAX_NAMES_SHOWN: usize = 40;
const MAX_NAME_LENGTH: usize = 128;

pub(crate) async fn allowed_tools(peer: &Peer<RoleClient>, config: &ServerConfig) -> Result<Vec<Value>, Error> {
    let allowed = &config.server.tools;
    let (mut found, mut others, mut cursor) = (Vec::new(), Vec::new(), None);
    let missing = |found: &[Value]| allowed.iter().find(|name| !found.iter().any(|tool| name_of(tool) == *name));
    let mut has_followed_empty = false;
    for _ in 0..MAX_PAGES {
        let page = peer.list_tools(Some(PaginatedRequestParams::default().with_cursor(cursor))).await;
        let page = page.map_err(|error| {
            Error::policy(match errors::is_too_large(&error) {
                true => format!("its list of tools is larger than {}", format_size(config.max_message_size as u64)),
                false => format!("it did not list its tools: {}", errors::of_request(&error)),
            })
        })?;
        let exact = page.meta.and_then(|meta| message::exact_result(&meta)?.remove("tools"));
        let Some(Value::List(described)) = exact else { return Err(Error::policy("its list of tools is malformed")) };
        // Over HTTP, the SDK leaves out a tool whose arguments it could not make into headers.
        let usable: HashSet<&str> = page.tools.iter().map(|tool| &*tool.name).collect();
        for tool in described.into_iter().filter(|tool| usable.contains(name_of(tool))) {
            let name = name_of(&tool);
            let is_known = found.iter().any(|known| name_of(known) == name);
            if has_followed_empty && (is_known || others.iter().any(|known| known == name)) {
                continue;
            } else if is_known {
                return Err(Error::policy(format!("it lists '{name}' twice")));
            } else if allowed.iter().any(|allowed| allowed == name) {
                found.push(tool);
            } else if name.len() <= MAX_NAME_LENGTH && others.len() < MAX_NAMES_KEPT {
                others.push(name.to_owned());
            }
        }
        // An empty cursor is a cursor like any other, but some servers mean the end by it, and then start again.
        let is_worth_following = |cursor: &String| {
            !cursor.is_empty() || (missing(&found).is_some() && !std::mem::replace(&mut has_followed_empty, true))
        };
        cursor = page.next_cursor.filter(is_worth_following);
        if cursor.is_none() {
            return missing(&found).map_or(Ok(found), |name| Err(Error::policy(explain_missing(name, &others))));
        }
    }
    Err(Error::policy(format!("its list of tools has more than {MAX_PAGES} pages")))
}

pub(crate) fn name_of(tool: &Value) -> &str {
    tool.get("name").and_then(Value::as_str).unwrap_or_default()
}

fn explain_missing(name: &str, others: &[String]) -> String {
    let (shown, rest) = others.split_at(others.len().min(MAX_NAMES_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    match text::closest(name, others.iter().map(String::as_str)) {
        Some(meant) => format!("it has no tool '{name}'; did you mean '{meant}'?"),
        None if shown.is_empty() => format!("it has no tool '{name}'"),
        None => format!("it has no tool '{name}'; it also offers {}{more}", shown.join(", ")),
    }
}
