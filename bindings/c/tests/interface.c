// Uses every function of the header. Run it in an empty folder, with the absolute path of the fuelbox executable.

#define _POSIX_C_SOURCE 200809L

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static void nap(void) { Sleep(5); }
#else
#include <time.h>
static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL); }
#endif

#include "fuelbox.h"

#define JSON(...) #__VA_ARGS__
#define REQUIRE(truth) require(__LINE__, truth, #truth)
#define OK(call) REQUIRE_ERROR(call, NONE, "")
#define REQUIRE_ERROR(call, code, text) require_error(__LINE__, call, FUELBOX_ERROR_CODE_##code, text)
#define AWAIT(truth) for (int naps = 0; !(truth); naps++, nap()) require(__LINE__, naps < 20000, #truth)
// `function` is one of the three that run code.
#define RUNS(function, handle, code, options, status, text)                    \
    do {                                                                       \
        fuelbox_outcome *outcome;                                              \
        OK(function(handle, code, options, cancellation, &outcome));           \
        require_outcome(__LINE__, outcome, FUELBOX_STATUS_##status, text);     \
    } while (0)

static fuelbox_cancellation *cancellation;
static atomic_int released;

static void require(int line, bool truth, const char *otherwise) {
    if (!truth) {
        fprintf(stderr, "interface.c:%d: %s\n", line, otherwise);
        _Exit(1);
    }
}

static void require_error(int line, fuelbox_error *error, fuelbox_error_code code, const char *text) {
    const char *message = error ? fuelbox_error_message(error) : "there was no error";
    require(line, fuelbox_error_kind(error) == code && strstr(message, text), message);
    fuelbox_error_free(error);
}

static void require_outcome(int line, fuelbox_outcome *outcome, fuelbox_status status, const char *text) {
    const char *json = fuelbox_outcome_json(outcome);
    require(line, fuelbox_outcome_status(outcome) == status && strstr(json, text), json);
    fuelbox_outcome_free(outcome);
}

static void release(void *user_data) {
    free(user_data);
    released++;
}

static fuelbox_config *config_of(const char *policy) {
    fuelbox_config *config;
    OK(fuelbox_config_new(policy, &config));
    released = 0;
    return config;
}

static fuelbox_sandbox *sandbox_of(fuelbox_config *config) {
    fuelbox_sandbox *sandbox;
    OK(fuelbox_sandbox_new(config, &sandbox));
    fuelbox_config_free(config);
    return sandbox;
}

#ifdef __linux__
static unsigned long executable_megabytes(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    unsigned long start, end, total = 0;
    char rights[5];
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3) total += rights[2] == 'x' ? end - start : 0;
    fclose(maps);
    return total >> 20;
}
#endif

// It must come first, before any native code is loaded.
static void with_and_without_jit(void) {
    for (int jit = 0; jit < 2; jit++) {
#ifdef __linux__
        unsigned long before = executable_megabytes();
#endif
        fuelbox_config *config = config_of("");
        OK(fuelbox_config_set_options(config, jit ? JSON({"jit": true}) : JSON({"jit": false})));
        OK(fuelbox_config_set_options(config, JSON({"pooled": false})));
        fuelbox_sandbox *box = sandbox_of(config);
        RUNS(fuelbox_sandbox_eval, box, "6 * 7", NULL, OK, "\"value\":42,");
        fuelbox_sandbox_free(box);
#ifdef __linux__
        REQUIRE((executable_megabytes() > before + 1) == jit);
#endif
    }
}

