#include "shared/cli/cli.h"

#include "shared/base/version.h"
#include "shared/commands/findings.h"
#include "shared/side.h"
#include "shared/verify/own_side.h"
#include "shared/verify/verify.h"

ExitCode command_verify(const Invocation *invocation)
{
    StatusScope scope = {.distro = option_value(invocation, OPTION_DISTRO),
                         .of_windows = side_is_windows,
                         .environment = option_value(invocation, OPTION_ENV)};
    Facts facts = {0};
    Error error = verify_facts(&scope, &facts);
    return error ? exit_with(error)
                 : show_findings(invocation, &facts, checks_run_only(&facts, CHECK_TRIAL));
}

ExitCode command_run_kernel(const Invocation *invocation)
{
    kernel_run(side_driver_library(), embedded_black_scholes_ptx,
               (int)version_part(invocation->operands.items[0], 0));
    os_exit_at_once(EXIT_DONE);
}
