//! `--review` and `fuelbox changes`.

use super::*;

impl Folder {
    /// Leaves one change set that writes these files, and returns its ID.
    fn propose(&self, files: &[(&str, &str)]) -> String {
        let line = |(path, text): &(&str, &str)| {
            serde_json::json!({"command": "write_file", "args": {"path": path, "text": text}}).to_string() + "\n"
        };
        let finished =
            self.piping(files.iter().map(line).collect::<String>(), &["call", "--review", ".", "--state", "state"]);
        assert_eq!((finished.status, finished.stderr.lines().count()), (0, 1), "{finished:?}");
        finished.stderr.trim_end_matches(['`', '\n']).rsplit(' ').next().unwrap().into()
    }

    fn changes(&self, arguments: &[&str]) -> Finished {
        self.fuelbox(&[&["changes"], arguments, &["--state", "state"]].concat())
    }
}

#[test]
fn a_change_set_is_listed_shown_and_applied() {
    let folder = Folder::new();
    folder.changes(&["list", "--json"]).prints("[]\n");
    folder.changes(&["apply"]).complains(2, "no change set is pending");
    let id = folder.propose(&[("report.txt", "Q3\n"), ("new.txt", "x\n")]);
    assert!(folder.read("report.txt").starts_with("Q2") && !folder.path("new.txt").exists());

    let listed = folder.changes(&["list"]).stdout;
    assert!(listed.starts_with(&id) && listed.contains("7 days") && listed.contains("modified /workspace/report.txt"));
    assert_eq!(folder.changes(&["list", "--json"]).json()[0]["changes"][0]["kind"], "created");
    assert!(folder.changes(&["diff"]).stdout.ends_with("\\ No newline at end of file\n+Q3\n"));
    assert!(folder.changes(&["diff", &id, "--color", "always"]).stdout.contains("\x1b[32m+Q3\x1b[0m"));

    folder.changes(&["apply", "--path", "new.txt"]).prints("created  /workspace/new.txt\n");
    assert!(folder.read("report.txt").starts_with("Q2"));
    folder.changes(&["apply", &id]).prints("modified /workspace/report.txt\n");
    assert_eq!(folder.read("report.txt"), "Q3\n");
    folder.changes(&["diff", &id]).complains(2, "there is no change set");
}

#[test]
fn protected_changes_need_the_flag() {
    let folder = Folder::new();
    folder.propose(&[("Makefile", "all:\n"), ("notes.txt", "")]);
    assert!(folder.changes(&["list"]).stdout.contains("/workspace/Makefile  PROTECTED by rule 'Makefile'"));
    folder.changes(&["apply"]).complains(3, "BLOCKED: nothing was applied");
    folder.changes(&["apply", "--path", "Makefile"]).complains(3, "--allow-protected");
    assert!(!folder.path("notes.txt").exists());
    folder.changes(&["apply", "--path", "notes.txt"]).prints("created  /workspace/notes.txt\n");
    assert!(folder.path("notes.txt").exists() && !folder.path("Makefile").exists());
    folder
        .changes(&["apply", "--allow-protected"])
        .prints("created  /workspace/Makefile  PROTECTED by rule 'Makefile' (build script)\n");
}

#[test]
fn of_two_sets_for_one_file_the_second_is_a_conflict() {
    let folder = Folder::new();
    let [first, second] = ["first", "second"].map(|text| folder.propose(&[("report.txt", text)]));
    folder.changes(&["apply"]).complains(2, "several change sets");
    assert_eq!(folder.changes(&["apply", &first]).status, 0);
    folder.changes(&["apply"]).complains(6, "report.txt' has changed on the host");
    folder.changes(&["discard"]).prints(&format!("discarded {second}\n"));
    assert_eq!(folder.read("report.txt"), "first");
}

#[test]
fn a_set_that_grew_after_its_diff_is_not_applied() {
    let folder = Folder::new();
    let mut stream = folder.command(&["call", "--review", ".", "--state", "state"]).spawn().unwrap();
    let mut replies = std::io::BufRead::lines(std::io::BufReader::new(stream.stdout.take().unwrap()));
    let mut write = |path| {
        let line = serde_json::json!({"command": "write_file", "args": {"path": path, "text": "x"}});
        writeln!(stream.stdin.as_mut().unwrap(), "{line}").unwrap();
        replies.next().unwrap().unwrap();
    };
    write("seen");
    folder.changes(&["diff"]);
    write("unseen");
    assert!(stream.wait().unwrap().success());
    folder.changes(&["apply"]).complains(6, "has grown since its diff was shown");
    let refused = folder.changes(&["apply", "--json"]);
    assert_eq!((refused.status, &refused.json()["status"]), (6, &"conflict".into()));
    folder.changes(&["diff"]);
    assert_eq!(folder.changes(&["apply"]).status, 0);
}

#[test]
fn no_mount_reaches_the_state_folder() {
    let folder = Folder::new();
    let id = folder.propose(&[("a", "a")]);
    let path = format!(r#"{{"path": "state/changes/{id}/manifest.json"}}"#);
    folder.fuelbox(&["call", "read_file", &path, "--read", ".", "--state", "state"]).complains(3, "belongs to fuelbox");
    assert_eq!(folder.fuelbox(&["call", "read_file", &path, "--read", "."]).status, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_process_without_a_shell_and_the_users_terminal_agree_on_folders() {
    let (home, elsewhere) = (Folder::new(), tempfile::tempdir().unwrap());
    fs::create_dir(home.path("project")).unwrap();
    let run = |arguments: &[&str], state: Option<&std::path::Path>| {
        let mut command = home.command(arguments);
        command.env("HOME", home.path("")).env_remove("XDG_STATE_HOME").envs(state.map(|it| ("XDG_STATE_HOME", it)));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    run(&["call", "write_file", r#"{"path": "a.txt", "text": "one"}"#, "--review", "~/project"], None);
    assert!(run(&["changes", "diff"], Some(elsewhere.path())).contains("+one"));
    run(&["changes", "apply"], Some(elsewhere.path()));
    assert_eq!(home.read("project/a.txt"), "one");
}
