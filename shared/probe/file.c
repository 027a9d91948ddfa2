#include "shared/probe/file.h"

#include "shared/os/files.h"

FileFacts probe_file(const char *path)
{
    FileFacts file = {.path = path, .content = bytes_of("")};
    OsResult result = file_read(path, FILE_LIMIT, &file.content);
    if (result.code == OS_NOT_FOUND)
        file.present = SEEN_NO;
    else if (result.code)
        file.error = result.text;
    else
        file.present = SEEN_YES;
    OsFileInfo info;
    if (os_file_info(path, &info).code == OS_OK)
        file.age_seconds = os_unix_time() - info.modified;
    return file;
}

Seen probe_presence(const char *path)
{
    OsFileInfo info;
    OsCode code = os_file_info(path, &info).code;
    if (code == OS_OK || code == OS_IN_USE)
        return SEEN_YES;
    return code == OS_NOT_FOUND ? SEEN_NO : SEEN_UNKNOWN;
}

Volume probe_volume(const char *path)
{
    while (*path && !folder_exists(path))
        path = path_parent(path);
    Volume volume = {0};
    if (!*path || os_free_space(path, &volume.name, &volume.free_bytes).code)
        return (Volume){0};
    return volume;
}
