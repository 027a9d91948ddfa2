#include "shared/cli/cli.h"

#include "shared/cli/pass_on.h"
#include "shared/commands/config_target.h"
#include "shared/conf/problems.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/verdict.h"

#include <string.h>

typedef struct {
    const char *key;   /* With its section. */
    const char *typed; /* NULL removes the key. */
} Wish;

typedef LIST(Wish) Wishes;

static bool is_own_setting(const char *key)
{
    return str_starts(str_lower(key), SETTINGS_PREFIX);
}

static const char *full_key(const char *typed)
{
    const char *key = str_trim(typed);
    return strchr(key, '.') ? key : str_format("wsl2.%s", key);
}

static Error read_assignments(StrList words, Wishes *wishes)
{
    FOR_EACH (const char *, word, words) {
        const char *equals = strchr(*word, '=');
        /* The shell splits memory=6 GB in two. */
        if (wishes->count > 0 &&
            strlist_has_nocase(STRLIST("M", "MB", "MiB", "G", "GB", "GiB", "T", "TB", "TiB"),
                               *word)) {
            Wish *last = &wishes->items[wishes->count - 1];
            last->typed = str_format("%s %s", last->typed, *word);
            continue;
        }
        if (!equals || equals == *word)
            return error_refused(str_format(
                TR("\"%s\" is not KEY=VALUE. Write it as one word, such as memory=8GB."), *word));
        *LIST_ADD(*wishes) = (Wish){full_key(str_between(*word, equals)), equals + 1};
    }
    return NULL;
}

static Error unknown_key(ConfDialect dialect, const char *name)
{
    if (conf_key_of_other_file(dialect, name))
        return dialect == CONF_WSLCONFIG
                   ? TR("This belongs in /etc/wsl.conf inside a distro. There, add --file "
                        "/etc/wsl.conf.")
                   : TR("This belongs in .wslconfig on Windows. Leave out --file.");
    const ConfKey *meant = conf_key_guess(dialect, name);
    return meant ? str_format(TR("WSL has no such setting. Did you mean %s?"),
                              conf_key_short(meant->name))
                 : TR("WSL has no such setting.");
}

/* A wish as it will stand in the file. A NULL literal removes the key. */
typedef struct {
    const char *key, *literal;
} Edit;

static Error edit_for_wsl(const Wish *wish, const Conf *conf, long long host_memory, Edit *edit)
{
    const ConfKey *key = conf_key_find(conf->dialect, wish->key);
    if (!key && !wish->typed) {
        /* An unknown key that stands in the file can still be removed. */
        FOR_EACH (const ConfEntry, entry, conf->entries) {
            if (str_eq_nocase(entry->name, wish->key) ||
                str_eq_nocase(entry->name, conf_key_short(wish->key))) {
                *edit = (Edit){entry->name, NULL};
                return NULL;
            }
        }
    }
    if (!key)
        return unknown_key(conf->dialect, wish->key);
    *edit = (Edit){key->name, NULL};
    if (!wish->typed)
        return NULL;
    ConfValue value;
    Error error = conf_value_from_typed(conf->dialect, key, wish->typed, host_memory, &value);
    if (error)
        return error;
    if ((str_eq(key->name, "wsl2.memory") && value.size == 0) ||
        (str_eq(key->name, "wsl2.processors") && value.number <= 0))
        return str_format(
            TR("WSL takes this to mean its default. For that, run: wslcuda config unset %s"),
            conf_key_short(key->name));
    const ConfEntry *now = conf_setting(conf, key->name);
    bool already_so = now && conf_value_eq(key, &now->value, &value) && !conf_misreading(conf, now);
    edit->literal = already_so ? conf_written_value(conf, now) : conf_value_literal(&value);
    return NULL;
}

static Error edit_for_wslcuda(const Wish *wish, Edit *edit)
{
    StrList names = settings_names();
    FOR_EACH (const char *, name, names) {
        if (str_eq_nocase(*name, wish->key)) {
            *edit = (Edit){*name, NULL};
            return wish->typed ? settings_literal(*name, wish->typed, &edit->literal) : NULL;
        }
    }
    return str_format(TR("wslcuda has no such setting. It has: %s."), str_join(names, ", "));
}

static ExitCode begin_step(const Invocation *invocation, bool for_wslcuda, Step *step)
{
    Error error = NULL;
    if (for_wslcuda) {
        if (has_option(invocation, OPTION_FILE))
            return exit_with(error_refused(
                TR("wslcuda keeps its own settings in its own file. Leave out --file.")));
        error = side_home() ? step_begin(STEP_SETTINGS, settings_path(side_home()), step)
                            : TR("There is no folder for wslcuda's settings. Set WSLCUDA_HOME.");
    } else {
        ConfigTarget target = {0};
        ExitCode code = config_find_target(invocation, &target);
        if (code != EXIT_DONE)
            return code;
        error = step_begin(target.dialect == CONF_WSL_CONF ? STEP_WSL_CONF : STEP_WSLCONFIG,
                           target.path, step);
    }
    return exit_with(error);
}

static Error edit_for(const Wish *wish, const Step *step, Edit *edit)
{
    if (step->kind == STEP_SETTINGS)
        return edit_for_wslcuda(wish, edit);
    Conf conf = step_parse(step->kind, step->after.content);
    long long host_memory =
        str_contains(wish->typed, "%") ? side_probe_machine(&conf).memory_bytes : 0;
    return edit_for_wsl(wish, &conf, host_memory, edit);
}

/* What a setting is to be, once its file is read as WSL or wslcuda reads it. */
typedef struct {
    const Step *step;
    Edit edit;
} Promise;

typedef LIST(Promise) Promises;

