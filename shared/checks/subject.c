#include "shared/checks/subject.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"

const Finding *earlier_finding(const Subject *subject, const char *id)
{
    /* The host's findings come first and this distro's last, so the other distros' are passed over.
     */
    const Finding *all = subject->earlier->items;
    size_t count = subject->earlier->count;
    for (size_t i = 0; i < count && !all[i].half; i++)
        if (str_eq(all[i].id, id) && (all[i].about_host || !subject->half))
            return &all[i];
    for (size_t i = count; i-- > 0 && all[i].half == subject->half;)
        if (str_eq(all[i].id, id))
            return &all[i];
    return NULL;
}

bool has_failed(const Subject *subject, const char *id)
{
    const Finding *finding = earlier_finding(subject, id);
    return finding && finding->status == STATUS_FAIL;
}

bool cuda_works_somewhere(const Subject *subject)
{
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if (half->contact.freshness == FACTS_LIVE && half->facts.gpu.cuda.outcome == RUN_WORKED)
            return true;
    return false;
}

bool cuda_fails_everywhere(const Subject *subject)
{
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if ((half_is_live_wsl2(half) || half_is_windows(half)) &&
            driver_was_asked(&half->facts.gpu.cuda))
            return !cuda_works_somewhere(subject);
    return false;
}

bool skip_if_mismatch_is_stale(const Subject *subject, Finding *finding, const char *measured)
{
    if (subject->host_is_live && subject->half->contact.freshness == FACTS_LIVE)
        return false;
    skip(finding, TR("%s One side's facts are cached, so the difference may be out of date."),
         measured);
    return true;
}

void skip_because_of(Finding *finding, const char *id)
{
    skip(finding, TR("Not judged, because %s fails."), id);
}

bool config_is_newer_than_vm(const HostFacts *host, const DistroFacts *distro)
{
    return host->wslconfig.present == SEEN_YES &&
           host->wslconfig.age_seconds < distro->uptime_seconds;
}

bool swap_target_is_foreign_file(const Subject *subject)
{
    const HostFacts *host = subject->host;
    if (!swap_target_is_strange(&host->machine.swap))
        return false;
    FOR_EACH (const DistroHalf, half, subject->facts->distros)
        if (half_is_live_wsl2(half))
            return config_is_newer_than_vm(host, &half->facts);
    return true;
}

static bool starting_could_format_a_disk(const Subject *subject)
{
    return subject->host &&
           (!str_empty(subject->host->machine.swap.distro) || swap_target_is_foreign_file(subject));
}

bool may_use_wsl(const Subject *subject, Finding *finding)
{
    if (!starting_could_format_a_disk(subject))
        return true;
    finding->advice = TR("First mend host.wslconfig. Until then, leave WSL exactly as it is.");
    finding->advised.count = 0;
    return false;
}

void advise_wsl(const Subject *subject, Finding *finding, const char *arguments)
{
    if (may_use_wsl(subject, finding))
        advise_command(finding, ON_WINDOWS, "wsl %s", arguments);
}

void advise_on_lost_distro(Finding *finding, const LostProfile *lost)
{
    advise(finding,
           TR("This installs %s again and restores its profile. To do without it: wslcuda restore "
              "--dismiss"),
           str_or(lost->release, str_or(lost->distro, TR("the distro"))));
    advise_wslcuda(finding, ON_WINDOWS, "up");
}

void propose_restart(const Subject *subject, Finding *finding)
{
    StrList running = {0};
    if (subject->host_is_live) {
        FOR_EACH (const Registration, distro, subject->host->distros)
            if (distro->running == SEEN_YES)
                strlist_add(&running, distro->name);
    }
    if (running.count > 0)
        advise(finding, TR("Save your work first: the restart stops everything in %s."),
               str_join(running, ", "));
    else
        advise(finding, "%s",
               TR("Save your work first: the restart stops everything in every distro."));
    FOR_EACH (const DistroHalf, half, subject->facts->distros) {
        if (half_is_being_copied(half)) {
            advise(finding, TR("Restart WSL only after it has finished its work on %s."),
                   half->name);
            return;
        }
    }
    if (may_use_wsl(subject, finding))
        propose(finding, (Action){.kind = ACTION_RESTART_WSL});
}

const char *distro_word(const Subject *subject)
{
    return quote_powershell(str_or(subject->half->name, "NAME"));
}

const char *gpus_text(const DriverAnswer *answer)
{
    StrList all = {0};
    StrList kinds = {0};
    FOR_EACH (const Gpu, gpu, answer->gpus) {
        const char *name = str_or(gpu->name, TR("an unnamed GPU"));
        strlist_add(&all, gpu->memory_bytes > 0
                              ? str_format("%s (%s)", name, size_text(gpu->memory_bytes))
                              : name);
        strlist_add_once(&kinds, all.items[all.count - 1]);
    }
    FOR_EACH (const char *, kind, kinds) {
        int count = 0;
        FOR_EACH (const char *, gpu, all)
            count += str_eq(*gpu, *kind);
        if (count > 1)
            *kind = str_format("%d x %s", count, *kind);
    }
    return str_join(kinds, ", ");
}

const char *failure_text(const char *name, const DriverAnswer *answer)
{
    enum { HIGHEST_SIGNAL = 64 };
    const char *stop = str_ends(answer->message, ".") ? "" : ".";
    switch (answer->outcome) {
    case RUN_MISSING:
        return str_format(TR("%s is not there."), name);
    case RUN_UNUSABLE:
        return str_format(TR("%s is unusable: %s%s"), name, answer->message, stop);
    case RUN_REFUSED:
        return str_format(TR("%s fails: %s%s"), name, answer->message, stop);
    case RUN_CRASHED:
        return answer->code <= HIGHEST_SIGNAL
                   ? str_format(TR("%s crashes (signal %lld)."), name, answer->code)
                   : str_format(TR("%s crashes (exception 0x%llX)."), name, answer->code);
    case RUN_HUNG:
        return str_format(TR("%s hangs: no answer in %lld s."), name, answer->code);
    case RUN_NOT_STARTED:
        return str_format(TR("%s was not asked, because wslcuda could not start its helper: %s."),
                          name, answer->message);
    default:
        return str_format(TR("%s was not asked."), name);
    }
}

const char *distro_driver_version(const DistroFacts *distro)
{
    return str_or(distro->gpu.smi.driver_version, distro->gpu.nvml.driver_version);
}
