#include <stdio.h>
#include <stdlib.h>

#include "fuelbox.h"

static void check(fuelbox_error *error) {
    if (error) {
        fprintf(stderr, "%s\n", fuelbox_error_message(error));
        fuelbox_error_free(error);
        exit(2);
    }
}

static void price(void *user_data, fuelbox_tool_call *call) {
    (void)user_data;
    // fuelbox_tool_call_arguments(call) is {"sku":"tea"}
    check(fuelbox_tool_call_return(call, "4.5"));
}

int main(void) {
    const char *tool = "{\"name\": \"price\", \"parameters\": {\"properties\": {\"sku\": {\"type\": \"string\"}}}}";
    fuelbox_config *config;
    fuelbox_sandbox *sandbox;
    check(fuelbox_config_new("limits.timeout = '10s'", &config));
    check(fuelbox_config_add_tool(config, tool, price, NULL, NULL));
    check(fuelbox_sandbox_new(config, &sandbox));
    fuelbox_config_free(config);

    const char *code = "price('tea') * count";
    fuelbox_outcome *outcome;
    check(fuelbox_sandbox_run(sandbox, code, "{\"inputs\": {\"count\": 3}}", NULL, &outcome));
    fuelbox_status status = fuelbox_outcome_status(outcome);
    puts(status == FUELBOX_STATUS_OK ? fuelbox_outcome_value(outcome) : fuelbox_outcome_problem(outcome));

    fuelbox_outcome_free(outcome);
    fuelbox_sandbox_free(sandbox);
    return status;
}
