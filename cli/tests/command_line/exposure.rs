//! `fuelbox policy`.

use super::*;

#[test]
fn it_says_what_is_open_and_creates_nothing() {
    let folder = Folder::new();
    folder.write("data/x", "");
    folder.write("out/x", "");
    let flags = ["policy", "--review", "out", "--read", "data", "--fuel", "1234", "--audit", "log", "--state", "state"];
    let shown = folder.fuelbox(&flags).stdout;
    for expected in ["/workspace (review)", "/data (read)", "1234 fuel", "read_file, write_file", ".env", "Makefile"] {
        assert!(shown.contains(expected), "{expected} in {shown}");
    }
    assert!(!shown.contains("warning") && !folder.path("log").exists() && !folder.path("state").exists());
    folder.fuelbox(&["policy", "--read", ".", "--write", "out"]).complains(2, "overlaps");
}

#[test]
fn it_warns_of_risky_combinations() {
    let folder = Folder::new();
    folder.write("policy.toml", "environment.API_TOKEN = 'hunter2'\nfiles = { unhide = ['.env'], unprotect = ['*'] }");
    let flags = ["policy", "--policy", "policy.toml", "--write", ".", "--allow-command", "delete_file", "--json"];
    let finished = folder.fuelbox(&flags);
    let warnings = finished.json()["warnings"].to_string();
    for expected in ["delete_file", "protection relaxed", "files.unhide", "API_TOKEN"] {
        assert!(warnings.contains(expected), "{expected} in {warnings}");
    }
    assert!(!finished.stdout.contains("hunter2"));
}
