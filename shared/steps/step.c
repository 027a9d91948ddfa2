#include "shared/steps/step.h"

#include "shared/conf/edit.h"

#include "shared/os/files.h"
#include "shared/os/working_files.h"
#include "shared/settings/settings.h"
#include "shared/steps/own_side.h"
#include "shared/steps/variable.h"

/* Two of them must fit into an entry of the journal. */
enum { LOCK_FILE_LIMIT = 12 << 20 };

static const char *const kind_names[] = {[STEP_UNKNOWN] = "unknown",
                                         [STEP_WSLCONFIG] = "wslconfig",
                                         [STEP_WSL_CONF] = "wsl_conf",
                                         [STEP_SETTINGS] = "settings",
                                         [STEP_PASSED_ON] = "passed_on",
                                         [STEP_TEXT] = "text",
                                         [STEP_LINK] = "link",
                                         [STEP_COMMAND] = "command",
                                         [STEP_TREE] = "tree",
                                         [STEP_ENVIRONMENT] = "environment",
                                         [STEP_PACKAGES] = "packages",
                                         [STEP_UNINSTALL] = "uninstall",
                                         [STEP_UNINSTALL_PART] = "uninstall_part",
                                         [STEP_VARIABLE] = "variable",
                                         NULL};

/* clang-format off */
static const Schema file_state_schema = SCHEMA(FileState,
    BOOL_FIELD(FileState, exists),
    BYTES_FIELD(FileState, content));

const Schema step_schema = SCHEMA(Step,
    ENUM_FIELD(Step, kind, kind_names),
    TEXT_FIELD(Step, path),
    RECORD_FIELD(Step, before, file_state_schema),
    RECORD_FIELD(Step, after, file_state_schema),
    TEXTS_FIELD(Step, keys),
    BOOL_FIELD(Step, as_root),
    BOOL_FIELD(Step, takes_back),
    BOOL_FIELD(Step, tidies),
    TEXTS_FIELD(Step, new_folders),
    TEXTS_FIELD(Step, description),
    TEXTS_FIELD(Step, argv),
    TEXTS_FIELD(Step, undo_argv),
    TEXT_FIELD(Step, lasting),
    TEXT_FIELD(Step, id),
    TEXT_FIELD(Step, source));
/* clang-format on */

void steps_upgrade(Steps steps)
{
    /* 0.1.0 stored a new environment as a tree that is its own source. */
    FOR_EACH (Step, step, steps)
        if (step->kind == STEP_TREE && str_eq(step->source, step->path))
            step->kind = STEP_ENVIRONMENT;
}

bool step_uninstalls(const Step *step)
{
    return step->kind == STEP_UNINSTALL || step->kind == STEP_UNINSTALL_PART;
}

bool step_is_on_folder(const Step *step)
{
    return step->kind == STEP_TREE || step->kind == STEP_ENVIRONMENT ||
           step->kind == STEP_PACKAGES || step_uninstalls(step);
}

bool path_is_lock_file(const char *path)
{
    return str_ends(path, "/uv.lock") || str_ends(path, "/pixi.lock");
}

Error file_state_read(const char *path, FileState *state)
{
    *state = (FileState){.content = bytes_of("")};
    OsResult result =
        file_read(path, path_is_lock_file(path) ? LOCK_FILE_LIMIT : FILE_LIMIT, &state->content);
    state->exists = result.code == OS_OK;
    if (result.code && result.code != OS_NOT_FOUND)
        return cannot_read(path, result);
    return NULL;
}

bool file_state_eq(FileState a, FileState b)
{
    return a.exists == b.exists && bytes_eq(a.content, b.content);
}

Error step_begin(StepKind kind, const char *path, Step *step)
{
    *step = (Step){.kind = kind, .path = path};
    Error error = file_state_read(path, &step->before);
    step->after = step->before;
    return error;
}

