#include "shared/install/own_file.h"

#include "shared/base/version.h"
#include "shared/install/own_side.h"
#include "shared/os/files.h"
#include "shared/tree/tree.h"

#include <string.h>

const char *version_behind(const char *name, StrList marks)
{
    FOR_EACH (const char *, mark, marks) {
        const char *text = str_behind(name, *mark);
        if (version_is_valid(text))
            return str_join(str_split(mem_copy(text, strspn(text, "0123456789.")), "."), ".");
    }
    return NULL;
}

Error own_file_identify(const char *path, const char *fallback, OwnFile *file)
{
    Bytes start;
    OsFileInfo info;
    OsResult result = os_read_past(path, 0, &start);
    if (result.code || (result = os_file_info(path, &info)).code)
        return cannot_read(path, result);
    *file = (OwnFile){.archive = {.file = path, .size = info.size}};
    const char *text = str_or(start.data, "");
    Error error =
        *str_trim(text) == '<'
            ? TR("It is a web page. NVIDIA's site sends one in place of the file until you log in.")
            : side_identify_file(str_lower(path_name(path)), text, fallback, file);
    return error ? str_format(TR("%s cannot be used. %s"), path, error) : NULL;
}

Error own_file_check(const Archive *archive, const char *part)
{
    const char *name = archive->name;
    bool is_right = str_eq(name, RUNFILE_PART)
                        ? file_exists(path_join(part, "bin/nvcc"))
                        : first_existing(part, STRLIST(str_format("include/%s.h", name))) &&
                              first_existing(part, STRLIST("lib", "lib64"));
    return is_right ? NULL
                    : str_format(TR("%s does not hold %s."), archive->file,
                                 str_eq(name, RUNFILE_PART) ? TR("a CUDA toolkit") : name);
}
