//! Output. A pipe gets exact bytes, and a terminal gets none that could control it.

use std::fmt::{self, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use fuelbox::Channel;

struct Stream {
    /// `None` unless it is a terminal.
    filter: Option<Filter>,
    at_line_start: bool,
    failure: Option<io::Error>,
}

impl Stream {
    fn new(is_terminal: bool) -> Mutex<Self> {
        Mutex::new(Self { filter: is_terminal.then(Filter::default), at_line_start: true, failure: None })
    }
}

static STDOUT: LazyLock<Mutex<Stream>> = LazyLock::new(|| Stream::new(io::stdout().is_terminal()));
static STDERR: LazyLock<Mutex<Stream>> = LazyLock::new(|| Stream::new(io::stderr().is_terminal()));

fn stream(channel: Channel) -> MutexGuard<'static, Stream> {
    let stream = if channel == Channel::Stdout { &STDOUT } else { &STDERR };
    stream.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn write(channel: Channel, bytes: &[u8]) {
    send(channel, bytes, true);
}

/// Writes text to standard output whose only escape sequences are our own.
pub fn write_trusted(text: &str) {
    send(Channel::Stdout, text.as_bytes(), false);
}

fn send(channel: Channel, bytes: &[u8], neutralised: bool) {
    let Some(last) = bytes.last() else { return };
    let mut stream = stream(channel);
    stream.at_line_start = *last == b'\n';
    let filtered = stream.filter.as_mut().filter(|_| neutralised).map(|filter| filter.neutralise(bytes));
    let bytes = filtered.as_ref().map_or(bytes, String::as_bytes);
    let result = match channel {
        Channel::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        Channel::Stderr => io::stderr().write_all(bytes),
    };
    // A reader that has seen enough, such as `head`, does not change how the run ends.
    if let Some(error) = result.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        stream.failure = Some(error);
    }
}

/// Ends a line that was left open.
pub fn end_line(channel: Channel) {
    let at_line_start = stream(channel).at_line_start;
    if !at_line_start {
        write(channel, b"\n");
    }
}

/// Notes that the person at the terminal has ended the line of a prompt.
pub fn note_echoed_line() {
    stream(Channel::Stderr).at_line_start = true;
}

pub fn is_terminal(channel: Channel) -> bool {
    stream(channel).filter.is_some()
}

pub fn output_line(text: &str) {
    write(Channel::Stdout, format!("{text}\n").as_bytes());
}

/// Starts on a line of its own, whatever the code left unfinished.
pub fn error_line(text: &str) {
    end_line(Channel::Stderr);
    if is_terminal(Channel::Stderr) && is_terminal(Channel::Stdout) {
        end_line(Channel::Stdout);
    }
    write(Channel::Stderr, format!("{text}\n").as_bytes());
}

/// Fails if standard output has been lost, to a full disk say.
pub fn check() -> Result<(), OutputFailed> {
    stream(Channel::Stdout).failure.take().map_or(Ok(()), |error| Err(OutputFailed(error)))
}

#[derive(Debug)]
pub struct OutputFailed(io::Error);

impl std::error::Error for OutputFailed {}

impl fmt::Display for OutputFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot write to standard output: {}", self.0)
    }
}

/// Shows control characters as escapes. A character may be split between writes.
#[derive(Default)]
struct Filter {
    unfinished: Vec<u8>,
}

impl Filter {
    fn neutralise(&mut self, bytes: &[u8]) -> String {
        let bytes = [&std::mem::take(&mut self.unfinished), bytes].concat();
        let mut text = String::with_capacity(bytes.len());
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            for character in chunk.valid().chars() {
                _ = match character {
                    '\n' | '\t' | '\r' => text.write_char(character),
                    '\0'..='\x1f' => write!(text, "\\x{:02x}", u32::from(character)),
                    // JSON leaves these as they are, and stays valid with this form.
                    '\x7f'..='\u{9f}' => write!(text, "\\u{:04x}", u32::from(character)),
                    _ => text.write_char(character),
                };
            }
            let may_go_on = str::from_utf8(chunk.invalid()).is_err_and(|error| error.error_len().is_none());
            if may_go_on && chunks.peek().is_none() {
                self.unfinished = chunk.invalid().to_vec();
            } else {
                text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_shown_however_the_bytes_are_split() {
        let bytes = ["é\x1b]0;title\x07\u{9b}2J\t€\r\n".as_bytes(), b"\x9b\xe2!"].concat();
        for size in 1..=bytes.len() {
            let mut filter = Filter::default();
            let shown: String = bytes.chunks(size).map(|piece| filter.neutralise(piece)).collect();
            assert_eq!(shown, "é\\x1b]0;title\\x07\\u009b2J\t€\r\n\\x9b\\xe2!");
        }
    }
}
