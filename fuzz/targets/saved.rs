//! The loader of saved sessions, as far as the host's own code goes. An input is a header, a NUL and a payload. It is
//! tried in a sound container, and as the inside of one.

#![no_main]

#[path = "../../host/fuelbox/saved/container.rs"]
#[allow(dead_code)]
mod container;
#[path = "../../host/fuelbox/saved/deflate.rs"]
mod deflate;
#[path = "../../host/engine/src/pages.rs"]
#[allow(dead_code)]
mod pages;
#[path = "../../host/fuelbox/saved/session.rs"]
#[allow(dead_code)]
mod session;

use std::fs;
use std::sync::LazyLock;

use container::Kind;
use fuelbox_core::Wording;
use fuelbox_core::budget::{Charge, Meter, Stopped};
use fuelbox_core::policy::{FilePolicy, Mount, MountMode, Permissions};
use fuelbox_files::{Files, SessionFiles, Setup};
use libfuzzer_sys::fuzz_target;
use pages::{InitialState, PageChanges, Pages};
use serde_json::value::RawValue;
use session::{SavedSession, SessionParts};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const MAX_SIZE: u64 = 1 << 16;

/// The magic, the version and the kind.
const START: &[u8] = b"\x89fuelbox\r\n\x01\x01";

/// A review mount at `/workspace`, and a writable one at `/out`. Nothing is ever committed to either.
static FILES: LazyLock<(TempDir, Files)> = LazyLock::new(|| {
    let top = tempfile::tempdir().unwrap();
    let mut policy = FilePolicy::default();
    for (name, mode) in [("workspace", MountMode::Review), ("out", MountMode::Write)] {
        let folder = top.path().join(name);
        fs::create_dir_all(folder.join("folder")).unwrap();
        ["a", "folder/b", ".env"].iter().for_each(|name| fs::write(folder.join(name), "old").unwrap());
        std::os::unix::fs::symlink("../out", folder.join("link")).unwrap();
        policy.mounts.push(Mount::new(folder, mode));
    }
    let commands = ["read_file", "write_file", "delete_file"].map(String::from);
    let files = Files::open(Setup {
        policy: &policy,
        permissions: Permissions::new(&commands, &Default::default()),
        wording: Wording::default(),
        unreachable: Vec::new(),
        state: Some(top.path().join("state")),
        cache: None,
        written_limit: MAX_SIZE,
    });
    (top, files.unwrap())
});

struct Free;

impl Meter for Free {
    fn charge(&mut self, _: Charge) -> Result<(), Stopped> {
        Ok(())
    }
}

fuzz_target!(|data: &[u8]| {
    let mut bytes = [START, data].concat();
    bytes.extend(Sha256::digest(&bytes));
    load(&bytes);
    let mut parts = data.splitn(2, |&byte| byte == 0);
    if let Ok(header) = serde_json::from_slice::<&RawValue>(parts.next().unwrap()) {
        load(&container::pack(Kind::Session, &header, parts.next().unwrap_or_default(), MAX_SIZE).unwrap());
    }
});

fn load(bytes: &[u8]) {
    let files = &FILES.1;
    assert_eq!(container::kind_of(bytes).unwrap(), Kind::Session);
    let Ok((saved, payload)) = container::unpack::<SavedSession>(Kind::Session, bytes, MAX_SIZE) else { return };
    let Ok(SessionParts { files: mut session, pages, changes, .. }) = saved.divide(files, &payload) else { return };
    check_pages(&pages);
    check_scratch(files, &session);
    session.set_observations(saved.seen);
    let mut transaction = files.begin(&session);
    if let Some(saved) = &saved.changes {
        assert!(!session.adopt_changes(files, saved).unwrap(), "a forged set was taken for one of the state folder's");
        _ = transaction.import_changes(&mut Free, saved, changes);
    }
    _ = transaction.write_file(&mut Free, "/tmp/a/new", b"text");
    for change in transaction.discard(&mut session).discarded {
        assert!(change.path.starts_with("/workspace/") && !change.path.ends_with("/.env"), "{}", change.path);
    }
}

fn check_pages(changes: &PageChanges) {
    if changes.is_sound(MAX_SIZE as usize) {
        let (mut pages, fresh) = (Pages::default(), [7; 5000]);
        pages.apply(changes);
        assert_eq!(pages.over(&fresh, &InitialState::new(&fresh)).len() as u64, changes.length);
    }
}

/// What has been loaded can be saved, and then comes back the same.
fn check_scratch(files: &Files, session: &SessionFiles) {
    let save = |session: &SessionFiles| {
        let mut payload = Vec::new();
        (session.save_scratch(&mut payload).unwrap(), payload)
    };
    let ((first, payload), mut again) = (save(session), SessionFiles::default());
    again.load_scratch(files, &first, &mut payload.as_slice()).unwrap();
    let second = save(&again);
    assert_eq!(
        (serde_json::to_string(&first).unwrap(), payload),
        (serde_json::to_string(&second.0).unwrap(), second.1)
    );
}
