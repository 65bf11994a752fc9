//! The replies to a batch, which are held until they can go as one array.

use std::collections::HashSet;

use rmcp::model::RequestId;

/// A line, with the requests that it answers.
pub type Line = (String, Vec<RequestId>);

#[derive(Default)]
pub struct Batches(Vec<Batch>);

#[derive(Default)]
pub struct Batch {
    pub waiting: HashSet<RequestId>,
    pub replies: Vec<String>,
    pub answered: Vec<RequestId>,
}

impl Batches {
    /// Each of these returns a line if one is ready.
    pub fn open(&mut self, batch: Batch) -> Option<Line> {
        self.0.push(batch);
        self.take_complete()
    }

    /// A request that has been cancelled has no `reply`.
    pub fn answer(&mut self, request: RequestId, reply: Option<String>) -> Option<Line> {
        let Some(batch) = self.0.iter_mut().find(|batch| batch.waiting.contains(&request)) else {
            return reply.map(|reply| (reply, vec![request]));
        };
        batch.waiting.remove(&request);
        batch.answered.extend(reply.is_some().then_some(request));
        batch.replies.extend(reply);
        self.take_complete()
    }

    fn take_complete(&mut self) -> Option<Line> {
        let batch = self.0.swap_remove(self.0.iter().position(|batch| batch.waiting.is_empty())?);
        (!batch.replies.is_empty()).then(|| (format!("[{}]", batch.replies.join(",")), batch.answered))
    }
}
