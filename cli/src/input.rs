//! What fuelbox itself reads: files, variables and standard input. `-` names standard input throughout.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fuelbox::{Limits, Value, decode_text};

#[derive(Args)]
pub struct Variables {
    /// Set a variable from JSON, or from a JSON file with NAME=@FILE
    #[arg(long = "var", value_name = "NAME=JSON")]
    assignments: Vec<String>,
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn describe(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// A second reader would find it empty, and take that for its input.
pub fn claim_stdin() -> Result<()> {
    static CLAIMED: AtomicBool = AtomicBool::new(false);
    ensure!(
        !CLAIMED.swap(true, Ordering::Relaxed),
        "standard input is wanted twice, but can be read only once; use a file for one of them"
    );
    Ok(())
}

/// At most one byte more than `limit`, so that an endless input cannot fill memory.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    if is_stdin(path) {
        claim_stdin()?;
    }
    read_up_to(path, limit)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |reader: &mut dyn Read| reader.take(limit.saturating_add(1)).read_to_end(&mut bytes);
    let result = if is_stdin(path) { read(&mut io::stdin()) } else { File::open(path).and_then(|mut f| read(&mut f)) };
    result.with_context(|| format!("cannot read {}", describe(path)))?;
    Ok(bytes)
}

/// JSON given in place, or as `@FILE`.
pub fn json(argument: &str, limits: &Limits) -> Result<Value> {
    let Some(path) = argument.strip_prefix('@').map(Path::new) else {
        return Ok(Value::from_json(argument)?);
    };
    let bytes = bytes(path, limits.memory)?;
    ensure!(bytes.len() as u64 <= limits.memory, "{} is larger than the memory limit; raise --memory", describe(path));
    decode_text(&bytes).and_then(|text| Value::from_json(&text)).with_context(|| describe(path))
}

pub fn variables(variables: &Variables, limits: &Limits) -> Result<Vec<(String, Value)>> {
    let parse = |assignment: &String| {
        let (name, text) = assignment.split_once('=').with_context(|| format!("--var {assignment}: use NAME=JSON"))?;
        let hint = match text.trim_start().chars().next() {
            Some('@' | '[' | '{' | '"') => "",
            _ => " (a string needs double quotes, which the shell must not remove)",
        };
        Ok((name.trim().to_owned(), json(text, limits).with_context(|| format!("--var {name}{hint}"))?))
    };
    variables.assignments.iter().map(parse).collect()
}

/// The lines of standard input, as they arrive.
pub struct Lines {
    reader: Box<dyn BufRead>,
    max_length: u64,
    /// The number of the line that was last returned.
    pub number: u64,
}

impl Lines {
    pub fn new(limits: &Limits) -> Result<Self> {
        claim_stdin()?;
        let mut stdin = io::stdin().lock();
        // Only a wide encoding starts with these. Its line ends are not single bytes, so it is decoded whole.
        let is_wide = matches!(stdin.fill_buf().context("cannot read standard input")?, [0 | 0xFE | 0xFF, ..]);
        let reader: Box<dyn BufRead> = if is_wide {
            drop(stdin);
            let bytes = read_up_to(Path::new("-"), limits.memory)?;
            ensure!(bytes.len() as u64 <= limits.memory, "standard input is larger than the memory limit");
            Box::new(Cursor::new(decode_text(&bytes).context("standard input")?))
        } else {
            Box::new(stdin)
        };
        Ok(Self { reader, max_length: limits.memory, number: 0 })
    }

    /// The next line, still encoded and without its end.
    pub fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        let mut reader = self.reader.by_ref().take(self.max_length.saturating_add(1));
        let length = reader.read_until(b'\n', &mut line).context("cannot read standard input")?;
        self.number += 1;
        ensure!(length as u64 <= self.max_length, "line {} is larger than the memory limit", self.number);
        line.pop_if(|byte| *byte == b'\n');
        line.pop_if(|byte| *byte == b'\r');
        Ok((length > 0).then_some(line))
    }
}
