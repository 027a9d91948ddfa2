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

void offer_mending(const Subject *subject, Finding *finding, const Conf *conf, StrList keys)
{
    const HostFacts *host = &subject->facts->host;
    Repair repair = {.kind = conf->dialect == CONF_WSLCONFIG ? REPAIR_MEND_WSLCONFIG
                                                             : REPAIR_MEND_WSL_CONF,
                     .words = keys};
    Error obstacle = conf_mend_obstacle(conf->dialect, conf->bytes);
    if (obstacle)
        note(finding, "%s", obstacle);
    else if (conf_would_mend(conf->dialect, conf->bytes, mend_options(host, false)))
        offer(finding, repair);
    else if (keys.count > 0 ||
             conf_would_mend(conf->dialect, conf->bytes, mend_options(host, true)))
        offer_if_named(finding, repair);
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

bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf)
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
        if (!str_eq(finding->summary, problem_text(problem)))
            flag(finding, STATUS_WARN, problem_text(problem));
        warned = true;
    }
    if (problems.count > MOST_LINES_SHOWN)
        note(finding, TR("%zu more lines have problems."), problems.count - MOST_LINES_SHOWN);
    return warned;
}

Repairs config_settings(const Conf *conf, ConfEntryState state)
{
    Repairs settings = {0};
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
        *LIST_ADD(settings) =
            (Repair){.kind = REPAIR_SET_WSLCONFIG, .name = key->name, .value = value.text};
    }
    return settings;
}

const char *config_set_command(Repairs settings)
{
    StrList words = {0};
    FOR_EACH (const Repair, setting, settings)
        strlist_add(&words, str_format("%s=%s", conf_key_short(setting->name), setting->value));
    return words.count > 0 ? str_format("wslcuda config set %s", str_join(words, " ")) : NULL;
}

void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path)
{
    if (!warn(finding, TR("WSL never reads %s. The file that it reads is %s."), file->path,
              right_path))
        return;
    /* Renaming the file would put its lines into effect unchecked, a swapFile among them. */
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(unicode_decode_file(file->content)));
    const char *command = config_set_command(config_settings(&conf, ENTRY_TAKEN));
    advise(finding, "%s",
           command ? TR("Carry its settings over; each is checked on the way. Paths are left for "
                        "you to set.")
                   : TR("Let wslcuda write the right file."));
    remedy(finding, ON_EITHER_SIDE, "%s", str_or(command, "wslcuda config recommend --write"));
}
