#include "shared/checks/checks.h"

#include "shared/base/size.h"
#include "shared/checks/config_lines.h"
#include "shared/checks/distro/vm.h"
#include "shared/conf/harm.h"

static void judge_absence(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    size_t at_hand = host->misnamed_configs.count;
    FOR_EACH (const FileFacts, file, host->misnamed_configs)
        warn_of_misplaced_config(finding, file, host->wslconfig.path);
    FOR_EACH (const DistroHalf, half, subject->facts->distros) {
        if (half->facts.stray_wslconfig.present != SEEN_YES)
            continue;
        warn_of_misplaced_config(finding, &half->facts.stray_wslconfig, host->wslconfig.path);
        at_hand += half->contact.freshness == FACTS_LIVE;
    }
    Action copy = mending_of(subject, &subject->wslconfig);
    copy.is_a_choice = at_hand > 1;
    if (at_hand > 0)
        offer(finding, copy);
    if (!is_problem(finding->status))
        pass(finding, "%s", TR("There is no .wslconfig, so WSL uses its defaults."));
}

/* Returns whether the line is a path whose only fault is that its backslashes are single. */
static bool advise_on_backslashes(Finding *finding, const Conf *conf, const ConfEntry *entry)
{
    if (!entry || !entry->key || entry->key->type != CONF_PATH ||
        (entry->state != ENTRY_DROPPED && !str_has_control(entry->unharmed)))
        return false;
    const char *written = conf_written_value(conf, entry);
    bool is_cut = entry->has_comment && entry->comment_start == entry->value_end;
    ConfValue meant;
    if (is_cut || str_contains(written, ";") ||
        conf_value_from_typed(CONF_WSLCONFIG, entry->key, written, 0, &meant))
        return false;
    advise(finding, "%s", TR("Let wslcuda write the path with its backslashes doubled."));
    advise_action(finding, action_set_wslconfig(entry->key->name, meant.text));
    return true;
}

static Status status_of(const Harm *harm)
{
    return harm_is_worse(harm->level, HARM_MISTAKE) ? STATUS_FAIL : STATUS_WARN;
}

/* That a misread path leads nowhere is a result, and the misreading is the cause. Returns whether
 * that has the summary now. */
static bool judge_misread_path(const Subject *subject, Finding *finding, const Harm *harm)
{
    const Conf *conf = &subject->wslconfig;
    ConfProblems problems = conf_problems(conf);
    bool has_summary = false;
    FOR_EACH (const ConfProblem, problem, problems) {
        if (problem->entry != harm->entry || !flag(finding, status_of(harm), problem_text(problem)))
            continue;
        has_summary = true;
        if (advise_on_backslashes(finding, conf, harm->entry))
            continue;
        advise(finding, "%s",
               TR("Mend or remove those lines, then run wslcuda again before WSL next starts."));
        advise_action(finding, mending_of(subject, conf));
    }
    return has_summary;
}

static void judge_harm(const Subject *subject, Finding *finding, const Harm *harm,
                       const ConfEntry **told)
{
    const char *summary = str_format(TR("Line %d: %s"), harm->entry->line, harm->message);
    const char *key = conf_key_short(harm->entry->key->name);
    /* Swap against free space is for host.disk. */
    if (harm->level == HARM_REMARK || str_eq(key, "swap")) {
        note(finding, "%s", summary);
        return;
    }
    bool is_misread =
        harm->level != HARM_DATA_LOSS && conf_misreading(&subject->wslconfig, harm->entry);
    if (is_misread && harm->entry->key->type == CONF_PATH) {
        if (judge_misread_path(subject, finding, harm))
            *told = harm->entry;
        return;
    }
    Action removal = action_set_wslconfig(harm->entry->key->name, NULL);
    removal.is_a_choice = harm->level != HARM_DATA_LOSS;
    /* A line that is misread is mended with the others. */
    if (!is_misread)
        offer(finding, removal);
    if (!flag(finding, status_of(harm), summary))
        return;
    if (harm->level == HARM_DATA_LOSS) {
        finding->risks_data = true;
        advise(finding, "%s",
               TR("Remove the line before WSL next starts, and copy that disk to a safe place."));
        advise_action(finding, removal);
    } else if (str_eq(key, "memory")) {
        advise(finding, "%s", TR("Set a size that suits this PC."));
        advise_wslcuda(finding, ON_EITHER_SIDE, "config recommend --write");
    } else {
        advise(finding, "%s", TR("Remove the line."));
        advise_action(finding, removal);
        propose_restart(subject, finding);
    }
}

/* Whether `config set` alone would leave the file with no problem. */
static bool only_values_are_wrong(const Conf *conf)
{
    ConfProblems problems = conf_problems(conf);
    FOR_EACH (const ConfProblem, problem, problems) {
        const ConfEntry *entry = problem->entry;
        ConfValue value;
        if (!entry || entry->state != ENTRY_INVALID ||
            conf_value_from_typed(CONF_WSLCONFIG, entry->key, entry->unharmed, 0, &value))
            return false;
    }
    return true;
}

