#include "shared/tree/leftovers.h"

#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/steps/leftovers.h"
#include "shared/tree/staging.h"

bool record_has_change(const Record *record, const char *change)
{
    FOR_EACH (const RecordedPart, part, record->parts)
        if (str_eq(part->change, change))
            return true;
    return false;
}

bool tree_is_done(const Step *step)
{
    Record record;
    return !record_read(step->path, &record) &&
           record_has_change(&record, step->id) != step->takes_back;
}

Error tree_tidy_parts(const Step *step)
{
    /* Each place that tree_make_parts_folder may have chosen. */
    StrList places = STRLIST(side_state_folder(), path_parent(step->path));
    FOR_EACH (const char *, folder, step->new_folders)
        strlist_add(&places, path_parent(*folder));
    if (!str_empty(step->source))
        strlist_add(&places, path_parent(path_parent(step->source)));
    FOR_EACH (const char *, place, places) {
        const char *parts =
            path_join(*place, str_format(".%s.wslcuda-parts", path_name(step->path)));
        OsResult result = os_remove_tree(parts);
        if (result.code && result.code != OS_NOT_FOUND)
            return cannot_remove(parts, result);
    }
    return NULL;
}

bool tree_has_leftovers(const Step *step)
{
    Staging staging = staging_of(step->path);
    return staging_has_leftovers(&staging) || step_made_folders_in_vain(step);
}

Error tree_tidy(const Step *step)
{
    Staging staging = staging_of(step->path);
    Error error = staging_tidy(&staging);
    return error ? error : step_tidy_folders(step);
}
