//! Finding the allowed tools among those that a server lists.

use rmcp::model::{PaginatedRequestParams, Tool as Listed};
use rmcp::{Peer, RoleClient};

use super::connection::Plan;
use super::fault;
use crate::policy::units::format_size;
use crate::text;

const MOST_PAGES: usize = 100;

/// Of the tools that are not allowed, only names are kept, for a hint.
const MOST_NAMES_KEPT: usize = 4000;
const MOST_NAMES_SHOWN: usize = 40;
const LONGEST_NAME: usize = 128;

pub(super) async fn allowed_tools(peer: &Peer<RoleClient>, plan: &Plan) -> Result<Vec<Listed>, String> {
    let allowed = &plan.server.tools;
    let (mut found, mut others, mut cursor) = (Vec::<Listed>::new(), Vec::new(), None);
    for _ in 0..MOST_PAGES {
        let page = peer.list_tools(Some(PaginatedRequestParams::default().with_cursor(cursor))).await;
        let page = page.map_err(|error| match fault::is_too_large(&error) {
            true => format!("its list of tools is larger than {}", format_size(plan.largest_message as u64)),
            false => format!("it did not list its tools: {}", fault::of_request(&error)),
        })?;
        for tool in page.tools {
            if found.iter().any(|known| known.name == tool.name) {
                return Err(format!("it lists '{}' twice", tool.name));
            } else if allowed.iter().any(|name| *name == tool.name) {
                found.push(tool);
            } else if tool.name.len() <= LONGEST_NAME && others.len() < MOST_NAMES_KEPT {
                others.push(tool.name.into_owned());
            }
        }
        cursor = page.next_cursor.filter(|cursor| !cursor.is_empty());
        if cursor.is_none() {
            let missing = allowed.iter().find(|name| !found.iter().any(|tool| tool.name == **name));
            return missing.map_or(Ok(found), |name| Err(explain_missing(name, &others)));
        }
    }
    Err(format!("its list of tools has more than {MOST_PAGES} pages"))
}

fn explain_missing(name: &str, others: &[String]) -> String {
    let (shown, rest) = others.split_at(others.len().min(MOST_NAMES_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    match text::closest(name, others.iter().map(String::as_str)) {
        Some(meant) => format!("it has no tool '{name}'; did you mean '{meant}'?"),
        None if shown.is_empty() => format!("it has no tool '{name}'"),
        None => format!("it has no tool '{name}'; it also offers {}{more}", shown.join(", ")),
    }
}