static bool is_kept(const Promise *promise, Bytes content)
{
    const Edit *edit = &promise->edit;
    if (promise->step->kind == STEP_SETTINGS)
        return str_eq(settings_get(content, edit->key), edit->literal);
    Conf conf = step_parse(promise->step->kind, content);
    if (!edit->literal)
        return !conf_first_occurrence(&conf, edit->key);
    const ConfEntry *entry = conf_setting(&conf, edit->key);
    return entry && str_eq(conf_written_value(&conf, entry), edit->literal);
}

static Error read_promises_back(void *context)
{
    const Promises *promises = context;
    FOR_EACH (const Promise, promise, *promises) {
        FileState now;
        Error error = file_state_read(promise->step->path, &now);
        if (error)
            return error;
        if (!is_kept(promise, now.content))
            return str_format(TR("Read back, %s does not give %s the value that was written."),
                              promise->step->path, conf_key_short(promise->edit.key));
    }
    return NULL;
}

/* The first step is on WSL's file, and the second on wslcuda's own. */
static ExitCode try_to_grant(const Invocation *invocation, Wishes wishes, const RunOptions *options,
                             Step steps[2])
{
    bool refused = false;
    Promises promises = {0};
    FOR_EACH (const Wish, wish, wishes) {
        Step *step = &steps[is_own_setting(wish->key)];
        ExitCode code =
            step->path ? EXIT_DONE : begin_step(invocation, is_own_setting(wish->key), step);
        if (code != EXIT_DONE)
            return code;
        Edit edit = {0};
        Error refusal = edit_for(wish, step, &edit);
        if (!refusal && wish->typed && strlist_has(step->keys, edit.key))
            refusal = TR("The command sets this key twice.");
        if (refusal) {
            print_error("%s%s%s: %s", conf_key_short(wish->key), wish->typed ? "=" : "",
                        str_or(wish->typed, ""), refusal);
            refused = true;
            continue;
        }
        Error error = step_put(step, edit.key, edit.literal);
        if (error)
            return exit_with(error);
        *LIST_ADD(promises) = (Promise){step, edit};
    }
    if (refused)
        return exit_with(error_refused(verdict_unchanged()));

    ChangeSet change_set = {.command = invocation_text(invocation),
                            .goal = {.measure = read_promises_back, .context = &promises}};
    *LIST_ADD(change_set.steps) = steps[0];
    *LIST_ADD(change_set.steps) = steps[1];
    return runner_run(&change_set, options);
}

static bool was_overtaken(const Step *step)
{
    FileState now;
    return step->path && !file_state_read(step->path, &now) && !file_state_eq(now, step->before) &&
           !file_state_eq(now, step->after) && !step_file_is_torn(step);
}

/* No lock reaches a writer on the other side, and the wishes hold as well for what it has written.
 */
static ExitCode grant(const Invocation *invocation, Wishes wishes, const RunOptions *options)
{
    enum { MOST_ATTEMPTS = 10 };
    for (int attempt = 1;; attempt++) {
        Step steps[2] = {0};
        ExitCode code = try_to_grant(invocation, wishes, options, steps);
        if (code != EXIT_INCOMPLETE || attempt == MOST_ATTEMPTS ||
            (!was_overtaken(&steps[0]) && !was_overtaken(&steps[1])))
            return code;
        print_error("%s", TR("Starting again from the file as it is now."));
    }
}

ExitCode config_write(const Invocation *invocation, StrList assignments, const RunOptions *options)
{
    Wishes wishes = {0};
    Error error = read_assignments(assignments, &wishes);
    return error ? exit_with(error) : grant(invocation, wishes, options);
}

/* A path typed in a distro means the same file on Windows. */
static Error translate_paths(Wishes wishes)
{
    FOR_EACH (Wish, wish, wishes) {
        const ConfKey *key = conf_key_find(CONF_WSLCONFIG, wish->key);
        if (!key || key->type != CONF_PATH || !str_starts(wish->typed, "/"))
            continue;
        const char *translated = side_windows_peer()->translate_path(wish->typed);
        if (!translated)
            return error_refused(str_format(
                TR("%s is not on a Windows drive, and WSL needs it before any distro runs."),
                wish->typed));
        wish->typed = translated;
    }
    return NULL;
}

static ExitCode run(const Invocation *invocation, Wishes wishes)
{
    Error error = side_windows_peer() ? translate_paths(wishes) : NULL;
    if (error)
        return exit_with(error);
    bool only_own_settings = true;
    Invocation translated = *invocation;
    translated.operands = (StrList){0};
    FOR_EACH (const Wish, wish, wishes) {
        only_own_settings &= is_own_setting(wish->key);
        const char *key = conf_key_short(wish->key);
        strlist_add(&translated.operands,
                    wish->typed ? str_format("%s=%s", key, wish->typed) : key);
    }
    if (config_belongs_to_windows(invocation) &&
        (!only_own_settings || !side_windows_peer()->obstacle()))
        return pass_on_change(&translated);

    RunOptions options = invocation_run_options(invocation);
    options.consented = true;
    error = runner_begin(&options);
    return error ? exit_with(error) : grant(invocation, wishes, &options);
}

ExitCode command_config_set(const Invocation *invocation)
{
    Wishes wishes = {0};
    Error error = read_assignments(invocation->operands, &wishes);
    return error ? exit_with(error) : run(invocation, wishes);
}

ExitCode command_config_unset(const Invocation *invocation)
{
    Wishes wishes = {0};
    FOR_EACH (const char *, word, invocation->operands) {
        if (strchr(*word, '='))
            return exit_with(
                error_refused(str_format(TR("\"%s\" has a value. Name the key alone."), *word)));
        *LIST_ADD(wishes) = (Wish){full_key(*word), NULL};
    }
    return run(invocation, wishes);
}
