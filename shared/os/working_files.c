#include "shared/os/working_files.h"

#include "shared/os/files.h"

#include <string.h>

#define TEMPORARY ".tmp"

enum { RANDOM_DIGITS = 8, DAY_SECONDS = 24 * 3600, CLAIM_LIFE_MS = 10000, CLAIM_RETRY_MS = 20 };

const char *temporary_beside(const char *path)
{
    return str_format("%s.%.*s" TEMPORARY, path, RANDOM_DIGITS, random_id());
}

bool is_temporary_name(const char *name)
{
    size_t length = strlen(".") + RANDOM_DIGITS + strlen(TEMPORARY);
    const char *ending = strlen(name) >= length ? name + strlen(name) - length : "";
    return *ending == '.' && strspn(ending + 1, "0123456789abcdef") == RANDOM_DIGITS &&
           str_ends(ending, TEMPORARY);
}

StrList temporaries_beside(const char *path)
{
    const char *folder = str_or(path_parent(path), ".");
    const char *start = str_format("%s.", path_name(path));
    StrList names = folder_names(folder);
    StrList found = {0};
    FOR_EACH (const char *, name, names) {
        const char *rest = str_after(*name, start);
        if (rest && strlen(rest) == RANDOM_DIGITS + strlen(TEMPORARY) && is_temporary_name(*name))
            strlist_add(&found, path_join(folder, *name));
    }
    return found;
}

bool is_a_day_older(const char *other, const char *fresh)
{
    OsFileInfo then;
    OsFileInfo now;
    return !os_file_info(other, &then).code && !os_file_info(fresh, &now).code &&
           now.modified - then.modified > DAY_SECONDS;
}

void remove_old_temporaries_near(const char *fresh)
{
    StrList names = folder_names(path_parent(fresh));
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(path_parent(fresh), *name);
        if (!is_temporary_name(*name) || !is_a_day_older(path, fresh))
            continue;
        /* A file or a link goes at once, so only a real folder is entered. */
        StrList inside = os_remove_file(path).code ? folder_names(path) : (StrList){0};
        FOR_EACH (const char *, file, inside)
            os_remove_file(path_join(path, *file));
        os_remove_folder(path);
    }
}

const char *claim_on(const char *path)
{
    return str_format("%s.wslcuda-claim", path);
}

bool claim_file(const char *path)
{
    const char *claim = claim_on(path);
    OsFileInfo known = {0};
    long long known_since = os_monotonic_ms();
    OsResult result;
    while ((result = os_create_file(claim)).code == OS_IN_USE) {
        OsFileInfo now;
        os_file_info(claim, &now);
        if (now.index != known.index || now.modified != known.modified) {
            known = now;
            known_since = os_monotonic_ms();
        }
        if (os_monotonic_ms() - known_since < CLAIM_LIFE_MS)
            os_idle(CLAIM_RETRY_MS);
        else if (os_remove_file(claim).code)
            return false;
    }
    return !result.code;
}
