//! Builds for Windows, and runs the tests under Wine.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::{build_fuelbox, cargo, fuel, output_of, run, target_directory};

const TARGET: &str = "x86_64-pc-windows-gnu";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";

/// Parts of the names of tests that Wine cannot run, though Windows should.
const SKIPPED: &[(&str, &str)] = &[
    ("changes::tests::git_", "there is no Git for Windows here"),
    ("a_set_of_format_1", "there is no Git for Windows here"),
    ("needs_too_much_memory", "Wine ignores a job's memory limit"),
    ("a_junction_works", "Wine 8 cannot make links"),
    ("paths_may_be_longer", "Wine 8 cannot tell the path of an open folder beyond 260 characters"),
];

pub fn test(root: &Path, harness_arguments: &[String]) -> Result<()> {
    let wine = Wine::set_up(root).context("this needs Wine and MinGW: see docs/platforms.md")?;
    let mut tests = cargo(root);
    tests.args(["test", "--release", "--tests", "--no-fail-fast", "--target", TARGET]);
    tests.args(["--config", "xtask/wine/profile.toml"]);
    tests.args(["--workspace", "--exclude=fuelbox-node", "--exclude=fuelbox-python", "--exclude=xtask"]);
    tests.env("FUELBOX_TEST_MODULES", on_drive_z(&build_test_modules(root)?));
    tests.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine").arg("--").args(harness_arguments);
    for (test, reason) in SKIPPED {
        println!("skipping {test}: {reason}");
        tests.args(["--skip", test]);
    }
    run(wine.configure(&mut tests))?;
    let built = target_directory()?.join(TARGET).join("release");
    if harness_arguments.is_empty() {
        run_c_program(root, &wine, &built)?;
        fuel::compare(root, "Windows", || wine.command(&built.join("fuelbox.exe")))?;
    }
    if harness_arguments.is_empty() || harness_arguments == ["cpython"] {
        compare_cpython(root, &wine, &built.join("fuelbox.exe"))?;
    }
    Ok(())
}

/// Compiles the one WASI program that the tests run on Windows, and returns its folder.
fn build_test_modules(root: &Path) -> Result<PathBuf> {
    let folder = target_directory()?.join(TARGET).join("modules");
    for triple in ["wasm32-wasip1", "wasm32-wasip2"] {
        fs::create_dir_all(folder.join(triple))?;
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "-Copt-level=1", "-Cstrip=debuginfo", "--target", triple, "shell.rs", "-o"]);
        run(rustc.arg(folder.join(triple).join("shell.wasm")).current_dir(root.join("tests/wasi/programs")))?;
    }
    Ok(folder)
}

fn run_c_program(root: &Path, wine: &Wine, built: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (program, beside) = (folder.path().join("interface.exe"), folder.path().join("fuelbox_c.dll"));
    fs::copy(built.join("deps/fuelbox_c.dll"), &beside)?;
    let mut compile = Command::new(COMPILER);
    compile.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-Iinclude", "tests/interface.c"]).arg(beside);
    run(compile.arg("-o").arg(&program).current_dir(root.join("bindings/c")))?;
    let worker = on_drive_z(&built.join("fuelbox.exe"));
    run(wine.command(&program).arg(worker).current_dir(&folder))
}

fn compare_cpython(root: &Path, wine: &Wine, fuelbox: &Path) -> Result<()> {
    let built = target_directory()?.join("runtime/out/runtime/fuelbox-cpython.runtime");
    let Some(runtime) = env::var_os("FUELBOX_CPYTHON_FILE").map(PathBuf::from).or(built.exists().then_some(built))
    else {
        println!("skipping the CPython runtime: build it with `cargo xtask runtime`, or set FUELBOX_CPYTHON_FILE");
        return Ok(());
    };
    let (runtime, native) = (path::absolute(runtime)?, build_fuelbox(root)?);
    run(wine.command(fuelbox).args(["runtime", "install", &on_drive_z(&runtime)]))?;
    let here = run_analysis(root, Command::new(native).env("FUELBOX_CPYTHON_FILE", &runtime), &[])?;
    for flags in [&[][..], &["--isolate"]] {
        let there = run_analysis(root, &mut wine.command(fuelbox), flags)?;
        ensure!(here == there, "CPython behaves differently on Windows {flags:?}\nhere:    {here}\nWindows: {there}");
    }
    println!("the CPython runtime has the same outcome, fuel and files on Windows as here, in a worker too");
    Ok(())
}

/// The outcome of `analysis.py`, with its fuel, and a hash of the workbook that it commits.
fn run_analysis(root: &Path, fuelbox: &mut Command, flags: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("work"))?;
    fs::write(folder.path().join("work/café.csv"), "item,price\r\ntea,3.25\r\ncoffee,4.1\r\ntea,2.9\r\n")?;
    for name in ["analysis.py", "analysis.toml"] {
        fs::copy(root.join("xtask/wine").join(name), folder.path().join(name))?;
    }
    fuelbox.args(["run", "analysis.py", "--policy", "analysis.toml", "--json"]).args(flags).current_dir(&folder);
    let output = fuelbox.output()?;
    let (outcome, complaint) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{}\n{outcome}{complaint}", output.status);
    Ok(outcome + &hex::encode(Sha256::digest(fs::read(folder.path().join("work/totals.xlsx"))?)))
}

/// Wine shows the host's files as drive Z.
fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display())
}

/// A Windows installation of our own, in the target folder.
struct Wine {
    prefix: PathBuf,
}

impl Wine {
    fn set_up(root: &Path) -> Result<Self> {
        let wine = Self { prefix: target_directory()?.join("wine") };
        let entropy = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !entropy.exists() {
            output_of(wine.command("wineboot".as_ref()).arg("--init"))?;
        }
        if !entropy.exists() {
            let source = root.join("xtask/wine/bcryptprimitives.c");
            run(Command::new(COMPILER).arg("-shared").arg(source).arg("-o").arg(entropy))?;
        }
        Ok(wine)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new("wine");
        self.configure(&mut command).arg(program);
        command
    }

    fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        // Otherwise Wine offers to download Mono and Gecko, and adds to the user's menus.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
        // The locale is how Wine spells file names on the host.
        command.env("WINEPREFIX", &self.prefix).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        command.env_remove("DISPLAY").env_remove("XDG_STATE_HOME").env_remove("FUELBOX_CPYTHON_FILE")
    }
}
