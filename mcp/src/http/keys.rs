//! The issuer's public keys, kept fresh as it rotates them.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fuelbox::{Mount, MountMode, Sandbox};
use fuelbox_http::Connector;
use fuelbox_tools::Secrets;
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyOperations, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header};
use serde::Deserialize;
use url::Url;

use crate::{lock, log};

/// So long a withdrawn key still passes.
const REFRESH_INTERVAL: Duration = Duration::from_secs(60);

/// An unknown key prompts a refresh, but anyone can send one.
const MIN_REFRESH_INTERVAL: Duration = Duration::from_secs(5);

/// So long the keys outlast an outage of their source.
const MAX_KEY_AGE: Duration = Duration::from_secs(3600);

const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_SET_BYTES: usize = 1 << 20;

/// In base64: a modulus of 2,048 bits, and an Ed25519 key.
const MIN_MODULUS_LENGTH: usize = 342;
const ED25519_KEY_LENGTH: usize = 43;

pub enum Source {
    File(PathBuf),
    Url(Url),
}

/// Why there are no keys.
#[derive(Debug, thiserror::Error)]
pub enum KeysError {
    #[error("it has no signing key of RSA (2,048 bits or more), P-256, P-384 or Ed25519")]
    NoSigningKey,
    #[error("{} is in a mount, where code could add a key", .0.display())]
    Writable(PathBuf),
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] std::io::Error),
    #[error("it is larger than 1 MiB")]
    TooLarge,
    #[error("it is not a JSON Web Key Set")]
    Malformed(#[source] serde_json::Error),
    #[error("{0} answered {1}")]
    Status(String, reqwest::StatusCode),
    #[error(transparent)]
    Client(#[from] fuelbox::Error),
    #[error(transparent)]
    Fetch(#[from] reqwest::Error),
}

pub struct Keys {
    /// What a warning calls the source.
    setting: &'static str,
    source: Source,
    mounts: Vec<Mount>,
    connector: Connector,
    /// With the time at which they were read.
    current: Mutex<(Vec<Key>, Instant)>,
    last_attempt: tokio::sync::Mutex<Instant>,
}

struct Key {
    id: Option<String>,
    algorithms: Vec<Algorithm>,
    key: DecodingKey,
}

impl Keys {
    pub async fn open(source: Source, sandbox: &Sandbox, setting: &'static str) -> Result<Arc<Self>, KeysError> {
        let (mounts, connector) = (sandbox.mounts(), Connector::open(&sandbox.policy().http, &mut Secrets::default())?);
        let keys = source.load(&mounts, &connector).await?;
        if keys.is_empty() {
            return Err(KeysError::NoSigningKey);
        }
        let now = Instant::now();
        let keys = Arc::new(Self {
            setting,
            source,
            mounts,
            connector,
            current: (keys, now).into(),
            last_attempt: now.into(),
        });
        let shared = Arc::clone(&keys);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(REFRESH_INTERVAL).await;
                shared.refresh().await;
            }
        });
        Ok(keys)
    }

    /// The keys that may have signed a token. Of its header only `kid` and `alg` count, never a key or URL in it.
    /// `None` if the keys are too old to trust.
    pub async fn fitting(self: &Arc<Self>, header: &Header) -> Option<Vec<DecodingKey>> {
        let fits = |key: &&Key| key.algorithms.contains(&header.alg) && (header.kid.is_none() || header.kid == key.id);
        let known = || {
            let (keys, read) = &*lock(&self.current);
            (read.elapsed() < MAX_KEY_AGE).then(|| Vec::from_iter(keys.iter().filter(fits).map(|key| key.key.clone())))
        };
        if known().is_none_or(|keys| keys.is_empty()) {
            // In a task, so that a client which hangs up does not waste the attempt.
            let shared = Arc::clone(self);
            _ = tokio::spawn(async move { shared.refresh().await }).await;
        }
        known()
    }

    async fn refresh(&self) {
        let mut last_attempt = self.last_attempt.lock().await;
        if last_attempt.elapsed() < MIN_REFRESH_INTERVAL {
            return;
        }
        match self.source.load(&self.mounts, &self.connector).await {
            Ok(keys) => *lock(&self.current) = (keys, Instant::now()),
            Err(error) => log::line(&format!("warning: {}: {}", self.setting, log::with_causes(&error))),
        }
        *last_attempt = Instant::now();
    }
}

