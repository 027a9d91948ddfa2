#include "shared/os/read_errors.h"

#include "shared/base/unicode.h"
#include "shared/os/files.h"

typedef struct {
    Look look;
    const char *path, *cause;
    bool lasts; /* Known, since each look at a dead network drive takes long. */
} ReadError;

static LIST(ReadError) read_errors;

OsResult read_error_note(Look look, const char *path, OsResult result)
{
    if (result.code == OS_FAILED)
        *LIST_ADD(read_errors) = (ReadError){look, str_format("%s", path), result.text, false};
    return result;
}

const char *file_text_noting_errors(const char *path)
{
    Bytes content;
    OsResult result = file_read(path, FILE_LIMIT, &content);
    if (result.code == OS_DENIED || result.code == OS_IN_USE)
        read_error_note(LOOK_AT_CONTENT, path, (OsResult){OS_FAILED, result.text});
    return result.code ? NULL : unicode_decode_file(content);
}

size_t read_error_count(void)
{
    return read_errors.count;
}

Error read_error_since(size_t mark)
{
    return mark < read_errors.count
               ? str_format(TR("%s cannot be read: %s."), read_errors.items[mark].path,
                            read_errors.items[mark].cause)
               : NULL;
}

static bool still_fails(ReadError failed)
{
    size_t count = read_errors.count;
    if (failed.look == LOOK_AT_NAME)
        os_file_info(failed.path, &(OsFileInfo){0});
    else if (failed.look == LOOK_AT_CONTENT)
        os_read_past(failed.path, FILE_LIMIT, &(Bytes){0});
    else
        os_list_folder(failed.path, &(StrList){0});
    bool fails = read_errors.count > count;
    read_errors.count = count;
    return fails;
}

static bool leads_to(const char *folder, const char *path)
{
    return str_starts(path_join(path, ""), path_join(folder, ""));
}

Error read_error_about(const char *path)
{
    for (size_t i = 0; i < read_errors.count; i++) {
        ReadError failed = read_errors.items[i];
        if ((!str_empty(path) && (leads_to(failed.path, path) || leads_to(path, failed.path))) ||
            (!failed.lasts && !still_fails(failed)))
            return read_error_since(i);
        read_errors.items[i].lasts = true;
    }
    return NULL;
}