static void expressions_and_programs(void) {
    fuelbox_sandbox *box = sandbox_of(config_of("limits.fuel = 50_000_000"));
    OK(fuelbox_sandbox_warm_up(box));
    const char *orders = JSON({"inputs": {"orders": [250.0, 180.0, 90.0], "big": 12345678901234567890123}});
    RUNS(fuelbox_sandbox_eval, box, "round(sum(orders) / len(orders), 2)", orders, OK, "\"value\":173.33,");
    RUNS(fuelbox_sandbox_eval, box, "big + 1", orders, OK, "\"repr\":\"12345678901234567890124\"");
    RUNS(fuelbox_sandbox_eval, box, "__import__('os')", NULL, BLOCKED, "\"status\":\"blocked\"");
    RUNS(fuelbox_sandbox_run, box, "1 / 0", JSON({"file_name": "sums.py"}), ERROR, "sums.py");
    RUNS(fuelbox_sandbox_run, box, "while True: pass", NULL, LIMIT, "\"kind\":\"fuel\"");
    const char *given = JSON({"stdin": "thé\n", "arguments": ["main", "-v"]});
    RUNS(fuelbox_sandbox_run, box, "import sys\ninput() + sys.argv[1]", given, OK, "\"value\":\"thé-v\"");

    fuelbox_outcome *list, *raised, *binary;
    OK(fuelbox_sandbox_eval(box, "[1, 'a', None]", NULL, NULL, &list));
    REQUIRE(strcmp(fuelbox_outcome_value(list), "[1,\"a\",null]") == 0 && !fuelbox_outcome_problem(list));
    fuelbox_outcome_free(list);
    OK(fuelbox_sandbox_run(box, "raise ValueError('a\\0b')", NULL, NULL, &raised));
    REQUIRE(strstr(fuelbox_outcome_problem(raised), "ValueError: a\\x00b") && !fuelbox_outcome_value(raised));
    fuelbox_outcome_free(raised);

    size_t length;
    OK(fuelbox_sandbox_run(box, "import sys\nsys.stdout.buffer.write(b'a\\0\\xff')", NULL, NULL, &binary));
    fuelbox_sandbox_free(box);
    REQUIRE(memcmp(fuelbox_outcome_stdout(binary, &length), "a\0\xff", 4) == 0 && length == 3);
    fuelbox_outcome_free(binary);
}

static void files_and_keys(void) {
    FILE *file = fopen("policy.toml", "w");
    fputs("state = 'state'\nfiles.mounts = [{ path = '.', mode = 'write' }]\n", file);
    fclose(file);
    fuelbox_config *config;
    OK(fuelbox_config_load("policy.toml", &config));
    fuelbox_sandbox *box = sandbox_of(config);
    RUNS(fuelbox_sandbox_run, box, "open('policy.toml', 'w')", NULL, BLOCKED, "policy.toml");

    const char *append = "open('log.txt', 'a').write('x')", *key = JSON({"key": "order-17"});
    RUNS(fuelbox_sandbox_run, box, append, key, OK, "\"replayed\":false");
    RUNS(fuelbox_sandbox_run, box, append, key, OK, "\"replayed\":true");
    RUNS(fuelbox_sandbox_run, box, "2", key, CONFLICT, "order-17");
    RUNS(fuelbox_sandbox_run, box, append, JSON({"key": "order-17", "caller": "other"}), OK, "\"replayed\":false");
    RUNS(fuelbox_sandbox_run, box, "open('log.txt').read()", NULL, OK, "\"value\":\"xx\"");
    fuelbox_sandbox_free(box);
}

static void echo(void *user_data, fuelbox_tool_call *call) {
    (void)user_data;
    const char *arguments = fuelbox_tool_call_arguments(call);
    REQUIRE(strlen(fuelbox_tool_call_idempotency_key(call)) > 0 && !fuelbox_tool_call_is_abandoned(call));
    if (strstr(arguments, "fail")) {
        OK(fuelbox_tool_call_fail(call, "out of tea", strstr(arguments, "perhaps") != NULL));
    } else if (strstr(arguments, "garble")) {
        REQUIRE_ERROR(fuelbox_tool_call_return(call, "{oops"), INPUT, "invalid JSON");
    } else {
        OK(fuelbox_tool_call_return(call, arguments));
        REQUIRE_ERROR(fuelbox_tool_call_return(call, "1"), INPUT, "answered already");
    }
}

static int approve(void *user_data, const char *question) {
    REQUIRE(strstr(question, "\"name\":\"echo\"") && strstr(question, "\"text\":\"echo {"));
    return strstr(question, user_data) ? -1 : 1;
}

