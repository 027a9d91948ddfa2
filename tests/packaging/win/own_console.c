/* Usage: own_console window|hidden|none COMMAND_LINE. Runs a program alone on a new console, asking
 * for a window as Explorer does, or for none as WSL's interop does. The screen goes to standard
 * output, the keys come from standard input, and the exit code is the program's. */
#define NTDDI_VERSION NTDDI_WIN10_RS5
#include <wchar.h>
#include <windows.h>

#define COPY_MARK L"ON_OWN_CONSOLE"

enum { FAILED_TO_START = 99 };

typedef struct {
    HANDLE from, to;
} Relay;

static DWORD WINAPI run_relay(void *argument)
{
    const Relay *relay = argument;
    char data[4096];
    DWORD size = 0;
    while (ReadFile(relay->from, data, sizeof data, &size, NULL) && size > 0)
        WriteFile(relay->to, data, size, &size, NULL);
    return 0;
}

static int exit_code_of(HANDLE process)
{
    DWORD code = FAILED_TO_START;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &code);
    return (int)code;
}

static HANDLE open_console(const wchar_t *name)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       &inherited, OPEN_EXISTING, 0, NULL);
}

/* Wine gives a process on a new pseudoconsole no standard handles. So a copy of this program opens
 * them there, and leaves the console before the real one runs. */
static int start_program(const wchar_t *window, wchar_t *command_line)
{
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    start.dwFlags |= wcscmp(window, L"none") == 0 ? 0 : STARTF_USESHOWWINDOW;
    start.wShowWindow = wcscmp(window, L"window") == 0 ? SW_SHOWNORMAL : SW_HIDE;
    start.hStdInput = open_console(L"CONIN$");
    start.hStdOutput = start.hStdError = open_console(L"CONOUT$");
    PROCESS_INFORMATION program = {0};
    if (!CreateProcessW(NULL, command_line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &start,
                        &program))
        return FAILED_TO_START;
    FreeConsole();
    ResumeThread(program.hThread);
    return exit_code_of(program.hProcess);
}

static int make_console(void)
{
    static Relay keys;
    static Relay screen;
    keys.from = GetStdHandle(STD_INPUT_HANDLE);
    screen.to = GetStdHandle(STD_OUTPUT_HANDLE);
    HANDLE input = NULL;
    HANDLE output = NULL;
    HPCON console = NULL;
    if (!CreatePipe(&input, &keys.to, NULL, 0) || !CreatePipe(&screen.from, &output, NULL, 0) ||
        CreatePseudoConsole((COORD){200, 200}, input, output, 0, &console) != S_OK)
        return FAILED_TO_START;
    CloseHandle(output);

    static void *attributes[64];
    SIZE_T size = sizeof attributes;
    STARTUPINFOEXW start = {.StartupInfo.cb = sizeof start, .lpAttributeList = (void *)attributes};
    PROCESS_INFORMATION copy = {0};
    SetEnvironmentVariableW(COPY_MARK, L"1");
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size) ||
        !UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE,
                                   console, sizeof console, NULL, NULL) ||
        !CreateProcessW(NULL, GetCommandLineW(), NULL, NULL, FALSE, EXTENDED_STARTUPINFO_PRESENT,
                        NULL, NULL, &start.StartupInfo, &copy))
        return FAILED_TO_START;
    CreateThread(NULL, 0, run_relay, &keys, 0, NULL);
    HANDLE shown = CreateThread(NULL, 0, run_relay, &screen, 0, NULL);
    int code = exit_code_of(copy.hProcess);
    ClosePseudoConsole(console);
    WaitForSingleObject(shown, INFINITE);
    return code;
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    if (argc != 3)
        return FAILED_TO_START;
    return GetEnvironmentVariableW(COPY_MARK, NULL, 0) ? start_program(argv[1], argv[2])
                                                       : make_console();
}
