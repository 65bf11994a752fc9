// fuelbox: a sandbox for the Python that AI agents write. The manual is docs/c.md.
//
// Errors.    A function that returns `fuelbox_error *` gives NULL on success. On failure its result is set to NULL.
// Ownership. Free each handle once, with its own function, when no other call is using it. The order does not matter,
//            and freeing NULL does nothing. A returned string belongs to the handle that it came from.
// Strings.   They are UTF-8 and end with NUL. Arguments are copied. NULL is an error, except where it is allowed below.
// Threads.   Any thread may use any handle, and several may at once, except to change a `fuelbox_config`.

#ifndef FUELBOX_H
#define FUELBOX_H

// Generated from bindings/c/src. Do not edit.

#include <stdbool.h>
#include <stddef.h>

// What an approver returns if its answer will come later.
#define FUELBOX_PENDING 1346719300

// Who has to act on an error. More may be added.
typedef enum fuelbox_error_code {
    // There is no error.
    FUELBOX_ERROR_CODE_NONE = 0,
    // The policy cannot be read or applied.
    FUELBOX_ERROR_CODE_POLICY = 1,
    // An argument is NULL, malformed or in use.
    FUELBOX_ERROR_CODE_INPUT = 2,
    // A change set no longer fits the files.
    FUELBOX_ERROR_CODE_CONFLICT = 3,
    // A fault of fuelbox itself, or of the machine.
    FUELBOX_ERROR_CODE_INTERNAL = 4,
} fuelbox_error_code;

// How a run ended. The numbers are the command's exit statuses, and more may be added.
typedef enum fuelbox_status {
    // It succeeded, and its writes are committed.
    FUELBOX_STATUS_OK = 0,
    // The code raised an exception.
    FUELBOX_STATUS_ERROR = 1,
    // The policy refused something, and the code did not catch the refusal.
    FUELBOX_STATUS_BLOCKED = 3,
    // The budget ran out.
    FUELBOX_STATUS_LIMIT = 4,
    // Its writes could not be committed, or its key does not fit.
    FUELBOX_STATUS_CONFLICT = 6,
    // It waits for an approver or a tool, and can be resumed.
    FUELBOX_STATUS_SUSPENDED = 7,
    // It was cancelled.
    FUELBOX_STATUS_CANCELLED = 130,
} fuelbox_status;

// Stops the runs that it is given to, whether they are computing or waiting.
typedef struct fuelbox_cancellation fuelbox_cancellation;

// A policy, with tools, an approver and options. Any number of sandboxes can be made from it.
typedef struct fuelbox_config fuelbox_config;

// A saved session.
typedef struct fuelbox_dump fuelbox_dump;

// The app's mistake or fuelbox's own fault. Nothing that sandboxed code does is an error: that is an outcome.
typedef struct fuelbox_error fuelbox_error;

// What came of a run, whether it succeeded or not.
typedef struct fuelbox_outcome fuelbox_outcome;

// Runs code under one policy, each time in a fresh instance of the interpreter.
typedef struct fuelbox_sandbox fuelbox_sandbox;

// Keeps variables from one run to the next. A run that hits a limit or is cancelled leaves them as they were.
typedef struct fuelbox_session fuelbox_session;

// One call of a tool. It belongs to fuelbox, and lasts until the callback returns.
typedef struct fuelbox_tool_call fuelbox_tool_call;

// Carries out a call, and answers with `fuelbox_tool_call_return` or `fuelbox_tool_call_fail` before it returns.
//
// It runs on a thread of fuelbox's own, perhaps on several at once. It may block, but must not throw or `longjmp`.
typedef void (*fuelbox_tool_callback)(void *user_data, struct fuelbox_tool_call *call);

// Says that `user_data` will not be used again. It is called exactly once, on any thread.
//
// A callback that overruns its timeout, or whose run is cancelled, is abandoned and goes on running. So the data must
// live until this is called, which may be after the config, its sandboxes and their sessions have all been freed.
typedef void (*fuelbox_release_callback)(void *user_data);

// Returns 1 to approve, or `FUELBOX_PENDING` to suspend the run. Anything else refuses. It runs as a tool's callback
// does.
//
// `question` lasts until it returns. It is a JSON object with `name`, `arguments`, `protected` and `text`, which
// says all of that in one line that is safe to show.
typedef int (*fuelbox_approver_callback)(void *user_data, const char *question);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Who has to act on the error. `FUELBOX_ERROR_CODE_NONE` for NULL.
enum fuelbox_error_code fuelbox_error_kind(const struct fuelbox_error *error);

