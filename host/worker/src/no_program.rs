//! Without the feature `wasi`, a worker turns WASI programs down.

use std::io;

use crate::channel::ParentChannel;
use crate::protocol::message::ProgramTask;

pub(crate) fn carry_out(_: &ParentChannel, _: &ProgramTask, _: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    Err(io::Error::other("it was built without the `wasi` feature"))
}
