#include "wsl/projects/shadow.h"

#include "shared/os/files.h"
#include "shared/projects/ask.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <unistd.h>

/* For dependencies such as ../library. */
enum { LEVELS_ABOVE = 2 };

/* A tool would write through a link to one of its own files. */
static bool is_written_by_tools(const char *name)
{
    return strlist_has(
        STRLIST("uv.lock", "pixi.lock", "pixi.toml", "pyproject.toml", ".venv", ".pixi"), name);
}

static Error link_entries(const char *folder, const char *copy, const char *except)
{
    Error error = cannot_make(copy, folder_make_all(copy));
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names)
        if (!error && !str_eq(*name, except) && !is_written_by_tools(*name) &&
            symlink(path_join(folder, *name), path_join(copy, *name)) != 0)
            error = cannot_write(path_join(copy, *name), result_of_errno(errno));
    return error;
}

static Error copy_if_there(const char *file, const char *copy)
{
    FileState state;
    Error error = file_state_read(file, &state);
    if (error || !state.exists)
        return error;
    return cannot_write(copy, os_write_file(copy, state.content, OS_WRITE_QUICK));
}

Error shadow_open(const ProjectFile *file, const char *lock_name, Shadow *shadow)
{
    const char *top = scratch_path(SHADOW_FOLDER);
    const char *home = str_format("%s%s", top, file->folder);
    *shadow = (Shadow){.manifest_copy = path_join(home, path_name(file->path)),
                       .lock_copy = path_join(home, lock_name)};
    Error error = step_begin(STEP_TEXT, file->path, &shadow->manifest);
    if (!error)
        error = step_begin(STEP_TEXT, path_join(file->folder, lock_name), &shadow->lock);
    const char *below = NULL;
    const char *folder = file->folder;
    for (int level = 0; level <= LEVELS_ABOVE && *folder && !error; level++) {
        error = link_entries(folder, str_format("%s%s", top, folder), below);
        below = path_name(folder);
        folder = path_parent(folder);
    }
    /* A pixi.toml may install the package beside it. */
    return error ? error
                 : copy_if_there(path_join(file->folder, "pyproject.toml"),
                                 path_join(home, "pyproject.toml"));
}

static Error write_state(const char *path, FileState state)
{
    OsResult result =
        state.exists ? os_write_file(path, state.content, OS_WRITE_QUICK) : os_remove_file(path);
    return result.code == OS_NOT_FOUND ? NULL : cannot_write(path, result);
}

/* uv writes every line's end as LF, which would make each line of the diff a change. */
static const char *with_line_ends_of(const char *original, const char *text)
{
    if (!str_contains(original, "\r\n"))
        return text;
    return str_replace(str_replace(text, "\r\n", "\n"), "\n", "\r\n");
}

Error shadow_reset(const Shadow *shadow, const char *addition)
{
    const char *text = shadow->manifest.before.content.data;
    const char *gap = *addition && !str_ends(text, "\n") ? "\n" : "";
    FileState manifest = {true, bytes_of(str_format("%s%s%s", text, gap, addition))};
    Error error = write_state(shadow->manifest_copy, manifest);
    return error ? error : write_state(shadow->lock_copy, shadow->lock.before);
}

Error shadow_add_steps(const Shadow *shadow, Steps *steps)
{
    Step manifest = shadow->manifest;
    Step lock = shadow->lock;
    Error error = file_state_read(shadow->manifest_copy, &manifest.after);
    if (error || (error = file_state_read(shadow->lock_copy, &lock.after)))
        return error;
    if (step_changes_something(&manifest))
        manifest.after.content =
            bytes_of(with_line_ends_of(manifest.before.content.data, manifest.after.content.data));
    lock.description = STRLIST(TR("The lock file changes with the manifest."));
    *LIST_ADD(*steps) = manifest;
    *LIST_ADD(*steps) = lock;
    FOR_EACH (const Step, step, *steps)
        if (step->kind == STEP_TEXT && step_changes_something(step) && os_needs_root(step->path))
            return error_refused(str_format(TR("You cannot write to %s."), step->path));
    return NULL;
}
