#include "shared/steps/variable.h"

#include "shared/steps/diff.h"
#include "shared/steps/own_side.h"

#define KEY "HKEY_CURRENT_USER\\Environment\\"

static const char *name_of(const Step *step)
{
    return str_or(str_after(step->path, KEY), step->path);
}

static bool is_path(const Step *step)
{
    return str_eq(name_of(step), PATH_VARIABLE);
}

static Error read_now(const Step *step, FileState *now)
{
    *now = (FileState){.content = bytes_of("")};
    if (!side_user_variables)
        return TR("This step is one of Windows'.");
    return side_user_variables->read(name_of(step), now);
}

StrList path_entries(FileState path)
{
    StrList entries = {0};
    if (!path.exists)
        return entries;
    const char *rest = mem_copy(str_or(path.content.data, ""), path.content.size);
    for (; rest; rest = str_behind(rest, ";"))
        strlist_add(&entries, str_until(rest, ";"));
    return entries;
}

FileState path_of_entries(StrList entries)
{
    return (FileState){entries.count > 0, bytes_of(str_join(entries, ";"))};
}

/* The empty first line keeps a byte-order mark, which scripts leave in Path, part of its entry. */
static Bytes as_lines(FileState path)
{
    return bytes_of(str_format("\n%s", str_join(path_entries(path), "\n")));
}

static StrList entry_changes(FileState from, FileState to)
{
    return diff_lines(as_lines(from), as_lines(to));
}

/* Returns the count if it is not there. */
static size_t place_of(StrList entries, const char *entry)
{
    size_t place = 0;
    while (place < entries.count && !str_eq(entries.items[place], entry))
        place++;
    return place;
}

static void insert(StrList *entries, size_t place, const char *entry)
{
    strlist_add(entries, entry);
    for (size_t i = entries->count - 1; i > place; i--)
        entries->items[i] = entries->items[i - 1];
    entries->items[place] = entry;
}

static bool take_out(StrList *entries, const char *entry)
{
    size_t place = place_of(*entries, entry);
    if (place >= entries->count)
        return false;
    for (entries->count--; place < entries->count; place++)
        entries->items[place] = entries->items[place + 1];
    return true;
}

FileState path_changed_alike(FileState from, FileState to, FileState now)
{
    if (file_state_eq(now, from))
        return to;
    StrList changes = entry_changes(from, to);
    StrList entries = path_entries(now);
    StrList deleted_since = {0};
    FOR_EACH (const char *, change, changes)
        if (str_starts(*change, "- ") && !take_out(&entries, str_after(*change, "- ")))
            strlist_add(&deleted_since, str_after(*change, "- "));
    /* A new entry goes behind the nearest one that stood before it. */
    size_t next = 0;
    StrList wanted = path_entries(to);
    FOR_EACH (const char *, entry, wanted) {
        size_t place = place_of(entries, *entry);
        if (**entry && place < entries.count)
            next = place + 1;
        else if (strlist_has(changes, str_format("+ %s", *entry)) &&
                 !strlist_has(deleted_since, *entry))
            insert(&entries, next++, *entry);
    }
    return path_of_entries(entries);
}

/* An hour of downloads may lie between the plan and the change, and a setup program with it. */
static Error catch_up(Step *step)
{
    FileState now;
    Error error = read_now(step, &now);
    if (error)
        return error;
    step->after = path_changed_alike(step->before, step->after, now);
    step->before = now;
    return NULL;
}

Step *steps_edit_variable(Steps *steps, const char *name, Error *error)
{
    const char *path = str_format(KEY "%s", name);
    *error = NULL;
    FOR_EACH (Step, step, *steps)
        if (step->kind == STEP_VARIABLE && str_eq(step->path, path))
            return step;
    Step *step = LIST_ADD(*steps);
    *step = (Step){.kind = STEP_VARIABLE, .path = path};
    step->prepare = is_path(step) ? catch_up : NULL;
    *error = read_now(step, &step->before);
    step->after = step->before;
    return *error ? NULL : step;
}

Error variable_check(const Step *step)
{
    return side_user_variables->check(name_of(step), step->after);
}

StrList variable_changes(const Step *step)
{
    return is_path(step) ? entry_changes(step->before, step->after)
                         : diff_lines(step->before.content, step->after.content);
}

Error variable_apply(const Step *step)
{
    FileState now;
    Error error = read_now(step, &now);
    if (error || file_state_eq(now, step->after))
        return error;
    if (!file_state_eq(now, step->before))
        return str_format(TR("Another program changed %s in the meantime. Run the command again."),
                          step->path);
    error = variable_check(step);
    return error ? error : side_user_variables->write(name_of(step), step->after);
}

bool variable_is_done(const Step *step)
{
    FileState now;
    return !read_now(step, &now) && file_state_eq(now, step->after);
}

Error variable_plan_undo(const Step *done, Step *undo, StrList *kept)
{
    FileState now;
    Error error = read_now(done, &now);
    *undo = (Step){.kind = STEP_VARIABLE, .path = done->path, .before = now, .after = now};
    if (error || file_state_eq(now, done->before))
        return error;
    if (is_path(done))
        undo->after = path_changed_alike(done->after, done->before, now);
    else if (file_state_eq(now, done->after))
        undo->after = done->before;
    else
        strlist_add(
            kept, str_format(TR("%s was changed again since, and stays as it is."), name_of(done)));
    return NULL;
}
