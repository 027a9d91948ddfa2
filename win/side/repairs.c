/* Windows' repairs: .wslconfig, and the few commands of wsl.exe. */
#include "shared/side.h"

#include "shared/checks/config_lines.h"
#include "shared/os/files.h"
#include "shared/steps/gate.h"
#include "shared/steps/own_side.h"
#include "win/change/disks.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

static size_t objections(const Conf *before, Bytes content, StrList allowed)
{
    Conf after = conf_parse(CONF_WSLCONFIG, content);
    Machine machine = side_probe_machine(&after);
    GateVerdict verdict = gate_judge(before, &after, (StrList){0}, &machine);
    size_t count = verdict.refusals.count;
    FOR_EACH (const GateQuestion, question, verdict.questions)
        count += !gate_is_allowed(question, allowed);
    return count;
}

/* Mending can wake a harmful line. It becomes a comment, so that the rest can still be mended. */
static Bytes keep_harm_asleep(Bytes old, Bytes content, StrList allowed, StrList *notes)
{
    Conf before = conf_parse(CONF_WSLCONFIG, old);
    Conf after = conf_parse(CONF_WSLCONFIG, content);
    size_t left = objections(&before, content, allowed);
    for (size_t i = after.entries.count; left > 0 && i-- > 0;) {
        const ConfEntry *entry = &after.entries.items[i];
        Bytes without = conf_disable_line(content, entry->line_start);
        size_t fewer = objections(&before, without, allowed);
        if (fewer >= left)
            continue;
        strlist_add(notes, str_format(TR("\"%s\" is risky or harmful, so it becomes a comment. To "
                                         "have it, use wslcuda config set, which says why."),
                                      conf_excerpt(&after, entry->line_start)));
        content = without;
        left = fewer;
    }
    return content;
}

/* Returns the newest file that was meant to be .wslconfig, or NULL. */
static const FileFacts *misplaced_file(const Facts *facts)
{
    const FileFacts *newest = NULL;
    FOR_EACH (const FileFacts, file, facts->host.misnamed_configs)
        newest = !newest || file->age_seconds < newest->age_seconds ? file : newest;
    FOR_EACH (const DistroHalf, half, facts->distros)
        if (!newest && half->contact.freshness == FACTS_LIVE &&
            half->facts.stray_wslconfig.present == SEEN_YES)
            newest = &half->facts.stray_wslconfig;
    return newest;
}

static Error mend(const Facts *facts, const Action *repair, StrList allowed, Steps *steps,
                  StrList *notes)
{
    Error error = NULL;
    Step *step = steps_edit(steps, STEP_WSLCONFIG, side_wslconfig_path(), &error);
    if (!step)
        return error;
    const FileFacts *source = step->before.exists ? NULL : misplaced_file(facts);
    if (!step->before.exists && !source)
        return NULL;
    MendOptions options = mend_options(&facts->host, repair->was_named);
    options.for_old_wsl |= source || repair->wslconfig.needs_utf8;
    Bytes mended;
    if ((error = conf_mend(CONF_WSLCONFIG, source ? source->content : step->after.content, options,
                           &mended)))
        return str_format("%s: %s", source ? source->path : step->path, error);
    if (source)
        step->description =
            STRLIST(str_format(TR("This is a copy of %s, which stays."), source->path));
    else if (encoding_detect(mended) != encoding_detect(step->before.content))
        step->description = STRLIST(TR("It is saved as UTF-8 without a BOM."));
    if (source || !bytes_eq(mended, step->after.content))
        step->after =
            (FileState){true, keep_harm_asleep(step->before.content, mended, allowed, notes)};
    return NULL;
}

/* Two checks can each want more swap, and the larger size serves both. */
static bool is_outbid(const Action *repair, Actions settings)
{
    const ConfKey *key = conf_key_find(CONF_WSLCONFIG, repair->setting.key);
    ConfValue own;
    ConfValue other;
    if (!repair->setting.value || key->type != CONF_SIZE ||
        !conf_value_read(key, repair->setting.value, &own))
        return false;
    FOR_EACH (const Action, rival, settings)
        if (str_eq(rival->setting.key, repair->setting.key) && rival->setting.value &&
            conf_value_read(key, rival->setting.value, &other) && other.size > own.size)
            return true;
    return false;
}

