#include "cli/cli.h"
#include "os/win32.h"

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    /* A crashing driver or an empty card reader must give a result, not a dialog. Children inherit
     * it. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32);
    StrList words = {0};
    for (int i = 1; i < argc; i++)
        strlist_add(&words, from_wide(argv[i]));
    return (int)cli_main(words);
}
