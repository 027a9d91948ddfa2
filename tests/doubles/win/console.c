/* Runs what follows " -- " on a console of its own. Exits with 0 if that leaves its modes alone. */
#include <wchar.h>
#include <windows.h>

enum { NOT_RUN = 2 };

static DWORD run(wchar_t *line, DWORD flags)
{
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD code = NOT_RUN;
    if (CreateProcessW(NULL, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &code);
    }
    return code;
}

int main(void)
{
    if (!GetEnvironmentVariableW(L"HAS_CONSOLE", NULL, 0)) {
        SetEnvironmentVariableW(L"HAS_CONSOLE", L"1");
        return (int)run(GetCommandLineW(), CREATE_NO_WINDOW);
    }
    HANDLE input = CreateFileW(L"CONIN$", GENERIC_READ | GENERIC_WRITE,
                               FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    DWORD before = 0;
    DWORD after = 0;
    wchar_t *rest = wcsstr(GetCommandLineW(), L" -- ");
    if (!rest || !GetConsoleMode(input, &before))
        return NOT_RUN;
    run(rest + wcslen(L" -- "), 0);
    GetConsoleMode(input, &after);
    return before != after;
}
