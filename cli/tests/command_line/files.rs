//! Programs on a `--write` mount: all or nothing, whatever stops them.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::Child;

use super::*;

impl Folder {
    fn run(&self, code: &str, flags: &[&str]) -> Finished {
        self.fuelbox(&[&["run", "-c", code, "--write", "."], flags].concat())
    }

    fn names(&self) -> BTreeSet<String> {
        fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }
}

#[test]
fn a_failed_run_changes_nothing_and_says_what_it_lost() {
    let folder = Folder::new();
    let before = folder.names();
    let endings: [(&str, &[&str], i32); 6] = [
        ("1 / 0", &[], 1),
        ("import sys; sys.exit(3)", &[], 1),
        ("open('Makefile', 'w')", &[], 3),
        ("while True: pass", &["--timeout", "1s", "--fuel", "1e15"], 4),
        ("open('/tmp/big', 'wb').write(bytes(2_000_000))", &["--max-written", "1MiB"], 4),
        ("for n in range(99): open(f'/tmp/{n}', 'w').close()", &["--max-ops", "20"], 4),
    ];
    for (ending, flags, status) in endings {
        let code = format!("with open('report.txt', 'w') as f: f.write('new')\nopen('new.txt', 'w').close()\n{ending}");
        let finished = folder.run(&code, flags);
        let note = "discarded the changes to /workspace/new.txt, /workspace/report.txt";
        assert!(finished.status == status && finished.stderr.contains(note), "{finished:?}");
        assert_eq!((folder.names(), folder.read("report.txt")), (before.clone(), "Q2 refunds summary".into()));
    }
    folder.run("open('report.txt', 'w').write('never closed')", &[]).prints("");
    assert_eq!(folder.read("report.txt"), "never closed");
}

#[test]
fn the_number_of_files_has_a_quota() {
    let folder = Folder::new();
    folder.write("policy.toml", "limits.files = 3");
    let make = |count| {
        folder.run(&format!("import os\nfor n in range({count}): os.mkdir(str(n))"), &["--policy", "policy.toml"])
    };
    make(4).complains(4, "limits.files");
    make(3).prints("");
}

#[test]
fn a_file_larger_than_memory_is_written_and_read_by_lines() {
    let folder = Folder::new();
    let write = "with open('log', 'w') as f:\n    for _ in range(48_000): f.write('x' * 999 + '\\n')";
    folder.run(write, &["--memory", "16MiB"]).prints("");
    folder.run("print(sum(map(len, open('log'))))", &["--memory", "16MiB"]).prints("48000000\n");
}

#[test]
fn racing_processes_never_lose_an_update() {
    let folder = Folder::new();
    folder.write("count", "0");
    let code = "import time\nn = int(open('count').read())\ntime.sleep(0.02)\nopen('count', 'w').write(str(n + 1))";
    let racers: Vec<Child> =
        (0..8).map(|_| folder.command(&["run", "-c", code, "--write", "."]).spawn().unwrap()).collect();
    let statuses: Vec<i32> =
        racers.into_iter().map(|racer| racer.wait_with_output().unwrap().status.code().unwrap()).collect();
    assert!(statuses.contains(&0) && statuses.iter().all(|status| [0, 6].contains(status)), "{statuses:?}");
    assert_eq!(folder.read("count"), statuses.iter().filter(|&&status| status == 0).count().to_string());
}

#[test]
fn a_process_killed_in_its_commit_is_settled_by_the_next_start() {
    let folder = Folder::new();
    (0..400).for_each(|number| folder.write(&format!("{number:03}"), "old"));
    let before = folder.names();
    let code = "for n in range(400): open(f'{n:03}', 'w').write('new')\nprint(flush=True)";
    let mut child = folder.command(&["run", "-c", code, "--write", "."]).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    while folder.read("000") == "old" && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    folder.run("pass", &[]).prints("");
    let contents: BTreeSet<String> = (0..400).map(|number| folder.read(&format!("{number:03}"))).collect();
    assert_eq!((contents.len(), folder.names()), (1, before));
}

#[test]
#[cfg(unix)]
fn a_write_that_the_system_cuts_short_is_undone() {
    let folder = Folder::new();
    folder.run("pass", &[]).prints("");
    let before = folder.names();
    let code = "open('report.txt', 'w').write('new')\nopen('z', 'w').write('x' * 500_000)";
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 100; exec "$@""#, "sh", env!("CARGO_BIN_EXE_fuelbox")]);
    let output = shell.args(["run", "-c", code, "--write", "."]).current_dir(&folder.0).output().unwrap();
    assert_eq!(output.status.code(), Some(6), "{output:?}");
    assert_eq!((folder.names(), folder.read("report.txt")), (before, "Q2 refunds summary".into()));
}
