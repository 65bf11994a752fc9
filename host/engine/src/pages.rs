//! Snapshots of a guest's state, as the pages in which it differs from a new instance's.
//!
//! A changed page is found by its hash, so that no second copy is needed to compare it with. The hash is not
//! cryptographic: a guest that made two pages collide would spoil only its own state.

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

const PAGE: usize = 4 << 10;
const MAX_COPIED: usize = 16 << 20;

/// A new instance's state.
pub(crate) struct InitialState {
    hashes: PageHashes,
    /// Each page is kept as its XOR with these, which leaves little to compress. Empty if the state is too large to copy.
    bytes: Vec<u8>,
}

impl InitialState {
    pub fn new(state: &[u8]) -> Self {
        Self { hashes: PageHashes::of(state), bytes: if state.len() <= MAX_COPIED { state.into() } else { Vec::new() } }
    }

    /// Turns a page into what is kept of it, or back.
    fn xor(&self, number: usize, page: &mut [u8]) {
        let initial = self.bytes.get(number * PAGE..).unwrap_or_default();
        page.iter_mut().zip(initial).for_each(|(byte, initial)| *byte ^= initial);
    }
}

/// The hash of each page of a state. The default stands for a new instance's.
#[derive(Default)]
pub(crate) struct PageHashes(Vec<u128>);

impl PageHashes {
    pub fn of(state: &[u8]) -> Self {
        Self(state.chunks(PAGE).map(xxh3_128).collect())
    }

    /// The pages of `state` that differ from those last seen. One that was not there then counts as a new instance's,
    /// or else as zeros.
    pub fn update(&mut self, state: &[u8], initial: &InitialState) -> PageChanges {
        let mut changes = PageChanges { length: state.len() as u64, numbers: Vec::new(), bytes: Vec::new() };
        self.0.extend(initial.hashes.0.iter().skip(self.0.len()));
        self.0.resize(state.len().div_ceil(PAGE), xxh3_128(&[0; PAGE]));
        for (number, (page, known)) in (0..).zip(state.chunks(PAGE).zip(&mut self.0)) {
            let hash = xxh3_128(page);
            if std::mem::replace(known, hash) != hash {
                let start = changes.bytes.len();
                changes.numbers.push(number);
                changes.bytes.extend_from_slice(page);
                initial.xor(number as usize, &mut changes.bytes[start..]);
            }
        }
        changes.bytes.resize(changes.numbers.len() * PAGE, 0);
        changes
    }
}

/// What has changed in a state, in the form in which it crosses from one process to another.
pub struct PageChanges {
    /// The bytes of the whole state.
    pub length: u64,
    /// Which pages have changed.
    pub numbers: Vec<u32>,
    /// Those pages, one after another.
    pub bytes: Vec<u8>,
}

impl PageChanges {
    /// Whether these are whole pages within a state of at most `max_length` bytes. A worker's may not be,
    /// nor a saved session's.
    pub fn is_sound(&self, max_length: usize) -> bool {
        self.length <= max_length as u64
            && self.numbers.len().checked_mul(PAGE) == Some(self.bytes.len())
            && self.numbers.iter().all(|&number| u64::from(number) * (PAGE as u64) < self.length)
    }

    fn pages(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.numbers.iter().copied().zip(self.bytes.chunks(PAGE))
    }
}

/// The pages in which a state differs from a new instance's. Clones share them.
#[derive(Clone, Default)]
pub struct Pages {
    length: usize,
    changed: BTreeMap<u32, Arc<[u8]>>,
}

impl Pages {
    /// Takes in later changes, which must be sound.
    pub fn apply(&mut self, changes: &PageChanges) {
        self.length = changes.length as usize;
        self.changed.split_off(&(self.length.div_ceil(PAGE) as u32));
        self.changed.extend(changes.pages().map(|(number, page)| (number, page.into())));
    }

    /// All of them, as changes to a new instance.
    pub fn to_changes(&self) -> PageChanges {
        let mut bytes = Vec::with_capacity(self.changed.len() * PAGE);
        self.changed.values().for_each(|page| bytes.extend_from_slice(page));
        PageChanges { length: self.length as u64, numbers: self.changed.keys().copied().collect(), bytes }
    }

    /// The whole state, given a new instance's: as it lies in one, and as it was noted.
    pub(crate) fn over(&self, fresh: &[u8], initial: &InitialState) -> Vec<u8> {
        let mut state = vec![0; self.length.next_multiple_of(PAGE)];
        let kept = fresh.len().min(self.length);
        state[..kept].copy_from_slice(&fresh[..kept]);
        for (&number, page) in &self.changed {
            let place = &mut state[number as usize * PAGE..][..PAGE];
            place.copy_from_slice(page);
            initial.xor(number as usize, place);
        }
        state.truncate(self.length);
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_series_of_changes_gives_back_the_state() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let initial: Vec<u8> = (0..random.usize(..3 * PAGE)).map(|_| random.u8(..)).collect();
            let (mut state, mut hashes, mut pages) = (initial.clone(), PageHashes::default(), Pages::default());
            let noted = InitialState::new(&initial);
            for _ in 0..8 {
                state.resize(if random.bool() { random.usize(..6 * PAGE) } else { state.len() }, 0);
                for _ in 0..random.usize(..3).min(state.len()) {
                    let address = random.usize(..state.len());
                    state[address] = random.u8(..2);
                }
                let changes = hashes.update(&state, &noted);
                assert!(changes.is_sound(state.len()), "seed {seed}");
                pages.apply(&changes);
                let mut received = Pages::default();
                received.apply(&pages.to_changes());
                assert!(received.over(&initial, &noted) == state, "seed {seed}");
            }
        }
    }

    #[test]
    fn only_changed_pages_are_copied() {
        let mut state = vec![7; 10 * PAGE];
        let (mut hashes, initial) = (PageHashes::default(), InitialState::new(&state));
        state[3 * PAGE] = 0;
        state.resize(20 * PAGE, 0);
        state[15 * PAGE + 1] = 1;
        assert_eq!(hashes.update(&state, &initial).numbers, [3, 15]);
        assert!(hashes.update(&state, &initial).numbers.is_empty());
    }

    #[test]
    fn changes_beyond_the_state_or_of_part_of_a_page_are_unsound() {
        let changes = |length: usize, number, size| PageChanges {
            length: length as u64,
            numbers: vec![number],
            bytes: vec![0; size],
        };
        assert!(changes(PAGE + 1, 1, PAGE).is_sound(2 * PAGE));
        assert!(!changes(PAGE, 1, PAGE).is_sound(2 * PAGE));
        assert!(!changes(PAGE, 0, PAGE - 1).is_sound(2 * PAGE));
        assert!(!changes(3 * PAGE, 0, PAGE).is_sound(2 * PAGE));
    }
}
