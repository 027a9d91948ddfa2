#include "shared/actions/more_memory.h"

#include "shared/base/size.h"
#include "shared/conf/vm.h"

#define SWAP_TO_ADD (16 * GIB)

Actions actions_for_more_memory(const HostFacts *host, const DistroFacts *distro)
{
    Actions settings = {0};
    if (distro->platform != PLATFORM_WSL2)
        return settings;
    VmAdvice advice = {.swap = SWAP_TO_ADD};
    if (host && host->machine.memory_bytes > 0 && !str_empty(host->machine.swap.volume.name))
        advice = vm_recommend(USE_BUILD, host->machine.memory_bytes,
                              host->machine.swap.volume.free_bytes);
    if (advice.memory > size_round_up(distro->memory.total_bytes, GIB))
        *LIST_ADD(settings) = action_set_wslconfig("wsl2.memory", size_literal(advice.memory));
    if (advice.swap > size_round_up(swap_bytes(distro), GIB))
        *LIST_ADD(settings) = action_set_wslconfig("wsl2.swap", size_literal(advice.swap));
    return settings;
}
