//! A bound on what each subject has under way, so that none can crowd out the others.

use std::collections::HashMap;
use std::sync::Mutex;

use super::lock;
use super::sessions::Subject;

pub struct Quota {
    most: usize,
    taken: Mutex<HashMap<Subject, usize>>,
}

/// One share of a [`Quota`], until it is dropped.
pub struct Share<'a> {
    quota: &'a Quota,
    subject: Subject,
}

impl Quota {
    pub fn new(most: usize) -> Self {
        Self { most, taken: Mutex::default() }
    }

    pub fn take(&self, subject: &Subject) -> Option<Share<'_>> {
        let mut taken = lock(&self.taken);
        let count = taken.entry(subject.clone()).or_default();
        (*count < self.most).then(|| {
            *count += 1;
            Share { quota: self, subject: subject.clone() }
        })
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut taken = lock(&self.quota.taken);
        match taken.get_mut(&self.subject) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = taken.remove(&self.subject),
        }
    }
}
