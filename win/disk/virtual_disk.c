#include "win/disk/virtual_disk.h"

#include "win/os/win32.h"

#include <virtdisk.h>

#define LIBRARY "virtdisk.dll"

/* ERROR_VIRTUAL_DISK_LIMITATION, which MinGW's headers lack. */
#define VIRTUAL_DISK_LIMITATION 0xC03A001AUL

static Error cause_of(DWORD error, const char *path)
{
    if (error == ERROR_SUCCESS)
        return NULL;
    if (error == VIRTUAL_DISK_LIMITATION)
        return str_format(
            TR("Windows refuses %s, as it does a sparse, compressed or encrypted file."), path);
    return str_format(TR("Windows could not compact %s: %s."), path, result_of_error(error).text);
}

Error compact_virtual_disk(const char *path)
{
    __typeof__(&OpenVirtualDisk) open_disk =
        (__typeof__(open_disk))system_function(LIBRARY, "OpenVirtualDisk");
    __typeof__(&CompactVirtualDisk) compact =
        (__typeof__(compact))system_function(LIBRARY, "CompactVirtualDisk");
    if (!open_disk || !compact)
        return str_format(TR("%s cannot be loaded."), LIBRARY);
    /* A zeroed type leaves the format to the file's name. Only version 2 with no access mask lets
     * an ordinary user compact; the documented VIRTUAL_DISK_ACCESS_METAOPS does not. */
    VIRTUAL_STORAGE_TYPE type = {0};
    OPEN_VIRTUAL_DISK_PARAMETERS opening = {.Version = OPEN_VIRTUAL_DISK_VERSION_2,
                                            .Version2 = {.GetInfoOnly = FALSE}};
    HANDLE disk = NULL;
    DWORD error = open_disk(&type, to_wide(path), VIRTUAL_DISK_ACCESS_NONE,
                            OPEN_VIRTUAL_DISK_FLAG_NONE, &opening, &disk);
    if (error)
        return cause_of(error, path);
    COMPACT_VIRTUAL_DISK_PARAMETERS parameters = {.Version = COMPACT_VIRTUAL_DISK_VERSION_1};
    error = compact(disk, COMPACT_VIRTUAL_DISK_FLAG_NONE, &parameters, NULL);
    CloseHandle(disk);
    return cause_of(error, path);
}
