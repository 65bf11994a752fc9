//! The server's lines, and whether anyone still reads them.

use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use rmcp::model::RequestId;
use tokio::sync::{oneshot, watch};

use super::batches::{Batch, Batches, Line};
use crate::lock;
use crate::sessions::SessionEntry;

#[derive(Clone)]
pub struct Output {
    queue: mpsc::Sender<Command>,
    failure: watch::Sender<Option<ErrorKind>>,
    batches: Arc<Mutex<Batches>>,
}

enum Command {
    Line(Line),
    Flush(oneshot::Sender<()>),
}

impl Output {
    /// `entry` learns of each reply that cannot be written.
    pub fn start(entry: Arc<SessionEntry>) -> io::Result<Self> {
        let (queue, commands) = mpsc::channel();
        let output = Self { queue, failure: watch::Sender::new(None), batches: Arc::default() };
        #[cfg(unix)]
        output.watch()?;
        let writer = output.clone();
        thread::Builder::new().spawn(move || {
            for command in commands {
                match command {
                    Command::Line((line, requests)) => {
                        if !writer.write(line) {
                            requests.iter().for_each(|request| entry.deliveries.lose(request));
                        }
                    }
                    Command::Flush(done) => _ = done.send(()),
                }
            }
        })?;
        Ok(output)
    }

    pub fn send(&self, line: String, request: Option<RequestId>) {
        self.enqueue(match request {
            Some(request) => lock(&self.batches).answer(request, Some(line)),
            None => Some((line, Vec::new())),
        });
    }

    /// Holds the replies to its requests until all are there.
    pub fn expect(&self, batch: Batch) {
        self.enqueue(lock(&self.batches).open(batch));
    }

    /// Says that a request will get no reply.
    pub fn forget(&self, request: RequestId) {
        self.enqueue(lock(&self.batches).answer(request, None));
    }

    fn enqueue(&self, line: Option<Line>) {
        line.into_iter().for_each(|line| _ = self.queue.send(Command::Line(line)));
    }

    /// Waits for the lines that were sent before.
    pub async fn flush(&self) {
        let (done, written) = oneshot::channel();
        _ = self.queue.send(Command::Flush(done));
        _ = written.await;
    }

    pub fn failure(&self) -> Option<ErrorKind> {
        *self.failure.borrow()
    }

    pub async fn lost(&self) {
        _ = self.failure.subscribe().wait_for(Option::is_some).await;
    }

    pub fn is_lost(&self) -> bool {
        #[cfg(unix)]
        self.poll(nix::poll::PollTimeout::ZERO);
        self.failure().is_some()
    }

    /// Returns whether the line was written.
    fn write(&self, line: String) -> bool {
        if self.failure().is_some() {
            return false;
        }
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all((line + "\n").as_bytes()).and_then(|()| stdout.flush());
        written.map_err(|error| self.fail(error.kind())).is_ok()
    }

    fn fail(&self, failure: ErrorKind) {
        self.failure.send_modify(|first| _ = first.get_or_insert(failure));
    }

    /// Notices a loss before the next reply, whose call would have committed by then.
    #[cfg(unix)]
    fn watch(&self) -> io::Result<()> {
        if let Err(error) = nix::unistd::write(io::stdout(), &[]) {
            self.fail(io::Error::from(error).kind());
        }
        let output = self.clone();
        thread::Builder::new().spawn(move || output.poll(nix::poll::PollTimeout::NONE)).map(drop)
    }

    /// Waits for the reader to close its end.
    #[cfg(unix)]
    fn poll(&self, timeout: nix::poll::PollTimeout) {
        use std::os::fd::AsFd;

        use nix::errno::Errno;
        use nix::poll::{PollFd, PollFlags, poll};

        let stdout = io::stdout();
        let mut watched = [PollFd::new(stdout.as_fd(), PollFlags::POLLHUP)];
        while poll(&mut watched, timeout) == Err(Errno::EINTR) {}
        if watched[0].revents().is_some_and(|events| events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP)) {
            self.fail(ErrorKind::BrokenPipe);
        }
    }
}
