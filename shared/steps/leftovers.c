#include "shared/steps/leftovers.h"

#include "shared/os/files.h"
#include "shared/os/working_files.h"

bool step_is_on_file(const Step *step)
{
    return step->kind == STEP_WSLCONFIG || step->kind == STEP_WSL_CONF ||
           step->kind == STEP_SETTINGS || step->kind == STEP_TEXT;
}

bool step_file_is_done(const Step *step)
{
    FileState now;
    return step_is_on_file(step) && !file_state_read(step->path, &now) &&
           file_state_eq(now, step->after);
}

static bool is_mixture(Bytes now, Bytes a, Bytes b)
{
    for (size_t i = 0; i < now.size; i++)
        if ((i >= a.size || now.data[i] != a.data[i]) && (i >= b.size || now.data[i] != b.data[i]))
            return false;
    return (now.size >= a.size || now.size >= b.size) && !bytes_eq(now, a) && !bytes_eq(now, b);
}

bool step_file_is_torn(const Step *step)
{
    OsWriteTarget target;
    FileState now;
    return step_is_on_file(step) && step->before.exists && step->after.exists &&
           !os_write_target(step->path, &target).code && target.is_written_in_place &&
           !file_state_read(step->path, &now) &&
           is_mixture(now.content, step->before.content, step->after.content);
}

bool step_made_folders_in_vain(const Step *step)
{
    for (size_t i = step->new_folders.count; i-- > 0;) {
        StrList names = {0};
        OsResult result = os_list_folder(step->new_folders.items[i], &names);
        if (result.code != OS_NOT_FOUND)
            return !result.code && names.count == 0;
    }
    return false;
}

Error step_tidy_folders(const Step *step)
{
    step_remove_new_folders(step);
    return step_made_folders_in_vain(step)
               ? str_format(TR("The empty folder of %s cannot be removed."), step->path)
               : NULL;
}

bool step_file_has_leftovers(const Step *step)
{
    if (!step_is_on_file(step))
        return false;
    const char *target = step_target(step);
    return file_exists(claim_on(target)) || temporaries_beside(target).count > 0 ||
           step_file_is_torn(step) || step_made_folders_in_vain(step);
}

Error step_tidy_file(const Step *step)
{
    const char *target = step_target(step);
    /* What lies there can also be the work of a writer on the other side. */
    claim_file(target);
    Error error = NULL;
    OsResult result = step_file_is_torn(step)
                          ? os_write_file(step->path, step->before.content, OS_WRITE_DURABLE)
                          : os_result(OS_OK);
    if (result.code)
        error = str_format(TR("%s is half written, and cannot be mended: %s."), step->path,
                           result.text);
    StrList files = temporaries_beside(target);
    strlist_add(&files, claim_on(target));
    FOR_EACH (const char *, file, files)
        if ((result = os_remove_file(*file)).code && result.code != OS_NOT_FOUND && !error)
            error = cannot_remove(*file, result);
    return error ? error : step_tidy_folders(step);
}
