//! Notices a promise that is rejected and never handled, so that it fails the run and its writes are discarded.

use std::cell::RefCell;

use boa_engine::builtins::promise::{OperationType, Promise, PromiseState};
use boa_engine::context::HostHooks;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsValue};

#[derive(Default)]
pub struct Rejections(RefCell<Vec<JsObject<Promise>>>);

impl Rejections {
    pub fn first_unhandled(&self) -> Option<JsValue> {
        match JsPromise::from(self.0.borrow().first()?.clone()).state() {
            PromiseState::Rejected(reason) => Some(reason),
            _ => None,
        }
    }
}

impl HostHooks for Rejections {
    fn promise_rejection_tracker(&self, promise: &JsObject<Promise>, operation: OperationType, _: &mut Context) {
        let mut unhandled = self.0.borrow_mut();
        match operation {
            OperationType::Reject => unhandled.push(promise.clone()),
            OperationType::Handle => unhandled.retain(|other| other != promise),
        }
    }
}
