#include "shared/install/target.h"

#include "shared/base/quote.h"

const StatusScope *target_scope(StatusScope scope)
{
    scope.of_windows = side_is_windows;
    return mem_copy(&scope, sizeof scope);
}

const char *target_option(void)
{
    return side_is_windows ? " --os windows" : "";
}

const char *target_quoted(const char *word)
{
    return side_is_windows ? quote_powershell(word) : quote_posix(word);
}

const char *target_nvcc(void)
{
    return side_is_windows ? "bin\\nvcc.exe" : "bin/nvcc";
}

const char *how_environment_gets_it(void)
{
    return side_is_windows ? TR("The environment's Python has it from its next start.")
                           : TR("Activate the environment again to use it.");
}
