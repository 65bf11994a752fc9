//! The `fuelbox` binary, run as a user runs it.

mod audit;
mod calls;
#[cfg(target_os = "linux")]
mod commits;
mod cost;
mod doctor;
mod exec;
mod exposure;
#[cfg(target_os = "linux")]
mod faults;
mod files;
mod http;
mod inputs;
mod isolation;
mod keys;
#[cfg(target_os = "linux")]
mod kills;
#[cfg(target_os = "linux")]
mod lost_output;
mod main_job;
mod programs;
mod repl;
mod review;
mod rows;
mod sessions;
#[cfg(target_os = "linux")]
mod shares;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A working directory with a report and a secret.
struct Folder(TempDir);

#[derive(Debug, PartialEq)]
struct Finished {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("report.txt", "Q2 refunds summary");
        folder.write("secrets.txt", "hunter2");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fuelbox"));
        command.args(isolation::switched(arguments)).current_dir(&self.0).env("RUST_BACKTRACE", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn fuelbox(&self, arguments: &[&str]) -> Finished {
        self.piping("", arguments)
    }

    fn piping(&self, stdin: impl AsRef<[u8]>, arguments: &[&str]) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        // It may rightly end without reading everything.
        _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    fn prints(&self, stdout: &str) {
        assert_eq!((self.status, self.stdout.as_str(), self.stderr.as_str()), (0, stdout, ""));
    }

    /// It printed only one line, on standard error, that holds `text`.
    #[track_caller]
    fn complains(&self, status: i32, text: &str) {
        let is_one_line = self.stdout.is_empty() && self.stderr.lines().count() == 1;
        assert!(self.status == status && is_one_line && self.stderr.contains(text), "{self:?}");
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// As Windows PowerShell saves text.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}
