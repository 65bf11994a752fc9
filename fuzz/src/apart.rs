//! Checks each input in another process, which a limit can end as a trap ends an instance.
//!
//! Natively there is no fuel, and the interpreter is a set of statics that nothing resets. So a template process
//! prepares it once and forks workers. A worker hands its coverage counters back through shared memory. An input
//! that meets a limit is no fault, and stays out of the corpus, so that the fuzzer does not breed slow ones.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::panic::PanicHookInfo;
use std::sync::{Mutex, OnceLock};
use std::{env, fs, panic, process, ptr, slice, thread};

use libfuzzer_sys::Corpus;

/// How much a worker's heap may grow for one input.
pub const MEMORY: usize = 32 << 20;
/// The processor time for one input. A busy machine does not shorten it.
const MICROSECONDS: i64 = 400_000;
/// More than the runtime's own guard lets it use.
pub const STACK: usize = 1 << 30;

// A worker's exit statuses, and the first byte of each answer. A sanitiser exits with 1.
const PASSED: u8 = 0;
const FAILED: u8 = 1;
const AT_LIMIT: u8 = 4;
const PANICKED: u8 = 5;
const ORPHANED: u8 = 6;

/// The verdict, then a number that tells one kind of fault from another.
type Answer = [u8; 9];

/// How many inputs a worker checks, unless a limit or a fault ends it first.
#[derive(Clone, Copy)]
pub enum Worker {
    /// For an input that may leave the interpreter in any state.
    Fresh = 1,
    /// Much quicker, for a check that leaves little behind.
    Reused = 10_000,
}

struct Link {
    socket: UnixStream,
    counters: Mutex<&'static mut [u8]>,
}

static LINK: OnceLock<Link> = OnceLock::new();

/// Call it from a target's `init`, before libFuzzer has threads or signal handlers that a worker would inherit.
pub fn start(worker: Worker, prepare: fn(), check: fn(&[u8])) {
    let (ours, theirs) = UnixStream::pair().expect("a socket pair opens");
    let counters = Mutex::new(shared(own_counters().len()));
    if fork() != 0 {
        LINK.get_or_init(|| Link { socket: ours, counters });
        return;
    }
    drop(ours);
    let link = LINK.get_or_init(|| Link { socket: theirs, counters });
    let template = thread::Builder::new().stack_size(STACK).spawn(move || {
        prepare();
        panic::set_hook(Box::new(report_panic));
        link.breed(worker, check);
    });
    _ = template.expect("a thread starts").join();
    exit(FAILED)
}

/// Has a worker check the input, and panics at a fault.
pub fn check(input: &[u8]) -> Corpus {
    let Link { socket, counters } = LINK.get().expect("`start` was called");
    let (mut socket, mut answer) = (socket, Answer::default());
    // The worker counts on from here, so that what this process did with the input is not lost.
    counters.lock().unwrap().copy_from_slice(own_counters());
    let sent = socket.write_all(&[&input.len().to_le_bytes(), input].concat());
    sent.and_then(|()| socket.read_exact(&mut answer)).expect("the template process lives");
    match answer {
        [PASSED, ..] => {
            own_counters().copy_from_slice(&counters.lock().unwrap());
            return Corpus::Keep;
        }
        [AT_LIMIT, ..] => {}
        [_, kind @ ..] => match env::var("FUZZ_FAULTS") {
            Ok(folder) => keep_shortest(&format!("{folder}/{}", hex::encode(kind)), input),
            Err(_) => panic!("the worker met the fault above"),
        },
    }
    Corpus::Reject
}

fn keep_shortest(path: &str, input: &[u8]) {
    if !fs::read(path).is_ok_and(|known| known.len() <= input.len()) {
        fs::write(path, input).expect("FUZZ_FAULTS names a folder");
    }
}

/// Ends a worker whose input has met a limit.
pub fn stop_at_limit() -> ! {
    exit(AT_LIMIT)
}

