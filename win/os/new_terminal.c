#include "win/os/new_terminal.h"

#include "win/os/win32.h"

#include <userenv.h>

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
        variables = variables_of_block(block);
        destroy(block);
    }
    CloseHandle(token);
    return variables;
}
