#include "win/os/win32.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"

#include <string.h>
#include <wchar.h>

enum { STREAM_COUNT = 2, PIPE_SIZE = 65536, KILLED = 137 };

struct OsProcess {
    HANDLE handle;              /* NULL once it has ended. */
    HANDLE pipes[STREAM_COUNT]; /* Output and errors; NULL once closed. */
    Buffer collected[STREAM_COUNT];
    OsProcessState state;
    OsProcess *next;
};

static OsProcess *children;

static void close_once(HANDLE *handle)
{
    if (*handle && *handle != INVALID_HANDLE_VALUE)
        CloseHandle(*handle);
    *handle = NULL;
}

/* The hidden variables of cmd.exe start with "=". */
static const char *variable_name(const char *assignment)
{
    return mem_copy(assignment, *assignment ? 1 + strcspn(assignment + 1, "=") : 0);
}

static void *environment_block(StrList changes)
{
    StrList changed = {0};
    Buffer block = {0};
    FOR_EACH (const char *, change, changes)
        strlist_add(&changed, variable_name(*change));
    wchar_t *current = GetEnvironmentStringsW();
    for (const wchar_t *item = current; item && *item; item += wcslen(item) + 1)
        if (!strlist_has_nocase(changed, variable_name(from_wide(item))))
            buffer_add(&block, item, (wcslen(item) + 1) * sizeof *item);
    FreeEnvironmentStringsW(current);
    FOR_EACH (const char *, change, changes) {
        const wchar_t *item = to_wide(*change);
        if (strchr(*change, '='))
            buffer_add(&block, item, (wcslen(item) + 1) * sizeof *item);
    }
    buffer_add(&block, L"\0", 2 * sizeof(wchar_t));
    return block.data;
}

/* wsl.exe makes any console that it shares raw, Ctrl-C included, and leaves it so if it is killed.
 * So only this program itself shares it. Without a console to share, a child would open a window.
 */
static DWORD console_flags(const OsCommand *command)
{
    if (command->is_worker)
        return DETACHED_PROCESS;
    if (!str_eq(command->argv.items[0], os_self_command().items[0]))
        return CREATE_NO_WINDOW;
    return GetConsoleCP() == 0 ? DETACHED_PROCESS : 0;
}

/* Ctrl-C does not reach a child on another console. What the child starts in turn lives on, as
 * WSL's own helpers must. */
static void end_with_this_process(HANDLE process)
{
    static HANDLE job;
    if (!job) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                           JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                           JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
        job = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    AssignProcessToJobObject(job, process);
}

/* The child inherits its three streams and nothing else. If it held this program's own output, a
 * hung child would keep whoever reads that output waiting. */
static OsResult create(const OsCommand *command, DWORD flags, HANDLE streams[3], HANDLE *process)
{
    STARTUPINFOEXW startup = {.StartupInfo.cb = sizeof startup};
    flags |= CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    if (command->shares_streams && command->prints_to_errors) {
        startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        startup.StartupInfo.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
        startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError =
            GetStdHandle(STD_ERROR_HANDLE);
    }
    if (!command->shares_streams) {
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(NULL, 1, 0, &size);
        startup.lpAttributeList = mem_alloc(size);
        if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) ||
            !UpdateProcThreadAttribute(startup.lpAttributeList, 0,
                                       PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                       3 * sizeof(HANDLE), NULL, NULL))
            return result_of_call(FALSE);
        startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        startup.StartupInfo.hStdInput = streams[0];
        startup.StartupInfo.hStdOutput = streams[1];
        startup.StartupInfo.hStdError = streams[2];
    }
    PROCESS_INFORMATION started = {0};
    OsResult result = result_of_call(CreateProcessW(
        to_wide(command->argv.items[0]), to_wide(quote_all(command->argv, quote_windows_argument)),
        NULL, NULL, TRUE, flags, environment_block(command->environment),
        command->folder ? to_wide(command->folder) : NULL, &startup.StartupInfo, &started));
    if (startup.lpAttributeList)
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    if (!result.code && (flags & CREATE_NO_WINDOW || command->is_worker))
        end_with_this_process(started.hProcess);
    close_once(&started.hThread);
    *process = started.hProcess;
    return result;
}

