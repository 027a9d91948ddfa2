#include "shared/recovery/thinning.h"

#include "shared/os/files.h"
#include "shared/os/working_files.h"

#include <string.h>

enum { KEPT_NEWEST = 10, KEPT_DAYS = 10, KEPT_MONTHS = 12, KEPT_WORKING = 3 };

/* `pattern` is as long as the start of a time that names the period. */
static bool is_last_of_period(const Generation *generation, const char *pattern, size_t most,
                              StrList *periods)
{
    const char *period = str_format("%.*s", (int)strlen(pattern), generation->recorded);
    if (periods->count == most || strlist_has(*periods, period))
        return false;
    strlist_add(periods, period);
    return true;
}

Generations generations_to_drop(Generations all)
{
    Generations dropped = {0};
    StrList days = {0};
    StrList months = {0};
    size_t working = 0;
    FOR_EACH (const Generation, generation, all) {
        bool is_kept = generation - all.items < KEPT_NEWEST;
        is_kept |= is_last_of_period(generation, "YYYY-MM-DD", KEPT_DAYS, &days);
        is_kept |= is_last_of_period(generation, "YYYY-MM", KEPT_MONTHS, &months);
        is_kept |= generation->has_worked && working++ < KEPT_WORKING;
        if (!is_kept)
            *LIST_ADD(dropped) = *generation;
    }
    return dropped;
}

static bool are_all_ours(StrList names)
{
    FOR_EACH (const char *, name, names) {
        const char *number = str_or(str_after(*name, "pip-"), str_after(*name, "conda-"));
        bool is_of_pins = number && str_eq(number + strspn(number, "0123456789"), ".txt");
        if (!is_of_pins && !str_eq(*name, PROFILE_FILE) && !str_eq(*name, "wsl.conf"))
            return false;
    }
    return true;
}

void generations_thin(Generations all)
{
    Generations dropped = generations_to_drop(all);
    FOR_EACH (const Generation, generation, dropped) {
        StrList names = folder_names(generation->folder);
        /* Under another name first, so that a kill leaves no half of a generation. */
        const char *aside = temporary_beside(path_join(path_parent(generation->folder), ""));
        if (!are_all_ours(names) || os_rename(generation->folder, aside).code)
            continue;
        os_remove_file(str_format("%s" WORKED, generation->folder));
        /* A link goes at once, and what it leads to stays. */
        if (!os_remove_file(aside).code)
            continue;
        FOR_EACH (const char *, name, names)
            os_remove_file(path_join(aside, *name));
        os_remove_folder(aside);
    }
}
