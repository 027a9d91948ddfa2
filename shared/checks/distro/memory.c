#include "shared/checks/checks.h"

#include "shared/base/size.h"
#include "shared/checks/distro/vm.h"

enum { RECENT_SECONDS = 24 * 3600 };

/* The kernel keeps some memory for itself, and more in proportion in a small VM. */
static bool is_about(long long measured, long long limit)
{
    long long least = limit < 2 * GIB ? limit / 100 * 70 : limit / 100 * 90;
    return measured >= least && measured <= limit + limit / 100;
}

/* The WSL built into Windows had other defaults. */
static bool is_old_default(const HostFacts *host, long long measured)
{
    long long ram = host->machine.memory_bytes;
    return host->wsl.is_inbox &&
           (is_about(measured, ram / 10 * 8) || is_about(measured, size_min(ram / 2, 8 * GIB)));
}

static void judge_size(const Subject *subject, Finding *finding)
{
    long long measured = subject->distro->memory.total_bytes;
    if (measured <= 0) {
        skip(finding, "%s", TR("/proc/meminfo could not be read."));
        return;
    }
    VmSizes sizes = configured_sizes(subject);
    if (sizes.memory <= 0) {
        skip(finding, TR("The VM has %s. What .wslconfig asks for is not known."),
             size_text(measured));
    } else if (is_about(measured, sizes.memory) && sizes.memory_is_set) {
        pass(finding, TR("The VM has %s of the %s that is set."), size_text(measured),
             size_text(sizes.memory));
    } else if (!sizes.memory_is_set &&
               (is_about(measured, sizes.memory) || is_old_default(subject->host, measured))) {
        pass(finding, TR("The VM has %s, WSL's default on a PC with %s."), size_text(measured),
             size_text(subject->host->machine.memory_bytes));
    } else {
        const char *summary = str_format(
            sizes.memory_is_set ? TR("The VM has %s, but .wslconfig sets %s.")
                                : TR("The VM has %s, but WSL's default of %s should apply."),
            size_text(measured), size_text(sizes.memory));
        if (skip_if_mismatch_is_told(subject, finding, "wsl2.memory", summary))
            return;
        flag(finding, STATUS_WARN, summary);
        explain_unapplied_config(subject, finding);
    }
}

static bool is_compiler(const char *process)
{
    return strlist_has(STRLIST("cc1plus", "cc1", "cicc", "ptxas", "nvcc", "cudafe++", "ld",
                               "ld.gold", "ld.lld", "lto1", "rustc"),
                       process) ||
           str_starts(process, "clang");
}

static void offer_more_memory(const Subject *subject, Finding *finding, Workload workload)
{
    const Machine *machine = subject->host_is_live ? &subject->host->machine : NULL;
    VmSizes now = configured_sizes(subject);
    if (!machine || now.memory <= 0 || str_empty(machine->swap.volume.name))
        return;
    VmAdvice advice =
        vm_recommend(workload, machine->memory_bytes, machine->swap.volume.free_bytes);
    if (advice.memory > now.memory)
        offer(finding, action_set_wslconfig("wsl2.memory", size_literal(advice.memory)));
    if (advice.swap > now.swap)
        offer(finding, action_set_wslconfig("wsl2.swap", size_literal(advice.swap)));
}

static void judge_kills(const Subject *subject, Finding *finding)
{
    const MemoryFacts *memory = &subject->distro->memory;
    if (memory->oom_counted != SEEN_YES && memory->oom_kills.count == 0)
        note(finding, "%s",
             TR("Whether programs were killed for lack of memory could not be read."));
    StrList victims = {0};
    bool by_compiler = false;
    FOR_EACH (const OomKill, kill, memory->oom_kills) {
        if (kill->by_container_limit || kill->seconds_ago > RECENT_SECONDS) {
            note(finding,
                 kill->by_container_limit
                     ? TR("%s was killed at a container's own memory limit.")
                     : TR("%s was killed for lack of memory more than a day ago."),
                 kill->process);
            continue;
        }
        strlist_add_once(&victims, kill->process);
        by_compiler |= is_compiler(kill->process);
    }
    bool only_counted = memory->oom_kills.count == 0 && memory->oom_kill_count > 0;
    if (victims.count == 0 && !only_counted)
        return;
    const char *summary =
        only_counted ? str_format(TR("The VM ran out of memory: the kernel has killed programs "
                                     "%lld time(s) since WSL started."),
                                  memory->oom_kill_count)
                     : str_format(TR("The VM ran out of memory, and the kernel killed %s."),
                                  str_join(victims, ", "));
    if (skip_if_told_for_another_distro(subject, finding, summary))
        return;
    offer_more_memory(subject, finding, by_compiler ? USE_BUILD : USE_TRAINING);
    const char *size = !is_problem(finding->status) ? finding->summary : NULL;
    if (!flag(finding, STATUS_WARN, summary))
        return;
    note(finding,
         TR("%s This is RAM, not GPU memory, and a larger Windows page file does not help."), size);
    if (by_compiler) {
        advise(finding, "%s",
               TR("Look for a ready wheel first. To compile, run fewer jobs at once and give WSL "
                  "more memory and swap."));
        advise_command(finding, IN_DISTRO, "export MAX_JOBS=%lld",
                       size_max(memory->total_bytes / (8 * GIB), 1));
    } else {
        advise(finding, "%s", TR("Give WSL more memory and swap."));
    }
    advise_wslcuda(finding, ON_EITHER_SIDE, "config recommend --for %s --write",
                   by_compiler ? "build" : "training");
}

/* Full memory is harmless while swap has room, and full swap while memory has. */
static bool is_nearly_used_up(const DistroFacts *distro)
{
    const MemoryFacts *memory = &distro->memory;
    return memory->use_read == SEEN_YES && memory->available_bytes < memory->total_bytes / 10 &&
           memory->available_bytes + memory->free_swap_bytes <
               (memory->total_bytes + swap_bytes(distro)) / 10;
}

static void judge_use(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    const MemoryFacts *memory = &distro->memory;
    if (finding->cached_at || !is_nearly_used_up(distro))
        return;
    const char *summary = swap_bytes(distro) > 0
                              ? TR("The VM's memory and swap are nearly used up, and the kernel "
                                   "kills a program when they run out.")
                              : TR("The VM's memory is nearly used up and it has no swap, so the "
                                   "kernel may kill a program.");
    if (skip_if_told_for_another_distro(subject, finding, summary))
        return;
    if (flag(finding, STATUS_WARN, summary)) {
        offer_more_memory(subject, finding, USE_TRAINING);
        advise(finding, "%s",
               TR("End what you do not need, in any distro, or give WSL more memory and swap."));
        advise_wslcuda(finding, ON_EITHER_SIDE, "config recommend --for training --write");
    }
    note(finding, TR("%s of %s of memory is left."), size_text(memory->available_bytes),
         size_text(memory->total_bytes));
    if (swap_bytes(distro) > 0)
        note(finding, TR("%s of %s of swap is left."), size_text(memory->free_swap_bytes),
             size_text(swap_bytes(distro)));
}

void check_memory_applied(const Subject *subject, Finding *finding)
{
    judge_size(subject, finding);
    judge_kills(subject, finding);
    judge_use(subject, finding);
}
