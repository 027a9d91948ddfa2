#include "shared/tree/record.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/python/pth_file.h"

enum { RECORD_FORMAT = 1, RECORD_LIMIT = 64 << 20 };

/* clang-format off */
const Schema recorded_file_schema = SCHEMA(RecordedFile,
    TEXT_FIELD(RecordedFile, path),
    NUMBER_FIELD(RecordedFile, size),
    NUMBER_FIELD(RecordedFile, stamp));

static const Schema part_schema = SCHEMA(RecordedPart,
    TEXT_FIELD(RecordedPart, name),
    TEXT_FIELD(RecordedPart, version),
    TEXT_FIELD(RecordedPart, change),
    TEXT_FIELD(RecordedPart, replaced_by),
    LONG_RECORDS_FIELD(RecordedPart, files, recorded_file_schema));

static const Schema record_schema = SCHEMA(Record,
    RECORDS_FIELD(Record, parts, part_schema));
/* clang-format on */

static const char *record_path(const char *root)
{
    return path_join(root, RECORD_FILE);
}

bool record_exists(const char *root)
{
    return file_exists(record_path(root));
}

static Error unusable(const char *path, Error cause)
{
    return cause ? str_format(TR("The record %s is unusable. %s"), path, cause) : NULL;
}

Error record_check_paths(const char *path, RecordedFiles files)
{
    FOR_EACH (const RecordedFile, file, files)
        if (*file->path == '/' ||
            strlist_has(str_split(file->path, (const char[]){'/', os_path_separator, 0}), ".."))
            return unusable(path, TR("It names a file outside its folder."));
    return NULL;
}

Error record_parse(const char *path, const Schema *schema, int format, void *content)
{
    Bytes bytes;
    schema_read(schema, NULL, content);
    OsResult result = file_read(path, RECORD_LIMIT, &bytes);
    if (result.code == OS_NOT_FOUND)
        return NULL;
    return unusable(path, result.code ? str_format(TR("It cannot be read: %s."), result.text)
                                      : schema_parse_stored(schema, format, bytes, content));
}

static Error remove_own_file(const char *path)
{
    OsResult result = os_remove_file(path);
    return result.code == OS_NOT_FOUND ? NULL : cannot_remove(path, result);
}

Error record_store(const char *path, const Schema *schema, int format, const void *content)
{
    Bytes text = bytes_of(json_render(schema_write_stored(schema, format, content)));
    OsResult result = folder_make_all(path_parent(path));
    return cannot_write(path, result.code ? result : os_write_file(path, text, OS_WRITE_DURABLE));
}

Error record_read(const char *root, Record *record)
{
    Error error = record_parse(record_path(root), &record_schema, RECORD_FORMAT, record);
    FOR_EACH (const RecordedPart, part, record->parts)
        if (!error)
            error = record_check_paths(record_path(root), part->files);
    return error;
}

Error record_write(const char *root, const Record *record)
{
    if (record->parts.count == 0)
        return remove_own_file(record_path(root));
    return record_store(record_path(root), &record_schema, RECORD_FORMAT, record);
}

static const char *vacated_mark(const char *root)
{
    return path_join(root, OWN_FOLDER "/vacated");
}

Error folder_mark_vacated(const char *root)
{
    const char *mark = vacated_mark(root);
    OsResult result = folder_make_all(path_parent(mark));
    if (!result.code)
        result = os_create_file(mark);
    return result.code == OS_IN_USE && file_exists(mark) ? NULL : cannot_write(mark, result);
}

Error folder_unmark(const char *root)
{
    return remove_own_file(vacated_mark(root));
}

bool folder_is_vacated(const char *root)
{
    return file_exists(vacated_mark(root));
}

bool folder_is_free(const char *root)
{
    return !file_exists(root) || folder_is_vacated(root) ||
           (folder_exists(root) && folder_names(root).count == 0);
}

RecordedPart *record_find(const Record *record, const char *name)
{
    FOR_EACH (RecordedPart, part, record->parts)
        if (str_eq(part->name, name) && str_empty(part->replaced_by))
            return part;
    return NULL;
}

RecordedFile record_file(const char *root, const char *path)
{
    OsFileInfo info;
    if (os_entry_info(path_join(root, path), &info).code)
        return (RecordedFile){path, -1, 0};
    /* wslcuda itself edits these, and its undo brings back their bytes but not their time. */
    if (str_starts(path, "bin/activate") || str_eq(path_name(path), PTH_FILE))
        return (RecordedFile){
            path, info.size,
            bytes_hash(bytes_of(str_or(file_text_noting_errors(path_join(root, path)), "")))};
    return (RecordedFile){path, info.size, info.is_link ? 0 : info.modified};
}

FileCondition record_condition(const char *root, const RecordedFile *file)
{
    RecordedFile now = record_file(root, file->path);
    if (now.size < 0)
        return FILE_GONE;
    /* conda and pixi write their logs in place at every change, also at one that was taken back. */
    if (str_eq(file->path, "conda-meta/history") || str_eq(file->path, "conda-meta/pixi") ||
        str_starts(file->path, "conda-meta/.pixi"))
        return FILE_AS_RECORDED;
    return now.size == file->size && now.stamp == file->stamp ? FILE_AS_RECORDED : FILE_CHANGED;
}

const char *set_aside_folder(const char *root, const char *change)
{
    return path_join(path_join(path_join(root, OWN_FOLDER), "replaced"), change);
}

Error file_put_back(const char *aside, const char *root, const char *file)
{
    const char *path = path_join(root, file);
    OsResult result = folder_make_all(path_parent(path));
    if (!result.code && record_file(root, file).size < 0)
        result = os_rename(path_join(aside, file), path);
    return result.code ? str_format(TR("%s cannot be put back: %s."), path, result.text) : NULL;
}
