//! The standard streams of a run, and what it displays.

use fuelbox_core::{Budget, Limit, Stop};
use serde::{Deserialize, Serialize};

use crate::request::OutputSink;
use crate::{Channel, Display};

const MAX_DISPLAYS: usize = 100;
/// What displays leave of the output limit, so that the note about one that is left out fits.
const ROOM_FOR_TEXT: u64 = 4 << 10;
const MAX_READ_SIZE: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Console {
    stdin: Vec<u8>,
    consumed: usize,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    displays: Vec<Display>,
    sink: Option<OutputSink>,
    /// What came before a pause. A resumed run puts it out again, and is charged for it, but nobody is shown it twice.
    skipped: Shown,
}

/// How many bytes of each stream, and how many displays.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Shown {
    stdout: usize,
    stderr: usize,
    displays: usize,
}

impl Console {
    pub fn new(stdin: Vec<u8>, sink: Option<OutputSink>) -> Self {
        Self { stdin, sink, ..Self::default() }
    }

    /// What fits the output limit is delivered, even when the rest ends the run.
    pub fn write(&mut self, budget: &mut Budget, channel: Channel, bytes: &[u8]) -> Result<(), Stop> {
        let fitting = &bytes[..(bytes.len() as u64).min(budget.output_left()) as usize];
        budget.work(fitting.len() as u64)?;
        budget.output(fitting.len() as u64)?;
        let (stream, skipped) = match channel {
            Channel::Stdout => (&mut self.stdout, self.skipped.stdout),
            Channel::Stderr => (&mut self.stderr, self.skipped.stderr),
        };
        let new = fitting.get(skipped.saturating_sub(stream.len())..).filter(|new| !new.is_empty() || skipped == 0);
        stream.extend_from_slice(fitting);
        if let Some((sink, new)) = self.sink.as_mut().zip(new) {
            sink(channel, new);
        }
        if fitting.len() < bytes.len() { Err(Stop::Limit(Limit::Output)) } else { Ok(()) }
    }

    /// A run need not have asked for its displays, so one that does not fit is left out and ends nothing.
    pub fn show(&mut self, budget: &mut Budget, media_type: &str, data: Vec<u8>) -> Result<Result<(), String>, Stop> {
        let size = data.len() as u64;
        budget.work(size)?;
        let Some(display) = Display::new(media_type, data) else { return Ok(Err("it is no PNG, JPEG or text".into())) };
        if self.displays.len() == MAX_DISPLAYS {
            return Ok(Err(format!("a run shows at most {MAX_DISPLAYS}")));
        } else if size.saturating_add(ROOM_FOR_TEXT) > budget.output_left() {
            return Ok(Err("the output limit leaves no room for it".into()));
        }
        budget.output(size)?;
        self.displays.push(display);
        Ok(Ok(()))
    }

    pub fn read(&mut self, budget: &mut Budget, limit: u32) -> Result<Vec<u8>, Stop> {
        let unread = &self.stdin[self.consumed..];
        let bytes = &unread[..unread.len().min(limit as usize).min(MAX_READ_SIZE)];
        budget.work(bytes.len() as u64)?;
        self.consumed += bytes.len();
        Ok(bytes.to_vec())
    }

    /// Streams the output of a recorded run.
    pub(super) fn replay(&mut self, stdout: &[u8], stderr: &[u8]) {
        for (channel, bytes) in [(Channel::Stdout, stdout), (Channel::Stderr, stderr)] {
            if let Some(sink) = self.sink.as_mut().filter(|_| !bytes.is_empty()) {
                sink(channel, bytes);
            }
        }
    }

    pub(super) fn is_streamed(&self) -> bool {
        self.sink.is_some()
    }

    pub fn stdin(&self) -> &[u8] {
        &self.stdin
    }

    pub(super) fn take_stdin(&mut self) -> Vec<u8> {
        self.consumed = 0;
        std::mem::take(&mut self.stdin)
    }

    pub(super) fn shown(&self) -> Shown {
        Shown { stdout: self.stdout.len(), stderr: self.stderr.len(), displays: self.displays.len() }
    }

    pub(super) fn skip(&mut self, shown: Shown) {
        self.skipped = shown;
    }

    pub(super) fn into_output(mut self) -> (Vec<u8>, Vec<u8>, Vec<Display>) {
        self.stdout.drain(..self.skipped.stdout.min(self.stdout.len()));
        self.stderr.drain(..self.skipped.stderr.min(self.stderr.len()));
        self.displays.drain(..self.skipped.displays.min(self.displays.len()));
        (self.stdout, self.stderr, self.displays)
    }
}
