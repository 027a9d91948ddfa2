/* Takes the settings that lead into a folder out of the files that wslcuda owns. */
#include "wsl/change/shell_settings.h"

#include "shared/os/files.h"
#include "shared/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/shell/stated.h"

#include <string.h>

/* XLA_FLAGS has its folder behind a second equals sign. */
static bool leads_into(const char *setting, const char *folder)
{
    const char *path = strchr(setting, '/');
    return path && str_starts(str_format("%s/", str_or(os_real_path(path), path)),
                              str_format("%s/", folder));
}

static StrList settings_outside(StrList settings, const char *folder)
{
    StrList others = {0};
    FOR_EACH (const char *, setting, settings)
        if (!leads_into(*setting, folder))
            strlist_add(&others, *setting);
    return others;
}

/* A file is written anew from what its comment states. */
static Error restate(Steps *steps, const char *path, StrList settings)
{
    Error error = NULL;
    Step *step = file_exists(path) ? steps_edit_text(steps, path, &error) : NULL;
    if (step)
        step->after.content = bytes_of(stated_comment(settings));
    return error;
}

static Error read_stated(const char *path, StrList *stated)
{
    const char *text;
    Error error = file_text_or_error(path, &text);
    *stated = (StrList){0};
    stated_parse(text, stated);
    return error;
}

Error shell_settings_remove_for_user(Steps *steps, const char *shell, const char *folder,
                                     StrList *notes)
{
    const char *path = path_join(user_home(), OWNED_FILE);
    StrList stated;
    Error error = read_stated(path, &stated);
    StrList others = settings_outside(stated, folder);
    if (others.count == stated.count)
        return error;
    if (others.count > 0) {
        error = restate(steps, path, others);
        return error ? error : shell_settings_for_user(steps, shell, (StrList){0}, notes);
    }
    /* The lines that load it pass over a missing file. */
    Step *step = steps_edit_text(steps, path, &error);
    if (step)
        step->after = (FileState){.content = bytes_of("")};
    return error;
}

Error shell_settings_remove_for_environment(Steps *steps, const Environment *environment,
                                            const char *folder)
{
    StrList stated;
    Error error = read_stated(shell_settings_file_of(environment, "sh"), &stated);
    StrList others = settings_outside(stated, folder);
    if (others.count == stated.count)
        return error;
    error = restate(steps, shell_settings_file_of(environment, "sh"), others);
    if (!error)
        error = restate(steps, shell_settings_file_of(environment, "fish"), others);
    return error ? error : shell_settings_for_environment(steps, environment, (StrList){0});
}
