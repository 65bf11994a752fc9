//! The audit sink.

use std::io;
use std::sync::{Arc, Mutex};

use fuelbox::{AuditRecord, Call, ErrorKind, Selection};

use super::*;

fn failing_at(event: &'static str, policy: &Policy) -> Sandbox {
    let sink = move |record: &AuditRecord| if record.event() == event { Err(io::Error::other("down")) } else { Ok(()) };
    Sandbox::builder(policy.clone()).audit(sink).build().unwrap()
}

#[test]
fn whichever_record_is_lost_the_write_does_not_happen() {
    let (folder, mut policy) = workspace();
    let state = tempfile::tempdir().unwrap();
    policy.state = Some(state.path().into());
    let plain = || Call::write_file("report.txt", "new");
    for event in ["start", "access", "change", "run"] {
        for call in [plain(), plain().key("k")] {
            let error = failing_at(event, &policy).call(call).unwrap_err();
            assert_eq!(
                (error.kind(), error.to_string()),
                (ErrorKind::Internal, "cannot write the audit log: down".into())
            );
            assert_eq!(fs::read_to_string(folder.path().join("report.txt")).unwrap(), "Q2 refunds summary");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        }
    }
    assert!(!failing_at("none", &policy).call(plain().key("k")).unwrap().replayed);
    assert_eq!(fs::read_to_string(folder.path().join("report.txt")).unwrap(), "new");
}

#[test]
fn applying_a_change_set_is_logged_or_does_not_happen() {
    let (folder, mut policy) = workspace();
    policy.files.mounts[0].mode = MountMode::Review;
    policy.state = Some(folder.path().join("state"));
    let events = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&events);
    let sink = move |record: &AuditRecord| {
        seen.lock().unwrap().push(record.event().to_owned());
        Ok(())
    };
    let sandbox = Sandbox::builder(policy.clone()).audit(sink).build().unwrap();
    let id = sandbox.call(Call::write_file("out", "x")).unwrap().changes.change_set.unwrap();
    assert!(failing_at("apply", &policy).change_sets().get(&id).unwrap().apply(&Selection::all()).is_err());
    assert!(!folder.path().join("out").exists());
    sandbox.change_sets().get(&id).unwrap().apply(&Selection::all()).unwrap();
    assert_eq!(*events.lock().unwrap(), ["start", "access", "change", "run", "change", "apply"]);
}
