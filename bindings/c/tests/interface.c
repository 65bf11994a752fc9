// Uses the header. Run it in an empty folder, with the absolute path of the fuelbox executable.
//
// It includes its parts, so that it compiles as one file on every platform. Later parts use earlier ones.

#include "check.h"

#include "interface/tools.c"
#include "interface/code.c"
#include "interface/output.c"
#include "interface/requests.c"
#include "interface/exec.c"
#include "interface/commands.c"
#include "interface/sessions.c"
#include "interface/pausing.c"
#include "interface/changes.c"
#include "interface/process.c"
#include "interface/mistakes.c"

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
    the_prompt_describes_the_sandbox();
    tools_and_approval();
    an_abandoned_tool_keeps_its_data();
    output_is_streamed_and_kept();
    the_output_callback_stops_its_run_alone();
    the_output_callback_may_call_fuelbox();
    a_run_lowers_its_limits();
    a_request_brings_tools_and_an_approver();
    mistakes_with_requests();
    a_request_takes_the_deepest_input();
    wasi_programs();
    commands_and_their_keys();
    a_picture_is_a_display();
    sessions_and_cancellation();
    a_reset_keeps_the_files_and_the_usage();
    saving_and_pausing();
    a_resumption_is_a_request();
    a_command_pauses();
    changes_are_reviewed();
    a_models_diff_shows_only_what_it_may_read();
    isolation(arguments[1]);
    mistakes();
    printf("fuelbox %s passed\n", fuelbox_version());
    return 0;
}
