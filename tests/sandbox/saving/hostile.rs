//! Bytes that are damaged, or that someone has edited.

use serde_json::json;

use super::*;

const SOURCE: &str = "import os\nrows = [{'n': n} for n in range(99)]\ndef total(): return sum(row['n'] for row in rows)\n\
    os.mkdir('/tmp/a')\nwith open('/tmp/a/b', 'w') as file: file.write('text')";

fn dump() -> Vec<u8> {
    session_after(&sandbox(), SOURCE).dump().unwrap().bytes
}

#[test]
fn damage_is_named() {
    let (bytes, sandbox) = (dump(), sandbox());
    let with = |at: usize, byte| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    assert!(refusal(&sandbox, b"").ends_with("it is empty"));
    assert!(refusal(&sandbox, b"{\"some\": \"json\"}").ends_with("not something that fuelbox saved"));
    assert!(refusal(&sandbox, String::from_utf8_lossy(&bytes).as_bytes()).ends_with("handled as text"));
    assert!(refusal(&sandbox, &with(10, 2)).ends_with("it has format 2, and this fuelbox reads formats up to 1"));
    let mut random = fastrand::Rng::with_seed(1);
    for at in (11..60).chain((0..50).map(|_| random.usize(11..bytes.len()))) {
        for damaged in [with(at, !bytes[at]), bytes[..at].to_vec()] {
            assert!(refusal(&sandbox, &damaged).ends_with("damaged or cut short"), "{at}");
        }
    }
}

#[test]
fn sizes_beyond_the_loaders_limits_are_refused() {
    let bytes = session_after(&sandbox(), "text = 'x' * 30_000_000").dump().unwrap();
    assert!(
        refusal(&sandbox_with(|policy| policy.limits.memory = 16 << 20), &bytes).contains("more than 16 MiB of memory")
    );
    let mut huge = [&bytes[..20], &(1u64 << 40).to_le_bytes(), &bytes[PREFIX..bytes.len() - 32]].concat();
    huge.extend(Sha256::digest(&huge));
    assert!(refusal(&sandbox(), &huge).contains("it holds more than"));
}

#[test]
fn a_file_of_tmp_cannot_be_put_anywhere_else_or_be_made_executable() {
    let (bytes, (_folder, policy)) = (dump(), workspace());
    let sandbox = Sandbox::new(policy).unwrap();
    let mounted = format!("{}/b", sandbox.mounts()[0].at.as_ref().unwrap());
    for path in [&mounted, "/tmp/a/../../b", "/tmp/a/b/", "/tmp/missing/b", "/tmp/a/b\0", "/usr/b", "tmp/a/b"] {
        refusal(&sandbox, &edited(&bytes, |header, _| header["scratch"]["entries"][1]["path"] = path.into()));
    }
    let executable = edited(&bytes, |header, _| header["scratch"]["entries"][1]["mode"] = 0o6777.into());
    assert_eq!(repr(sandbox.load(&executable).unwrap().run("os.stat('/tmp/a/b').st_mode & 0o7111")), "0");
}

fn leaves(json: &Json, pointer: String, found: &mut Vec<String>) {
    match json {
        Json::Object(fields) => fields.iter().for_each(|(name, it)| leaves(it, format!("{pointer}/{name}"), found)),
        Json::Array(items) => (0..).zip(items).for_each(|(at, it)| leaves(it, format!("{pointer}/{at}"), found)),
        _ => found.push(pointer),
    }
}

/// Whatever comes of it, the host neither panics nor lets the session at a file. Returns whether it worked as before.
fn try_out(sandbox: &Sandbox, bytes: &[u8]) -> bool {
    let Ok(mut session) = sandbox.load(bytes) else { return false };
    let outcome = session.run("open('/tmp/a/c', 'w').close()\ntotal()");
    assert!(!session.run("open('/etc/passwd').read(1).index('r')").is_ok_and(|it| it.value == Some(0.into())));
    drop((session.fork(), session.dump()));
    outcome.is_ok_and(|outcome| outcome.value == Some(4851.into()))
}

#[test]
fn no_number_in_the_header_harms_the_host() {
    let (bytes, sandbox, mut pointers) = (dump(), sandbox(), Vec::new());
    let header = unpacked(&bytes).0;
    leaves(&header, String::new(), &mut pointers);
    let mut worked = 0;
    for pointer in pointers.iter().filter(|pointer| header.pointer(pointer).unwrap().is_number()) {
        for number in [json!(0), json!(u32::MAX), json!(u64::MAX)] {
            worked +=
                usize::from(try_out(&sandbox, &edited(&bytes, |it, _| *it.pointer_mut(pointer).unwrap() = number)));
        }
    }
    assert!(worked > 10, "{worked}");
}

#[test]
fn no_memory_image_harms_the_host() {
    let (bytes, sandbox) = (dump(), sandbox_with(|policy| policy.limits.fuel = 200_000_000));
    let broken = (0..12).filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let scrambled = edited(&bytes, |header, payload| {
            let start = 4 + 4 * header["interpreter"]["page_count"].as_u64().unwrap() as usize;
            for _ in 0..1 << seed {
                let at = random.usize(start..payload.len());
                payload[at] = random.u8(..);
            }
        });
        !try_out(&sandbox, &scrambled)
    });
    assert!(broken.count() > 0);
}
