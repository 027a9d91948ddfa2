#include "shared/checks/distro/vm.h"

#include "shared/conf/mend.h"
#include "shared/conf/problems.h"

VmSizes configured_sizes(const Subject *subject)
{
    return subject->wslconfig_is_known
               ? vm_sizes(&subject->wslconfig, subject->host->machine.memory_bytes)
               : (VmSizes){0};
}

bool skip_if_told_for_another_distro(const Subject *subject, Finding *finding, const char *problem)
{
    FOR_EACH (const Finding, earlier, *subject->earlier) {
        if (!earlier->half || !is_problem(earlier->status) || !str_eq(earlier->id, finding->id) ||
            !(str_eq(earlier->summary, problem) || strlist_has(earlier->details, problem)))
            continue;
        skip(finding, TR("%s All distros share the VM: see %s."), problem, earlier->half->name);
        return true;
    }
    return false;
}

/* The file seems to set it, and WSL would not take that line. */
static bool is_lost_to_a_fault(const Conf *conf, const char *key)
{
    ConfProblems problems = conf_problems(conf);
    FOR_EACH (const ConfProblem, problem, problems) {
        const ConfEntry *entry = problem->entry;
        if (problem->header_line > 0 || !entry || (entry->key && str_eq(entry->key->name, key)))
            return !conf_setting(conf, key);
    }
    return false;
}

/* Returns the check that names the cause of the difference, or NULL. */
static const char *cause_of_mismatch(const Subject *subject, const char *key)
{
    if (!config_is_newer_than_vm(subject->host, subject->distro))
        return NULL;
    /* A restart would apply the fault, so the file comes first. */
    const Finding *file = earlier_finding(subject, "host.wslconfig");
    if (file && is_problem(file->status) && is_lost_to_a_fault(&subject->wslconfig, key))
        return file->id;
    FOR_EACH (const Finding, earlier, *subject->earlier)
        if (str_eq(earlier->id, "memory.applied") && earlier->awaits_restart)
            return earlier->id;
    return NULL;
}

bool skip_if_mismatch_is_told(const Subject *subject, Finding *finding, const char *key,
                              const char *measured)
{
    if (skip_if_mismatch_is_stale(subject, finding, measured) ||
        skip_if_told_for_another_distro(subject, finding, measured))
        return true;
    const char *cause = cause_of_mismatch(subject, key);
    if (cause)
        skip(finding, TR("%s The cause is under %s."), measured, cause);
    return cause;
}

void explain_unapplied_config(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wslconfig;
    finding->awaits_restart = config_is_newer_than_vm(subject->host, subject->distro);
    if (finding->awaits_restart)
        note(finding, "%s", TR(".wslconfig was changed after WSL started."));
    else if (conf->encoding != ENCODING_PLAIN)
        note(finding,
             TR(".wslconfig is saved as %s. If a restart does not help, save it as UTF-8 without a "
                "BOM."),
             encoding_name(conf->encoding));
    else if (subject->host->wslconfig.present == SEEN_YES)
        note(finding, "%s",
             TR(".wslconfig is older than WSL's start, so the cause is unknown. If a restart does "
                "not help, "
                "attach the output of wslcuda status --json to a bug report."));
    if (!finding->awaits_restart && conf->encoding != ENCODING_PLAIN &&
        conf_would_mend(CONF_WSLCONFIG, conf->bytes, (MendOptions){.for_old_wsl = true}))
        offer(finding, (Action){.kind = ACTION_MEND_WSLCONFIG,
                                .wslconfig = {subject->host->wslconfig.path, .needs_utf8 = true}});
    advise(finding, "%s", TR("WSL reads .wslconfig only when it starts, so restart it."));
    propose_restart(subject, finding);
}
