/* The wheels that `build` has made. They lie with the saved files, and this distro lists its own.
 */
#include "wsl/recovery/recovery.h"

#include "shared/os/files.h"
#include "shared/recovery/store.h"
#include "shared/side.h"
#include "wsl/download/digest.h"
#include "wsl/recovery/saved_files.h"

static const char *list_file(void)
{
    return path_join(str_or(side_state_folder(), ""), "built-wheels.txt");
}

StrList built_wheels(void)
{
    StrList names = {0};
    StrList lines = str_split(file_text(list_file()), "\r\n");
    FOR_EACH (const char *, line, lines)
        if (str_ends(*line, ".whl") && str_split(*line, "/").count == 2 && **line != '.')
            strlist_add(&names, *line);
    return names;
}

Error built_wheel_note(const char *name)
{
    StrList names = built_wheels();
    if (strlist_has(names, name))
        return NULL;
    strlist_add(&names, name);
    OsResult result = folder_make_all(path_parent(list_file()));
    if (!result.code)
        result = os_write_file(list_file(), bytes_of(str_format("%s\n", str_join(names, "\n"))),
                               OS_WRITE_DURABLE);
    return cannot_write(list_file(), result);
}

Error built_wheel_keep(const char *wheel, const char *home, const char **kept)
{
    const char *digest = NULL;
    Error error = digest_of_file(wheel, &digest);
    if (error)
        return error;
    const char *name = str_format("%.8s/%s", digest, path_name(wheel));
    *kept = path_join(store_files(home), name);
    if (!is_saved(store_files(home), name) || saved_file_check(*kept))
        error = save_file(wheel, *kept);
    return error ? error : built_wheel_note(name);
}
