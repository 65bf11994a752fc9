//! The names of the tools, and of the argument that they share.

pub const RUN_PYTHON: &str = "run_python";
pub const EVALUATE: &str = "evaluate";
pub const READ_FILE: &str = "read_file";
pub const WRITE_FILE: &str = "write_file";
pub const PENDING_DIFF: &str = "pending_diff";
pub const DESCRIBE: &str = "describe";
pub const TOOLS: [&str; 6] = [RUN_PYTHON, EVALUATE, READ_FILE, WRITE_FILE, PENDING_DIFF, DESCRIBE];

/// The argument that names a session, where the transport does not.
pub const SESSION: &str = "session";
