//! A policy's `[http]`, as plain data.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// Where `http_get` and `http_request` may go: a policy file's `[http]`. The commands have to be allowed as well.
///
/// ```
/// use fuelbox::{HttpCredential, HttpTarget, Policy};
///
/// let mut issues = HttpTarget::new("https://api.example.com/issues");
/// issues.methods = Some(vec!["GET".into()]);
/// issues.credential = Some(HttpCredential::new("ISSUES_TOKEN"));
/// let mut policy = Policy::default();
/// policy.http.targets.push(issues);
///
/// let file = r#"
///     [[http.targets]]
///     url = "https://api.example.com/issues"
///     methods = ["GET"]
///     credential.variable = "ISSUES_TOKEN"
/// "#;
/// assert_eq!(Policy::from_toml(file)?, policy);
/// # Ok::<(), fuelbox::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HttpPolicy {
    /// A request is allowed if any of these allows it. In a file, one that has only a `url` can be just that string.
    #[serde(deserialize_with = "strings_or_tables")]
    pub targets: Vec<HttpTarget>,
    /// A PEM file of certificate authorities to trust besides the system's. No mount can reach it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_file: Option<PathBuf>,
    /// The proxy of all the host's requests, as `http://HOST:PORT` or `https://HOST:PORT`. The environment names none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy: Option<String>,
    /// What the proxy is sent as `Proxy-Authorization`. It takes no `header`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy_credential: Option<HttpCredential>,
    /// What is reached without the proxy: domains with all beneath them, addresses, and ranges of addresses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_proxy: Vec<String>,
}

/// Requests that an [`HttpPolicy`] allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HttpTarget {
    /// `[SCHEME://]HOST[:PORT][/PATH]`. The scheme is `https` unless it is given. A path allows what lies under it.
    pub url: String,
    /// The methods, such as `GET`. By default, all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub methods: Option<Vec<String>>,
    /// Addresses that are not public, but that the host's name may resolve to: `10.1.2.3`, or `10.1.0.0/16`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub private_addresses: Vec<String>,
    /// What the host adds to the requests that this target allows, and to no others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credential: Option<HttpCredential>,
}

/// A secret that the host sends to an [`HttpTarget`], and that code never sees.
///
/// By default it is sent as `Authorization: Bearer SECRET`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct HttpCredential {
    /// The variable of the host's environment that holds it. It is read when the sandbox is made.
    pub variable: String,
    /// The header that carries it, in place of `Authorization`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    /// What comes before it in the header: by default `Bearer ` in `Authorization`, and nothing in any other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Sends it as this user's password, by Basic authentication.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
}

impl HttpPolicy {
    #[doc(hidden)]
    pub fn relative_to(&mut self, folder: &Path) {
        self.ca_file = self.ca_file.take().map(|path| folder.join(crate::folders::expand_home(path)));
    }

    /// Host files that the policy relies on, which no mount may reach.
    #[doc(hidden)]
    pub fn own_files(&self) -> Vec<PathBuf> {
        Vec::from_iter(self.ca_file.clone())
    }
}

impl HttpTarget {
    /// Allows every method, with no credential.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), methods: None, private_addresses: Vec::new(), credential: None }
    }
}

impl HttpCredential {
    /// A bearer token from this variable of the host's environment.
    pub fn new(variable: impl Into<String>) -> Self {
        Self { variable: variable.into(), header: None, prefix: None, user: None }
    }
}

/// An untagged enum would do, but would no longer name a misspelt key.
fn strings_or_tables<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<HttpTarget>, D::Error> {
    struct Entry(HttpTarget);
    struct EntryVisitor;

    impl<'de> Deserialize<'de> for Entry {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(EntryVisitor).map(Self)
        }
    }

    impl<'de> Visitor<'de> for EntryVisitor {
        type Value = HttpTarget;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a URL, or a table with a `url`")
        }

        fn visit_str<E: de::Error>(self, url: &str) -> Result<HttpTarget, E> {
            Ok(HttpTarget::new(url))
        }

        fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<HttpTarget, M::Error> {
            HttpTarget::deserialize(MapAccessDeserializer::new(table))
        }
    }

    Ok(Vec::<Entry>::deserialize(deserializer)?.into_iter().map(|entry| entry.0).collect())
}
