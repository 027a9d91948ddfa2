#include "checks/config_lines.h"

#include "base/version.h"
#include "data/milestones.h"

enum { MOST_LINES_SHOWN = 12 };

static bool may_be_a_newer_key(const Subject *subject, const Conf *conf, const ConfEntry *entry)
{
    return entry && entry->state == ENTRY_UNKNOWN && subject->host &&
           version_compare(subject->host->wsl.version, NEWEST_KNOWN_WSL) > 0 &&
           !conf_belongs_in_other_file(conf, entry) && !conf_key_guess(conf->dialect, entry->name);
}

bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf)
{
    ConfProblems problems = conf_problems(conf);
    bool warned = false;
    for (size_t i = 0; i < problems.count && i < MOST_LINES_SHOWN; i++) {
        const ConfProblem *problem = &problems.items[i];
        if (may_be_a_newer_key(subject, conf, problem->entry)) {
            note(finding, TR("Line %d: wslcuda does not know %s; your newer WSL may."),
                 problem->line, problem->entry->name);
            continue;
        }
        warn(finding, TR("Line %d: %s"), problem->line, problem->message);
        warned = true;
    }
    if (warned && conf->dialect == CONF_WSLCONFIG)
        offer(finding, (Repair){.kind = REPAIR_MEND_WSLCONFIG});
    if (problems.count > MOST_LINES_SHOWN)
        note(finding, TR("%zu more lines have problems."), problems.count - MOST_LINES_SHOWN);
    return warned;
}

void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path)
{
    if (!warn(finding, TR("WSL never reads %s. The file that it reads is %s."), file->path,
              right_path))
        return;
    offer(finding, (Repair){.kind = REPAIR_MEND_WSLCONFIG});
    /* Renaming the file would put its lines into effect unchecked, a swapFile among them. */
    Conf conf = conf_parse(CONF_WSLCONFIG, bytes_of(unicode_decode_file(file->content)));
    const char *command = config_set_command(&conf, ENTRY_TAKEN);
    advise(finding, "%s",
           command ? TR("Carry its settings over; each is checked on the way. Paths are left for "
                        "you to set.")
                   : TR("Let wslcuda write the right file."));
    remedy(finding, ON_EITHER_SIDE, "%s", str_or(command, "wslcuda config recommend --write"));
}
