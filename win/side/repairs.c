/* Windows' repairs: .wslconfig, and the few commands of wsl.exe. */
#include "shared/side.h"

#include "shared/checks/config_lines.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/steps/gate.h"
#include "shared/steps/own_side.h"
#include "win/change/disks.h"
#include "win/link/wsl_exe.h"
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
static Bytes keep_harm_asleep(Bytes old, Bytes content, StrList allowed)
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
        print_wrapped(0, str_format(TR("\"%s\" is risky or harmful, so it becomes a comment. To "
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

static Error mend(const Facts *facts, const Repair *repair, StrList allowed, Steps *steps)
{
    Error error = NULL;
    Step *step = steps_edit(steps, STEP_WSLCONFIG, side_wslconfig_path(), &error);
    if (!step)
        return error;
    const FileFacts *source = step->before.exists ? NULL : misplaced_file(facts);
    if (!step->before.exists && !source)
        return NULL;
    MendOptions options = mend_options(&facts->host, repair->was_named);
    options.for_old_wsl |= source || repair->name;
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
        step->after = (FileState){true, keep_harm_asleep(step->before.content, mended, allowed)};
    return NULL;
}

/* Two checks can each want more swap, and the larger size serves both. */
static bool is_outbid(const Repair *repair, Repairs repairs)
{
    const ConfKey *key = conf_key_find(CONF_WSLCONFIG, repair->name);
    ConfValue own;
    ConfValue other;
    if (!repair->value || key->type != CONF_SIZE || !conf_value_read(key, repair->value, &own))
        return false;
    FOR_EACH (const Repair, rival, repairs)
        if (rival->kind == repair->kind && str_eq(rival->name, repair->name) && rival->value &&
            conf_value_read(key, rival->value, &other) && other.size > own.size)
            return true;
    return false;
}

/* Settings are a step of their own, since the gate and undo treat them as asked for. */
static Error set(Repairs repairs, Steps *steps)
{
    Step step;
    Error error = step_begin(STEP_WSLCONFIG, side_wslconfig_path(), &step);
    FOR_EACH (const Step, earlier, *steps)
        step.before = step.after = earlier->after;
    FOR_EACH (const Repair, repair, repairs)
        if (!error && repair->kind == REPAIR_SET_WSLCONFIG &&
            !strlist_has(step.keys, repair->name) && !is_outbid(repair, repairs))
            error = step_put(&step, repair->name, repair->value);
    *LIST_ADD(*steps) = step;
    return error;
}

static void run_after_backup(const Repair *repair, Steps *steps)
{
    const char *stamp = str_replace(time_stamp(), ":", "");
    const char *backup = path_join(profile_folder(), str_format("%s-%s.tar", repair->name, stamp));
    *LIST_ADD(*steps) = (Step){
        .kind = STEP_COMMAND,
        .argv = STRLIST("--export", repair->name, backup),
        .description = STRLIST(TR("This backup stops the distro, and is as large as its files."))};
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND,
               .argv = repair->words,
               .lasting = str_format(TR("what wsl.exe does. The backup stays in %s."), backup)};
}

Error side_plan_repairs(const Facts *facts, Repairs repairs, StrList allowed, Steps *steps)
{
    if (!side_wslconfig_path())
        return TR("Windows did not tell where your profile folder is.");
    Error error = NULL;
    FOR_EACH (const Repair, repair, repairs)
        if (!error && repair->kind == REPAIR_MEND_WSLCONFIG)
            error = mend(facts, repair, allowed, steps);
    if (!error)
        error = set(repairs, steps);
    FOR_EACH (const Repair, repair, repairs) {
        if (repair->kind == REPAIR_RUN_WSL)
            run_after_backup(repair, steps);
        else if (!error && repair->kind == REPAIR_UPDATE_WSL)
            error = plan_wsl_update(&facts->host, steps);
        else if (!error && repair->kind == REPAIR_IMPORT_DISK)
            error = plan_disk_import(repair, steps);
    }
    return error;
}

Error side_apply_step(const Step *step)
{
    OsCommand command;
    if (step->kind != STEP_COMMAND)
        return TR("This step is one of a distro's.");
    Error refusal = wsl_command(step->argv, &command);
    if (refusal)
        return str_format(TR("wsl.exe was not run: %s."), refusal);
    command.shares_streams = command.prints_to_errors = true;
    Task task = task_run(&command);
    return task_succeeded(&task) ? NULL
                                 : str_format(TR("wsl %s failed."), str_join(step->argv, " "));
}

Error side_plan_folder_undo(Step *undo, StrList *kept)
{
    strlist_add(kept, str_format(TR("%s is in a distro."), undo->path));
    return NULL;
}
