#include "win/os/new_terminal.h"

#include "shared/os/variables.h"
#include "win/os/registry.h"
#include "win/os/win32.h"

#include <userenv.h>

#define MACHINE_KEY "System\\CurrentControlSet\\Control\\Session Manager\\Environment"

/* Without a token, only the machine's variables count in it. */
static const char *path_in(HKEY root, const char *key, HANDLE token)
{
    __typeof__(&ExpandEnvironmentStringsForUserW) expand =
        (__typeof__(&ExpandEnvironmentStringsForUserW))system_function(
            "userenv.dll", "ExpandEnvironmentStringsForUserW");
    const char *path = str_or(registry_text_as_stored(root, key, "Path"), "");
    wchar_t *expanded = mem_alloc(LONGEST_PATH * sizeof *expanded);
    return str_contains(path, "%") && expand &&
                   expand(token, to_wide(path), expanded, LONGEST_PATH - 1)
               ? from_wide(expanded)
               : path;
}

/* Wine's block lacks the user's part. */
static const char *whole_path(HANDLE token)
{
    return str_format("%s;%s", path_in(HKEY_LOCAL_MACHINE, MACHINE_KEY, NULL),
                      path_in(HKEY_CURRENT_USER, "Environment", token));
}

StrList variables_of_new_terminal(void)
{
    __typeof__(&CreateEnvironmentBlock) create =
        (__typeof__(&CreateEnvironmentBlock))system_function("userenv.dll",
                                                             "CreateEnvironmentBlock");
    __typeof__(&DestroyEnvironmentBlock) destroy =
        (__typeof__(&DestroyEnvironmentBlock))system_function("userenv.dll",
                                                              "DestroyEnvironmentBlock");
    StrList variables = {0};
    HANDLE token = NULL;
    if (!create || !destroy ||
        !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE, &token))
        return variables;
    void *block = NULL;
    if (create(&block, token, FALSE)) {
        variables = variables_with(variables_of_block(block), "Path", whole_path(token));
        destroy(block);
    }
    CloseHandle(token);
    return variables;
}
