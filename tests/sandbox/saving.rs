//! Saving, loading and forking a session.

mod changes;
mod hostile;
mod portable;

use std::io::{Read, Write};

use fuelbox::{ErrorKind, Request, Session, Tool};
use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::*;

/// The bytes before the compressed part: the magic, the version, the kind and two sizes.
const PREFIX: usize = 28;

/// The header and the payload, as `docs/formats.md` describes them.
fn unpacked(bytes: &[u8]) -> (Json, Vec<u8>) {
    let mut contents = Vec::new();
    flate2::read::DeflateDecoder::new(&bytes[PREFIX..]).read_to_end(&mut contents).unwrap();
    let payload = contents.split_off(u64::from_le_bytes(bytes[12..20].try_into().unwrap()) as usize);
    (serde_json::from_slice(&contents).unwrap(), payload)
}

/// What someone who knows the format can make of saved bytes.
pub fn edited(bytes: &[u8], edit: impl FnOnce(&mut Json, &mut Vec<u8>)) -> Vec<u8> {
    let (mut header, mut payload) = unpacked(bytes);
    edit(&mut header, &mut payload);
    let header = header.to_string().into_bytes();
    let start = [&bytes[..12], &(header.len() as u64).to_le_bytes(), &(payload.len() as u64).to_le_bytes()].concat();
    let mut encoder = flate2::write::DeflateEncoder::new(start, flate2::Compression::fast());
    encoder.write_all(&[header, payload].concat()).unwrap();
    let mut bytes = encoder.finish().unwrap();
    bytes.extend(Sha256::digest(&bytes));
    bytes
}

fn session_after(sandbox: &Sandbox, source: &str) -> Session {
    let mut session = sandbox.session();
    repr(session.run(source));
    session
}

#[track_caller]
fn refusal(sandbox: &Sandbox, bytes: &[u8]) -> String {
    let error = sandbox.load(bytes).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    error.to_string()
}

#[test]
fn a_loaded_session_goes_on_exactly() {
    let source = "import os\n\
        class Tally:\n    total = 0\n    def add(self, n):\n        self.total += n\n        return self.total\n\
        def running(tally):\n    for n in range(100):\n        yield tally.add(n)\n\
        tally = Tally()\ntotals = running(tally)\n[next(totals) for _ in range(4)]\n\
        os.makedirs('/tmp/a/b')\nwith open('/tmp/a/b/c', 'wb') as file: file.write(bytes(range(256)) * 999)\n\
        os.chmod('/tmp/a/b/c', 0o600)\nos.utime('/tmp/a/b/c', (5, 5))";
    let mut first = session_after(&sandbox(), source);
    let mut second = sandbox().load(&first.dump().unwrap()).unwrap();
    assert_eq!(first.usage(), second.usage());
    let next = "info = os.stat('/tmp/a/b/c')\nwith open('/tmp/a/b/c', 'rb') as file: data = file.read()\n\
        next(totals), tally.total, data == bytes(range(256)) * 999, oct(info.st_mode), info.st_mtime";
    for session in [&mut first, &mut second] {
        assert_eq!(repr(session.run(next)), "(10, 10, True, '0o100600', 5.0)");
    }
}

#[test]
fn a_small_session_is_small() {
    let source = "import json, datetime\norders = [{'id': n, 'day': datetime.date(2025, 1, n)} for n in range(1, 29)]\n\
        def total(rows): return sum(row['id'] for row in rows)\ntotal(orders)";
    let size = session_after(&sandbox(), source).dump().unwrap().len();
    assert!(size <= 100_000, "{size}");
    assert!(sandbox().session().dump().unwrap().len() < 500);
}

#[test]
fn a_loaded_session_has_what_was_left_of_its_budget() {
    let tight = || sandbox_with(|policy| policy.session.output = 10);
    let mut loaded = tight().load(&session_after(&tight(), "print(1234567)").dump().unwrap()).unwrap();
    failure(&loaded.run("print(1234567)").unwrap(), Status::Limit, "session.output");
}

#[test]
fn a_limit_is_undone_in_a_loaded_session_and_before_a_dump() {
    let sandbox = sandbox_with(|policy| policy.limits.fuel = 500_000_000);
    let mut session = session_after(&sandbox, "rows = [1]");
    for number in 2..5 {
        repr(session.run(format!("rows.append({number})")));
        failure(&session.run("while True: rows.append(0); rows.pop(0)").unwrap(), Status::Limit, "fuel");
        session = sandbox.load(&session.dump().unwrap()).unwrap();
    }
    assert_eq!(repr(session.run("rows")), "[1, 2, 3, 4]");
}

