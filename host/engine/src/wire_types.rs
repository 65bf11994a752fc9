//! The types of the WIT file, as [`Wire`] encodes them.

use super::wire::{Malformed, Reader, Wire, records, variants};
use super::wit::{console, files, profiler, runs, tools};

records! {
    files::Metadata { kind, size, modified, mode, writable }
    files::Entry { name, kind }
    tools::Tool { name, description, parameters, awaited }
    tools::Answer { ticket, outcome }
    runs::Limits { memory, nesting, recursion, result_size }
    runs::Expression { source, code, functions, provided, syntax, action, limits }
    runs::Program {
        source, file_name, inputs, arguments, environment, working_directory, tools, in_session, internal, profiled, limits
    }
    runs::Success { value, repr }
    runs::Exception { kind, message, traceback, exit_code, refusal }
}

variants! {
    console::Channel { Stdout, Stderr }
    profiler::Phase { Calibration, StartUp, Compile, Run, Finish }
    profiler::Event { Call, Line, Leave, Resume, Suspend, Pause, Proceed, LeaveCallee }
    runs::Syntax { Basic, Formula, Definitions }
    runs::Action { Evaluate, Profile, Compile }
    files::Failure { Refused(reason), Errno(number) }
    files::EntryKind { File, Directory, Link, Other }
    files::Forbidden { Process, Link, SpecialFile, FileAttributes }
    tools::Failure { Refused(reason), Invalid(reason), Failed(reason), TimedOut(reason) }
    runs::Completion { Returned(success), Raised(exception), Disallowed(reason) }
}

const ACCESS: [files::Access; 5] = {
    use files::Access;
    [Access::READ, Access::WRITE, Access::CREATE, Access::EXCLUSIVE, Access::TRUNCATE]
};

impl Wire for files::Access {
    fn put(&self, out: &mut Vec<u8>) {
        ACCESS.iter().for_each(|&flag| self.contains(flag).put(out));
    }

    fn take(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        ACCESS.iter().try_fold(Self::empty(), |flags, &flag| Ok(if bool::take(reader)? { flags | flag } else { flags }))
    }
}
