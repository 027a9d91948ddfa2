/* The two halves of `cache move`, which are steps so that undo can run them the other way. Each
 * takes what is there when it runs, and can be run again. */
#include "shared/cli/cli.h"

#include "shared/download/cache.h"
#include "shared/download/source.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/tools/tools.h"

#include <fcntl.h>
#include <unistd.h>

static bool has_copy(const char *from, const char *to, StrList there, const char *file)
{
    return strlist_has(there, file) &&
           file_size(path_join(to, file)) == file_size(path_join(from, file));
}

/* On one drive a second name is enough. */
static Error copy_download(const char *from, const char *to)
{
    const char *whole = cache_whole_of(to);
    const char *part = cache_part_of(whole);
    Error error = cache_begin_file(whole);
    if (!error && linkat(AT_FDCWD, from, AT_FDCWD, part, 0) != 0)
        error = run_tool(STRLIST("cp", "--", from, part), (StrList){0});
    return error || str_eq(to, part) ? error : cache_finish_file(whole);
}

/* Where the user has a file of that name, the download stays behind. */
static Error copy_downloads(const char *from, const char *to)
{
    StrList files;
    StrList there;
    Error error = cache_downloads(from, CACHE_PROVE, &files);
    if (error || (error = cache_downloads(to, CACHE_PROVE, &there)))
        return error;
    FOR_EACH (const char *, file, files) {
        if (error || has_copy(from, to, there, *file))
            continue;
        StrList names = STRLIST(*file, cache_part_of(*file));
        bool is_free = true;
        FOR_EACH (const char *, name, names) {
            if (strlist_has(there, *name))
                os_remove_file(path_join(to, *name));
            is_free &= !file_exists(path_join(to, *name));
        }
        if (is_free)
            error = copy_download(path_join(from, *file), path_join(to, *file));
    }
    return error;
}

/* Of `folders`, and of those of the products, it removes the ones that are empty then. */
static Error drop_copied_downloads(const char *from, const char *to, StrList folders)
{
    StrList files;
    StrList there;
    Error error = cache_downloads(from, CACHE_PROVE, &files);
    if (error || (error = cache_downloads(to, CACHE_PROVE, &there)))
        return error;
    StrList copied = {0};
    /* An interrupted copy leaves a part of what is whole on the other side. */
    FOR_EACH (const char *, file, files)
        if (has_copy(from, to, there, *file) ||
            (!str_eq(cache_whole_of(*file), *file) && strlist_has(there, cache_whole_of(*file))))
            strlist_add(&copied, *file);
    error = cache_remove(from, copied);
    StrList emptied = cache_products();
    FOR_EACH (const char *, product, emptied)
        *product = path_join(from, *product);
    strlist_extend(&emptied, folders);
    FOR_EACH (const char *, folder, emptied) {
        OsResult result = os_remove_folder(*folder);
        if (!error && result.code && folder_exists(*folder) && folder_names(*folder).count == 0)
            error = cannot_remove(*folder, result);
    }
    return error;
}

ExitCode command_cache_transfer(const Invocation *invocation)
{
    const char *from = invocation->operands.items[0];
    const char *to = invocation->operands.items[1];
    size_t read_errors_before = read_error_count();
    Error error = NULL;
    if (file_is_same(from, to))
        error = str_format(TR("%s and %s are the same folder."), from, to);
    else if (str_eq(invocation->command->name, "copy-downloads"))
        error = copy_downloads(from, to);
    else
        error = drop_copied_downloads(
            from, to, strlist_from(invocation->operands.items + 2, invocation->operands.count - 2));
    error = str_or(error, read_error_since(read_errors_before));
    return exit_with(error);
}
