#include "shared/projects/placeholders.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/projects/ask.h"

#include <string.h>

#define FOLDER "placeholders"

static const char *wheel_of(const ResolvedPackage *package)
{
    return path_join(scratch_path(FOLDER),
                     str_format("%s-%s-py3-none-any.whl", str_replace(package->name, "-", "_"),
                                package->version));
}

Error placeholder_make(const PipResolver *resolver, const ResolvedPackage *package, StrList needs)
{
    StrList arguments = STRLIST("placeholder", wheel_of(package));
    strlist_extend(&arguments, needs);
    return project_part(resolver->target.python, NULL, arguments, &(StrList){0});
}

bool placeholder_exists(const ResolvedPackage *package)
{
    return !package->is_direct && file_exists(wheel_of(package));
}

const char *placeholders_folder(void)
{
    return folder_exists(scratch_path(FOLDER)) ? scratch_path(FOLDER) : NULL;
}

/* They become a file's name. */
static bool is_plain(const char *text)
{
    return *text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.+-")];
}

static ResolvedPackage release(const char *name, const char *version)
{
    ResolvedPackage package = {.name = package_name_normalised(name), .version = version};
    return is_plain(package.name) && is_plain(version) && version_is_valid(version)
               ? package
               : (ResolvedPackage){0};
}

/* pip names only the archive, in a line such as "Downloading flash_attn-2.8.3.tar.gz (8.4 MB)". */
static ResolvedPackage release_of_archive(const char *line)
{
    StrList words = str_split(line, " /");
    FOR_EACH (const char *, word, words) {
        const char *dash = strrchr(*word, '-');
        const char *ending = str_ends(*word, ".zip") ? ".zip" : ".tar.gz";
        if (dash && str_ends(*word, ending))
            return release(str_between(*word, dash), str_replace(dash + 1, ending, ""));
    }
    return (ResolvedPackage){0};
}

ResolvedPackage release_that_lacked_torch(const char *said)
{
    ResolvedPackage found = {0};
    if (!str_contains(said, "No module named 'torch'"))
        return found;
    const char *of_uv = str_behind(said, " build `");
    if (of_uv) {
        const char *pin = str_until(of_uv, "`");
        return release(str_until(pin, "="), str_or(str_behind(pin, "=="), ""));
    }
    StrList lines = str_lines(said);
    FOR_EACH (const char *, each, lines) {
        const char *line = str_trim(*each);
        if (str_starts(line, "Collecting ") || str_starts(line, "Obtaining "))
            found = (ResolvedPackage){0};
        else if (str_starts(line, "Downloading ") || str_starts(line, "Using cached ") ||
                 str_starts(line, "Processing "))
            found = release_of_archive(line);
    }
    return found;
}