#[test]
fn a_loaded_session_has_the_loaders_tools_and_policy() {
    let with = |tools: &[(&str, &str)], policy| {
        let tool = |(name, schema): &(&str, &str)| Tool::new(*name, schema, |call| Ok(call.arguments.clone())).unwrap();
        tools.iter().map(tool).fold(Sandbox::builder(policy), |builder, tool| builder.tool(tool)).build().unwrap()
    };
    let (_folder, mounted) = workspace();
    let first = with(&[("old", "{}"), ("kept", r#"{"properties": {"a": {}}}"#)], mounted);
    let dump = session_after(&first, "import os\nalias, path = old, os.path.abspath('report.txt')\nopen(path).close()")
        .dump()
        .unwrap();
    let second = with(&[("new", "{}"), ("kept", r#"{"properties": {"b": {}}}"#)], switched(Policy::default()));
    let mut loaded = second.load(&dump).unwrap();
    assert_eq!(repr(loaded.run("new(), kept(1)")), "({}, {'b': 1})");
    failure(&loaded.run("old()").unwrap(), Status::Error, "NameError");
    for source in ["alias(1)", "open(path)"] {
        failure(&loaded.run(source).unwrap(), Status::Blocked, "PermissionError");
    }
}

#[test]
fn a_loaded_session_remembers_which_version_of_a_file_it_has_seen() {
    let (folder, policy) = workspace();
    let sandbox = Sandbox::new(policy).unwrap();
    let dump = session_after(&sandbox, "with open('report.txt') as file: text = file.read()").dump().unwrap();
    fs::write(folder.path().join("report.txt"), "the user's edit").unwrap();
    let outcome = sandbox.load(&dump).unwrap().run("with open('report.txt', 'w') as file: file.write(text)").unwrap();
    failure(&outcome, Status::Conflict, "conflict");
}

#[test]
fn forks_share_no_variable_or_file() {
    let write =
        |text: &str| format!("rows.append('{text}')\nwith open('/tmp/note', 'a') as file: file.write('{text}')");
    let mut first = session_after(&sandbox(), &format!("rows = []\n{}", write("both ")));
    let mut second = first.fork().unwrap();
    assert_eq!(first.usage(), second.usage());
    repr(first.run(write("first")));
    repr(second.run(write("second")));
    let read = "with open('/tmp/note') as file: text = file.read()\n''.join(rows), text";
    assert_eq!(repr(first.run(read)), "('both first', 'both first')");
    assert_eq!(repr(second.run(read)), "('both second', 'both second')");
}

#[test]
fn forks_draw_different_numbers_unless_code_has_chosen_the_seed() {
    let draws = |seed: Option<u64>, source: &str| {
        let mut first = session_after(&sandbox_with(|policy| policy.seed = seed), source);
        let (second, third) = (first.fork().unwrap(), first.fork().unwrap());
        [first, second, third].map(|mut it| ["random.random()", "os.urandom(9)"].map(|draw| repr(it.run(draw))))
    };
    let drawn = "import os, random\nrandom.random()";
    for seed in [None, Some(7)] {
        let [a, b, c] = draws(seed, drawn);
        assert!((0..2).all(|at| a[at] != b[at] && b[at] != c[at] && a[at] != c[at]), "{a:?} {b:?} {c:?}");
    }
    assert_eq!(draws(Some(7), drawn), draws(Some(7), drawn));
    let [a, b, _] = draws(None, "import os, random\nrandom.seed(3)");
    assert!(a[0] == b[0] && a[1] != b[1]);
}

#[test]
fn the_undo_of_a_limit_is_exact_however_many_runs_came_since_a_snapshot() {
    let tick = std::sync::atomic::AtomicI64::new(0);
    let tool = Tool::new("tick", "{}", move |_| Ok(tick.fetch_add(1, std::sync::atomic::Ordering::Relaxed).into()));
    let (folder, mut policy) = workspace();
    policy.limits.output = 100_000;
    let mut session =
        session_after(&Sandbox::builder(policy).tool(tool.unwrap()).build().unwrap(), "import os, time\nseen = []");
    let step = "with open('report.txt') as file: seen.append((tick(), time.time(), os.urandom(4), file.read(), input(), id([])))\n\
        seen[-1]";
    let (mut random, mut expected) = (fastrand::Rng::with_seed(1), Vec::new());
    for number in 0..60 {
        fs::write(folder.path().join("report.txt"), number.to_string()).unwrap();
        expected.push(repr(session.run(Request::new(step).stdin(number.to_string()))));
        match random.u8(..12) {
            0 => drop(repr(session.run("ballast = [str(n) for n in range(200_000)]"))),
            1 | 2 => {
                failure(&session.run("seen.clear()\nwhile True: print('x' * 999)").unwrap(), Status::Limit, "output");
                assert_eq!(repr(session.run("seen")), format!("[{}]", expected.join(", ")));
            }
            _ => {}
        }
    }
    assert_eq!(repr(session.run("tick()")), "60");
}
