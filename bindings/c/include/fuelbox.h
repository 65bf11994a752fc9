// fuelbox: a sandbox for the Python that AI agents write. The manual is docs/c.md.
//
// Errors.    A function that returns `fuelbox_error *` gives NULL on success. On failure its result is set to NULL.
// Ownership. Free each handle once, with its own function, when no other call is using it. The order does not matter,
//            and freeing NULL does nothing. A returned string belongs to the handle that it came from.
// Strings.   They are UTF-8 and end with NUL. Arguments are copied. NULL is an error, except where it is allowed below.
// Threads.   Any thread may use any handle, and several may at once, except to change a config or a request.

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

// One of the two output streams.
typedef enum fuelbox_channel {
    // `sys.stdout`
    FUELBOX_CHANNEL_STDOUT = 1,
    // `sys.stderr`
    FUELBOX_CHANNEL_STDERR = 2,
} fuelbox_channel;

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

// A change set as it was when it was fetched, so that what is applied is exactly what its diff showed.
typedef struct fuelbox_change_set fuelbox_change_set;

// A policy, with tools, an approver and options. Any number of sandboxes can be made from it.
typedef struct fuelbox_config fuelbox_config;

// A saved session.
typedef struct fuelbox_dump fuelbox_dump;

// The app's mistake or fuelbox's own fault. Nothing that sandboxed code does is an error: that is an outcome.
typedef struct fuelbox_error fuelbox_error;

// A WASI program: a preview 1 module, or a 0.2 command component. Any number of sandboxes and threads may run it.
typedef struct fuelbox_module fuelbox_module;

// What came of a run, whether it succeeded or not.
typedef struct fuelbox_outcome fuelbox_outcome;

// Code or a resumption, with an output callback, tools or an approver of its own. It can be run any number of times.
typedef struct fuelbox_request fuelbox_request;

// Runs code under one policy, each time in a fresh instance of the interpreter.
typedef struct fuelbox_sandbox fuelbox_sandbox;

// Keeps variables from one run to the next. A run that hits a limit or is cancelled leaves them as they were.
typedef struct fuelbox_session fuelbox_session;

// A string that a function has made for its caller.
typedef struct fuelbox_text fuelbox_text;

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

// Takes a piece of output, and returns true to go on. False cancels the run, and the callback is not called again.
//
// It runs on the thread and the stack that called fuelbox, and the run waits for it. It must not throw or `longjmp`.
// The bytes last until it returns, and a NUL follows them. They may end in the middle of a character.
typedef bool (*fuelbox_output_callback)(void *user_data, enum fuelbox_channel channel, const char *bytes, size_t length);

// Is told of each step as it begins, in a word such as "compiling". It runs on the thread that called fuelbox.
typedef void (*fuelbox_progress_callback)(void *user_data, const char *step);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Who has to act on the error. `FUELBOX_ERROR_CODE_NONE` for NULL.
enum fuelbox_error_code fuelbox_error_kind(const struct fuelbox_error *error);

// The cause, for people to read. NULL for NULL.
const char *fuelbox_error_message(const struct fuelbox_error *error);

// Frees an error.
void fuelbox_error_free(struct fuelbox_error *error);

// Its bytes, and then a NUL. NULL for NULL. `length`, unless it is NULL, gets their number.
const char *fuelbox_text_string(const struct fuelbox_text *text, size_t *length);

// Frees a text.
void fuelbox_text_free(struct fuelbox_text *text);

// Starts from a policy in TOML, whose paths are relative to the working directory. "" is the default policy.
struct fuelbox_error *fuelbox_config_new(const char *policy, struct fuelbox_config **result);

// Starts from a policy file. Its paths are relative to the file, and no mount will reach the file itself.
struct fuelbox_error *fuelbox_config_load(const char *path, struct fuelbox_config **result);

// Changes the options named in a JSON object: `runtime`, `jit`, `pooled`, `cache_directory`, `isolate` and `worker`.
struct fuelbox_error *fuelbox_config_set_options(struct fuelbox_config *config, const char *options);

