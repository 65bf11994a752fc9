//! Signals, terminals, and the machine's limits.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Command;

use nix::pty::{OpenptyResult, openpty};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Folder;

/// What a terminal on standard output and standard error is sent.
fn on_terminal(command: Command) -> String {
    typing("", command)
}

fn typing(keys: &str, mut command: Command) -> String {
    let OpenptyResult { master, slave } = openpty(None, None).unwrap();
    // Copies are closed on `exec`, so the children of other tests do not keep the terminal open.
    let (controller, terminal) = (master.try_clone().unwrap(), slave.try_clone().unwrap());
    drop((master, slave));
    let mut child = command.stdout(terminal.try_clone().unwrap()).stderr(terminal).spawn().unwrap();
    drop(command);
    let (mut controller, mut shown) = (File::from(controller), Vec::new());
    controller.write_all(keys.as_bytes()).unwrap();
    // Linux reports the end of a terminal's output as an error.
    _ = controller.read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn a_terminal_gets_no_escape_sequence() {
    let folder = Folder::new();
    folder.write("hostile.txt", "\x1b]0;title\x07");
    let commands: [&[&str]; 2] = [
        &["run", "-c", "print('\\x1b]0;title\\x07')\nraise ValueError('\\x1b[2J\\x9b')"],
        &["call", "read_file", r#"{"path":"hostile.txt"}"#, "--read", "."],
    ];
    for arguments in commands {
        let shown = on_terminal(folder.command(arguments));
        assert!(shown.contains(r"\x1b]0;title\x07") && !shown.contains(['\x1b', '\x07', '\u{9b}']), "{shown:?}");
    }
}

#[test]
fn only_the_terminal_answers_a_question() {
    let folder = Folder::new();
    folder.write("stream", "{\"command\": \"write_file\", \"args\": {\"path\": \"a\", \"text\": \"\\u001b\"}}\ny\n");
    let arguments = ["call", "--write", ".", "--ask", "write_file"];
    let answering = |keys| {
        let mut command = folder.command(&arguments);
        command.stdin(File::open(folder.path("stream")).unwrap());
        typing(keys, command)
    };
    for refusal in ["n\n", "\n", "yesterday\n", "\x04"] {
        let shown = answering(refusal);
        assert!(shown.contains(r#"write_file {"path":"/workspace/a","text":"\u001b"}"#), "{shown:?}");
        assert!(shown.contains("BLOCKED: write_file of '/workspace/a' was not approved"), "{shown:?}");
    }
    let unattended = folder.piping(folder.read("stream"), &arguments);
    assert!(unattended.status == 3 && unattended.stderr.contains("there is nobody to ask"), "{unattended:?}");
    assert!(!folder.path("a").exists());

    assert!(answering(" Y\n").contains("wrote a"));
    assert_eq!(folder.read("a"), "\x1b");
}

#[test]
fn ctrl_c_cancels_and_discards_the_writes() {
    let folder = Folder::new();
    for ending in ["while True: pass", "time.sleep(3600)"] {
        let source = format!("import time\nopen('out.txt', 'w').close()\nprint(flush=True)\n{ending}");
        let mut child = folder.command(&["run", "-c", &source, "--write", "."]).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert!(!folder.path("out.txt").exists());
    }
}

/// One test, since each compilation takes a while.
#[test]
fn a_bad_cache_costs_only_time() {
    let folder = Folder::new();
    let evaluate = |cache| on_terminal(folder.command(&["eval", "6 * 7", "--cache", cache]));
    let compiled = |shown: String| shown.starts_with("fuelbox: compiling") && shown.ends_with("\r\n42\r\n");

    assert!(compiled(evaluate("cache")));
    assert_eq!(evaluate("cache"), "42\r\n");

    for entry in fs::read_dir(folder.path("cache")).unwrap() {
        let file = File::options().write(true).open(entry.unwrap().path()).unwrap();
        file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    }
    assert!(compiled(evaluate("cache")));
    assert_eq!(evaluate("cache"), "42\r\n");

    assert!(compiled(evaluate("report.txt/cannot-be-made")));
}