static void tools_and_approval(void) {
    fuelbox_config *config = config_of("approval.echo = 'ask'");
    const char *definition = JSON({
        "name": "echo", "description": "Repeats.", "returns": {"type": "object"},
        "parameters": {"properties": {"word": {"type": "string"}, "count": {"type": "integer"}}}
    });
    OK(fuelbox_config_add_tool(config, definition, echo, malloc(1), release));
    OK(fuelbox_config_add_tool(config, JSON({"name": "peek", "parameters": {}, "read_only": true}), echo, NULL, NULL));
    OK(fuelbox_config_set_approver(config, approve, strdup("forbidden"), release));
    fuelbox_sandbox *box = sandbox_of(config);
    REQUIRE(strstr(fuelbox_sandbox_tool_stubs(box), "def echo(word: str"));
    REQUIRE(strstr(fuelbox_sandbox_tool_stubs(box), "Repeats."));

    RUNS(fuelbox_sandbox_run, box, "echo('a\\0', 2)", NULL, OK, "\"value\":{\"word\":\"a\\u0000\",\"count\":2}");
    RUNS(fuelbox_sandbox_run, box, "peek()", NULL, OK, "\"effects\":[]");
    RUNS(fuelbox_sandbox_run, box, "echo(7)", NULL, ERROR, "TypeError");
    RUNS(fuelbox_sandbox_run, box, "echo('fail')", NULL, ERROR, "\"message\":\"out of tea\"");
    RUNS(fuelbox_sandbox_run, box, "echo('fail')", NULL, ERROR, "\"status\":\"failed\"");
    RUNS(fuelbox_sandbox_run, box, "echo('fail, perhaps')", NULL, ERROR, "\"status\":\"unknown\"");
    RUNS(fuelbox_sandbox_run, box, "echo('garble')", NULL, ERROR, "\"status\":\"unknown\"");
    RUNS(fuelbox_sandbox_run, box, "echo('forbidden')", NULL, BLOCKED, "was not approved");
    REQUIRE(released == 0);
    fuelbox_sandbox_free(box);
    AWAIT(released == 2);
}

static atomic_bool has_started, may_return;

static void dawdle(void *user_data, fuelbox_tool_call *call) {
    has_started = true;
    AWAIT(fuelbox_tool_call_is_abandoned(call) && may_return);
    REQUIRE(released == 0 && strcmp(user_data, "alive") == 0);
    OK(fuelbox_tool_call_return(call, "null"));
}

static void an_abandoned_tool_keeps_its_data(void) {
    fuelbox_config *config = config_of("tools.dawdle.timeout = '200ms'");
    OK(fuelbox_config_add_tool(config, JSON({"name": "dawdle", "parameters": {}}), dawdle, strdup("alive"), release));
    fuelbox_sandbox *box = sandbox_of(config);
    // On a busy machine, the time can be up before the tool starts.
    while (!has_started) RUNS(fuelbox_sandbox_run, box, "dawdle()", NULL, ERROR, "took longer than");
    fuelbox_sandbox_free(box);
    REQUIRE(released == 0);
    may_return = true;
    AWAIT(released == 1);
}

static void interrupt(void *user_data, fuelbox_tool_call *call) {
    fuelbox_outcome *none;
    REQUIRE_ERROR(fuelbox_session_run(*(fuelbox_session **)user_data, "1", NULL, NULL, &none), INPUT, "busy");
    OK(fuelbox_tool_call_return(call, "null"));
    OK(fuelbox_cancellation_cancel(cancellation));
}

static void sessions_and_cancellation(void) {
    fuelbox_session **session = malloc(sizeof *session);
    fuelbox_config *config = config_of("");
    OK(fuelbox_config_add_tool(config, JSON({"name": "interrupt", "parameters": {}}), interrupt, session, release));
    fuelbox_sandbox *box = sandbox_of(config);
    OK(fuelbox_session_new(box, session));
    fuelbox_sandbox_free(box);

    fuelbox_outcome *kept;
    OK(fuelbox_cancellation_new(&cancellation));
    RUNS(fuelbox_session_run, *session, "rows = [first]", JSON({"inputs": {"first": 1}}), OK, "");
    RUNS(fuelbox_session_run, *session, "rows.append(2)\ninterrupt()\nwhile True: pass", NULL, CANCELLED, "");
    RUNS(fuelbox_session_run, *session, "rows.append(3)", NULL, CANCELLED, "");
    OK(fuelbox_session_run(*session, "rows", NULL, NULL, &kept));
    require_outcome(__LINE__, kept, FUELBOX_STATUS_OK, "\"value\":[1],");
    fuelbox_session_free(*session);
    AWAIT(released == 1);
    fuelbox_cancellation_free(cancellation);
    cancellation = NULL;
}

