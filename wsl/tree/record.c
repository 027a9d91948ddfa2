#include "tree/record.h"

#include "os/doubts.h"
#include "os/files.h"
#include "os/linux.h"

#include <errno.h>
#include <sys/stat.h>

enum { RECORD_FORMAT = 1, RECORD_LIMIT = 64 << 20 };

/* clang-format off */
static const Schema file_schema = SCHEMA(RecordedFile,
    TEXT_FIELD(RecordedFile, path),
    NUMBER_FIELD(RecordedFile, size),
    NUMBER_FIELD(RecordedFile, stamp));

static const Schema part_schema = SCHEMA(RecordedPart,
    TEXT_FIELD(RecordedPart, name),
    TEXT_FIELD(RecordedPart, version),
    TEXT_FIELD(RecordedPart, change),
    TEXT_FIELD(RecordedPart, replaced_by),
    LONG_RECORDS_FIELD(RecordedPart, files, file_schema));

static const Schema record_schema = SCHEMA(Record,
    RECORDS_FIELD(Record, parts, part_schema));
/* clang-format on */

static const char *record_path(const char *root)
{
    return path_join(root, OWN_FOLDER "/record.json");
}

bool record_exists(const char *root)
{
    return file_exists(record_path(root));
}

static bool stays_inside(const Record *record)
{
    FOR_EACH (const RecordedPart, part, record->parts) {
        FOR_EACH (const RecordedFile, file, part->files)
            if (*file->path == '/' || strlist_has(str_split(file->path, "/"), ".."))
                return false;
    }
    return true;
}

Error record_read(const char *root, Record *record)
{
    Bytes bytes;
    *record = (Record){0};
    OsResult result = file_read(record_path(root), RECORD_LIMIT, &bytes);
    if (result.code == OS_NOT_FOUND)
        return NULL;
    Error error = result.code ? str_format(TR("It cannot be read: %s."), result.text)
                              : schema_parse_stored(&record_schema, RECORD_FORMAT, bytes, record);
    if (!error && !stays_inside(record))
        error = TR("It names a file outside its folder.");
    return error ? str_format(TR("The record %s is unusable. %s"), record_path(root), error) : NULL;
}

Error record_write(const char *root, const Record *record)
{
    const char *path = record_path(root);
    OsResult result =
        record->parts.count == 0 ? os_remove_file(path) : folder_make_all(path_parent(path));
    if (result.code == OS_NOT_FOUND && record->parts.count == 0)
        return NULL;
    if (!result.code && record->parts.count > 0)
        result = os_write_file(
            path, bytes_of(json_render(schema_write_stored(&record_schema, RECORD_FORMAT, record))),
            OS_WRITE_DURABLE);
    return cannot_write(path, result);
}

RecordedPart *record_find(const Record *record, const char *name)
{
    FOR_EACH (RecordedPart, part, record->parts)
        if (str_eq(part->name, name) && str_empty(part->replaced_by))
            return part;
    return NULL;
}

static bool is_there(const char *path, struct stat *status)
{
    if (lstat(path, status) == 0)
        return true;
    doubt_if_failed(LOOK_AT_NAME, path, result_of_errno(errno));
    return false;
}

RecordedFile record_file(const char *root, const char *path)
{
    struct stat status;
    if (!is_there(path_join(root, path), &status))
        return (RecordedFile){path, -1, 0};
    /* wslcuda itself edits these, and its undo brings back their bytes but not their time. */
    if (str_starts(path, "bin/activate"))
        return (RecordedFile){
            path, status.st_size,
            bytes_hash(bytes_of(str_or(file_text_or_doubt(path_join(root, path)), "")))};
    return (RecordedFile){path, status.st_size, S_ISLNK(status.st_mode) ? 0 : status.st_mtime};
}

FileCondition record_condition(const char *root, const RecordedFile *file)
{
    RecordedFile now = record_file(root, file->path);
    if (now.size < 0)
        return FILE_GONE;
    return now.size == file->size && now.stamp == file->stamp ? FILE_AS_RECORDED : FILE_CHANGED;
}

static void add_files(const char *root, const char *folder, StrList *files)
{
    StrList names = folder_names(path_join(root, folder));
    FOR_EACH (const char *, name, names) {
        const char *path = *folder ? path_join(folder, *name) : *name;
        struct stat status;
        if (is_there(path_join(root, path), &status) && S_ISDIR(status.st_mode))
            add_files(root, path, files);
        else
            strlist_add(files, path);
    }
}

StrList files_below(const char *root)
{
    StrList files = {0};
    add_files(root, "", &files);
    return files;
}

const char *set_aside_folder(const char *root, const char *change)
{
    return str_format("%s/" OWN_FOLDER "/replaced/%s", root, change);
}