/* Settings are a step of their own, since the gate and undo treat them as asked for. */
static Error set(Actions settings, Steps *steps)
{
    Step step;
    Error error = step_begin(STEP_WSLCONFIG, side_wslconfig_path(), &step);
    FOR_EACH (const Step, earlier, *steps)
        step.before = step.after = earlier->after;
    FOR_EACH (const Action, repair, settings)
        if (!error && !strlist_has(step.keys, repair->setting.key) && !is_outbid(repair, settings))
            error = step_put_text(&step, repair->setting.key, repair->setting.value);
    *LIST_ADD(*steps) = step;
    return error;
}

static void run_after_backup(const char *distro, StrList argv, Steps *steps)
{
    const char *stamp = str_replace(time_stamp(), ":", "");
    const char *backup = path_join(profile_folder(), str_format("%s-%s.tar", distro, stamp));
    *LIST_ADD(*steps) = (Step){
        .kind = STEP_COMMAND,
        .argv = STRLIST("--export", distro, backup),
        .description = STRLIST(TR("This backup stops the distro, and is as large as its files."))};
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND,
               .argv = argv,
               .lasting = str_format(TR("what wsl.exe does. The backup stays in %s."), backup)};
}

/* These come after the edits of .wslconfig, which may be what makes them safe. */
static Error plan_wsl_command(const Facts *facts, const Action *repair, Steps *steps)
{
    switch (repair->kind) {
    case ACTION_CONVERT_TO_WSL2:
        run_after_backup(repair->distro, STRLIST("--set-version", repair->distro, "2"), steps);
        break;
    case ACTION_UPDATE_WSL:
        run_after_backup(repair->distro, STRLIST("--update"), steps);
        break;
    case ACTION_REPAIR_WSL:
        return plan_wsl_update(&facts->host, steps);
    case ACTION_IMPORT_DISK:
        return plan_disk_import(repair, steps);
    /* These are planned before, and the restart is the last thing that `fix` does. */
    case ACTION_MEND_WSLCONFIG:
    case ACTION_SET_WSLCONFIG:
    case ACTION_RESTART_WSL:
    case ACTION_MEND_WSL_CONF:
    case ACTION_SET_WSL_CONF:
    case ACTION_SELECT_TOOLKIT:
    case ACTION_SET_FOR_USER:
    case ACTION_SET_FOR_ENVIRONMENT:
    case ACTION_UNLIST:
    case ACTION_MEND_LINE_ENDS:
    case ACTION_REPLACE_LINE:
    case ACTION_ADD_LINE:
    case ACTION_MEND_CUDA_HEADER:
    case ACTION_LINK:
    case ACTION_RUN_AS_ROOT:
    case ACTION_APT_INSTALL:
    case ACTION_REMOVE_DRIVER:
    case ACTION_CHANGE_PACKAGES:
    case ACTION_INSTALL:
    case ACTION_MAKE_ENVIRONMENT:
    case ACTION_RUN_FIX:
    case ACTION_RUN_WSLCUDA:
    case ACTION_RUN_COMMAND:
        break;
    }
    return NULL;
}

Error side_plan_repairs(const Facts *facts, Actions repairs, StrList allowed, Steps *steps,
                        StrList *notes)
{
    if (!side_wslconfig_path())
        return TR("Windows did not tell where your profile folder is.");
    Error error = NULL;
    Actions settings = {0};
    FOR_EACH (const Action, repair, repairs) {
        if (repair->kind == ACTION_SET_WSLCONFIG)
            *LIST_ADD(settings) = *repair;
        else if (!error && repair->kind == ACTION_MEND_WSLCONFIG)
            error = mend(facts, repair, allowed, steps, notes);
    }
    if (!error)
        error = set(settings, steps);
    FOR_EACH (const Action, repair, repairs)
        if (!error)
            error = plan_wsl_command(facts, repair, steps);
    return error;
}
