//! `--session`, `--suspend` and `fuelbox resume`.

use super::*;

const ASKING: [&str; 6] = ["--write", "work", "--ask", "write_file", "--state", "state"];

fn asking(folder: &Folder, arguments: &[&str]) -> Finished {
    fs::create_dir_all(folder.path("work")).unwrap();
    folder.fuelbox(&[arguments, &ASKING].concat())
}

#[test]
fn a_session_goes_on_from_one_command_to_the_next() {
    let folder = Folder::new();
    let run = |code| folder.fuelbox(&["run", "--session", "talk", "-c", code]);
    run("def double(n): return 2 * n\ntotal = 4").prints("");
    assert_eq!(run("total = double(total)\n1 / 0").status, 1);
    folder.piping("total += 1\ntotal\n", &["repl", "--session", "talk"]).prints("9\n");
    run("numbers = (n for n in range(total))")
        .complains(0, "another release of fuelbox would not get: numbers (a generator)");
    assert_eq!(run("print(sum(numbers))").stdout, "36\n");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn a_file_that_is_no_session_is_left_alone_and_nothing_runs() {
    let folder = Folder::new();
    let run = |file| folder.fuelbox(&["run", "--session", file, "-c", "print(1)"]);
    run("report.txt").complains(2, "report.txt: cannot load the session: it is not something that fuelbox saved");
    assert_eq!(folder.read("report.txt"), "Q2 refunds summary");
    run(".").complains(2, "is not a file");
    run("missing/talk").complains(2, "cannot use 'missing/talk'");
    folder.write("empty", "");
    run("empty").prints("1\n");
}

#[test]
fn one_command_at_a_time_has_a_session() {
    let folder = Folder::new();
    let mut first = folder.command(&["repl", "--session", "talk"]).spawn().unwrap();
    first.stdin.as_mut().unwrap().write_all(b"total = 1\ntotal\n").unwrap();
    std::io::Read::read_exact(first.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    let second = || folder.fuelbox(&["run", "--session", "talk", "-c", "print(total)"]);
    second().complains(6, "in use by another fuelbox");
    first.kill().and_then(|()| first.wait()).unwrap();
    second().prints("1\n");
}

#[test]
fn a_run_is_suspended_and_resumed_question_by_question() {
    let folder = Folder::new();
    let code = "print('start')\ndone = 'yes'\nfor name in 'ab':\n    with open(name, 'w') as file: file.write(name)";
    let first = asking(&folder, &["run", "-c", code, "--session", "talk", "--suspend", "one"]);
    assert_eq!((first.status, first.stdout.as_str()), (7, "start\n"));
    assert!(
        first.stderr.starts_with(r#"SUSPENDED: it waits for approval of write_file {"path":"/workspace/a""#),
        "{first:?}"
    );
    assert_eq!(asking(&folder, &["resume", "one", "--json"]).json()["waiting"]["arguments"]["text"], "a");

    asking(&folder, &["resume", "one", "--approve", "--suspend", "one"]).complains(2, "needs another file");
    let second = asking(&folder, &["resume", "one", "--approve", "--session", "talk", "--suspend", "two", "--json"]);
    assert_eq!((second.status, &second.json()["status"]), (7, &"suspended".into()));
    assert!(!folder.path("work/a").exists());
    asking(&folder, &["resume", "two", "--approve", "--session", "talk"]).prints("");
    assert_eq!([folder.read("work/a"), folder.read("work/b")], ["a", "b"]);
    asking(&folder, &["run", "-c", "print(done)", "--session", "talk"]).prints("yes\n");
    asking(&folder, &["resume", "two", "--deny"]).complains(6, "another answer");
}

#[test]
fn a_command_is_suspended_too() {
    let folder = Folder::new();
    let suspend = |file| asking(&folder, &["call", "write_file", r#"{"path": "a", "text": "x"}"#, "--suspend", file]);
    suspend("no").complains(7, "SUSPENDED");
    asking(&folder, &["resume", "no", "--deny"]).complains(3, "was not approved");
    suspend("yes").complains(7, "SUSPENDED");
    asking(&folder, &["resume", "yes", "--approve"]).prints("wrote a\n");
    folder.fuelbox(&["resume", "yes", "--approve", "--state", "other"]).complains(2, "does not know it");
}