StrList missing_folders_of(const char *path)
{
    const char *folder = path_parent(path);
    if (!*folder || folder_exists(folder))
        return (StrList){0};
    StrList missing = missing_folders_of(folder);
    strlist_add(&missing, folder);
    return missing;
}

Step *steps_edit(Steps *steps, StepKind kind, const char *path, Error *error)
{
    *error = NULL;
    FOR_EACH (Step, step, *steps)
        if (step->kind == kind && (str_eq(step->path, path) || file_is_same(step->path, path)))
            return step;
    Step *step = LIST_ADD(*steps);
    *error = step_begin(kind, path, step);
    if (kind == STEP_TEXT)
        step->new_folders = missing_folders_of(path);
    return *error ? NULL : step;
}

Conf step_parse(StepKind kind, Bytes content)
{
    return conf_parse(kind == STEP_WSL_CONF ? CONF_WSL_CONF : CONF_WSLCONFIG, content);
}

Error step_put(Step *step, const char *key, const char *literal)
{
    Bytes edited = step->after.content;
    Error error = NULL;
    if (step->kind == STEP_SETTINGS) {
        error = settings_put(step->after.content, key, literal, &edited);
    } else {
        Conf conf = step_parse(step->kind, step->after.content);
        error = literal ? conf_set(&conf, key, literal, &edited) : conf_unset(&conf, key, &edited);
    }
    if (error)
        return str_format("%s: %s", step->path, error);
    if (!bytes_eq(edited, step->after.content))
        step->after = (FileState){true, edited};
    strlist_add_once(&step->keys, key);
    return NULL;
}

Error step_put_text(Step *step, const char *key, const char *text)
{
    return step_put(step, key, text ? conf_value_literal(&(ConfValue){.text = text}) : NULL);
}

bool step_changes_something(const Step *step)
{
    return step->kind == STEP_COMMAND || step_is_on_folder(step) ||
           !file_state_eq(step->before, step->after);
}

Error step_apply(const Step *step)
{
    if (step->kind == STEP_VARIABLE)
        return variable_apply(step);
    return step->as_root || step->argv.count > 0 || step->kind == STEP_LINK ||
                   step_is_on_folder(step)
               ? side_apply_step(step)
               : step_write_file(step);
}

void step_remove_new_folders(const Step *step)
{
    for (size_t i = step->new_folders.count; i-- > 0;)
        os_remove_folder(step->new_folders.items[i]);
}

const char *step_target(const Step *step)
{
    OsWriteTarget target;
    return os_write_target(step->path, &target).code ? step->path : target.path;
}

static Error failure_to_write(const Step *step, OsResult result)
{
    if (result.code == OS_NOT_FOUND)
        result.text = TR("its folder, or the file that it links to, does not exist");
    return cannot_write(step->path, result);
}

static Error write_if_unchanged(const Step *step)
{
    FileState now;
    Error error = file_state_read(step->path, &now);
    if (error || file_state_eq(now, step->after))
        return error;
    if (!file_state_eq(now, step->before))
        return str_format(TR("Another program changed %s in the meantime. Run the command again."),
                          step->path);
    return failure_to_write(
        step, step->after.exists ? os_write_file(step->path, step->after.content, OS_WRITE_DURABLE)
                                 : os_remove_file(step->path));
}

Error step_write_file(const Step *step)
{
    /* The home is wslcuda's to make; the folder of a user's file is not. */
    Error error = step->after.exists && (step->kind == STEP_SETTINGS || step->new_folders.count > 0)
                      ? failure_to_write(step, folder_make_all(path_parent(step->path)))
                      : NULL;
    if (error)
        return error;
    const char *target = step_target(step);
    bool has_claim = claim_file(target);
    error = write_if_unchanged(step);
    if (has_claim)
        os_remove_file(claim_on(target));
    if (!step->after.exists)
        step_remove_new_folders(step);
    return error;
}

Step step_reversed(const Step *step)
{
    Step reversed = *step;
    reversed.before = step->after;
    reversed.after = step->before;
    return reversed;
}
