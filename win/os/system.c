#include "win/os/win32.h"

#include "shared/base/unicode.h"
#include "shared/os/files.h"

#include <ntsecapi.h>
#include <time.h>
#include <wchar.h>

wchar_t *to_wide(const char *text)
{
    Bytes units = unicode_encode(text, ENCODING_UTF16LE_BARE);
    wchar_t *wide = mem_alloc(units.size + sizeof(wchar_t));
    memcpy(wide, units.data, units.size);
    return wide;
}

const char *from_wide(const wchar_t *text)
{
    return unicode_decode((Bytes){(const char *)text, wcslen(text) * sizeof *text},
                          ENCODING_UTF16LE_BARE);
}

wchar_t *wide_path(const char *path)
{
    /* A folder must leave room for a short name. */
    enum { LONGEST_PLAIN = MAX_PATH - 13 };
    if (strlen(path) <= LONGEST_PLAIN || str_starts(path, "\\\\?\\"))
        return to_wide(path);
    const char *full = os_absolute_path(path);
    if (str_starts(full, "\\\\"))
        return to_wide(str_format("\\\\?\\UNC%s", full + 1));
    return to_wide(str_format("\\\\?\\%s", full));
}

OsResult result_of_error(DWORD error)
{
    switch (error) {
    case ERROR_SUCCESS:
        return os_result(OS_OK);
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_DIRECTORY:
        return os_result(OS_NOT_FOUND);
    case ERROR_ACCESS_DENIED:
        return os_result(OS_DENIED);
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return os_result(OS_IN_USE);
    default:
        break;
    }
    wchar_t message[512] = {0};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, error, 0, message, COUNT_OF(message) - 1, NULL);
    enum { QUOTA_EXCEEDED = 1295 /* MinGW's headers lack it. */ };
    bool is_full =
        error == ERROR_DISK_FULL || error == ERROR_HANDLE_DISK_FULL || error == QUOTA_EXCEEDED;
    return (OsResult){
        is_full ? OS_DISK_FULL : OS_FAILED,
        str_trim(str_format(TR("%s (Windows error %lu)"), str_trim(from_wide(message)), error))};
}

OsResult result_of_call(BOOL succeeded)
{
    DWORD error = succeeded ? ERROR_SUCCESS : GetLastError();
    return !succeeded && error == ERROR_SUCCESS ? os_result(OS_FAILED) : result_of_error(error);
}

const char *system_path(const char *name)
{
    wchar_t folder[MAX_PATH] = {0};
    GetSystemDirectoryW(folder, COUNT_OF(folder) - 1);
    return path_join(from_wide(folder), name);
}

OsFunction system_function(const char *library, const char *name)
{
    void *loaded = NULL;
    return os_load_library(system_path(library), &loaded).code ? NULL
                                                               : os_find_function(loaded, name);
}

static const char *program_path(void)
{
    wchar_t *path = mem_alloc(LONGEST_PATH * sizeof *path);
    GetModuleFileNameW(NULL, path, LONGEST_PATH - 1);
    return from_wide(path);
}

StrList os_self_command(void)
{
    return STRLIST(program_path());
}

const char *os_program_folder(void)
{
    return path_parent(program_path());
}

const char *os_find_program(const char *name, const char *search_path)
{
    StrList folders = path_list_items(search_path);
    FOR_EACH (const char *, folder, folders) {
        const char *path = path_join(*folder, str_format("%s.exe", name));
        if (path_is_windows_absolute(*folder) && file_is_executable(path))
            return path;
    }
    return NULL;
}

int os_processor_count(void)
{
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

OsResult os_load_library(const char *path, void **library)
{
    *library = LoadLibraryExW(to_wide(path), NULL,
                              LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
    OsResult result = result_of_call(*library != NULL);
    return result.code && !file_exists(path) ? os_result(OS_NOT_FOUND) : result;
}

OsFunction os_find_function(void *library, const char *name)
{
    return (OsFunction)GetProcAddress(library, name);
}

const char *os_variable(const char *name)
{
    DWORD size = GetEnvironmentVariableW(to_wide(name), NULL, 0);
    if (size == 0)
        return NULL;
    wchar_t *value = mem_alloc((size + 1) * sizeof *value);
    GetEnvironmentVariableW(to_wide(name), value, size);
    return from_wide(value);
}

StrList local_path_folders(const char *search_path)
{
    StrList all = path_list_items(search_path);
    StrList local = {0};
    FOR_EACH (const char *, folder, all)
        if (path_is_windows_absolute(*folder) && !str_starts(*folder, "\\\\"))
            strlist_add_once(&local, *folder);
    return local;
}

StrList variables_of_block(const wchar_t *block)
{
    StrList variables = {0};
    /* The hidden variables of cmd.exe start with "=". */
    for (const wchar_t *item = block; item && *item; item += wcslen(item) + 1)
        if (*item != L'=')
            strlist_add(&variables, from_wide(item));
    return variables;
}

StrList os_variables(void)
{
    wchar_t *block = GetEnvironmentStringsW();
    StrList variables = variables_of_block(block);
    FreeEnvironmentStringsW(block);
    return variables;
}

long long os_monotonic_ms(void)
{
    return (long long)GetTickCount64();
}

long long os_unix_time_ns(void)
{
    return 0;
}

long long os_unix_time(void)
{
    return time(NULL);
}

void os_random(void *data, size_t size)
{
    RtlGenRandom(data, (ULONG)size);
}

_Noreturn void os_exit_at_once(int code)
{
    for (;;)
        TerminateProcess(GetCurrentProcess(), (UINT)code);
}
