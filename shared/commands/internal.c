/* The commands by which wslcuda talks to itself. */
#include "shared/cli/cli.h"

#include "shared/handshake/exchange.h"
#include "shared/os/console.h"
#include "shared/os/os.h"
#include "shared/probe/driver.h"
#include "shared/side.h"

ExitCode command_answer(const Invocation *invocation)
{
    const char *home = os_variable(HOME_VARIABLE);
    if (str_empty(home))
        return exit_with(TR("The request came without its folder, " HOME_VARIABLE "."));
    Request request;
    Error error = exchange_accept(home, invocation->operands.items[0], &request);
    if (!error)
        error = exchange_reply(home, &request,
                               side_is_windows ? &host_facts_schema : &distro_facts_schema,
                               side_probe_for_answer(str_or(request.environment, NULL),
                                                     (int)request.probe_timeout_seconds));
    return exit_with(error);
}

ExitCode command_ask_driver(const Invocation *invocation)
{
    const char *library = invocation->operands.items[1];
    DriverAnswer answer = str_eq(invocation->operands.items[0], "cuda") ? driver_ask_cuda(library)
                                                                        : driver_ask_nvml(library);
    print(DRIVER_ANSWER_MARK);
    print_json(schema_write(&driver_answer_schema, &answer));
    /* A driver's exit handlers can hang or crash as well, and the answer is out. */
    os_exit_at_once(EXIT_DONE);
}
