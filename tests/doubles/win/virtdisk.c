/* Stands in for virtdisk.dll, whose CompactVirtualDisk Wine lacks. A disk loses half its length.
 * One that starts with "sparse" is refused as Windows refuses a sparse file. */
#include <stdbool.h>
#include <string.h>
#include <windows.h>

/* windows.h declares the two functions as imports. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Winconsistent-dllimport"
#else
#pragma GCC diagnostic ignored "-Wattributes"
#endif

#define VIRTUAL_DISK_LIMITATION 0xC03A001AUL

/* For an ordinary user, only version 2 with no access mask gives a handle that compacts. */
DWORD WINAPI OpenVirtualDisk(PVIRTUAL_STORAGE_TYPE type, PCWSTR path, VIRTUAL_DISK_ACCESS_MASK mask,
                             OPEN_VIRTUAL_DISK_FLAG flags, POPEN_VIRTUAL_DISK_PARAMETERS parameters,
                             PHANDLE disk)
{
    bool is_version_2 = parameters && parameters->Version == OPEN_VIRTUAL_DISK_VERSION_2;
    if (!type || flags || (is_version_2 && mask != VIRTUAL_DISK_ACCESS_NONE))
        return ERROR_INVALID_PARAMETER;
    *disk = CreateFileW(path, GENERIC_READ | (is_version_2 ? GENERIC_WRITE : 0), 0, NULL,
                        OPEN_EXISTING, 0, NULL);
    return *disk == INVALID_HANDLE_VALUE ? GetLastError() : ERROR_SUCCESS;
}

DWORD WINAPI CompactVirtualDisk(HANDLE disk, COMPACT_VIRTUAL_DISK_FLAG flags,
                                PCOMPACT_VIRTUAL_DISK_PARAMETERS parameters,
                                LPOVERLAPPED overlapped)
{
    char start[sizeof "sparse"] = "";
    DWORD got = 0;
    LARGE_INTEGER size;
    if (flags || overlapped || !parameters || parameters->Version != COMPACT_VIRTUAL_DISK_VERSION_1)
        return ERROR_INVALID_PARAMETER;
    if (!ReadFile(disk, start, sizeof start - 1, &got, NULL) || !GetFileSizeEx(disk, &size))
        return GetLastError();
    if (strcmp(start, "sparse") == 0)
        return VIRTUAL_DISK_LIMITATION;
    size.QuadPart /= 2;
    return SetFilePointerEx(disk, size, NULL, FILE_BEGIN) && SetEndOfFile(disk) ? ERROR_SUCCESS
                                                                                : GetLastError();
}
