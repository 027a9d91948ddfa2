#include "wsl/download/digest.h"

#include "shared/os/files.h"
#include "wsl/os/tools.h"

#include <limits.h>

#define OPENSSL "/usr/bin/openssl"

/* OpenSSL uses the processor's SHA instructions, and many builds of sha256sum do not. */
Task digest_start(const char *file)
{
    StrList argv = file_is_executable(OPENSSL) && *file == '/'
                       ? STRLIST(OPENSSL, "dgst", "-sha256", "-r", file)
                       : STRLIST(str_or(find_tool("sha256sum"), "/usr/bin/sha256sum"), "--", file);
    /* A conda environment's libraries on the path would break the system's OpenSSL. */
    StrList changes = STRLIST("LC_ALL=C", "LD_LIBRARY_PATH", "OPENSSL_CONF=/dev/null");
    return task_start(&(OsCommand){.argv = argv, .environment = changes}, LLONG_MAX / 2);
}

const char *digest_of_task(const Task *task)
{
    const char *said = str_or(task->state.output.data, "");
    /* A backslash in front says that the name was escaped. */
    return task_succeeded(task) ? str_until(said + (*said == '\\'), " ") : NULL;
}

Error digest_of_file(const char *file, const char **digest)
{
    Task task = digest_start(file);
    task_finish(&task);
    *digest = digest_of_task(&task);
    return *digest ? NULL : str_format(TR("The SHA-256 of %s could not be taken."), file);
}
