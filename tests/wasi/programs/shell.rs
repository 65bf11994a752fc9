//! Runs each argument as a command, such as `write a.txt some text`. The first to fail ends the program with status 1.

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::io::{self, Write};
use std::net::{TcpListener, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{env, fs, process, thread};

unsafe extern "C" {
    fn getentropy(buffer: *mut u8, length: usize) -> i32;
}

fn main() {
    for line in env::args().skip(1) {
        let (command, rest) = split(&line);
        if let Err(error) = run(command, rest).and_then(|()| io::stdout().flush()) {
            eprintln!("{command}: {error}");
            process::exit(1);
        }
    }
}

fn split(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

fn run(command: &str, rest: &str) -> io::Result<()> {
    let (first, second) = split(rest);
    let number = || rest.parse::<u64>().map_err(io::Error::other);
    match command {
        "cat" => io::stdout().write_all(&fs::read(rest)?)?,
        "write" => fs::write(first, second)?,
        "append" => fs::File::options().append(true).create(true).open(first)?.write_all(second.as_bytes())?,
        "fill" => fill(first, second.parse().map_err(io::Error::other)?)?,
        "ls" => {
            for entry in fs::read_dir(rest)? {
                println!("{}", entry?.file_name().display());
            }
        }
        "mkdir" => fs::create_dir(rest)?,
        "rm" => fs::remove_file(rest)?,
        "rmdir" => fs::remove_dir(rest)?,
        "mv" => fs::rename(first, second)?,
        "stat" => {
            let found = fs::metadata(rest)?;
            println!("{} {}", if found.is_dir() { "folder" } else { "file" }, found.len());
        }
        "readlink" => println!("{}", fs::read_link(rest)?.display()),
        "link" => fs::hard_link(first, second)?,
        // Its replacement for WASI is not stable.
        #[allow(deprecated)]
        "symlink" => fs::soft_link(first, second)?,
        "echo" => println!("{rest}"),
        "warn" => eprintln!("{rest}"),
        "stdin" => _ = io::copy(&mut io::stdin(), &mut io::stdout())?,
        "args" => env::args().for_each(|argument| println!("{argument}")),
        "env" => env::vars().for_each(|(name, value)| println!("{name}={value}")),
        "now" => println!("{}", SystemTime::now().duration_since(UNIX_EPOCH).map_err(io::Error::other)?.as_secs_f64()),
        "sleep" => {
            let started = Instant::now();
            thread::sleep(Duration::from_millis(number()?));
            println!("{}", started.elapsed().as_millis());
        }
        "random" => println!("{:016x} {:016x}", RandomState::new().hash_one(0), system_random()?),
        "alloc" => _ = black_box(vec![1u8; (number()? << 20) as usize]).leak(),
        "spin" => loop {
            black_box(());
        },
        "flood" => loop {
            println!("{:x<1023}", "");
        },
        "socket" => {
            println!("tcp: {}", refusal(TcpListener::bind("127.0.0.1:0")));
            println!("udp: {}", refusal(UdpSocket::bind("127.0.0.1:0")));
            println!("lookup: {}", refusal(("localhost", 0).to_socket_addrs()));
        }
        "panic" => give_up(),
        "recurse" => recurse(),
        "exit" => process::exit(number()? as i32),
        _ => return Err(io::Error::other("no such command")),
    }
    Ok(())
}

fn fill(path: &str, kibibytes: usize) -> io::Result<()> {
    let mut file = fs::File::create(path)?;
    (0..kibibytes).try_for_each(|_| file.write_all(&[b'x'; 1024]))
}

fn system_random() -> io::Result<u64> {
    let mut bytes = [0; 8];
    // SAFETY: the buffer has that length.
    match unsafe { getentropy(bytes.as_mut_ptr(), bytes.len()) } {
        0 => Ok(u64::from_le_bytes(bytes)),
        _ => Err(io::Error::last_os_error()),
    }
}

fn refusal<T>(result: io::Result<T>) -> String {
    result.map_or_else(|error| error.to_string(), |_| "granted".to_owned())
}

// These two are never inlined, so that a backtrace names them.
#[inline(never)]
fn give_up() {
    panic!("asked to panic");
}

/// It keeps nothing in memory, so the engine's stack runs out before the program's own does.
#[inline(never)]
fn recurse() {
    static DEEPER: bool = true;
    // SAFETY: it is a static. The reads are volatile so that the recursion does not become a loop.
    let deeper = || unsafe { (&raw const DEEPER).read_volatile() };
    if deeper() {
        recurse();
        deeper();
    }
}
