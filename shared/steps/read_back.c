#include "shared/steps/runner.h"

#include "shared/settings/settings.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/variable.h"

static const char *value_in(const Step *step, Bytes content, const char *key)
{
    if (step->kind == STEP_SETTINGS)
        return settings_get(content, key);
    Conf conf = step_parse(step->kind, content);
    const ConfEntry *entry = conf_setting(&conf, key);
    return entry ? entry->unharmed : NULL;
}

/* A step with keys leaves the rest of its file to other writers. */
static Error read_back(const Step *step)
{
    FileState now;
    Error error = file_state_read(step->path, &now);
    if (error || file_state_eq(now, step->after))
        return error;
    FOR_EACH (const char *, key, step->keys)
        if (!str_eq(value_in(step, now.content, *key), value_in(step, step->after.content, *key)))
            return str_format(TR("Read back, %s does not give %s the value that was written."),
                              step->path, conf_key_short(*key));
    return step->keys.count > 0
               ? NULL
               : str_format(TR("Read back, %s is not what was written."), step->path);
}

Error steps_read_back(void *steps)
{
    const Steps *all = steps;
    StrList seen = {0};
    for (size_t i = all->count; i-- > 0;) {
        const Step *step = &all->items[i];
        if (step->kind == STEP_VARIABLE && !variable_is_done(step))
            return str_format(TR("Read back, %s is not what was written."), step->path);
        if (!step_is_on_file(step) || strlist_has(seen, step->path))
            continue;
        strlist_add(&seen, step->path);
        Error miss = read_back(step);
        if (miss)
            return miss;
    }
    return NULL;
}
