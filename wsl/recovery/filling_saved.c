/* Saved packages on their way into an environment, whose records must not tell of that detour. */
#include "wsl/recovery/filling.h"

#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/recovery/saved_list.h"
#include "shared/side.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/saved_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { RECORD_LIMIT = 64 << 20 };

/* Always the same one, so that uv and conda unpack a package once for all environments. */
const char *saved_links_folder(void)
{
    return path_join(str_or(side_state_folder(), ""), "saved-links");
}

const char *saved_conda_list(void)
{
    return path_join(saved_links_folder(), "packages.txt");
}

static const char *channel_mark(const char *channel)
{
    return str_format("/saved-links/%s", saved_key(path_parent(channel)));
}

const char *saved_conda_link(const char *channel, const char *file)
{
    return str_format("%s%s/%s/%s", path_parent(saved_links_folder()), channel_mark(channel),
                      path_name(channel), path_name(file));
}

static Error make_link(const char *file, const char *link)
{
    OsResult result = folder_make_all(path_parent(link));
    if (!result.code && symlink(file, link) != 0)
        result = result_of_errno(errno);
    return cannot_write(link, result);
}

static Error add_to_conda_list(const char *link)
{
    const char *text =
        str_format("%s%s\n", str_or(file_text(saved_conda_list()), "@EXPLICIT\n"), link);
    return cannot_write(saved_conda_list(),
                        os_write_file(saved_conda_list(), bytes_of(text), OS_WRITE_QUICK));
}

Picks saved_picks_ready(const Batch *batch, Picks picks)
{
    StrList files = {0};
    FOR_EACH (const Pick, pick, picks)
        strlist_add(&files, pick->file);
    StrList errors = saved_files_check(files);
    os_remove_tree(saved_links_folder());
    Picks ready = {0};
    for (size_t i = 0; i < picks.count; i++) {
        const Pick *pick = &picks.items[i];
        Error error = errors.items[i];
        if (!error && batch->kind == BATCH_SAVED)
            error = make_link(pick->file, path_join(saved_links_folder(), path_name(pick->file)));
        if (!error && batch->kind == BATCH_SAVED_CONDA &&
            !(error = make_link(pick->file, pick->word)))
            error = add_to_conda_list(pick->word);
        if (error)
            print_error("%s", pick->wanted->cause = error);
        else
            *LIST_ADD(ready) = *pick;
    }
    return ready;
}

/* Each tool spells the start of a file's address in its own way, so that is found by its end. */
static const char *with_channel(const char *text, const char *channel)
{
    const char *mark = channel_mark(channel);
    Buffer result = {0};
    for (const char *start; (start = strstr(text, "file://"));) {
        const char *end = strstr(start, mark);
        bool is_link = end && (size_t)(end - start) <= strcspn(start, "\"\n");
        buffer_add(&result, text, (size_t)(start - text));
        buffer_add_text(&result, is_link ? path_parent(channel) : "file://");
        text = is_link ? end + strlen(mark) : start + strlen("file://");
    }
    buffer_add_text(&result, text);
    return buffer_text(&result);
}

static Error rewrite(const char *path, StrList channels)
{
    Bytes content;
    OsResult result = file_read(path, RECORD_LIMIT, &content);
    if (result.code)
        return result.code == OS_NOT_FOUND ? NULL : cannot_read(path, result);
    const char *text = content.data;
    FOR_EACH (const char *, channel, channels)
        text = with_channel(text, *channel);
    return cannot_write(path, os_write_file(path, bytes_of(text), OS_WRITE_QUICK));
}

Error conda_records_name_channels(const char *root, Picks picks)
{
    StrList channels = {0};
    Error error = NULL;
    FOR_EACH (const Pick, pick, picks) {
        const char *stem = str_replace(pick->wanted->package.pin, "=", "-");
        strlist_add_once(&channels, pick->channel);
        if (!error)
            error =
                rewrite(str_format("%s/conda-meta/%s.json", root, stem), STRLIST(pick->channel));
    }
    return error ? error : rewrite(path_join(root, "conda-meta/history"), channels);
}