static OsResult start_with(const OsCommand *command, DWORD flags, OsProcess **process)
{
    OsProcess *child = mem_alloc(sizeof *child);
    SECURITY_ATTRIBUTES inheritable = {sizeof inheritable, NULL, TRUE};
    HANDLE streams[3] = {0};
    OsResult result = os_result(OS_OK);
    if (!command->shares_streams) {
        streams[0] = CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                 &inheritable, OPEN_EXISTING, 0, NULL);
        result =
            result_of_call(streams[0] != INVALID_HANDLE_VALUE &&
                           CreatePipe(&child->pipes[0], &streams[1], &inheritable, PIPE_SIZE) &&
                           CreatePipe(&child->pipes[1], &streams[2], &inheritable, PIPE_SIZE));
    }
    if (!result.code)
        result = create(command, flags, streams, &child->handle);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        close_once(&streams[i]);
    if (result.code) {
        close_once(&child->pipes[0]);
        close_once(&child->pipes[1]);
        return result;
    }
    child->next = children;
    children = *process = child;
    return result;
}

OsResult os_start(const OsCommand *command, OsProcess **process)
{
    return start_with(command, command->shares_streams ? 0 : console_flags(command), process);
}

/* 0 outside a job. */
static DWORD limits_of_own_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &limits, sizeof limits,
                              NULL);
    return limits.BasicLimitInformation.LimitFlags;
}

OsResult start_independent(const OsCommand *command, OsProcess **process)
{
    bool may_leave_job = limits_of_own_job() & JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    return start_with(command, DETACHED_PROCESS | (may_leave_job ? CREATE_BREAKAWAY_FROM_JOB : 0),
                      process);
}

bool children_end_with_job(void)
{
    DWORD limits = limits_of_own_job();
    return limits & JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE &&
           !(limits & (JOB_OBJECT_LIMIT_BREAKAWAY_OK | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK));
}

/* Bounded, so that a child that prints without end cannot outlast its deadline. */
static void collect(OsProcess *process)
{
    enum { MOST_READS = 32 };
    static char chunk[PIPE_SIZE];
    for (int i = 0; i < STREAM_COUNT; i++) {
        for (int reads = 0; process->pipes[i] && reads < MOST_READS; reads++) {
            DWORD size = 0;
            bool is_open = PeekNamedPipe(process->pipes[i], NULL, 0, NULL, &size, NULL);
            if (is_open && size == 0)
                break;
            if (!is_open || !ReadFile(process->pipes[i], chunk,
                                      size < sizeof chunk ? size : sizeof chunk, &size, NULL))
                close_once(&process->pipes[i]);
            else if (process->collected[i].size < OS_OUTPUT_LIMIT)
                buffer_add(&process->collected[i], chunk, size);
        }
    }
}

static void stop_collecting(OsProcess *process)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        close_once(&process->pipes[i]);
}

OsProcessState os_poll(OsProcess *process)
{
    OsProcessState *state = &process->state;
    DWORD code = 0;
    if (process->handle && WaitForSingleObject(process->handle, 0) == WAIT_OBJECT_0) {
        GetExitCodeProcess(process->handle, &code);
        state->ended = true;
        /* An exception is an NTSTATUS error. wsl.exe's -1 is not one. */
        state->crashed = code >> 28 == 0xC;
        state->code = code;
    }
    collect(process);
    if (state->ended) {
        close_once(&process->handle);
        stop_collecting(process);
    }
    state->output = (Bytes){process->collected[0].data, process->collected[0].size};
    state->errors = (Bytes){process->collected[1].data, process->collected[1].size};
    return *state;
}

void os_kill(OsProcess *process)
{
    if (process->handle)
        TerminateProcess(process->handle, KILLED);
    stop_collecting(process);
}

void os_idle(int milliseconds)
{
    HANDLE running[MAXIMUM_WAIT_OBJECTS];
    DWORD count = 0;
    for (const OsProcess *child = children; child && count < COUNT_OF(running); child = child->next)
        if (child->handle && WaitForSingleObject(child->handle, 0) == WAIT_TIMEOUT)
            running[count++] = child->handle;
    if (count > 0)
        WaitForMultipleObjects(count, running, FALSE, (DWORD)milliseconds);
    else
        Sleep((DWORD)milliseconds);
    for (OsProcess *child = children; child; child = child->next)
        collect(child);
}
