#include "shared/packages/pth_steps.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/pth_file.h"

/* Returns NULL on an error. */
static Step *edit(Steps *steps, const char *site, StrList *stated, Error *error)
{
    Step *step = steps_edit(steps, STEP_TEXT, path_join(site, PTH_FILE), error);
    if (step && (*error = pth_parse(step->after.content.data, stated)))
        *error =
            str_format(TR("%s cannot be read. %s Delete it to start afresh."), step->path, *error);
    return *error ? NULL : step;
}

static void state(Step *step, StrList settings)
{
    step->after =
        settings.count > 0 ? (FileState){true, bytes_of(pth_text(settings))} : (FileState){0};
}

static StrList without_folder(StrList settings, const char *folder)
{
    StrList kept = {0};
    FOR_EACH (const char *, setting, settings)
        if (!path_relative(folder, str_behind(*setting, "=")))
            strlist_add(&kept, *setting);
    return kept;
}

static bool is_folder_setting(const char *setting)
{
    return str_starts(setting, "PATH=");
}

Error pth_add_settings(Steps *steps, const char *site, StrList settings)
{
    FOR_EACH (const char *, setting, settings)
        if (str_has_control(*setting) ||
            (is_folder_setting(*setting) && str_contains(*setting, ";")))
            return str_format(
                TR("%s cannot go on a search path, because of a semicolon or control character."),
                str_behind(*setting, "="));
    Error error = NULL;
    StrList stated;
    Step *step = edit(steps, site, &stated, &error);
    if (!step)
        return error;
    const char *old_toolkit = variable_in(stated, "CUDA_PATH");
    const char *toolkit = variable_in(settings, "CUDA_PATH");
    if (old_toolkit && toolkit && !str_eq(old_toolkit, toolkit))
        stated = without_folder(stated, old_toolkit);
    StrList all = {0};
    FOR_EACH (const char *, setting, settings)
        if (is_folder_setting(*setting) && !strlist_has(stated, *setting))
            strlist_add_once(&all, *setting);
    strlist_extend(&all, stated);
    /* Of two values for one name, the file takes the later. */
    FOR_EACH (const char *, setting, settings)
        if (!is_folder_setting(*setting))
            strlist_add(&all, *setting);
    state(step, all);
    return NULL;
}

Error pth_remove_settings(Steps *steps, const char *site, const char *folder)
{
    const char *text;
    StrList stated = {0};
    Error error = file_text_or_error(path_join(site, PTH_FILE), &text);
    pth_parse(text, &stated);
    if (without_folder(stated, folder).count == stated.count)
        return error;
    Step *step = edit(steps, site, &stated, &error);
    if (step)
        state(step, without_folder(stated, folder));
    return error;
}