static void postpone(void *user_data, fuelbox_tool_call *call) {
    (void)user_data;
    OK(fuelbox_tool_call_pending(call));
}

static int decide_later(void *user_data, const char *question) {
    (void)user_data, (void)question;
    return FUELBOX_PENDING;
}

static void saving_and_pausing(void) {
    fuelbox_config *config = config_of("state = 'state'\napproval.quote = 'ask'");
    OK(fuelbox_config_add_tool(config, JSON({"name": "quote", "parameters": {}}), postpone, NULL, NULL));
    OK(fuelbox_config_set_approver(config, decide_later, NULL, NULL));
    fuelbox_sandbox *box = sandbox_of(config);
    fuelbox_session *first, *loaded, *fork;
    OK(fuelbox_session_new(box, &first));
    RUNS(fuelbox_session_run, first, "numbers = iter(range(9))", NULL, OK, "");

    fuelbox_dump *dump;
    size_t length;
    OK(fuelbox_session_dump(first, &dump));
    REQUIRE(strstr(fuelbox_dump_unportable(dump), "numbers"));
    const void *bytes = fuelbox_dump_bytes(dump, &length);
    REQUIRE_ERROR(fuelbox_sandbox_load(box, bytes, length - 1, &loaded), INPUT, "damaged");
    OK(fuelbox_sandbox_load(box, bytes, length, &loaded));
    OK(fuelbox_session_fork(loaded, &fork));
    RUNS(fuelbox_session_run, fork, "list(numbers)[-1]", NULL, OK, "\"value\":8,");

    fuelbox_outcome *asked, *called, *done;
    OK(fuelbox_session_run(loaded, "price = next(numbers) + quote()", NULL, NULL, &asked));
    bytes = fuelbox_outcome_suspended(asked, &length);
    OK(fuelbox_sandbox_resume(box, bytes, length, JSON({"value": true}), NULL, &called));
    bytes = fuelbox_outcome_suspended(called, &length);
    OK(fuelbox_session_resume(loaded, bytes, length, JSON({"value": 5}), NULL, &done));
    REQUIRE(!fuelbox_outcome_suspended(done, &length) && length == 0);
    require_outcome(__LINE__, asked, FUELBOX_STATUS_SUSPENDED, "\"kind\":\"approval\"");
    require_outcome(__LINE__, called, FUELBOX_STATUS_SUSPENDED, "\"kind\":\"result\"");
    require_outcome(__LINE__, done, FUELBOX_STATUS_OK, "");
    RUNS(fuelbox_session_run, loaded, "price", NULL, OK, "\"value\":5,");

    fuelbox_dump_free(dump);
    fuelbox_session_free(first);
    fuelbox_session_free(loaded);
    fuelbox_session_free(fork);
    fuelbox_sandbox_free(box);
}

