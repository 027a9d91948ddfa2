/* Works out how to undo a step, from what is there now. */
#include "shared/steps/step.h"

#include "shared/conf/problems.h"
#include "shared/settings/settings.h"
#include "shared/steps/diff.h"
#include "shared/steps/own_side.h"
#include "shared/steps/variable.h"

/* Returns the text that stands in the file for the key, or NULL. */
static const char *literal_in(StepKind kind, Bytes content, const char *key)
{
    if (kind == STEP_SETTINGS)
        return settings_get(content, key);
    Conf conf = step_parse(kind, content);
    const ConfEntry *entry = conf_first_occurrence(&conf, key);
    return entry ? conf_written_value(&conf, entry) : NULL;
}

static bool same_literal(const char *a, const char *b)
{
    return !a == !b && str_eq(a, b);
}

static Error restore_settings(const Step *done, Step *undo, StrList *kept)
{
    FOR_EACH (const char *, key, done->keys) {
        const char *original = literal_in(done->kind, done->before.content, *key);
        const char *now = literal_in(done->kind, undo->before.content, *key);
        if (same_literal(now, original))
            continue;
        Error error = NULL;
        if (!undo->before.exists ||
            !same_literal(now, literal_in(done->kind, done->after.content, *key)))
            strlist_add(kept, str_format(TR("%s was changed again since, and stays as it is."),
                                         conf_key_short(*key)));
        else if ((error = step_put(undo, *key, original)))
            return error;
    }
    return NULL;
}

static void restore_lines(const Step *done, Step *undo, StrList *kept)
{
    StrList missed = {0};
    if (undo->before.exists)
        undo->after.content =
            diff_revert(done->before.content, done->after.content, undo->before.content, &missed);
    FOR_EACH (const char *, line, missed)
        strlist_add(kept,
                    str_format(TR("In %s, \"%.80s\" was changed again since, and stays as it is."),
                               done->path, *line));
}

static Error plan_for_file(const Step *done, Steps planned, Step *undo, StrList *kept)
{
    FileState now;
    Error error = file_state_read(done->path, &now);
    FOR_EACH (const Step, earlier, planned)
        if (earlier->kind == done->kind && str_eq(earlier->path, done->path))
            now = earlier->after;
    *undo = step_reversed(done);
    if (error || file_state_eq(now, done->after))
        return error;
    undo->before = undo->after = now;
    undo->keys = (StrList){0};
    if (done->keys.count > 0)
        return restore_settings(done, undo, kept);
    if (file_state_eq(now, done->before))
        return NULL;
    if (path_is_lock_file(done->path))
        strlist_add(kept,
                    str_format(TR("%s was changed again since, and stays as it is."), done->path));
    else
        restore_lines(done, undo, kept);
    return NULL;
}

Error step_plan_undo(const Step *done, Steps planned, Step *undo, StrList *kept)
{
    if (!str_empty(done->lasting))
        strlist_add(kept, str_format(TR("This cannot be taken back: %s"), done->lasting));
    *undo = (Step){.kind = STEP_TEXT};
    switch (done->kind) {
    case STEP_UNKNOWN:
    case STEP_PASSED_ON:
        return TR("This change was made by a newer wslcuda, and only that can take it back.");
    case STEP_COMMAND:
        if (done->undo_argv.count > 0)
            *undo = (Step){.kind = STEP_COMMAND, .as_root = done->as_root, .argv = done->undo_argv};
        return NULL;
    case STEP_LINK:
        *undo = step_reversed(done);
        return NULL;
    case STEP_VARIABLE:
        return variable_plan_undo(done, undo, kept);
    case STEP_TREE:
    case STEP_ENVIRONMENT:
    case STEP_PACKAGES:
    case STEP_UNINSTALL:
    case STEP_UNINSTALL_PART:
        *undo = (Step){.kind = done->kind,
                       .as_root = done->as_root,
                       .takes_back = true,
                       .path = done->path,
                       .before = done->before,
                       .new_folders = done->new_folders,
                       .id = done->id,
                       .description = STRLIST(str_join(done->keys, ", "))};
        return side_plan_folder_undo(undo, kept);
    default:
        return plan_for_file(done, planned, undo, kept);
    }
}
