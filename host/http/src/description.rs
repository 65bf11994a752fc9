//! The HTTP policy in words: for a person who checks it, and for a model that writes code under it.

use std::env;

use fuelbox_core::policy::{HttpPolicy, Permission, Permissions};
use fuelbox_core::{Error, Remedy, Wording};
use fuelbox_tools::Secrets;
use reqwest::Method;

use crate::proxy::Proxy;
use crate::request::{HTTP_COMMANDS, has_effects};
use crate::target::{self, Target, Targets};
use crate::{address, certificates};

/// The `network` lines of `fuelbox policy`, for a policy that is valid.
pub fn describe(
    policy: &HttpPolicy,
    permissions: &Permissions,
    has_mounts: bool,
    wording: &Wording,
    warnings: &mut Vec<String>,
) -> Result<Vec<String>, Error> {
    let Targets(targets) = Targets::parse(&policy.targets)?;
    let mut lines = Vec::new();
    for (target, written) in targets.iter().zip(&policy.targets) {
        let mut line = target.to_string();
        if let Some(carrier) = &target.credential {
            line += &format!(", with ${} in {}", carrier.variable, carrier.header);
        }
        if !written.private_addresses.is_empty() {
            line += &format!("; may resolve to {}", written.private_addresses.join(", "));
        }
        lines.push(line);
        warn_of_target(permissions, wording, target, &targets, warnings);
    }
    if lines.is_empty() {
        lines.push("none".into());
    }
    if let Some(proxy) = Proxy::parse(policy)? {
        let direct = Some(policy.no_proxy.join(", ")).filter(|names| !names.is_empty());
        let direct = direct.map(|names| format!(", except to {names}")).unwrap_or_default();
        lines.push(format!("requests go through the proxy {proxy}{direct}"));
    }
    if let Some(path) = &policy.ca_file {
        certificates::read_roots(path)?;
        lines.push(format!("also trusts the authorities in {}", path.display()));
    }
    warn_of_commands(permissions, has_mounts, wording, &targets, warnings);
    Ok(lines)
}

fn warn_of_commands(
    permissions: &Permissions,
    has_mounts: bool,
    wording: &Wording,
    targets: &[Target],
    warnings: &mut Vec<String>,
) {
    let mut warn = |applies: bool, text: &str| warnings.extend(applies.then(|| text.into()));
    let [get, request] = HTTP_COMMANDS.map(|name| permissions.of(name));
    let (has_command, has_target) = (HTTP_COMMANDS.iter().any(|name| permissions.allows(name)), !targets.is_empty());
    warn(has_command && !has_target, &wording.advise("an HTTP command is allowed, but no host is", &Remedy::AddHost));
    warn(
        has_target && !has_command,
        &wording.advise("a host is allowed, but neither http_get nor http_request is", &Remedy::AllowHttpCommand),
    );
    warn(
        has_target
            && request == Permission::Allow
            && get != Permission::Allow
            && permissions.marks().contains_key("http_get"),
        "http_request can send a GET too, so the mark on http_get alone guards nothing",
    );
    warn(
        has_target && [get, request].contains(&Permission::Allow) && permissions.allows("read_file") && has_mounts,
        "code can send whatever it reads in the mounts to the allowed hosts, even in the URL of a GET",
    );
}

fn warn_of_target(
    permissions: &Permissions,
    wording: &Wording,
    target: &Target,
    all: &[Target],
    warnings: &mut Vec<String>,
) {
    let mut warn = |applies: bool, text: &str| warnings.extend(applies.then(|| format!("{} {text}", target.url)));
    let address = target::address_of(&target.url);
    let is_localhost = target.url.host_str() == Some("localhost");
    let is_local = is_localhost || address.is_some_and(|address| address.to_canonical().is_loopback());
    let mut ranges = target.private_addresses.iter().copied().chain(address.map(address::single));
    warn(ranges.any(address::has_cloud_metadata), "opens a cloud's metadata service, which hands out credentials");
    let opens_private = |other: &Target| {
        other.url.port() == target.url.port()
            && target::address_of(&other.url).and_then(address::special_kind).is_some()
    };
    warn(
        is_localhost && target.private_addresses.is_empty() && !all.iter().any(opens_private),
        "will be refused, since localhost is a loopback address; allow 127.0.0.1 as well",
    );
    let Some(carrier) = &target.credential else {
        if let Some(wider) = all.iter().find(|other| other.includes(target) && !target.includes(other)) {
            warn(target.private_addresses.is_empty(), &format!("narrows nothing, since {wider} is allowed too"));
        }
        return;
    };
    warn(target.url.scheme() == "http" && !is_local, "is sent its credential unencrypted; use https");
    warn(
        permissions.of("http_request") == Permission::Allow
            && target.url.path() == "/"
            && target.methods.as_ref().is_none_or(|methods| methods.iter().any(has_effects)),
        &wording.advise("lets code change anything that its credential can", &Remedy::NarrowTarget),
    );
    if let Err(error) = carrier.load(env::var(&carrier.variable), &mut Secrets::default()) {
        warnings.push(format!("{error}, so no run will start"));
    }
}

/// A Python signature whose docstring says where the command can go.
pub(crate) fn stub(command: &str, Targets(targets): &Targets, is_asked_about: bool) -> String {
    let is_get = command == "http_get";
    let (parameters, summary) = match is_get {
        true => ("url: str, headers: dict[str, str] | None = None", "Fetches a URL."),
        false => (
            "method: str, url: str, headers: dict[str, str] | None = None, body: str | bytes | None = None, json: Any = None",
            "Sends an HTTP request.",
        ),
    };
    let place = |target: &Target| {
        let note = if target.credential.is_some() { " - the host adds the credential, so send none" } else { "" };
        format!("  {}{note}", if is_get { target.url.to_string() } else { target.to_string() })
    };
    let places = Vec::from_iter(targets.iter().filter(|target| !is_get || target.takes(&Method::GET)).map(place));
    let mut lines = vec![
        summary,
        "",
        "The result has .status, .url, .headers, .ok, .text, .content and .json(). A status such as 404 raises nothing.",
    ];
    lines.extend(is_asked_about.then_some("Each request needs approval, so a redirect is returned and not followed."));
    lines.push(if places.is_empty() { "No URL is allowed." } else { "Only URLs under these are allowed:" });
    lines.extend(places.iter().map(String::as_str));
    // A parsed URL has no backslash or line break, but its host can have quotes.
    let text = lines.join("\n    ").replace("\n    \n", "\n\n").replace('"', "\\\"");
    format!("def {command}({parameters}, *, follow_redirects: bool = True) -> Any:\n    \"\"\"{text}\n    \"\"\"\n")
}