static void isolation(char *worker) {
#ifndef _WIN32
    struct sigaction action;
    REQUIRE(sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
#endif
    fuelbox_config *config = config_of("");
    fuelbox_sandbox *box;
    OK(fuelbox_config_add_tool(config, JSON({"name": "echo", "parameters": {}}), echo, NULL, NULL));
    OK(fuelbox_config_set_options(config, JSON({"isolate": true})));
    REQUIRE_ERROR(fuelbox_sandbox_new(config, &box), POLICY, "isolation.worker");

    char options[5000];
    for (char *slash; (slash = strchr(worker, '\\'));) *slash = '/';
    snprintf(options, sizeof options, JSON({"worker": "%s"}), worker);
    OK(fuelbox_config_set_options(config, options));
    box = sandbox_of(config);
    RUNS(fuelbox_sandbox_run, box, "[echo(), 6 * 7]", NULL, OK, "\"value\":[{},42],");
    fuelbox_sandbox_free(box);
#ifndef _WIN32
    REQUIRE(raise(SIGPIPE) == 0);
#endif
}

static void mistakes(void) {
    fuelbox_config *config = config_of(""), *no_config = config;
    REQUIRE_ERROR(fuelbox_config_new("limits.fule = 1", &no_config), POLICY, "did you mean `fuel`?");
    REQUIRE(no_config == NULL);
    REQUIRE_ERROR(fuelbox_config_new(NULL, &no_config), INPUT, "`policy` is NULL");
    REQUIRE_ERROR(fuelbox_config_new("", NULL), INPUT, "`result` is NULL");
    REQUIRE_ERROR(fuelbox_config_load("absent.toml", &no_config), POLICY, "absent.toml");
    REQUIRE_ERROR(fuelbox_config_set_options(config, JSON({"jot": false})), INPUT, "unknown field `jot`");
    REQUIRE_ERROR(fuelbox_config_set_options(config, "[true, true, null]"), INPUT, "must be a JSON object");
    REQUIRE_ERROR(fuelbox_config_add_tool(NULL, "{}", echo, malloc(1), release), INPUT, "`config` is NULL");
    REQUIRE_ERROR(fuelbox_config_add_tool(config, "{}", echo, malloc(1), release), INPUT, "missing field `name`");
    const char *misnamed = JSON({"name": "a b", "parameters": {}});
    REQUIRE_ERROR(fuelbox_config_add_tool(config, misnamed, echo, malloc(1), release), INPUT, "its name must");
    REQUIRE_ERROR(fuelbox_config_set_approver(config, NULL, malloc(1), release), INPUT, "`callback` is NULL");
    REQUIRE(released == 4);

    fuelbox_sandbox *box = sandbox_of(config);
    fuelbox_outcome *none;
    REQUIRE_ERROR(fuelbox_sandbox_run(NULL, "1", NULL, NULL, &none), INPUT, "`sandbox` is NULL");
    REQUIRE_ERROR(fuelbox_sandbox_run(box, NULL, NULL, NULL, &none), INPUT, "`code` is NULL");
    REQUIRE_ERROR(fuelbox_sandbox_eval(box, "'th\xe9'", NULL, NULL, &none), INPUT, "`code` is not UTF-8: see byte 3");
    REQUIRE_ERROR(fuelbox_sandbox_eval(box, "x", JSON({"x": 1}), NULL, &none), INPUT, "unknown field `x`");
    REQUIRE_ERROR(fuelbox_sandbox_eval(box, "x", JSON({"inputs": [1]}), NULL, &none), INPUT, "names and values");
    REQUIRE_ERROR(fuelbox_sandbox_eval(box, "1", JSON({"caller": "me"}), NULL, &none), INPUT, "scopes a `key`");
    REQUIRE_ERROR(fuelbox_session_run(NULL, "1", NULL, NULL, &none), INPUT, "`session` is NULL");
    REQUIRE_ERROR(fuelbox_cancellation_cancel(NULL), INPUT, "`cancellation` is NULL");
    REQUIRE_ERROR(fuelbox_tool_call_return(NULL, "1"), INPUT, "`call` is NULL");
    REQUIRE(fuelbox_outcome_status(none) == FUELBOX_STATUS_ERROR && !fuelbox_outcome_json(none));
    REQUIRE(!fuelbox_outcome_value(none) && !fuelbox_outcome_problem(none));
    REQUIRE(!fuelbox_outcome_stdout(none, NULL) && !fuelbox_error_message(NULL) && !fuelbox_tool_call_arguments(NULL));
    fuelbox_outcome_free(none);
    fuelbox_sandbox_free(box);
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    if (strcmp(arguments[1], "--leak") == 0) {
        // Several, since a stale pointer on the stack can hide the last.
        for (int round = 0; round < 8; round++) config_of("");
        return 0;
    }
    with_and_without_jit();
    expressions_and_programs();
    files_and_keys();
    tools_and_approval();
    an_abandoned_tool_keeps_its_data();
    sessions_and_cancellation();
    saving_and_pausing();
    isolation(arguments[1]);
    mistakes();
    printf("fuelbox %s passed\n", fuelbox_version());
    return 0;
}
