#include "wsl/download/digest.h"

#include "shared/os/files.h"
#include "shared/tools/tools.h"

#include <limits.h>

#define OPENSSL "/usr/bin/openssl"

/* OpenSSL uses the processor's SHA instructions, and many builds of sha256sum do not. */
Task digests_start(StrList files)
{
    bool are_absolute = true;
    FOR_EACH (const char *, file, files)
        are_absolute &= **file == '/';
    StrList argv = file_is_executable(OPENSSL) && are_absolute
                       ? STRLIST(OPENSSL, "dgst", "-sha256", "-r")
                       : STRLIST(str_or(find_tool("sha256sum"), "/usr/bin/sha256sum"), "--");
    strlist_extend(&argv, files);
    /* A conda environment's libraries on the path would break the system's OpenSSL. */
    StrList changes = STRLIST("LC_ALL=C", "LD_LIBRARY_PATH", "OPENSSL_CONF=/dev/null");
    return task_start(&(OsCommand){.argv = argv, .environment = changes}, LLONG_MAX / 2);
}

Task digest_start(const char *file)
{
    return digests_start(STRLIST(file));
}

StrList digests_of_task(const Task *task)
{
    StrList digests =
        task_succeeded(task) ? str_split(task->state.output.data, "\n") : (StrList){0};
    /* A backslash in front says that the name was escaped. */
    FOR_EACH (const char *, line, digests)
        *line = str_until(*line + (**line == '\\'), " ");
    return digests;
}

const char *digest_of_task(const Task *task)
{
    StrList digests = digests_of_task(task);
    return digests.count > 0 ? digests.items[0] : NULL;
}

Error digest_of_file(const char *file, const char **digest)
{
    Task task = digest_start(file);
    task_finish(&task);
    *digest = digest_of_task(&task);
    return *digest ? NULL : str_format(TR("The SHA-256 of %s could not be taken."), file);
}
