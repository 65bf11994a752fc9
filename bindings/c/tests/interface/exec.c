// WASI programs.

#include "../check.h"

// It ends with the number of its arguments, less one, as its exit status.
static const char COUNT_ARGUMENTS[] =
    "\0asm\1\0\0\0"
    "\x01\x0e\x03\x60\x02\x7f\x7f\x01\x7f\x60\x01\x7f\x00\x60\x00\x00"
    "\x02\x4c\x02\x16wasi_snapshot_preview1\x0e" "args_sizes_get\x00\x00\x16wasi_snapshot_preview1\x09proc_exit\x00\x01"
    "\x03\x02\x01\x02\x05\x03\x01\x00\x01"
    "\x07\x13\x02\x06memory\x02\x00\x06_start\x00\x02"
    "\x0a\x15\x01\x13\x00\x41\x00\x41\x04\x10\x00\x1a\x41\x00\x28\x02\x00\x41\x01\x6b\x10\x01\x0b";

static void wasi_programs(void) {
    fuelbox_sandbox *box = sandbox_of(config_of(""));
    fuelbox_module *given, *opened;
    OK(fuelbox_module_new("count", COUNT_ARGUMENTS, sizeof COUNT_ARGUMENTS - 1, &given));
    ENDS(fuelbox_sandbox_exec(box, given, NULL, NULL, &outcome), OK, "\"status\":\"ok\"");
    RUNS(fuelbox_sandbox_exec, box, given, JSON({"limits": {"fuel": 10}}), LIMIT, "\"kind\":\"fuel\"");

    FILE *file = fopen("count.wasm", "wb");
    fwrite(COUNT_ARGUMENTS, 1, sizeof COUNT_ARGUMENTS - 1, file);
    fclose(file);
    OK(fuelbox_module_open("count.wasm", &opened));
    fuelbox_session *session;
    OK(fuelbox_session_new(box, &session));
    const char *two = JSON({"arguments": ["a", "b"]});
    ENDS(fuelbox_session_exec(session, opened, two, NULL, &outcome), ERROR, "\"exit_code\":2");

    fuelbox_request *request;
    fuelbox_outcome *outcome;
    OK(fuelbox_request_exec(opened, JSON({"arguments": ["a"]}), &request));
    fuelbox_module_free(opened);
    OK(fuelbox_sandbox_run_request(box, request, NULL, &outcome));
    REQUIRE(strstr(fuelbox_outcome_problem(outcome), "ended with status 1"));
    fuelbox_outcome_free(outcome);
    fuelbox_request_free(request);
    fuelbox_session_free(session);
    fuelbox_module_free(given);
    fuelbox_sandbox_free(box);
}
