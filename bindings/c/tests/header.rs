//! The committed header is what the source gives. `FUELBOX_RECORD=1` rewrites it.

use std::path::Path;
use std::{env, fs};

/// In the order in which a reader needs them.
const MODULES: [&str; 16] = [
    "error",
    "text",
    "callbacks",
    "config",
    "sandbox",
    "session",
    "request",
    "exec",
    "command",
    "saved",
    "pausing",
    "outcome",
    "cancellation",
    "tool",
    "changes",
    "runtime",
];

#[test]
fn the_header_is_current() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(package.join("cbindgen.toml")).unwrap();
    let mut builder = cbindgen::Builder::new().with_config(config);
    for module in MODULES {
        builder = builder.with_src(package.join(format!("src/{module}.rs")));
    }
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);

    let path = package.join("include/fuelbox.h");
    if env::var_os("FUELBOX_RECORD").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let remedy = "FUELBOX_RECORD=1 cargo test --release --test header";
    assert!(fs::read(&path).unwrap() == generated, "fuelbox.h is stale; run `{remedy}`");

    let sources = fs::read_dir(package.join("src")).unwrap().map(|entry| entry.unwrap().path());
    for source in sources.filter(|source| fs::read_to_string(source).unwrap().contains("no_mangle")) {
        assert!(MODULES.iter().any(|module| source.file_stem().unwrap() == *module), "MODULES lacks {source:?}");
    }
}
