//! The parent's decoder against messages that are cut short or damaged.

use fuelbox_engine::sandbox_abi::wit::{files, runs};
use fuelbox_worker::protocol::message::{Confinement, Decoded, FromWorker, Import, StopReason, decode};
use fuelbox_worker::protocol::wire::framed;

use crate::peak;

const MAX_SIZE: usize = 4096;

fn samples() -> Vec<Vec<u8>> {
    let text = || String::from("é text");
    let exception =
        runs::Exception { kind: text(), message: text(), traceback: text(), exit_code: Some(3), refusal: None };
    let messages = [
        FromWorker::Hello(text()),
        FromWorker::Ready(Confinement { enforced: vec![text(), text()], gaps: Vec::new() }),
        FromWorker::Call(7, Import::open(text().into(), files::Access::READ | files::Access::TRUNCATE, 0o666)),
        FromWorker::Call(7, Import::write_at(1, Some(2), vec![3; 40])),
        FromWorker::Call(7, Import::declare(vec![(text(), 1)], vec![(0, 1), (0, 2)])),
        FromWorker::Completed(7, runs::Completion::Raised(exception)),
        FromWorker::Call(7, Import::fail_row(text(), text())),
        FromWorker::Evaluated(7),
        FromWorker::Stopped(None, StopReason::Fault(text())),
    ];
    messages.iter().map(framed).collect()
}

#[test]
fn a_message_is_whole_only_with_its_last_byte() {
    for frame in samples() {
        assert!(matches!(decode(&frame, MAX_SIZE), Ok(Decoded::Complete(message, _)) if framed(&message) == frame));
        for cut in 0..frame.len() {
            assert!(
                matches!(decode(&frame[..cut], MAX_SIZE), Ok(Decoded::Incomplete(more)) if cut + more <= frame.len())
            );
        }
    }
}

#[test]
fn a_damaged_message_is_refused_or_means_exactly_what_it_says() {
    let (mut random, samples, mut accepted) = (fastrand::Rng::with_seed(1), samples(), 0);
    for _ in 0..20_000 {
        let mut frame = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..frame.len());
            frame[at] = [0, 1, 0xff, random.u8(..)][random.usize(..4)];
        }
        let (decoded, held) = peak::during(|| decode(&frame, MAX_SIZE));
        assert!(held <= MAX_SIZE);
        if let Ok(Decoded::Complete(message, length)) = decoded {
            assert_eq!(framed(&message), frame[..length]);
            accepted += 1;
        }
    }
    assert!((1000..19_000).contains(&accepted), "{accepted}");
}

#[test]
fn a_small_message_cannot_decode_to_a_large_value() {
    let frame = framed(&FromWorker::Ready(Confinement { enforced: vec![String::new(); 400], gaps: Vec::new() }));
    assert!(frame.len() < MAX_SIZE && decode(&frame, MAX_SIZE).is_err() && decode(&frame, 4 * MAX_SIZE).is_ok());
}