// Lets programs call a tool. `definition` is a JSON object with its `name` and the JSON Schema of its `parameters`,
// and optionally a `description`, the schema of what it `returns`, its `timeout`, whether it is `read_only`, and
// whether to `ask` the approver before each call.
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

// The sandbox in words, for a model: its modules, folders, limits and tools. NULL for NULL.
const char *fuelbox_sandbox_prompt(const struct fuelbox_sandbox *sandbox);

// Gives what `fuelbox_sandbox_prompt` does, with the request's own tools added. Nothing else of the request counts.
struct fuelbox_error *fuelbox_sandbox_request_prompt(const struct fuelbox_sandbox *sandbox,
                                                     const struct fuelbox_request *request,
                                                     struct fuelbox_text **result);

// Runs a program, and waits for it. Its writes reach the mounts only if it succeeds.
//
// `options` is NULL, or a JSON object with any of `inputs`, `stdin`, `arguments`, `file_name`, `key`, `caller` and
// `limits`, which can only lower the policy's. `cancellation` may be NULL.
struct fuelbox_error *fuelbox_sandbox_run(const struct fuelbox_sandbox *sandbox,
                                          const char *code,
                                          const char *options,
                                          const struct fuelbox_cancellation *cancellation,
                                          struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_run`, for one expression. Syntax beyond the allowlist is refused, and it has no files. It can
// call only the read-only tools that the policy's `functions` name.
struct fuelbox_error *fuelbox_sandbox_eval(const struct fuelbox_sandbox *sandbox,
                                           const char *code,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_run`, for a request.
struct fuelbox_error *fuelbox_sandbox_run_request(const struct fuelbox_sandbox *sandbox,
                                                  const struct fuelbox_request *request,
                                                  const struct fuelbox_cancellation *cancellation,
                                                  struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_eval`, for a request.
struct fuelbox_error *fuelbox_sandbox_eval_request(const struct fuelbox_sandbox *sandbox,
                                                   const struct fuelbox_request *request,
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

// Like `fuelbox_session_run`, for a request.
struct fuelbox_error *fuelbox_session_run_request(struct fuelbox_session *session,
                                                  const struct fuelbox_request *request,
                                                  const struct fuelbox_cancellation *cancellation,
                                                  struct fuelbox_outcome **result);

// Forgets the variables and imports. The files, and what has been used of the budget, stay.
struct fuelbox_error *fuelbox_session_reset(struct fuelbox_session *session);

// Gives what the session has used of its budget, as a JSON object like an outcome's `usage`, with `time` in seconds.
struct fuelbox_error *fuelbox_session_usage(const struct fuelbox_session *session, struct fuelbox_text **result);

// Gives the ID of the change set that the session's runs add to. It is empty if there is none.
struct fuelbox_error *fuelbox_session_change_set_id(const struct fuelbox_session *session,
                                                    struct fuelbox_text **result);

// Makes a second session with this one's state. From now on each has its own variables, files, keys and entropy.
struct fuelbox_error *fuelbox_session_fork(struct fuelbox_session *session, struct fuelbox_session **result);

// Frees a session and its variables.
void fuelbox_session_free(struct fuelbox_session *session);

// Makes a request to run `code`. `options` is as for `fuelbox_sandbox_run`.
struct fuelbox_error *fuelbox_request_new(const char *code, const char *options, struct fuelbox_request **result);

// Makes a request to do what `fuelbox_sandbox_resume` does. `options` is NULL, or a JSON object with `limits`.
//
// If the suspended run had tools of its own, add them again.
struct fuelbox_error *fuelbox_request_resume(const void *suspended,
                                             size_t length,
                                             const char *answer,
                                             const char *options,
                                             struct fuelbox_request **result);

// Streams the output of the request's runs to `callback`. `user_data` is used only until each run's function returns.
struct fuelbox_error *fuelbox_request_on_output(struct fuelbox_request *request,
                                                fuelbox_output_callback callback,
                                                void *user_data);

// Like `fuelbox_config_add_tool`, for this request alone. It replaces a tool of the sandbox's with the same name.
struct fuelbox_error *fuelbox_request_add_tool(struct fuelbox_request *request,
                                               const char *definition,
                                               fuelbox_tool_callback callback,
                                               void *user_data,
                                               fuelbox_release_callback release);

// Like `fuelbox_config_set_approver`, for this request alone. It is asked in place of the sandbox's.
struct fuelbox_error *fuelbox_request_set_approver(struct fuelbox_request *request,
                                                   fuelbox_approver_callback callback,
                                                   void *user_data,
                                                   fuelbox_release_callback release);

// Frees a request.
void fuelbox_request_free(struct fuelbox_request *request);

// Opens a `.wasm` file. It is read when it is first run.
struct fuelbox_error *fuelbox_module_open(const char *path, struct fuelbox_module **result);

// Copies a module from memory. `name` is the program's first argument.
struct fuelbox_error *fuelbox_module_new(const char *name,
                                         const void *binary,
                                         size_t length,
                                         struct fuelbox_module **result);

// Runs a WASI program. Its writes reach the mounts only if its exit status is 0. `options` is NULL, or a JSON object
// with the `arguments` that follow its name, `stdin`, `key`, `caller` and `limits`.
struct fuelbox_error *fuelbox_sandbox_exec(const struct fuelbox_sandbox *sandbox,
                                           const struct fuelbox_module *module,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_exec`, within the session's budget, and with its `/tmp` and pending changes.
struct fuelbox_error *fuelbox_session_exec(struct fuelbox_session *session,
                                           const struct fuelbox_module *module,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

// Makes a request to do what `fuelbox_sandbox_exec` does, so that it can have an output callback or an approver.
struct fuelbox_error *fuelbox_request_exec(const struct fuelbox_module *module,
                                           const char *options,
                                           struct fuelbox_request **result);

// Frees a module. The requests made from it go on working.
void fuelbox_module_free(struct fuelbox_module *module);

// Carries out a command, such as `read_file`, `write_file`, `http_get` or a tool, with a JSON object of `arguments`.
//
// `options` is NULL, or a JSON object with any of `key`, `caller` and `show_images`. `cancellation` may be NULL.
struct fuelbox_error *fuelbox_sandbox_call(const struct fuelbox_sandbox *sandbox,
                                           const char *command,
                                           const char *arguments,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

// Like `fuelbox_sandbox_call`, within the session's budget. It sees the session's `/tmp` and pending changes.
struct fuelbox_error *fuelbox_session_call(struct fuelbox_session *session,
                                           const char *command,
                                           const char *arguments,
                                           const char *options,
                                           const struct fuelbox_cancellation *cancellation,
                                           struct fuelbox_outcome **result);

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

// Says what a suspended run waits for. Bytes that have been edited are an error.
//
// The result is a JSON object with the `kind` of answer, which is "approval" or "result", the call's `name`,
// `arguments`, `protected` and `idempotency_key`, and `text`, which is one line that is safe to show.
struct fuelbox_error *fuelbox_sandbox_waiting(const struct fuelbox_sandbox *sandbox,
                                              const void *suspended,
                                              size_t length,
                                              struct fuelbox_text **result);

// Goes on with a suspended run, from the call at which it stopped. However often that is done, each effect
// happens once.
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

// The value of the last expression, or the result of a command, in JSON. NULL if there is none.
const char *fuelbox_outcome_value(const struct fuelbox_outcome *outcome);

// Why the run did not succeed: a traceback, or one line that names the rule or limit. NULL if it did.
const char *fuelbox_outcome_problem(const struct fuelbox_outcome *outcome);

// The whole outcome, as the command's `--json` prints it. NULL for NULL.
const char *fuelbox_outcome_json(const struct fuelbox_outcome *outcome);

// The exact bytes that the code printed, which need not be UTF-8, and then a NUL. NULL for NULL.
//
// `length`, unless it is NULL, gets their number.
const char *fuelbox_outcome_stdout(const struct fuelbox_outcome *outcome, size_t *length);

// Like `fuelbox_outcome_stdout`, for `sys.stderr`. A traceback is the outcome's problem instead.
const char *fuelbox_outcome_stderr(const struct fuelbox_outcome *outcome, size_t *length);

// How many pictures and tables the run showed. 0 for NULL.
size_t fuelbox_outcome_display_count(const struct fuelbox_outcome *outcome);

// "image/png", "image/jpeg" or "text/plain", for the display at `index`, from 0. NULL if there is no such display.
const char *fuelbox_outcome_display_media_type(const struct fuelbox_outcome *outcome, size_t index);

// What a file of that type would hold, and then a NUL. NULL if there is no such display.
//
// `length`, unless it is NULL, gets the number of bytes.
const void *fuelbox_outcome_display_data(const struct fuelbox_outcome *outcome, size_t index, size_t *length);

// What to give `fuelbox_sandbox_resume`. NULL unless the run is suspended; its JSON then has `waiting`.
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

// Gives a JSON array of the change sets that wait in the sandbox's state folder, oldest first. Each has its `id`, its
// `mounts`, its `changes`, and when it `expires`, in seconds since 1970.
struct fuelbox_error *fuelbox_sandbox_change_sets(const struct fuelbox_sandbox *sandbox, struct fuelbox_text **result);

// Fetches the change set with this ID.
struct fuelbox_error *fuelbox_sandbox_change_set(const struct fuelbox_sandbox *sandbox,
                                                 const char *id,
                                                 struct fuelbox_change_set **result);

// Gives a change set's diff for the model that wrote it. It shows no more of a file than code could read.
struct fuelbox_error *fuelbox_sandbox_readable_diff(const struct fuelbox_sandbox *sandbox,
                                                    const char *id,
                                                    struct fuelbox_text **result);

// Gives a unified diff that `git apply` accepts. It has the files' exact bytes, which need not be UTF-8.
struct fuelbox_error *fuelbox_change_set_diff(const struct fuelbox_change_set *change_set,
                                              struct fuelbox_text **result);

// Writes the changes to the host, all or none. It is a conflict if a file or the set has changed meanwhile. Whether
// or not it succeeds, the handle is then good only for freeing.
//
// `options` is NULL, or a JSON object. `paths` chooses the changes at or beneath them. Unless `protected` is true, a
// protected change holds back all the others. The result is a JSON object that lists what was `applied`, what was
// `held`, and what is still `pending`.
struct fuelbox_error *fuelbox_change_set_apply(struct fuelbox_change_set *change_set,
                                               const char *options,
                                               struct fuelbox_text **result);

// Deletes the change set, and leaves the host's files as they are. The handle is then good only for freeing.
struct fuelbox_error *fuelbox_change_set_discard(struct fuelbox_change_set *change_set);

// Frees the handle. A change set that is pending stays so.
void fuelbox_change_set_free(struct fuelbox_change_set *change_set);

// Checks a runtime's file, compiles it for this machine, and keeps a copy in the user's state folder. That takes about
// a minute. The result is a JSON object with its `name`, `python` version and `packages`, and the copy's `file`.
//
// `options` is NULL, or a JSON object with `cache_directory`. `progress` may be NULL.
struct fuelbox_error *fuelbox_runtime_install(const char *file,
                                              const char *options,
                                              fuelbox_progress_callback progress,
                                              void *user_data,
                                              struct fuelbox_text **result);

// Gives a JSON array of the installed runtimes. Each also says whether it is `compiled` for this version of fuelbox.
//
// `options` is as for `fuelbox_runtime_install`.
struct fuelbox_error *fuelbox_runtime_list(const char *options, struct fuelbox_text **result);

// Removes the runtime `name`, which is "cpython", and its native code. `options` is as for `fuelbox_runtime_install`.
struct fuelbox_error *fuelbox_runtime_remove(const char *name, const char *options);

// Describes the sandbox's runtime as `fuelbox_runtime_install` does. The JSON is `null` for the built-in interpreter.
struct fuelbox_error *fuelbox_sandbox_runtime_info(const struct fuelbox_sandbox *sandbox, struct fuelbox_text **result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FUELBOX_H */