// The cause, for people to read. NULL for NULL.
const char *fuelbox_error_message(const struct fuelbox_error *error);

// Frees an error.
void fuelbox_error_free(struct fuelbox_error *error);

// Starts from a policy in TOML, whose paths are relative to the working directory. "" is the default policy.
struct fuelbox_error *fuelbox_config_new(const char *policy, struct fuelbox_config **result);

// Starts from a policy file. Its paths are relative to the file, and no mount will reach the file itself.
struct fuelbox_error *fuelbox_config_load(const char *path, struct fuelbox_config **result);

// Changes the options named in a JSON object: `jit`, `pooled`, `cache_directory`, `isolate` and `worker`.
struct fuelbox_error *fuelbox_config_set_options(struct fuelbox_config *config, const char *options);

// Lets programs call a tool. `definition` is a JSON object with its `name` and the JSON Schema of its `parameters`,
// and optionally a `description`, the schema of what it `returns`, and whether it is `read_only`.
//
// `user_data` is released even if this fails. `release` may be NULL if the data lasts as long as the process.
struct fuelbox_error *fuelbox_config_add_tool(struct fuelbox_config *config,
                                              const char *definition,
                                              fuelbox_tool_callback callback,
                                              void *user_data,
                                              fuelbox_release_callback release);

// Sets who is asked about what the policy marks "ask". Without an approver, the answer is no.
//
// `user_data` and `release` are as for a tool.
struct fuelbox_error *fuelbox_config_set_approver(struct fuelbox_config *config,
                                                  fuelbox_approver_callback callback,
                                                  void *user_data,
                                                  fuelbox_release_callback release);

// Frees a config. The sandboxes made from it go on working.
void fuelbox_config_free(struct fuelbox_config *config);

// The library's version, such as "0.1.0". The string lasts as long as the process.
const char *fuelbox_version(void);

// Checks the policy and opens its mounts. Later changes to the config do not reach this sandbox.
struct fuelbox_error *fuelbox_sandbox_new(const struct fuelbox_config *config, struct fuelbox_sandbox **result);

// Loads the interpreter now rather than in the first run. The first time on a machine, this compiles it.
struct fuelbox_error *fuelbox_sandbox_warm_up(const struct fuelbox_sandbox *sandbox);

// Python stubs of the tools that code may call, for a prompt. NULL for NULL.
const char *fuelbox_sandbox_tool_stubs(const struct fuelbox_sandbox *sandbox);