static void note_defaults_in_force(const Subject *subject, Finding *finding)
{
    VmSizes sizes = configured_sizes(subject);
    if (sizes.memory > 0 && !sizes.memory_is_set)
        note(finding, TR("As the file stands, WSL uses its default of %s of memory."),
             size_text(sizes.memory));
    if (sizes.memory > 0 && !sizes.swap_is_set)
        note(finding, TR("As the file stands, WSL uses its default of %s of swap."),
             size_text(sizes.swap));
}

static void judge_lines(const Subject *subject, Finding *finding, const ConfEntry *told)
{
    const Conf *conf = &subject->wslconfig;
    bool has_worse = is_problem(finding->status);
    if (!warn_of_lines(subject, finding, conf, told))
        return;
    offer_mending(subject, finding, conf, mending_of(subject, conf));
    if (has_worse)
        return;
    note_defaults_in_force(subject, finding);
    ConfProblems problems = conf_problems(conf);
    if (problems.count == 1 && advise_on_backslashes(finding, conf, problems.items[0].entry))
        return;
    Actions settings = config_settings(conf, ENTRY_INVALID);
    if (settings.count > 0 && only_values_are_wrong(conf)) {
        advise(finding, "%s", TR("Write the values as WSL needs them."));
        advise_settings(finding, settings);
        return;
    }
    advise(finding, "%s",
           conf->is_readable
               ? TR("Mend or remove those lines, then run wslcuda again before WSL next starts.")
               : TR("Save the file as UTF-8, then run wslcuda again before WSL next starts."));
    advise_action(finding, mending_of(subject, conf));
}

static void judge_old_wsl(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wslconfig;
    if (!subject->host->wsl.is_inbox)
        return;
    if (conf->encoding != ENCODING_PLAIN)
        offer_mending(subject, finding, conf, mending_of(subject, conf));
    if (conf->is_readable && conf->encoding != ENCODING_PLAIN &&
        warn(finding,
             TR("The file is saved as %s, which the WSL built into Windows has been seen to "
                "ignore."),
             encoding_name(conf->encoding))) {
        advise(finding, "%s",
               TR("Save the file as UTF-8 without a BOM, then run wslcuda again before WSL next "
                  "starts."));
        advise_action(finding, mending_of(subject, conf));
    }
    if (conf->faults.count > 0)
        note(finding, "%s",
             TR("The WSL built into Windows may also lose the lines after a broken one."));
}

static const char *settings_text(const Conf *conf)
{
    StrList shown = {0};
    size_t others = 0;
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state != ENTRY_TAKEN)
            continue;
        const char *key = conf_key_short(entry->key->name);
        if (strlist_has(STRLIST("memory", "swap", "processors"), key))
            strlist_add(&shown,
                        str_format("%s %s", key, conf_value_text(entry->key, &entry->value)));
        else
            others++;
    }
    if (others > 0)
        strlist_add(&shown, others == 1 ? TR("1 other setting")
                                        : str_format(TR("%zu other settings"), others));
    return shown.count > 0 ? str_format(TR("WSL reads %s."), str_join(shown, ", "))
                           : TR("The file sets nothing, so WSL uses its defaults.");
}

void check_host_wslconfig(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    const FileFacts *file = &host->wslconfig;
    if (file->present == SEEN_NO) {
        judge_absence(subject, finding);
        return;
    }
    if (file->present == SEEN_UNKNOWN) {
        if (str_empty(file->error))
            return;
        warn(finding, TR("%s cannot be read: %s."), file->path, file->error);
        advise(finding, "%s",
               TR("Make it an ordinary file that you can read, or move it away. Until then wslcuda "
                  "starts no stopped distro."));
        return;
    }

    Harms harms = harms_worst_first(conf_harms(&subject->wslconfig, &host->machine));
    const ConfEntry *told = NULL;
    FOR_EACH (const Harm, harm, harms)
        judge_harm(subject, finding, harm, &told);
    if (str_empty(host->machine.swap.distro) && swap_target_is_foreign_file(subject) &&
        warn(finding,
             TR("swapFile names %s, a file that exists and is not in use as swap. WSL formats it "
                "at its next start."),
             host->machine.swap.path)) {
        finding->risks_data = true;
        advise(finding, "%s",
               TR("If the file holds anything of yours, move it away now. If it is an old swap "
                  "disk, delete it."));
    }
    judge_lines(subject, finding, told);
    judge_old_wsl(subject, finding);
    if (!is_problem(finding->status))
        pass(finding, "%s", settings_text(&subject->wslconfig));
    note(finding, TR("The file is %s."), file->path);
}