/// Whether code can replace the file, or a link on the way to it.
fn is_writable(path: &Path, mounts: &[Mount]) -> bool {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let writable = || mounts.iter().filter(|mount| mount.mode != MountMode::Read);
    let mut places = path.ancestors().filter_map(|place| place.canonicalize().ok());
    places.any(|place| writable().any(|mount| place.starts_with(&mount.path)))
}

impl Source {
    /// Keys of other kinds are passed over, as RFC 7517 asks.
    async fn load(&self, mounts: &[Mount], connector: &Connector) -> Result<Vec<Key>, KeysError> {
        #[derive(Deserialize)]
        struct Set {
            keys: Vec<serde_json::Value>,
        }
        let bytes = match self {
            Self::Url(url) => fetch(url, connector).await?,
            Self::File(path) => {
                // Each time, since a link may lead elsewhere by now.
                if is_writable(path, mounts) {
                    return Err(KeysError::Writable(path.clone()));
                }
                let mut bytes = Vec::new();
                let file = std::fs::File::open(path);
                let read = file.and_then(|file| file.take(MAX_SET_BYTES as u64 + 1).read_to_end(&mut bytes));
                read.map_err(|error| KeysError::Read(path.clone(), error))?;
                bytes
            }
        };
        if bytes.len() > MAX_SET_BYTES {
            return Err(KeysError::TooLarge);
        }
        let Set { keys } = serde_json::from_slice(&bytes).map_err(KeysError::Malformed)?;
        Ok(keys.into_iter().filter_map(|key| Key::new(serde_json::from_value(key).ok()?)).collect())
    }
}

/// Stops once it has more than the largest set.
async fn fetch(url: &Url, connector: &Connector) -> Result<Vec<u8>, KeysError> {
    let mut response = connector.client_builder(url)?.timeout(FETCH_TIMEOUT).build()?.get(url.clone()).send().await?;
    if !response.status().is_success() {
        return Err(KeysError::Status(url.to_string(), response.status()));
    }
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_SET_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend(chunk);
    }
    Ok(bytes)
}

impl Key {
    fn new(jwk: Jwk) -> Option<Self> {
        let possible = match &jwk.algorithm {
            AlgorithmParameters::RSA(key) if key.n.len() >= MIN_MODULUS_LENGTH => AlgorithmFamily::Rsa.algorithms(),
            AlgorithmParameters::EllipticCurve(key) if key.curve == EllipticCurve::P256 => &[Algorithm::ES256],
            AlgorithmParameters::EllipticCurve(key) if key.curve == EllipticCurve::P384 => &[Algorithm::ES384],
            AlgorithmParameters::OctetKeyPair(key) if key.x.len() == ED25519_KEY_LENGTH => &[Algorithm::EdDSA],
            _ => return None,
        };
        let key = DecodingKey::from_jwk(&jwk).ok()?;
        let common = jwk.common;
        let is_meant = |algorithm: &Algorithm| common.key_algorithm.is_none_or(|only| only == (*algorithm).into());
        let algorithms = Vec::from_iter(possible.iter().copied().filter(is_meant));
        let verifies = common.public_key_use.is_none_or(|purpose| purpose == PublicKeyUse::Signature)
            && common.key_operations.is_none_or(|operations| operations.contains(&KeyOperations::Verify));
        (verifies && !algorithms.is_empty()).then_some(Self { id: common.key_id, algorithms, key })
    }
}
