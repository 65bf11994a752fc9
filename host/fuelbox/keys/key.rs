//! A key as it is given, and in its scope.

use fuelbox_core::{Error, text};
use fuelbox_files::{Files, StateFolder};
use sha2::{Digest, Sha256};

use super::claim::{self, Claimed};
use super::store::Origin;

const MAX_KEY_LENGTH: usize = 1024;

/// Makes a run or a command safe to retry, for seven days after it succeeds. A string will do in its place.
///
/// A retry of a success returns the same outcome, marked [`replayed`](crate::Outcome::replayed), if the policy
/// and the approver still allow what the run did. The same key with other code or inputs is a conflict. A run that failed is run
/// again, with the same starting time and random seed, and with the results of the [effects](crate::Effect) that
/// completed, which are not repeated, and of the calls that led up to them. A retry that departs from those effects is a
/// conflict.
///
/// In a [`Session`](crate::Session), a retry also brings the variables and files of a copy that was saved before the run
/// up to date. Each fork has keys of its own.
///
/// ```
/// use fuelbox::{Key, Policy, Request, Sandbox};
///
/// # let state = tempfile::tempdir()?;
/// let mut policy = Policy::default();
/// policy.state = Some(state.path().into());
/// let sandbox = Sandbox::new(policy)?;
///
/// let request = |caller| Request::new("6 * 7").key(Key::new("order-17").caller(caller));
/// assert!(!sandbox.eval(request("first tenant"))?.replayed);
/// assert!(sandbox.eval(request("first tenant"))?.replayed);
/// assert!(!sandbox.eval(request("second tenant"))?.replayed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Key {
    name: String,
    caller: String,
}

impl Key {
    /// A key of 1 to 1,024 bytes. It is scoped to the sandbox's mounts and state folder.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), caller: String::new() }
    }

    /// Scopes it to a caller too, so that the users of one service never get each other's outcomes.
    pub fn caller(self, caller: impl Into<String>) -> Self {
        Self { caller: caller.into(), ..self }
    }
}

impl<T: Into<String>> From<T> for Key {
    fn from(name: T) -> Self {
        Self::new(name)
    }
}

/// A key in its scope, and the request that it stands for.
pub(crate) struct ScopedKey {
    /// For messages.
    pub name: String,
    /// A digest, so that neither the store nor the audit log holds the key itself.
    pub id: String,
    request: String,
    /// Whether it stands for the bytes of a suspended run, whose request is the answer.
    pub is_suspension: bool,
}

impl ScopedKey {
    /// `request` is everything that the code is given, apart from its limits. A fork of a session has a `lineage`.
    pub fn new(key: &Key, files: &Files, lineage: Option<&str>, request: &[&[u8]]) -> Result<Self, Error> {
        if cfg!(not(feature = "keys")) {
            return Err(Error::input("the request has a key, but fuelbox was built without its `keys` feature"));
        }
        if key.name.is_empty() || key.name.len() > MAX_KEY_LENGTH {
            return Err(Error::input(format!("a key must be 1 to {MAX_KEY_LENGTH} bytes long")));
        }
        let mut scope = vec![key.name.as_bytes(), key.caller.as_bytes()];
        let mounts = files.mounts();
        for mount in &mounts {
            let at = mount.at.as_deref().unwrap_or_default();
            scope.extend([mount.path.as_os_str().as_encoded_bytes(), at.as_bytes(), mount.mode.name().as_bytes()]);
        }
        scope.extend(lineage.map(str::as_bytes));
        Ok(Self { name: text::one_line(&key.name), id: digest(&scope), request: digest(request), is_suspension: false })
    }

    /// The key under which a suspended run is resumed with this answer.
    pub fn of_suspension(bytes: &[u8], answer: &[&[u8]]) -> Self {
        Self { name: String::new(), id: digest(&[bytes]), request: digest(answer), is_suspension: true }
    }

    /// Lets a suspended run be resumed. Its entropy goes on from `origin`.
    pub fn register(&self, state: &StateFolder, origin: Origin) -> Result<(), Error> {
        claim::register(state, &self.id, origin)
    }

    /// Whether a run was suspended as these very bytes, and has not expired. Only then may they be believed.
    pub fn is_registered(&self, state: &StateFolder) -> Result<bool, Error> {
        claim::is_registered(state, &self.id)
    }

    /// `None` while another caller holds the key. The run starts from `origin`, unless an earlier attempt failed.
    pub fn try_claim(&self, state: &StateFolder, origin: Origin) -> Result<Option<Claimed>, Error> {
        claim::try_claim(state, &self.id, &self.request, origin, self.is_suspension)
    }
}

fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())
}
