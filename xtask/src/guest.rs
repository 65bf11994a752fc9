//! Builds the shipped guest, reproducibly: the same sources and compiler give the same bytes in any folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::stamp::{self, Stamp};
use crate::{cargo, output_of, snapshot};

pub const SHIPPED: &str = "host/engine/guest.wasm";
const WIT: &str = "wit/sandbox.wit";
/// A package cannot hold a file from outside its folder, so the engine has a copy of the WIT file.
const SHIPPED_WIT: &str = "host/engine/guest.wit";
const TARGET: &str = "wasm32-wasip2";

pub fn ship(root: &Path, quick: bool) -> Result<()> {
    let component = build(root, quick)?;
    for (path, bytes) in [(root.join(SHIPPED), &component), (root.join(SHIPPED_WIT), &fs::read(root.join(WIT))?)] {
        // Left alone if it is the same, so that the host is not rebuilt.
        if fs::read(&path).ok().as_ref() != Some(bytes) {
            fs::write(&path, bytes)?;
        }
    }
    println!("{SHIPPED}: {} bytes", component.len());
    Ok(())
}

pub fn check(root: &Path) -> Result<()> {
    let shipped = fs::read(root.join(SHIPPED)).context(SHIPPED)?;
    let stamp = Stamp::read(&shipped)?;
    ensure!(!stamp.quick, "{SHIPPED} was built with --quick; run `cargo xtask guest`");
    ensure!(stamp.sources == stamp::hash_sources(root)?, "{SHIPPED} is stale; run `cargo xtask guest`");
    let is_current = fs::read(root.join(SHIPPED_WIT))? == fs::read(root.join(WIT))?;
    ensure!(is_current, "{SHIPPED_WIT} is stale; run `cargo xtask guest`");
    if stamp.compiler == compiler()? {
        ensure!(build(root, false)? == shipped, "{SHIPPED} is not what its sources build; run `cargo xtask guest`");
        println!("{SHIPPED} is current, and was rebuilt byte for byte");
    } else {
        println!("{SHIPPED} is current. To rebuild it byte for byte, use {}", stamp.compiler);
    }
    Ok(())
}

fn build(root: &Path, quick: bool) -> Result<Vec<u8>> {
    let unstarted = fuelbox_wasm::split_large_copies(&compile(root, quick)?)?;
    let state_start = snapshot::state_start(&unstarted)?;
    let mut component = snapshot::take(&unstarted, state_start, |_| Ok(()))?;
    let stamp = Stamp { sources: stamp::hash_sources(root)?, compiler: compiler()?, quick };
    stamp.append_to(&mut component, state_start)?;
    Ok(component)
}

fn compile(root: &Path, quick: bool) -> Result<Vec<u8>> {
    let target_directory = root.join("target/guest");
    let profile = if quick { "quick" } else { "release" };
    let mut cargo = cargo(&root.join("guest"));
    cargo.args(["build", "--package", "fuelbox-component", "--target", TARGET, "--profile", profile]);
    cargo.arg("--target-dir").arg(&target_directory);
    cargo.args(["--config", "profile.release.strip=true", "--config", "profile.quick.strip='debuginfo'"]);
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_PROFILE_")) {
        cargo.env_remove(name);
    }
    cargo.env_remove("CARGO_INCREMENTAL").env("CARGO_ENCODED_RUSTFLAGS", flags(root)?.join("\x1f"));
    ensure!(cargo.status()?.success(), "the guest did not build; it needs `rustup target add {TARGET}`");
    Ok(fs::read(target_directory.join(TARGET).join(profile).join("fuelbox_component.wasm"))?)
}

fn flags(root: &Path) -> Result<Vec<String>> {
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    let mut remap = |from: &Path, to: &str| flags.push(format!("--remap-path-prefix={}={to}", from.display()));
    remap(root, "/fuelbox");
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    // Each registry's folder is named after its address, which differs behind a mirror.
    for registry in fs::read_dir(home.context("there is no Cargo home")?.join("registry/src"))? {
        remap(&registry?.path(), "/crates");
    }
    // With `rust-src` installed, paths in the standard library point at it.
    let sysroot = String::from_utf8(output_of(Command::new("rustc").args(["--print", "sysroot"]))?)?;
    let library = Path::new(sysroot.trim()).join("lib/rustlib/src/rust");
    remap(&library, &format!("/rustc/{}", compiler_detail("commit-hash")?));
    Ok(flags)
}

/// The platform counts too, since Cargo mixes it into the names of symbols.
fn compiler() -> Result<String> {
    Ok(format!("rustc {} on {}", compiler_detail("release")?, compiler_detail("host")?))
}

fn compiler_detail(name: &str) -> Result<String> {
    let details = String::from_utf8(output_of(Command::new("rustc").arg("-vV"))?)?;
    let detail = details.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    detail.map(str::to_owned).with_context(|| format!("rustc does not report its {name}"))
}
