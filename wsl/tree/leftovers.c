#include "tree/leftovers.h"

#include "os/files.h"
#include "os/linux.h"
#include "side.h"
#include "steps/leftovers.h"
#include "tree/twin.h"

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
        OsResult result = remove_tree(parts);
        if (result.code && result.code != OS_NOT_FOUND)
            return cannot_remove(parts, result);
    }
    return NULL;
}

bool tree_has_leftovers(const Step *step)
{
    Twin twin = twin_of(step->path);
    return twin_has_leftovers(&twin) || step_made_folders_in_vain(step);
}

Error tree_tidy(const Step *step)
{
    Twin twin = twin_of(step->path);
    Error error = twin_tidy(&twin);
    return error ? error : step_tidy_folders(step);
}
