#include "shared/steps/unfinished.h"

#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/os/working_files.h"
#include "shared/steps/journal.h"
#include "shared/steps/leftovers.h"

#define ENDING ".unfinished"

enum { UNFINISHED_FORMAT = 1 };

static const Schema unfinished_schema =
    SCHEMA(Unfinished, TEXT_FIELD(Unfinished, job), RECORDS_FIELD(Unfinished, steps, step_schema));

Error unfinished_note(const char *state_folder, Unfinished *work)
{
    work->path = path_join(journal_folder(state_folder), str_format("%s" ENDING, random_id()));
    return journal_write(work->path,
                         schema_write_stored(&unfinished_schema, UNFINISHED_FORMAT, work));
}

void unfinished_forget(const Unfinished *work)
{
    os_remove_file(work->path);
}

bool unfinished_any(const char *state_folder)
{
    StrList names = folder_names(journal_folder(state_folder));
    FOR_EACH (const char *, name, names)
        if (str_ends(*name, ENDING))
            return true;
    return false;
}

Error unfinished_find(const char *state_folder, UnfinishedList *found)
{
    size_t mark = read_error_count();
    StrList names = folder_names(journal_folder(state_folder));
    FOR_EACH (const char *, name, names) {
        const char *path = path_join(journal_folder(state_folder), *name);
        if (is_temporary_name(*name) || str_eq(*name, JOURNAL_STEP_FOR_ROOT))
            os_remove_file(path);
        if (!str_ends(*name, ENDING))
            continue;
        Bytes bytes;
        OsResult result = file_read(path, JOURNAL_ENTRY_LIMIT, &bytes);
        if (result.code)
            return cannot_read(path, result);
        /* One of a newer release stays for that release. */
        Unfinished work;
        if (schema_parse_stored(&unfinished_schema, UNFINISHED_FORMAT, bytes, &work))
            continue;
        steps_upgrade(work.steps);
        *LIST_ADD(*found) = (Unfinished){work.job, work.steps, path};
    }
    return read_error_since(mark);
}

Error unfinished_tidy(const Unfinished *work)
{
    size_t mark = read_error_count();
    Error first = NULL;
    for (size_t i = work->steps.count; i-- > 0;) {
        Error error = side_tidy_step(&work->steps.items[i]);
        first = first ? first : error;
    }
    return first ? first : read_error_since(mark);
}

static bool is_still_to_do(const Step *step)
{
    if (side_step_is_done(step))
        return step->argv.count > 0; /* The command after the write may not have run. */
    Step reversed = step_reversed(step);
    return side_step_is_done(&reversed);
}

Steps unfinished_rest(const Unfinished *work)
{
    Steps rest = {0};
    bool has_begun = false;
    FOR_EACH (const Step, step, work->steps) {
        /* A file can rest on the command or folder before it. */
        if (!step_is_on_file(step) && step->kind != STEP_LINK && step->kind != STEP_VARIABLE) {
            has_begun = false;
            continue;
        }
        has_begun |= side_step_is_done(step);
        if (has_begun && is_still_to_do(step))
            *LIST_ADD(rest) = *step;
    }
    return rest;
}