impl Link {
    /// Keeps one worker alive, and answers for those that cannot.
    fn breed(&self, worker: Worker, check: fn(&[u8])) {
        loop {
            let child = fork();
            if child == 0 {
                (0..worker as u32).for_each(|_| self.serve(check));
                exit(PASSED);
            }
            let mut status = 0;
            // SAFETY: the pointer is to a local.
            unsafe { libc::waitpid(child, &raw mut status, 0) };
            match libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status) as u8) {
                Some(PASSED | PANICKED) => {}
                Some(ORPHANED) => return,
                Some(AT_LIMIT) => self.answer(AT_LIMIT, 0),
                None if libc::WTERMSIG(status) == libc::SIGPROF => self.answer(AT_LIMIT, 0),
                _ => self.answer(FAILED, child as u64),
            }
        }
    }

    fn serve(&self, check: fn(&[u8])) {
        let receive = |bytes: &mut [u8]| (&self.socket).read_exact(bytes).unwrap_or_else(|_| exit(ORPHANED));
        let mut length = [0; size_of::<usize>()];
        receive(&mut length);
        let mut input = vec![0; usize::from_le_bytes(length)];
        receive(&mut input);
        own_counters().copy_from_slice(&self.counters.lock().unwrap());
        crate::memory::allow(MEMORY);
        set_timer(MICROSECONDS);
        check(&input);
        set_timer(0);
        self.counters.lock().unwrap().copy_from_slice(own_counters());
        self.answer(PASSED, 0);
    }

    fn answer(&self, verdict: u8, kind: u64) {
        (&self.socket).write_all(&[&[verdict][..], &kind.to_le_bytes()].concat()).unwrap_or_else(|_| exit(ORPHANED));
    }
}

fn report_panic(panic: &PanicHookInfo<'_>) {
    set_timer(0);
    let message = panic.payload_as_str().unwrap_or_default();
    // The guest takes this for the memory limit too.
    if message.ends_with("capacity overflow") {
        stop_at_limit();
    }
    crate::memory::allow(usize::MAX / 2);
    eprintln!("{panic}\n{}", std::backtrace::Backtrace::capture());
    let words: String = message.chars().take(40).filter(char::is_ascii_alphabetic).collect();
    let kind = BuildHasherDefault::<DefaultHasher>::new().hash_one((panic.location(), words));
    LINK.get().map_or_else(|| process::abort(), |link| link.answer(FAILED, kind));
    exit(PANICKED)
}

/// The report of a sanitiser takes longer than any input may.
#[unsafe(no_mangle)]
extern "C" fn __asan_on_error() {
    set_timer(0);
}

/// When it runs out, `SIGPROF` ends the process. Zero stops it.
fn set_timer(microseconds: i64) {
    let time = |microseconds| libc::timeval { tv_sec: 0, tv_usec: microseconds };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(microseconds) };
    // SAFETY: the pointer is to a local.
    unsafe { libc::setitimer(libc::ITIMER_PROF, &raw const timer, ptr::null_mut()) };
}

fn fork() -> libc::pid_t {
    unsafe extern "C" {
        // A sanitiser's handlers for `fork` take longer than most inputs.
        fn _Fork() -> libc::pid_t;
    }
    // SAFETY: any other thread is waiting in `join`, and holds no lock.
    let child = unsafe { _Fork() };
    assert!(child >= 0, "cannot fork");
    child
}

fn exit(status: u8) -> ! {
    // SAFETY: it has no precondition.
    unsafe { libc::_exit(status.into()) }
}

fn shared(length: usize) -> &'static mut [u8] {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new and is never undone. The socket makes the processes take turns with it.
    unsafe {
        let start = libc::mmap(ptr::null_mut(), length, access, kind, -1, 0);
        assert!(start != libc::MAP_FAILED, "cannot map the counters");
        slice::from_raw_parts_mut(start.cast(), length)
    }
}

/// The section in which the compiler counts how often each edge is taken.
fn own_counters() -> &'static mut [u8] {
    unsafe extern "C" {
        static mut __start___sancov_cntrs: u8;
        static mut __stop___sancov_cntrs: u8;
    }
    let (start, stop) = (&raw mut __start___sancov_cntrs, &raw mut __stop___sancov_cntrs);
    // SAFETY: the linker puts these symbols at the ends of the section, and each caller uses it for one copy.
    unsafe { slice::from_raw_parts_mut(start, stop.addr() - start.addr()) }
}
