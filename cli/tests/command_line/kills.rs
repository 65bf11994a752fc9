//! A kill at every step of pausing and of resuming. A step is a system call that makes something last.

use std::os::unix::process::CommandExt;
use std::sync::{Arc, Mutex};
use std::{io, ptr};

use super::*;

/// Requests to `/before` need no approval, and the others do.
const PROGRAM: &str = "http_request('POST', url + '/before')\nwith open('log', 'a') as file: file.write('x')\n\
    http_get(url + '/approved')\nhttp_request('POST', url + '/after')\ndone = True";

const STEPS: &[libc::c_long] = &[
    libc::SYS_fsync,
    libc::SYS_fdatasync,
    libc::SYS_renameat2,
    libc::SYS_unlinkat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_renameat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_unlink,
];

/// Kills the command as its main thread is about to take step number `fatal`. Returns whether it got that far.
#[expect(clippy::zombie_processes, reason = "it is waited for as a tracee")]
fn kill_at(mut command: Command, fatal: usize) -> bool {
    let none = ptr::null_mut::<libc::c_void>;
    // SAFETY: the closure makes one system call, and the others are given only memory that outlives them.
    unsafe {
        command.pre_exec(move || match libc::ptrace(libc::PTRACE_TRACEME, 0, none(), none()) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        });
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let (id, mut status, mut steps, mut signal) = (child.id().cast_signed(), 0, 0, 0);
        libc::waitpid(id, &raw mut status, 0);
        libc::ptrace(libc::PTRACE_SETOPTIONS, id, none(), libc::PTRACE_O_TRACESYSGOOD as usize);
        while libc::WIFSTOPPED(status) {
            libc::ptrace(libc::PTRACE_SYSCALL, id, none(), signal as usize);
            libc::waitpid(id, &raw mut status, 0);
            signal = Some(libc::WSTOPSIG(status)).filter(|signal| signal & 0x80 == 0).unwrap_or(0);
            let mut call: libc::ptrace_syscall_info = std::mem::zeroed();
            libc::ptrace(libc::PTRACE_GET_SYSCALL_INFO, id, size_of_val(&call), &raw mut call);
            if call.op == libc::PTRACE_SYSCALL_INFO_ENTRY && STEPS.contains(&(call.u.entry.nr as libc::c_long)) {
                steps += 1;
                if steps > fatal {
                    libc::kill(id, libc::SIGKILL);
                }
            }
        }
        steps > fatal
    }
}

/// A folder, and a server of our own on loopback that notes the path of each POST.
struct World {
    folder: Folder,
    url: String,
    posts: Arc<Mutex<Vec<String>>>,
    _runtime: tokio::runtime::Runtime,
}

impl World {
    fn new() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, posts) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let kept = Arc::clone(&posts);
        let note = move |request: axum::extract::Request| async move {
            kept.lock().unwrap().extend((request.method() == "POST").then(|| request.uri().path().to_owned()));
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(note)).into_future());
        let folder = Folder::new();
        folder.write("work/log", "");
        let target = format!("[[http.targets]]\nurl = '{url}'\nmethods = ['GET', 'POST']");
        folder.write(
            "policy.toml",
            format!("state = 'state'\n[approval]\nhttp_get = 'ask'\nhttp_request = 'allow'\n{target}"),
        );
        Self { folder, url, posts, _runtime: runtime }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        self.folder.command(&[arguments, &["--policy", "policy.toml", "--write", "work", "--session", "talk"]].concat())
    }

    fn pause(&self) -> Command {
        self.command(&[
            "run",
            "-c",
            PROGRAM,
            "--var",
            &format!("url=\"{}\"", self.url),
            "--key",
            "k",
            "--suspend",
            "run",
        ])
    }

    fn resume(&self) -> Command {
        self.command(&["resume", "run", "--approve"])
    }

    /// Whether the command ends with `status`. If not, it must say that a kill has left an effect unknown.
    fn completes(&self, mut command: Command, status: i32) -> bool {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_unknown = output.status.code() == Some(6) && stderr.contains("never learnt the result");
        assert!(is_unknown || output.status.code() == Some(status), "{}: {stderr}", output.status);
        !is_unknown
    }

    fn check(&self, has_completed: bool) {
        let posts = self.posts.lock().unwrap().join(" ");
        assert!("/before /after".starts_with(&posts) && (!has_completed || posts.ends_with("/after")), "{posts}");
        assert_eq!(self.folder.read("work/log"), if has_completed { "x" } else { "" });
        assert_eq!(self.command(&["run", "-c", "done"]).output().unwrap().status.success(), has_completed);
    }
}

/// `attempt` says whether there was a kill, and whether the run came to its end all the same.
fn at_every_step(attempt: impl Fn(&World, usize) -> (bool, bool)) {
    let mut completed = 0;
    for step in 0.. {
        let world = World::new();
        let (was_killed, has_completed) = attempt(&world, step);
        world.check(has_completed);
        completed += usize::from(has_completed);
        if !was_killed {
            return assert!(has_completed && step > 10 && completed > step / 2, "{completed} of {step}");
        }
    }
}

#[test]
fn a_kill_while_pausing_repeats_nothing() {
    at_every_step(|world, step| {
        let was_killed = kill_at(world.pause(), step);
        (was_killed, world.completes(world.pause(), 7) && world.completes(world.resume(), 0))
    });
}

#[test]
fn a_kill_while_resuming_repeats_nothing_and_loses_nothing() {
    at_every_step(|world, step| {
        assert!(world.completes(world.pause(), 7));
        (kill_at(world.resume(), step), world.completes(world.resume(), 0))
    });
}
