//! The HTTP commands, `http_get` and `http_request`, which the host makes for code.
//!
//! `Rules::admit` is the check for a request and for each of its redirects. Only the addresses of a name are checked
//! later, in `exchange`, so that no name is looked up before the request has been allowed and approved.

#![warn(missing_docs)]

mod address;
mod certificates;
mod client;
mod credential;
mod description;
mod errors;
mod exchange;
mod headers;
mod path;
mod provider;
mod proxy;
mod redirect;
mod request;
mod response;
mod rules;
mod target;
#[cfg(test)]
mod tests;

pub use client::Connector;
pub use description::describe;
pub use provider::HttpProvider;
pub use target::validate;
