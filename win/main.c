#include "shared/cli/cli.h"
#include "win/os/win32.h"

/* Whether Explorer opened a window for this program alone, which would close with it. WSL's interop
 * and ssh also make a console for one program, but ask for no window. */
static bool has_own_window(void)
{
    STARTUPINFOW start = {.cb = sizeof start};
    GetStartupInfoW(&start);
    DWORD users[2];
    return (start.dwFlags & STARTF_USESHOWWINDOW) && start.wShowWindow != SW_HIDE &&
           GetConsoleProcessList(users, COUNT_OF(users)) == 1 && os_is_terminal(OS_STDIN) &&
           os_is_terminal(OS_STDOUT);
}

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
    /* With arguments it may be a scheduled task, which nobody would answer. */
    bool was_double_clicked = words.count == 0 && has_own_window();
    ExitCode code = cli_main(words);
    if (was_double_clicked) {
        print("\n%s\n", TR("Press Enter to close this window."));
        os_read_line();
    }
    return (int)code;
}
