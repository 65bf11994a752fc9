//! The custom section at the end of the shipped guest, which says what it was built from.
//!
//! It holds a TOML document, then the SHA-256 of all that precedes the section, then the address where the guest's
//! changing state starts. The host reads the last two from the end of the file.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;
use wasmparser::{Parser, Payload};

const SECTION: &str = "fuelbox";
const TRAILER_LENGTH: usize = 36;

/// Everything that decides the guest's bytes, besides the compiler.
const SOURCES: [&str; 5] =
    ["guest", "wit/sandbox.wit", "host/wasm/src/bulk.rs", "xtask/src/guest.rs", "xtask/src/snapshot.rs"];

/// Names that never reach the guest. So do those that start with a dot.
const IGNORED: [&str; 6] = ["target", "tests", "tests.rs", "examples", "benches", "__pycache__"];

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    pub sources: String,
    pub compiler: String,
    pub quick: bool,
}

impl Stamp {
    pub fn append_to(&self, component: &mut Vec<u8>, state_start: u32) -> Result<()> {
        let mut section = vec![SECTION.len() as u8];
        section.extend(SECTION.bytes().chain(toml::to_string(self)?.bytes()));
        section.extend(Sha256::digest(&component));
        section.extend(state_start.to_le_bytes());
        component.extend(section_header(section.len())?);
        component.extend(section);
        Ok(())
    }

    pub fn read(component: &[u8]) -> Result<Self> {
        for payload in Parser::new(0).parse_all(component) {
            if let Payload::CustomSection(section) = payload?
                && section.name() == SECTION
            {
                let (text, trailer) = section.data().split_last_chunk::<TRAILER_LENGTH>().context("short stamp")?;
                let stamped = component.len() - section.data().len() - SECTION.len() - 4;
                ensure!(Sha256::digest(&component[..stamped])[..] == trailer[..32], "the shipped guest was altered");
                return Ok(toml::from_slice(text)?);
            }
        }
        anyhow::bail!("the shipped guest has no stamp")
    }
}

/// The id of a custom section, and its length as two bytes of LEB128.
fn section_header(length: usize) -> Result<[u8; 3]> {
    ensure!(length < 1 << 14, "the stamp is too long");
    Ok([0, length as u8 | 0x80, (length >> 7) as u8])
}

pub fn hash_sources(root: &Path) -> Result<String> {
    let mut hash = Sha256::new();
    for source in SOURCES {
        let entries = WalkDir::new(root.join(source)).sort_by_file_name().into_iter().filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with('.') && !IGNORED.contains(&&*name)
        });
        for entry in entries {
            let entry = entry?;
            if entry.file_type().is_file() {
                hash.update(Sha256::digest(entry.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/")));
                hash.update(Sha256::digest(fs::read(entry.path())?));
            }
        }
    }
    Ok(hex::encode(hash.finalize()))
}
