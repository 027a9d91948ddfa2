#include "shared/checks/config_lines.h"

#include "shared/base/version.h"
#include "shared/data/milestones.h"

enum { MOST_LINES_SHOWN = 12 };

MendOptions mend_options(const HostFacts *host, bool may_guess)
{
    return (MendOptions){.may_guess = may_guess,
                         .for_old_wsl = host->wsl.is_inbox,
                         .for_newer_wsl = version_compare(host->wsl.version, NEWEST_KNOWN_WSL) > 0};
}

Action mending_of(const Subject *subject, const Conf *conf)
{
    if (conf->dialect == CONF_WSLCONFIG)
        return (Action){.kind = ACTION_MEND_WSLCONFIG,
                        .wslconfig = {.path = subject->facts->host.wslconfig.path}};
    Action action = {.kind = ACTION_MEND_WSL_CONF, .wsl_conf = {.damage = DAMAGE_LINES}};
    if (conf->encoding == ENCODING_UTF8_BOM)
        action.wsl_conf.damage = DAMAGE_BOM;
    else if (!conf->is_readable)
        action.wsl_conf.damage = DAMAGE_UTF16;
    return action;
}

void offer_mending(const Subject *subject, Finding *finding, const Conf *conf, Action mending)
{
    const HostFacts *host = &subject->facts->host;
    Error obstacle = conf_mend_obstacle(conf->dialect, conf->bytes);
    if (obstacle) {
        note(finding, "%s", obstacle);
        return;
    }
    bool disables_keys = mending.kind == ACTION_MEND_WSL_CONF && mending.wsl_conf.leaving.count > 0;
    mending.is_a_choice = !conf_would_mend(conf->dialect, conf->bytes, mend_options(host, false));
    if (!mending.is_a_choice || disables_keys ||
        conf_would_mend(conf->dialect, conf->bytes, mend_options(host, true)))
        offer(finding, mending);
}

const char *problem_text(const ConfProblem *problem)
{
    return str_format(TR("Line %d: %s"),
                      problem->header_line ? problem->header_line : problem->line,
                      problem->message);
}

/* A header is one cause, however many lines stand under it. */
static ConfProblems causes_of(const Conf *conf)
{
    ConfProblems causes = {0};
    ConfProblems problems = conf_problems(conf);
    int named = 0;
    FOR_EACH (const ConfProblem, problem, problems) {
        if (!problem->header_line || problem->header_line != named)
            *LIST_ADD(causes) = *problem;
        if (problem->header_line || !problem->entry)
            named = problem->header_line ? problem->header_line : problem->line;
    }
    return causes;
}

bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf,
                   const ConfEntry *told)
{
    ConfProblems problems = causes_of(conf);
    bool is_newer = mend_options(&subject->facts->host, false).for_newer_wsl;
    bool warned = false;
    for (size_t i = 0; i < problems.count && i < MOST_LINES_SHOWN; i++) {
        const ConfProblem *problem = &problems.items[i];
        if (is_newer && problem->entry && conf_key_may_be_new(conf, problem->entry)) {
            note(finding, TR("Line %d: wslcuda does not know %s; your newer WSL may."),
                 problem->line, problem->entry->name);
            continue;
        }
        if (!told || problem->entry != told)
            flag(finding, STATUS_WARN, problem_text(problem));
        warned = true;
    }
    if (problems.count > MOST_LINES_SHOWN)
        note(finding, TR("%zu more lines have problems."), problems.count - MOST_LINES_SHOWN);
    return warned;
}

Actions config_settings(const Conf *conf, ConfEntryState state)
{
    Actions settings = {0};
    StrList keys = {0};
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state != state && (state != ENTRY_TAKEN || entry->state != ENTRY_INVALID))
            continue;
        const ConfKey *key = conf->dialect == CONF_WSLCONFIG
                                 ? entry->key
                                 : conf_key_of_other_file(conf->dialect, entry->name);
        ConfValue value;
        /* Free text and paths are left out: no one quoting serves both PowerShell and a Linux
         * shell. */
        if (!key || key->type == CONF_PATH || key->type == CONF_TEXT || key->type == CONF_MAC ||
            strlist_has(keys, key->name) ||
            conf_value_from_typed(CONF_WSLCONFIG, key, entry->unharmed, 0, &value))
            continue;
        strlist_add(&keys, key->name);
        *LIST_ADD(settings) = action_set_wslconfig(key->name, value.text);
    }
    return settings;
}

void advise_settings(Finding *finding, Actions settings)
{
    FOR_EACH (const Action, setting, settings)
        advise_action(finding, *setting);
}

void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path)
{
    if (!warn(finding, TR("WSL never reads %s. The file that it reads is %s."), file->path,
              right_path))
        return;
    /* Renaming the file would put its lines into effect unchecked, a swapFile among them. */
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(unicode_decode_file(file->content)));
    Actions settings = config_settings(&conf, ENTRY_TAKEN);
    if (settings.count > 0) {
        advise(finding, "%s",
               TR("Carry its settings over; each is checked on the way. Paths are left for "
                  "you to set."));
        advise_settings(finding, settings);
    } else {
        advise(finding, "%s", TR("Let wslcuda write the right file."));
        advise_wslcuda(finding, ON_EITHER_SIDE, "config recommend --write");
    }
}
