/* Win32's calls on files, each with its chance to fail. CMakeLists.txt reads the names. */
#include "tests/sweep/faults.h"

#include "win/os/win32.h"

#include <stdlib.h>

/* A program calls a DLL through a pointer, so it is the pointer that is wrapped. */
#define REAL(name) __real___imp_##name
#define DECLARE(name) extern __typeof__(&name) REAL(name)

#define WRAP(name, Result, parameters, outcome)                                                    \
    DECLARE(name);                                                                                 \
    static Result WINAPI faulty_##name parameters                                                  \
    {                                                                                              \
        const char *call = #name;                                                                  \
        return outcome;                                                                            \
    }                                                                                              \
    __typeof__(&name) __wrap___imp_##name = faulty_##name;

enum { MAKES = CHANGES | TAKES_SPACE, REMOVES = CHANGES | TAKES_FILE, KILLED_CODE = 137 };

/* Inside WRAP, clang-tidy takes the suffix of MinGW's literal for ours. */
enum { REGISTRY_ERROR = ERROR_REGISTRY_IO_FAILED };

const char control_folder[] = "C:\\pc";

_Noreturn void die(void)
{
    TerminateProcess(GetCurrentProcess(), KILLED_CODE);
    abort();
}

static bool fails_for(const char *call, const char *path, unsigned traits)
{
    static const DWORD errors[] = {[IO_ERROR] = ERROR_IO_DEVICE,
                                   [DISK_FULL] = ERROR_DISK_FULL,
                                   [IN_USE] = ERROR_SHARING_VIOLATION};
    DWORD before = GetLastError();
    Fault fault = fault_at(call, path, traits);
    SetLastError(fault ? errors[fault] : before);
    return fault;
}

static const char *plain(LPCWSTR path)
{
    return str_or(str_after(from_wide(path), "\\\\?\\"), from_wide(path));
}

static bool fails(const char *call, LPCWSTR path, unsigned traits)
{
    return fails_for(call, plain(path), traits);
}

static bool fails_on(const char *call, HANDLE file, unsigned traits)
{
    return fails_for(call, path_of_file((INT_PTR)file), traits);
}

static HANDLE opened(HANDLE file, LPCWSTR path)
{
    DWORD error = GetLastError();
    if (file != INVALID_HANDLE_VALUE)
        remember_file((INT_PTR)file, plain(path));
    else if (error == ERROR_FILE_EXISTS)
        note_vain_wait();
    SetLastError(error);
    return file;
}

static HANDLE forgotten(HANDLE file)
{
    remember_file((INT_PTR)file, NULL);
    return file;
}

DECLARE(GetFileAttributesW);
DECLARE(WriteFile);

static bool fails_to_open(const char *call, LPCWSTR path, DWORD access, DWORD disposition)
{
    /* How often a side polls for the other's files is chance, so only the look that finds one
     * counts. */
    bool is_vain_poll = (str_ends(plain(path), ".started") || str_ends(plain(path), ".reply")) &&
                        REAL(GetFileAttributesW)(path) == INVALID_FILE_ATTRIBUTES;
    return !is_vain_poll && fails(call, path,
                                  (access == FILE_READ_ATTRIBUTES ? LOOKS : TAKES_FILE) |
                                      (disposition == OPEN_EXISTING ? LOOKS : MAKES));
}

static BOOL write_in_halves(const char *call, HANDLE file, const char *data, DWORD size,
                            DWORD *written)
{
    DWORD half = path_of_file((INT_PTR)file) ? size / 2 : 0;
    if (fails_on(call, file, MAKES) ||
        (half > 0 && (!REAL(WriteFile)(file, data, half, written, NULL) ||
                      fails_on("WriteFile, halfway,", file, MAKES))) ||
        !REAL(WriteFile)(file, data + half, size - half, written, NULL))
        return FALSE;
    *written += half;
    return TRUE;
}

/* clang-format off */
WRAP(CreateFileW, HANDLE,
     (LPCWSTR path, DWORD access, DWORD sharing, SECURITY_ATTRIBUTES *security, DWORD disposition,
      DWORD flags, HANDLE model),
     fails_to_open(call, path, access, disposition)
         ? INVALID_HANDLE_VALUE
         : opened(REAL(CreateFileW)(path, access, sharing, security, disposition, flags, model),
                  path))
WRAP(CloseHandle, BOOL, (HANDLE file), ((void)call, REAL(CloseHandle)(forgotten(file))))
WRAP(GetFileInformationByHandle, BOOL, (HANDLE file, BY_HANDLE_FILE_INFORMATION *details),
     !fails_on(call, file, LOOKS) && REAL(GetFileInformationByHandle)(file, details))
WRAP(GetFileInformationByHandleEx, BOOL,
     (HANDLE file, FILE_INFO_BY_HANDLE_CLASS kind, void *details, DWORD size),
     !fails_on(call, file, LOOKS) && REAL(GetFileInformationByHandleEx)(file, kind, details, size))
WRAP(GetFinalPathNameByHandleW, DWORD, (HANDLE file, LPWSTR path, DWORD size, DWORD flags),
     fails_on(call, file, LOOKS) ? 0 : REAL(GetFinalPathNameByHandleW)(file, path, size, flags))
WRAP(GetFileAttributesW, DWORD, (LPCWSTR path),
     fails(call, path, LOOKS) ? INVALID_FILE_ATTRIBUTES : REAL(GetFileAttributesW)(path))
WRAP(GetFileSecurityW, BOOL,
     (LPCWSTR path, SECURITY_INFORMATION what, void *descriptor, DWORD size, DWORD *needed),
     !fails(call, path, LOOKS) && REAL(GetFileSecurityW)(path, what, descriptor, size, needed))
