#include "win/os/win32.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"

#include <string.h>

enum { BUSY_WAIT_MS = 2000, FOLDER_WAIT_MS = 15000, BUSY_RETRY_MS = 20 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
#define KEPT_ATTRIBUTES                                                                            \
    (FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_ARCHIVE |                      \
     FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ENCRYPTED)

const char os_path_separator = '\\';

/* Virus scanners and indexers hold a new file for a moment, and a file that is being replaced
 * reports "access denied". Sleeps if another try is worth it. */
static bool worth_retrying(OsResult result, long long *deadline)
{
    if (*deadline == 0)
        *deadline = os_monotonic_ms() + BUSY_WAIT_MS;
    if ((result.code != OS_IN_USE && result.code != OS_DENIED) || os_monotonic_ms() >= *deadline)
        return false;
    Sleep(BUSY_RETRY_MS);
    return true;
}

static OsResult open_existing(const char *path, DWORD access, DWORD sharing, HANDLE *file)
{
    *file = CreateFileW(wide_path(path), access, sharing, NULL, OPEN_EXISTING,
                        FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return result_of_call(*file != INVALID_HANDLE_VALUE);
}

static OsResult open_patiently(const char *path, DWORD access, HANDLE *file)
{
    OsResult result;
    long long deadline = 0;
    do
        result = open_existing(path, access, SHARE_ALL, file);
    while (worth_retrying(result, &deadline));
    return result;
}

/* Asks for no access, which works even while the VM holds a disk. `target` may be NULL. */
static OsResult inspect(const char *path, BY_HANDLE_FILE_INFORMATION *details, const char **target)
{
    HANDLE file = NULL;
    OsResult result = open_existing(path, FILE_READ_ATTRIBUTES, SHARE_ALL, &file);
    if (result.code)
        return read_error_note(LOOK_AT_NAME, path, result);
    result = result_of_call(GetFileInformationByHandle(file, details));
    if (target) {
        wchar_t *resolved = mem_alloc(LONGEST_PATH * sizeof *resolved);
        *target = GetFinalPathNameByHandleW(file, resolved, LONGEST_PATH - 1, 0)
                      ? from_wide(resolved)
                      : path;
    }
    CloseHandle(file);
    return read_error_note(LOOK_AT_NAME, path, result);
}

static unsigned long long joined(DWORD high, DWORD low)
{
    return (unsigned long long)high << 32 | low;
}

static OsFileInfo info_of(const char *path, const BY_HANDLE_FILE_INFORMATION *details)
{
    static const long long ticks_per_second = 10000000;
    static const long long ticks_from_1601_to_1970 = 116444736000000000;
    long long ticks = (long long)joined(details->ftLastWriteTime.dwHighDateTime,
                                        details->ftLastWriteTime.dwLowDateTime) -
                      ticks_from_1601_to_1970;
    return (OsFileInfo){.is_folder = details->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY,
                        .is_executable = str_ends(str_lower(path), ".exe"),
                        .size = (long long)joined(details->nFileSizeHigh, details->nFileSizeLow),
                        .modified = ticks / ticks_per_second,
                        .modified_ns = (long long)((unsigned long long)ticks * 100),
                        .volume = details->dwVolumeSerialNumber,
                        .index = joined(details->nFileIndexHigh, details->nFileIndexLow)};
}

OsResult os_file_info(const char *path, OsFileInfo *info)
{
    BY_HANDLE_FILE_INFORMATION details = {0};
    OsResult result = inspect(path, &details, NULL);
    *info = info_of(path, &details);
    return result;
}

OsResult os_entry_info(const char *path, OsFileInfo *info)
{
    BY_HANDLE_FILE_INFORMATION details = {0};
    HANDLE file = CreateFileW(wide_path(path), FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    bool is_open = file != INVALID_HANDLE_VALUE;
    OsResult result = result_of_call(is_open && GetFileInformationByHandle(file, &details));
    if (is_open)
        CloseHandle(file);
    *info = info_of(path, &details);
    info->is_link = details.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
    info->is_folder &= !info->is_link;
    return read_error_note(LOOK_AT_NAME, path, result);
}

bool os_is_link(const char *path)
{
    DWORD attributes = GetFileAttributesW(wide_path(path));
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

const char *os_real_path(const char *path)
{
    BY_HANDLE_FILE_INFORMATION details;
    const char *target = NULL;
    if (str_empty(path) || inspect(path, &details, &target).code)
        return NULL;
    if (str_starts(target, "\\\\?\\UNC\\"))
        return str_format("\\\\%s", str_after(target, "\\\\?\\UNC\\"));
    return str_or(str_after(target, "\\\\?\\"), target);
}

const char *os_link_target(const char *path)
{
    return os_is_link(path) ? os_real_path(path) : NULL;
}

bool os_needs_root(const char *path)
{
    (void)path;
    return false;
}

static OsResult map_whole(HANDLE file, Bytes *mapped)
{
    LARGE_INTEGER size = {0};
    OsResult result = result_of_call(GetFileSizeEx(file, &size));
    if (result.code || size.QuadPart == 0)
        return result;
    HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    const char *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
    result = result_of_call(data != NULL);
    if (mapping)
        CloseHandle(mapping);
    if (data)
        *mapped = (Bytes){data, (size_t)size.QuadPart};
    return result;
}

Bytes os_map_file(const char *path)
{
    HANDLE file = NULL;
    Bytes mapped = {0};
    OsResult result = open_existing(path, GENERIC_READ, SHARE_ALL, &file);
    if (!result.code) {
        result = folder_exists(path) ? os_result(OS_NOT_A_FILE) : map_whole(file, &mapped);
        CloseHandle(file);
    }
    read_error_note(LOOK_AT_CONTENT, path, result);
    return mapped;
}

void os_unmap_file(Bytes mapped)
{
    if (mapped.size > 0)
        UnmapViewOfFile(mapped.data);
}

static OsResult read_all(HANDLE file, size_t limit, Bytes *content)
{
    Buffer buffer = {0};
    char chunk[16384];
    for (DWORD got = 1; got > 0 && buffer.size <= limit;) {
        if (!ReadFile(file, chunk, sizeof chunk, &got, NULL))
            return result_of_call(FALSE);
        buffer_add(&buffer, chunk, got);
    }
    *content = buffer_bytes(&buffer);
    return os_result(OS_OK);
}

OsResult os_read_past(const char *path, size_t limit, Bytes *content)
{
    if (folder_exists(path))
        return os_result(OS_NOT_A_FILE);
    HANDLE file = NULL;
    OsResult result = open_patiently(path, GENERIC_READ, &file);
    if (!result.code) {
        result = read_all(file, limit, content);
        CloseHandle(file);
    }
    return read_error_note(LOOK_AT_CONTENT, path, result);
}

/* Takes over the open file, and closes it. */
static OsResult fill_and_close(HANDLE file, Bytes content, OsWriteMode mode)
{
    OsResult result = write_whole(file, content);
    if (!result.code)
        result = result_of_call(SetEndOfFile(file) &&
                                (mode != OS_WRITE_DURABLE || FlushFileBuffers(file)));
    CloseHandle(file);
    return result;
}

/* Gives NULL where the file system keeps none. */
static OsResult read_permissions(const char *path, void **descriptor)
{
    enum { LARGEST = 1 << 17 }; /* A list of rights has at most 64 KB. */
    DWORD size = 0;
    *descriptor = mem_alloc(LARGEST);
    if (GetFileSecurityW(wide_path(path), DACL_SECURITY_INFORMATION, *descriptor, LARGEST, &size))
        return os_result(OS_OK);
    *descriptor = NULL;
    DWORD error = GetLastError();
    return result_of_call(error != ERROR_IO_DEVICE && error != ERROR_CRC &&
                          error != ERROR_FILE_CORRUPT && error != ERROR_UNEXP_NET_ERR);
}

/* ReplaceFileW would copy the attributes itself, but can fail halfway with the old file gone. */
static OsResult replace(const char *path, DWORD attributes, void *permissions, Bytes content,
                        OsWriteMode mode)
{
    const char *temporary = temporary_beside(path);
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    HANDLE file = CreateFileW(wide_path(temporary), GENERIC_WRITE, 0, &security, CREATE_NEW,
                              attributes ? attributes : FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return result_of_call(FALSE);
    OsResult result = fill_and_close(file, content, mode);
    if (!result.code)
        result = os_rename(temporary, path);
    if (result.code)
        os_remove_file(temporary);
    return result;
}

static bool must_stay_in_place(const char *target, const BY_HANDLE_FILE_INFORMATION *details)
{
    /* A link that could not be resolved must not be renamed over either. */
    return details->nNumberOfLinks > 1 ||
           GetFileAttributesW(wide_path(target)) & FILE_ATTRIBUTE_REPARSE_POINT;
}

OsResult os_write_target(const char *path, OsWriteTarget *target)
{
    BY_HANDLE_FILE_INFORMATION details = {0};
    *target = (OsWriteTarget){path, false};
    OsResult result = inspect(path, &details, &target->path);
    target->is_written_in_place = !result.code && must_stay_in_place(target->path, &details);
    return result;
}

OsResult os_create_file(const char *path)
{
    OsResult result;
    long long deadline = 0;
    do {
        HANDLE file = CreateFileW(wide_path(path), GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW,
                                  FILE_ATTRIBUTE_NORMAL, NULL);
        if (file != INVALID_HANDLE_VALUE)
            return result_of_call(CloseHandle(file));
        result = GetLastError() == ERROR_FILE_EXISTS ? os_result(OS_IN_USE) : result_of_call(FALSE);
    } while (result.code == OS_DENIED && worth_retrying(result, &deadline));
    return result;
}

OsResult os_write_file(const char *path, Bytes content, OsWriteMode mode)
{
    BY_HANDLE_FILE_INFORMATION old = {0};
    const char *target = path;
    OsResult result = inspect(path, &old, &target);
    bool is_broken_link = result.code == OS_NOT_FOUND &&
                          GetFileAttributesW(wide_path(path)) != INVALID_FILE_ATTRIBUTES;
    if (result.code == OS_NOT_FOUND && !is_broken_link)
        return replace(path, 0, NULL, content, mode);
    if (result.code)
        return result;
    if (old.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return os_result(OS_NOT_A_FILE);
    if (old.dwFileAttributes & FILE_ATTRIBUTE_READONLY)
        return os_result(OS_READ_ONLY);
    if (!must_stay_in_place(target, &old)) {
        void *permissions = NULL;
        result = mode == OS_WRITE_DURABLE ? read_permissions(target, &permissions) : result;
        return result.code ? result
                           : replace(target, old.dwFileAttributes & KEPT_ATTRIBUTES, permissions,
                                     content, mode);
    }
    HANDLE file = NULL;
    result = open_patiently(target, GENERIC_WRITE, &file);
    return result.code ? result : fill_and_close(file, content, mode);
}

OsResult os_remove_file(const char *path)
{
    OsResult result;
    long long deadline = 0;
    do
        result = result_of_call(DeleteFileW(wide_path(path)));
    while (worth_retrying(result, &deadline));
    return result;
}

OsResult os_hard_link(const char *file, const char *name)
{
    OsResult result;
    long long deadline = 0;
    do
        result = result_of_call(CreateHardLinkW(wide_path(name), wide_path(file), NULL));
    while (worth_retrying(result, &deadline));
    return result;
}

OsResult link_or_copy(const char *file, const char *name)
{
    if (!os_hard_link(file, name).code)
        return os_result(OS_OK);
    return result_of_call(
        CopyFileExW(wide_path(file), wide_path(name), NULL, NULL, NULL, COPY_FILE_FAIL_IF_EXISTS));
}

static OsResult move(const char *from, const char *to)
{
    return result_of_call(MoveFileExW(wide_path(from), wide_path(to),
                                      MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

OsResult os_rename(const char *from, const char *to)
{
    OsResult result = move(from, to);
    /* A folder has to wait for the scan of every new file in it. */
    long long deadline =
        result.code && folder_exists(from) ? os_monotonic_ms() + FOLDER_WAIT_MS : 0;
    while (worth_retrying(result, &deadline))
        result = move(from, to);
    return result;
}

const char *os_absolute_path(const char *path)
{
    DWORD size = GetFullPathNameW(to_wide(path), 0, NULL, NULL);
    wchar_t *full = mem_alloc((size + 1) * sizeof *full);
    return size > 0 && GetFullPathNameW(to_wide(path), size, full, NULL) ? from_wide(full) : path;
}

OsResult os_free_space(const char *folder, const char **volume, long long *bytes)
{
    const wchar_t *wide = wide_path(path_join(folder, ""));
    wchar_t root[MAX_PATH] = {0};
    ULARGE_INTEGER available = {0};
    if (!GetVolumePathNameW(wide, root, COUNT_OF(root) - 1) ||
        !GetDiskFreeSpaceExW(wide, &available, NULL, NULL))
        return result_of_call(FALSE);
    const char *name = from_wide(root);
    name = str_or(str_after(name, "\\\\?\\"), name);
    *volume = mem_copy(name, strlen(name) - str_ends(name, "\\"));
    *bytes = (long long)available.QuadPart;
    return os_result(OS_OK);
}

bool os_file_in_use(const char *path)
{
    HANDLE file = NULL;
    OsResult result = open_existing(path, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, &file);
    if (!result.code)
        CloseHandle(file);
    return result.code == OS_IN_USE;
}

static HANDLE last_lock;

OsResult os_try_lock(const char *path)
{
    HANDLE file = CreateFileW(wide_path(path), GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    if (file != INVALID_HANDLE_VALUE)
        last_lock = file;
    return result_of_call(file != INVALID_HANDLE_VALUE);
}

void os_unlock(void)
{
    if (last_lock)
        CloseHandle(last_lock);
    last_lock = NULL;
}
