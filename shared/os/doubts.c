#include "os/doubts.h"

#include "base/unicode.h"
#include "os/files.h"

typedef struct {
    Look look;
    const char *path, *cause;
    bool lasts; /* Known, since each look at a dead network drive takes long. */
} Doubt;

static LIST(Doubt) doubts;

OsResult doubt_if_failed(Look look, const char *path, OsResult result)
{
    if (result.code == OS_FAILED)
        *LIST_ADD(doubts) = (Doubt){look, str_format("%s", path), result.text, false};
    return result;
}

const char *file_text_or_doubt(const char *path)
{
    Bytes content;
    OsResult result = file_read(path, FILE_LIMIT, &content);
    if (result.code == OS_DENIED || result.code == OS_IN_USE)
        doubt_if_failed(LOOK_AT_CONTENT, path, (OsResult){OS_FAILED, result.text});
    return result.code ? NULL : unicode_decode_file(content);
}

size_t doubts_so_far(void)
{
    return doubts.count;
}

Error doubt_since(size_t mark)
{
    return mark < doubts.count ? str_format(TR("%s cannot be read: %s."), doubts.items[mark].path,
                                            doubts.items[mark].cause)
                               : NULL;
}

static bool still_fails(Doubt doubt)
{
    size_t count = doubts.count;
    if (doubt.look == LOOK_AT_NAME)
        os_file_info(doubt.path, &(OsFileInfo){0});
    else if (doubt.look == LOOK_AT_CONTENT)
        os_read_past(doubt.path, FILE_LIMIT, &(Bytes){0});
    else
        os_list_folder(doubt.path, &(StrList){0});
    bool fails = doubts.count > count;
    doubts.count = count;
    return fails;
}

static bool leads_to(const char *folder, const char *path)
{
    return str_starts(path_join(path, ""), path_join(folder, ""));
}

Error doubt_about(const char *path)
{
    for (size_t i = 0; i < doubts.count; i++) {
        Doubt doubt = doubts.items[i];
        if ((!str_empty(path) && (leads_to(doubt.path, path) || leads_to(path, doubt.path))) ||
            (!doubt.lasts && !still_fails(doubt)))
            return doubt_since(i);
        doubts.items[i].lasts = true;
    }
    return NULL;
}
