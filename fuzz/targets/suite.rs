//! Not a fuzzer: runs each program in `tests/python` on this sanitised build, and compares what it prints.
//!
//! These programs are our own, so they get real files, in an empty folder.

#[path = "../../guest/interpreter/examples/python/system.rs"]
mod system;

use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};
use std::{env, fs, thread};

use fuelbox_fuzz::{apart, interpreter};
use fuelbox_runtime::host::{Completion, Limits, Program};
use fuelbox_runtime::prelude::{Tuple, Value};

fn main() -> ExitCode {
    if let Ok(test) = env::var("FUZZ_PROGRAM") {
        let interpreter = thread::Builder::new().stack_size(apart::STACK).spawn(move || run(&test));
        return interpreter.expect("a thread starts").join().unwrap_or(ExitCode::from(5));
    }
    if let Ok(misuse) = env::var("FUZZ_MISUSE") {
        return commit(&misuse);
    }
    for misuse in ["heap-use-after-free", "heap-buffer-overflow"] {
        let output = itself().env("FUZZ_MISUSE", misuse).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(misuse), "no sanitiser reported a {misuse}");
        println!("a planted {misuse} was reported");
    }
    let filter = env::var("FUELBOX_TEST").unwrap_or_default();
    let mut tests = find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/python"));
    tests.retain(|test| test.to_string_lossy().contains(&filter));
    let failed =
        tests.iter().filter(|test| !passes(test)).inspect(|test| println!("{}: failed", test.display())).count();
    println!("{failed} of {} failed", tests.len());
    ExitCode::from(u8::from(failed > 0 || tests.is_empty()))
}

fn itself() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    // The interpreter keeps its classes and names for good.
    command.env("LSAN_OPTIONS", "detect_leaks=0");
    command
}

/// Misreads one of the interpreter's own objects. If objects ever came from a pool, this would go unreported.
fn commit(misuse: &str) -> ExitCode {
    fuelbox_runtime::object::OBJECT.get();
    let pair = Tuple::pair(Value::NONE, Value::NONE);
    let items = pair.as_ptr_range();
    let item = if misuse == "heap-use-after-free" {
        drop(pair);
        items.start
    } else {
        items.end
    };
    // SAFETY: none. The sanitiser ends the process before the read.
    ExitCode::from(unsafe { item.cast::<u8>().read_volatile() })
}

fn find(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { find(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "py")).collect()
}

fn passes(test: &Path) -> bool {
    let folder = env::temp_dir().join(format!("fuelbox-suite-{}", process::id()));
    fs::create_dir(&folder).unwrap();
    let output = itself().env("FUZZ_PROGRAM", test).current_dir(&folder).stderr(Stdio::inherit()).output().unwrap();
    fs::remove_dir_all(&folder).unwrap();
    output.status.success() && output.stdout == fs::read(test.with_extension("out")).unwrap()
}

fn run(test: &str) -> ExitCode {
    fuelbox_interpreter::initialise(Box::leak(Box::<system::System>::default()));
    let completion = fuelbox_interpreter::run(Program {
        working_directory: env::current_dir().unwrap().display().to_string(),
        in_session: false,
        tools: 0,
        internal: false,
        limits: Limits { memory: 256 << 20, recursion: 1000, ..interpreter::LIMITS },
        ..interpreter::program(&fs::read_to_string(test).unwrap(), interpreter::NO_INPUTS)
    });
    fuelbox_runtime::heap::collector::collect();
    let Completion::Raised(exception) = completion else { return ExitCode::SUCCESS };
    eprint!("{}", exception.traceback);
    ExitCode::FAILURE
}
