//! Random file operations give the same results, error numbers and final tree as under Wasmtime's own WASI.
//!
//! `FUELBOX_TEST_SEEDS=500` tries more sequences.

// Wasmtime passes on the system's answers, and ours are those of Linux everywhere.
#![cfg(target_os = "linux")]

mod stock;

use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::{env, fs};

use fuelbox::{Module, Mount, MountMode, Policy, Sandbox};
use sha2::{Digest, Sha256};
use stock::Stock;
use tempfile::TempDir;

use crate::build::{self, Target};

const SEEDS: usize = 12;
const STEPS: &str = "250";

/// Where the folder is mounted, and what the program puts before its paths.
const LAYOUTS: [(&str, &str); 3] = [("/", "/"), ("/workspace", ""), ("/workspace", "/workspace/")];

#[test]
fn files_through_std_match_in_preview_1() {
    compare(&build::rust("std_files", Target::Preview1), seeds());
}

#[test]
fn files_through_std_match_in_preview_2() {
    compare(&build::rust("std_files", Target::Preview2), seeds());
}

#[test]
fn raw_calls_match_in_preview_1() {
    compare(&build::rust("raw_files", Target::Preview1), seeds());
}

#[test]
fn raw_calls_match_through_the_adapter_to_preview_2() {
    compare(&build::rust("raw_files", Target::Preview2), seeds());
}

#[test]
#[ignore = "needs the Python package ziglang"]
fn files_through_the_c_library_match() {
    compare(&build::c("c_files"), seeds());
}

#[test]
fn an_open_folder_follows_its_moves_and_is_not_the_next_of_its_name() {
    for target in [Target::Preview1, Target::Preview2] {
        compare(&build::rust("open_folders", target), LAYOUTS.len());
    }
}

fn seeds() -> usize {
    env::var("FUELBOX_TEST_SEEDS").map_or(SEEDS, |count| count.parse().unwrap())
}

fn compare(program: &Path, seeds: usize) {
    let (module, stock) = (Module::open(program).unwrap(), Stock::open(program));
    let mut differences = Vec::new();
    for (seed, (at, prefix)) in (0..seeds).zip(LAYOUTS.into_iter().cycle()) {
        let arguments = [&*seed.to_string(), STEPS, prefix];
        let (expected, found) = (under_stock(&stock, &arguments, at), under_fuelbox(&module, &arguments, at));
        assert!(expected.contains(" -> "), "{expected}");
        differences.extend(difference(&expected, &found).map(|lines| format!("{arguments:?} at {at}:\n{lines}")));
    }
    assert!(differences.is_empty(), "{} of {seeds} differ\n{}", differences.len(), differences.join("\n"));
}

/// What the program prints, and then the tree that it leaves.
fn under_stock(stock: &Stock, arguments: &[&str], at: &str) -> String {
    let folder = fixture();
    let preopens = [(folder.path(), at), (folder.path(), ".")];
    stock.run(arguments, if at == "/" { &preopens[..1] } else { &preopens }) + &tree(folder.path(), "")
}

fn under_fuelbox(module: &Module, arguments: &[&str], at: &str) -> String {
    let folder = fixture();
    let mut policy = Policy::default().mount(Mount::new(folder.path(), MountMode::Write).at(at));
    policy.commands.push("delete_file".to_owned());
    let printed = match Sandbox::new(policy).unwrap().exec(module, arguments.iter().copied()) {
        Ok(outcome) if outcome.is_ok() => outcome.stdout_text().into_owned(),
        Ok(outcome) => format!("{}{:?}\n", outcome.stdout_text(), outcome.error),
        Err(error) => format!("{error}\n"),
    };
    printed + &tree(folder.path(), "")
}

/// No link here leaves the folder, because fuelbox hides those that do.
fn fixture() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    for name in ["d", "d/d", "e"] {
        fs::create_dir(at(name)).unwrap();
    }
    for (name, size) in [("a", 30), ("b", 10_000), ("d/a", 0), ("d/d/b", 200)] {
        fs::write(at(name), (0..size).map(|index| (index % 241) as u8).collect::<Vec<_>>()).unwrap();
    }
    for (name, target) in [("to-a", "a"), ("to-c", "c"), ("to-d", "d"), ("to-inner", "d/d"), ("loop", "loop")] {
        symlink(target, at(name)).unwrap();
    }
    folder
}

/// A line for everything in `folder`, with a file's time if the program chose that.
fn tree(folder: &Path, prefix: &str) -> String {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let line = |path: &Path| {
        let (name, found) =
            (format!("{prefix}{}", path.file_name().unwrap().display()), path.symlink_metadata().unwrap());
        let time = (found.mtime() < 1_000_000_000).then(|| (found.mtime(), found.mtime_nsec()));
        if found.is_symlink() {
            format!("link {name} {time:?} {:?}\n", path.read_link().unwrap())
        } else if found.is_dir() {
            format!("folder {name} {time:?}\n{}", tree(path, &format!("{name}/")))
        } else {
            format!("file {name} {time:?} {} {:x}\n", found.len(), Sha256::digest(fs::read(path).unwrap()))
        }
    };
    paths.iter().map(|path| line(path)).collect()
}

/// The first lines that differ, after a few that led to them.
fn difference(expected: &str, found: &str) -> Option<String> {
    let (expected, found): (Vec<_>, Vec<_>) = (expected.lines().collect(), found.lines().collect());
    let index = (0..expected.len().max(found.len())).find(|&index| expected.get(index) != found.get(index))?;
    let before = expected[index.saturating_sub(5)..index].join("\n");
    let [expected, found] = [expected, found].map(|lines| lines.get(index).copied().unwrap_or("nothing"));
    Some(format!("{before}\nline {}\n  Wasmtime: {expected}\n  fuelbox:  {found}\n", index + 1))
}
