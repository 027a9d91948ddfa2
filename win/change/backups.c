#include "win/change/backups.h"

#include "shared/os/files.h"
#include "shared/side.h"
#include "win/os/win32.h"

#include <string.h>
#include <time.h>

static const char *record_of(const char *file)
{
    return side_home() ? path_join(path_join(side_home(), "backups"),
                                   str_format("%08x.txt", bytes_hash(bytes_of(str_lower(file)))))
                       : NULL;
}

/* Tells a file from one that was copied over it. NULL if it cannot be read. */
static const char *stamp_of(const char *file)
{
    OsFileInfo info;
    Bytes start;
    if (os_file_info(file, &info).code || os_read_past(file, FILE_LIMIT, &start).code)
        return NULL;
    size_t size = start.size < FILE_LIMIT ? start.size : FILE_LIMIT;
    return str_format("%lld %lld %08x", info.size, info.modified,
                      bytes_hash(bytes_slice(start, 0, size)));
}

const char *backup_reason_to_keep(const char *file, const Registration *distro)
{
    StrList record = str_lines(record_of(file) ? file_text(record_of(file)) : NULL);
    const char *stamp = stamp_of(file);
    if (record.count < 2 || !stamp || !str_eq(record.items[1], stamp))
        return TR("wslcuda has no record of having made it.");
    if (str_empty(distro->guid) || !str_eq_nocase(record.items[0], distro->guid))
        return TR("It is of another distro, or of one that has been reinstalled since.");
    return NULL;
}

const char *backup_name_to_keep(const char *file)
{
    OsFileInfo info = {0};
    os_file_info(file, &info);
    char date[sizeof "2026-12-25"] = "earlier";
    const struct tm *day = gmtime(&(time_t){info.modified});
    if (day && strftime(date, sizeof date, "%Y-%m-%d", day) == 0)
        *date = 0;
    const char *dot = strrchr(path_name(file), '.');
    const char *ending = dot ? dot : "";
    const char *stem = mem_copy(file, strlen(file) - strlen(ending));
    const char *name = str_format("%s-%s%s", stem, date, ending);
    for (int number = 2; file_exists(name); number++)
        name = str_format("%s-%s-%d%s", stem, date, number, ending);
    return name;
}

/* Unlike os_rename, it replaces nothing. */
static OsResult rename_to_free_name(const char *from, const char *to)
{
    return result_of_call(MoveFileExW(to_wide(from), to_wide(to), MOVEFILE_WRITE_THROUGH));
}

/* Without its record a backup is only kept once more, so a failure is no error. */
static void record_backup(const char *file, const Registration *distro)
{
    const char *record = record_of(file);
    const char *stamp = stamp_of(file);
    if (record && stamp && !folder_make_all(path_parent(record)).code)
        os_write_file(record, bytes_of(str_format("%s\n%s\n%s\n", distro->guid, stamp, file)),
                      OS_WRITE_QUICK);
}

Error backup_put_in_place(const char *draft, const char *file, const Registration *distro,
                          const char **kept)
{
    OsFileInfo old;
    OsResult result = os_file_info(file, &old);
    long long size = file_size(draft);
    /* A distro that has shrunk by a fifth may have lost something. */
    bool replaces =
        !result.code && old.size <= size + size / 4 && !backup_reason_to_keep(file, distro);
    *kept = NULL;
    if (!result.code && !replaces) {
        const char *name = backup_name_to_keep(file);
        result = rename_to_free_name(file, name);
        *kept = result.code ? NULL : name;
    }
    if (!result.code || result.code == OS_NOT_FOUND)
        result = replaces ? os_rename(draft, file) : rename_to_free_name(draft, file);
    if (result.code)
        return str_format(TR("The backup is whole, but stays in %s: %s."), draft, result.text);
    record_backup(file, distro);
    return NULL;
}
