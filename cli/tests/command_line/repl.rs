use crate::Folder;

#[test]
fn variables_and_blocks_last() {
    let input = "def scale(n):\n    return n * factor\n\nrows = [\n  1, 2]\nfor n in rows:\n    print(scale(n))\nscale(4)\nNone";
    Folder::new().piping(input, &["repl", "--var", "factor=10"]).prints("10\n20\n40\n");
}

#[test]
fn it_goes_on_after_an_error_and_a_limit() {
    let finished = Folder::new().piping("x = 1\n1 / 0\nwhile True: x += 1\n\nx\n", &["repl", "--fuel", "50e6"]);
    assert_eq!((finished.status, &*finished.stdout), (0, "1\n"));
    assert!(finished.stderr.contains("ZeroDivisionError") && finished.stderr.contains("\nLIMIT: fuel"), "{finished:?}");
}

#[test]
fn it_ends_when_told_or_when_the_session_is_spent() {
    let folder = Folder::new();
    folder.piping("1\nexit()\n2\n", &["repl"]).prints("1\n");
    folder.write("policy.toml", "session.fuel = 50e6");
    folder.piping("while True: pass\n\n1\n", &["repl", "--policy", "policy.toml"]).complains(4, "session.fuel");
}
