use std::fs;
use std::time::Duration;

use fuelbox::{Call, ErrorKind, Policy, Sandbox, Status};

fn complaint(toml: &str) -> String {
    let error = Policy::from_toml(toml).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Policy);
    error.to_string()
}

#[test]
fn a_policy_survives_being_written_out() {
    let policy =
        Policy::from_toml("seed = 1\n[limits]\ntimeout = 1.5\nmemory = '1GiB'\n[environment]\nA = 'b'").unwrap();
    assert_eq!((policy.limits.timeout, policy.limits.memory), (Duration::from_millis(1500), 1 << 30));
    assert_eq!(Policy::from_toml(&toml::to_string(&policy).unwrap()).unwrap(), policy);
    assert_eq!(serde_json::from_str::<Policy>(&serde_json::to_string(&policy).unwrap()).unwrap(), policy);
}

#[test]
fn an_unknown_key_suggests_the_right_one() {
    assert_eq!(complaint("\n[limits]\nmemroy = 1"), "line 3: unknown key `memroy`; did you mean `memory`?");
    assert_eq!(complaint("[limit]"), "line 1: unknown key `limit`; did you mean `limits`?");
    assert_eq!(complaint("allow_commands = []"), "line 1: unknown key `allow_commands`; did you mean `commands`?");
    assert_eq!(complaint("timeout = 1"), "line 1: unknown key `timeout`; did you mean `timeout` under [limits]?");
    assert!(complaint("[limits]\ncommands = []").contains("`commands`, above the first table"));
    assert!(complaint("[limits]\nxyzzy = 1").contains("the keys here are fuel, timeout"));
}

#[test]
fn a_wrong_value_is_explained() {
    assert!(complaint("limits.memory = '64 megs'").contains("is not a size, such as"));
    assert!(complaint(r#"state = "C:\Users\me""#).contains("in single quotes"));
    assert!(complaint(r#"state = "C:\data""#).contains("in single quotes"));
    assert!(complaint("limits.fuel = -1").contains("is not a count"));
    assert!(complaint("limits.nesting = 5000").contains("at most 400"));
    assert!(complaint("commands = ['delete_fiel']").contains("did you mean 'delete_file'?"));
    assert!(complaint("commands = ['http_gte']").contains("did you mean 'http_get'?"));
}

#[test]
fn a_file_may_come_from_windows_and_its_paths_are_its_own() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("données")).unwrap();
    fs::write(folder.path().join("données/a.txt"), "found").unwrap();
    let text = "\u{feff}[[files.mounts]]\r\npath = 'données'\r\n";
    let path = folder.path().join("policy.toml");
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()] {
        fs::write(&path, bytes).unwrap();
        let sandbox = Sandbox::new(crate::switched(Policy::load(&path).unwrap())).unwrap();
        assert_eq!(sandbox.call(Call::read_file("a.txt")).unwrap().value, Some("found".into()));
    }
}

#[test]
fn no_mount_reaches_the_policy_file_or_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("policy.toml");
    fs::write(&path, "[[files.mounts]]\npath = '.'\nmode = 'write'").unwrap();
    let builder =
        Sandbox::builder(crate::switched(Policy::load(&path).unwrap())).cache_directory(folder.path().join("native"));
    let sandbox = builder.build().unwrap();
    let statuses = ["policy.toml", "native/a.cwasm", "other.toml"]
        .map(|path| sandbox.call(Call::write_file(path, "x")).unwrap().status);
    assert_eq!(statuses, [Status::Blocked, Status::Blocked, Status::Ok]);
}
