/* What the child processes of a download do: see win/download/workers.c. */
#include "shared/cli/cli.h"

#include "shared/download/digest.h"
#include "win/download/zip.h"

ExitCode command_take_digest(const Invocation *invocation)
{
    const char *digest = NULL;
    Error error = digest_of_file(invocation->operands.items[0], &digest);
    if (!error)
        print("%s\n", digest);
    return exit_with(error);
}

ExitCode command_unpack_zip(const Invocation *invocation)
{
    const char *cause = NULL;
    UnpackingEnd end =
        zip_extract(invocation->operands.items[0], invocation->operands.items[1], &cause);
    print("%d\n", (int)end);
    if (cause)
        os_write_stream(OS_STDERR, cause);
    return end == UNPACKED ? EXIT_DONE : EXIT_INCOMPLETE;
}