WRAP(GetDiskFreeSpaceExW, BOOL,
     (LPCWSTR path, ULARGE_INTEGER *usable, ULARGE_INTEGER *total, ULARGE_INTEGER *unused),
     !fails(call, path, LOOKS) && REAL(GetDiskFreeSpaceExW)(path, usable, total, unused))
WRAP(SetFileAttributesW, BOOL, (LPCWSTR path, DWORD attributes),
     !fails(call, path, CHANGES) && REAL(SetFileAttributesW)(path, attributes))
WRAP(GetFileSizeEx, BOOL, (HANDLE file, LARGE_INTEGER *size),
     !fails_on(call, file, LOOKS) && REAL(GetFileSizeEx)(file, size))
WRAP(CreateFileMappingW, HANDLE,
     (HANDLE file, SECURITY_ATTRIBUTES *security, DWORD protection, DWORD high, DWORD low,
      LPCWSTR name),
     fails_on(call, file, LOOKS)
         ? NULL
         : REAL(CreateFileMappingW)(file, security, protection, high, low, name))
/* To the program, a view that fails is a mapping that fails. */
WRAP(MapViewOfFile, void *, (HANDLE mapping, DWORD access, DWORD high, DWORD low, SIZE_T size),
     ((void)call, REAL(MapViewOfFile)(mapping, access, high, low, size)))
WRAP(UnmapViewOfFile, BOOL, (const void *view), ((void)call, REAL(UnmapViewOfFile)(view)))
WRAP(RegSetKeyValueW, LSTATUS,
     (HKEY root, LPCWSTR key, LPCWSTR name, DWORD type, LPCVOID data, DWORD size),
     fails(call, name, MAKES) ? REGISTRY_ERROR
                              : REAL(RegSetKeyValueW)(root, key, name, type, data, size))
WRAP(RegDeleteKeyValueW, LSTATUS, (HKEY root, LPCWSTR key, LPCWSTR name),
     fails(call, name, CHANGES) ? REGISTRY_ERROR : REAL(RegDeleteKeyValueW)(root, key, name))
WRAP(FindFirstFileW, HANDLE, (LPCWSTR path, WIN32_FIND_DATAW *entry),
     fails(call, path, LOOKS) ? INVALID_HANDLE_VALUE
                              : opened(REAL(FindFirstFileW)(path, entry), path))
WRAP(FindNextFileW, BOOL, (HANDLE search, WIN32_FIND_DATAW *entry),
     !fails_on(call, search, LOOKS) && REAL(FindNextFileW)(search, entry))
WRAP(ReadFile, BOOL, (HANDLE file, void *data, DWORD size, DWORD *got, OVERLAPPED *overlapped),
     !fails_on(call, file, LOOKS) && REAL(ReadFile)(file, data, size, got, overlapped))
WRAP(WriteFile, BOOL,
     (HANDLE file, const void *data, DWORD size, DWORD *written, OVERLAPPED *overlapped),
     ((void)overlapped, write_in_halves(call, file, data, size, written)))
WRAP(SetFilePointerEx, BOOL, (HANDLE file, LARGE_INTEGER by, PLARGE_INTEGER to, DWORD from),
     !fails_on(call, file, 0) && REAL(SetFilePointerEx)(file, by, to, from))
WRAP(SetEndOfFile, BOOL, (HANDLE file), !fails_on(call, file, CHANGES) && REAL(SetEndOfFile)(file))
/* A kill loses nothing that is in the system's cache, so this need not wait for the disk. */
WRAP(FlushFileBuffers, BOOL, (HANDLE file), !fails_on(call, file, TAKES_SPACE))
WRAP(MoveFileExW, BOOL, (LPCWSTR from, LPCWSTR to, DWORD flags),
     !fails(call, to, MAKES | TAKES_FILE) && REAL(MoveFileExW)(from, to, flags))
WRAP(CreateHardLinkW, BOOL, (LPCWSTR name, LPCWSTR file, SECURITY_ATTRIBUTES *security),
     !fails(call, name, MAKES) && REAL(CreateHardLinkW)(name, file, security))
WRAP(CopyFileExW, BOOL,
     (LPCWSTR from, LPCWSTR to, LPPROGRESS_ROUTINE tell, void *context, BOOL *stops, DWORD flags),
     !fails(call, to, MAKES | TAKES_FILE) && REAL(CopyFileExW)(from, to, tell, context, stops, flags))
WRAP(DeleteFileW, BOOL, (LPCWSTR path), !fails(call, path, REMOVES) && REAL(DeleteFileW)(path))
WRAP(CreateDirectoryW, BOOL, (LPCWSTR path, SECURITY_ATTRIBUTES *security),
     !fails(call, path, MAKES) && REAL(CreateDirectoryW)(path, security))
WRAP(RemoveDirectoryW, BOOL, (LPCWSTR path),
     !fails(call, path, REMOVES) && REAL(RemoveDirectoryW)(path))
WRAP(CreateProcessW, BOOL,
     (LPCWSTR path, LPWSTR line, SECURITY_ATTRIBUTES *process, SECURITY_ATTRIBUTES *thread,
      BOOL inherits, DWORD flags, void *variables, LPCWSTR folder, STARTUPINFOW *startup,
      PROCESS_INFORMATION *started),
     !fails(call, path, CHANGES) && REAL(CreateProcessW)(path, line, process, thread, inherits,
                                                         flags, variables, folder, startup, started))
/* clang-format on */

#undef WRAP
#define WRAP DECLARE

WRAP(Sleep);
static void WINAPI faulty_Sleep(DWORD milliseconds)
{
    if (!skip_wait((int)milliseconds))
        REAL(Sleep)(milliseconds);
}
__typeof__(&Sleep) __wrap___imp_Sleep = faulty_Sleep;