// Runs a program, and waits for it. Its writes reach the mounts only if it succeeds.
//
// `options` is NULL, or a JSON object with any of `inputs`, `stdin`, `arguments`, `file_name`, `key` and `caller`.
// `cancellation` may be NULL.
struct fuelbox_error *fuelbox_sandbox_run(const struct fuelbox_sandbox *sandbox,
                                          const char *code,
                                          const char *options,
                                          const struct fuelbox_cancellation *cancellation,
                                          struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_run`, for one expression. Syntax beyond the allowlist is refused, and it has no files or tools.
struct fuelbox_error *fuelbox_sandbox_eval(const struct fuelbox_sandbox *sandbox,
                                           const char *code,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

// Frees a sandbox, without waiting for abandoned callbacks. Its sessions go on working.
void fuelbox_sandbox_free(struct fuelbox_sandbox *sandbox);

// Starts a session.
struct fuelbox_error *fuelbox_session_new(const struct fuelbox_sandbox *sandbox, struct fuelbox_session **result);

// Like `fuelbox_sandbox_run`, with the variables of the runs before. It fails during another run.
struct fuelbox_error *fuelbox_session_run(struct fuelbox_session *session,
                                          const char *code,
                                          const char *options,
                                          const struct fuelbox_cancellation *cancellation,
                                          struct fuelbox_outcome **result);

// Makes a second session with this one's state. From now on each has its own variables, files, keys and entropy.
struct fuelbox_error *fuelbox_session_fork(struct fuelbox_session *session, struct fuelbox_session **result);

// Frees a session and its variables.
void fuelbox_session_free(struct fuelbox_session *session);

// Saves a session's variables, `/tmp`, pending change set and spent budget.
struct fuelbox_error *fuelbox_session_dump(struct fuelbox_session *session, struct fuelbox_dump **result);

// What to give `fuelbox_sandbox_load`. NULL for NULL. `length`, unless it is NULL, gets the number of bytes.
const void *fuelbox_dump_bytes(const struct fuelbox_dump *dump, size_t *length);

// A JSON array that names the variables which another release of fuelbox would not get whole. NULL for NULL.
const char *fuelbox_dump_unportable(const struct fuelbox_dump *dump);

// Frees a saved session.
void fuelbox_dump_free(struct fuelbox_dump *dump);

// Goes on with a saved session. The bytes are not trusted, and this sandbox's policy applies.
struct fuelbox_error *fuelbox_sandbox_load(const struct fuelbox_sandbox *sandbox,
                                           const void *saved,
                                           size_t length,
                                           struct fuelbox_session **result);

// Goes on with a suspended run, from the call at which it stopped. However often that is done, each effect happens once.
//
// `answer` is a JSON object. Its `value` is `true` or `false` for an approval, or else the tool's result. In its
// place, `error` is the message of the tool's failure. `cancellation` may be NULL.
struct fuelbox_error *fuelbox_sandbox_resume(const struct fuelbox_sandbox *sandbox,
                                             const void *suspended,
                                             size_t length,
                                             const char *answer,
                                             const struct fuelbox_cancellation *cancellation,
                                             struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_resume`, for the run of a session. This session becomes that one, so it must be new, or have
// done nothing since it suspended the run.
struct fuelbox_error *fuelbox_session_resume(struct fuelbox_session *session,
                                             const void *suspended,
                                             size_t length,
                                             const char *answer,
                                             const struct fuelbox_cancellation *cancellation,
                                             struct fuelbox_outcome **result);

// How the run ended. `FUELBOX_STATUS_ERROR` for NULL.
enum fuelbox_status fuelbox_outcome_status(const struct fuelbox_outcome *outcome);

// The value of the last expression, in JSON. NULL if there is none.
const char *fuelbox_outcome_value(const struct fuelbox_outcome *outcome);

// Why the run did not succeed: a traceback, or one line that names the rule or limit. NULL if it did.
const char *fuelbox_outcome_problem(const struct fuelbox_outcome *outcome);

// The whole outcome, as the command's `--json` prints it. NULL for NULL.
const char *fuelbox_outcome_json(const struct fuelbox_outcome *outcome);

// The exact bytes that the code printed, which need not be UTF-8, and then a NUL. NULL for NULL.
//
// `length`, unless it is NULL, gets their number.
const char *fuelbox_outcome_stdout(const struct fuelbox_outcome *outcome, size_t *length);

// What to give `fuelbox_sandbox_resume`. NULL unless the run is suspended; its JSON then says what it is `waiting` for.
//
// `length`, unless it is NULL, gets the number of bytes.
const void *fuelbox_outcome_suspended(const struct fuelbox_outcome *outcome, size_t *length);

// Frees an outcome.
void fuelbox_outcome_free(struct fuelbox_outcome *outcome);

// Makes a cancellation that has not happened yet.
struct fuelbox_error *fuelbox_cancellation_new(struct fuelbox_cancellation **result);

// Stops its runs in progress, and any that start later. It does not wait, and is not for signal handlers.
struct fuelbox_error *fuelbox_cancellation_cancel(struct fuelbox_cancellation *cancellation);

// Frees a cancellation.
void fuelbox_cancellation_free(struct fuelbox_cancellation *cancellation);

// The arguments by name, as a JSON object that fits the tool's schema. NULL for NULL.
const char *fuelbox_tool_call_arguments(const struct fuelbox_tool_call *call);

// For a service that takes one. A run that is retried under its key gives this call the same one. NULL for NULL.
const char *fuelbox_tool_call_idempotency_key(const struct fuelbox_tool_call *call);

// Whether nobody waits for the answer any more, so that a slow tool can give up. True for NULL.
bool fuelbox_tool_call_is_abandoned(const struct fuelbox_tool_call *call);

// Answers with a value in JSON. A call takes one answer. One that gets none fails, with its effect unknown.
struct fuelbox_error *fuelbox_tool_call_return(struct fuelbox_tool_call *call, const char *value);

// Says that the result will come later. The run is suspended, and `fuelbox_sandbox_resume` gives it the result.
struct fuelbox_error *fuelbox_tool_call_pending(struct fuelbox_tool_call *call);

// Answers by raising `ToolError(message)` in the code.
//
// Set `uncertain` if the effect may have happened all the same: a retried run then reports the call and stops.
struct fuelbox_error *fuelbox_tool_call_fail(struct fuelbox_tool_call *call, const char *message, bool uncertain);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FUELBOX_H */
