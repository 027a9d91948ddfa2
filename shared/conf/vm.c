#include "shared/conf/vm.h"

#include "shared/base/size.h"

#include <limits.h>

#define SMALLEST_VM (256 * MIB)
#define LARGEST_SIZE (1024 * TIB)
#define KEPT_FOR_WINDOWS (4 * GIB)
#define DISK_KEPT_FREE (10 * GIB)

static long long bounded(unsigned long long size)
{
    return size > LARGEST_SIZE ? LARGEST_SIZE : (long long)size;
}

long long vm_default_swap(long long memory)
{
    return size_round_up(memory / 4, GIB);
}

VmSizes vm_sizes(const Conf *conf, long long host_memory)
{
    const ConfEntry *memory = conf_setting(conf, "wsl2.memory");
    const ConfEntry *swap = conf_setting(conf, "wsl2.swap");
    VmSizes sizes = {.memory = host_memory / 2,
                     .memory_is_set = memory && memory->value.size != 0,
                     .swap_is_set = swap && swap->value.size != ULLONG_MAX};
    if (sizes.memory_is_set)
        sizes.memory = size_min(size_max(bounded(memory->value.size), SMALLEST_VM),
                                host_memory > 0 ? host_memory : LARGEST_SIZE);
    sizes.swap = sizes.swap_is_set ? bounded(swap->value.size) : vm_default_swap(sizes.memory);
    sizes.memory -= sizes.memory % (2 * MIB);
    if (conf_flag(conf, "wsl2.safeMode", false))
        sizes.swap = 0;
    return sizes;
}

static void recommend_memory(VmAdvice *advice, Workload workload, long long host_memory)
{
    /* Windows reports a little less than is fitted, so 15.8 GB counts as 16. */
    long long fitted = (host_memory + GIB / 2) / GIB * GIB;
    long long half = size_max(fitted / 2 / GIB * GIB, GIB);
    long long kept = size_max(KEPT_FOR_WINDOWS, fitted / (workload == USE_BUILD ? 8 : 4));
    advice->memory = workload == USE_EVERYDAY ? half : size_max(half, (fitted - kept) / GIB * GIB);

    const char *reason =
        TR("Data loaders and model loading need RAM first. This leaves %s of %s to Windows.");
    if (workload == USE_EVERYDAY)
        reason = TR("An even split suits mixed work. This leaves %s of %s to Windows.");
    else if (workload == USE_BUILD)
        reason =
            TR("Compilers need all the RAM that can be spared. This leaves %s of %s to Windows.");
    advice->memory_reason = str_format(reason, size_text(size_max(host_memory - advice->memory, 0)),
                                       size_text(host_memory));
}

static void recommend_swap(VmAdvice *advice, Workload workload, long long free_disk)
{
    static const struct {
        int divisor, least_gib, most_gib;
        const char *reason;
    } rules[] = {
        [USE_EVERYDAY] = {4, 2, 8, TR_LATER("A small reserve for peaks. Its drive has %s free.")},
        [USE_TRAINING] = {2, 4, 32,
                          TR_LATER("It takes the peak while a model loads, which would end in "
                                   "\"Killed\". Its drive has %s free.")},
        [USE_BUILD] =
            {1, 16, 64,
             TR_LATER("Linking a large project can need twice the RAM. Its drive has %s free.")},
    };
    long long wanted = size_round_up(advice->memory / rules[workload].divisor, GIB);
    wanted =
        size_min(size_max(wanted, rules[workload].least_gib * GIB), rules[workload].most_gib * GIB);
    long long room = size_max(free_disk - DISK_KEPT_FREE, 0) / GIB * GIB;
    advice->swap = size_min(wanted, room);
    advice->swap_reason =
        advice->swap == wanted
            ? str_format(TR(rules[workload].reason), size_text(free_disk))
            : str_format(TR("%s would be better, but its drive has only %s free and %s should stay "
                            "free. Make room, or set swapFile to another drive."),
                         size_text(wanted), size_text(free_disk), size_text(DISK_KEPT_FREE));
}

VmAdvice vm_recommend(Workload workload, long long host_memory, long long free_disk)
{
    VmAdvice advice = {0};
    recommend_memory(&advice, workload, host_memory);
    recommend_swap(&advice, workload, free_disk);
    return advice;
}
