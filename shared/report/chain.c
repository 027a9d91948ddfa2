/* What the Markdown and the page draw: the chain from the GPU to the packages, and the sizes. */
#include "shared/report/summary.h"

#include "shared/base/size.h"
#include "shared/conf/vm.h"

static const char *prefixed(const char *prefix, const char *version)
{
    return str_empty(version) ? NULL : str_format("%s %s", prefix, version);
}

Parts report_chain(const Facts *facts, Findings findings, const DistroHalf *half)
{
    static const DistroFacts nothing;
    const DistroFacts *distro = half ? &half->facts : &nothing;
    const Toolkit *toolkit = toolkit_in_use(&distro->toolkits);
    const char *driver = prefixed("CUDA", distro->gpu.cuda.cuda_version);
    const char *absence = distro->toolkits.searched ? TR("None") : NULL;
    Parts chain = {0};
    *LIST_ADD(chain) = gpu_part(facts, findings, half);
    if (half_is_windows(half)) {
        *LIST_ADD(chain) =
            part_of(findings, half, "host.driver", TR("Driver"), host_driver_version(&facts->host));
        *LIST_ADD(chain) = part_of(findings, half, "gpu.cuda", TR("Libraries"), driver);
    } else if (distro->platform == PLATFORM_LINUX) {
        *LIST_ADD(chain) = part_of(findings, half, "gpu.cuda gpu.smi", TR("Driver"),
                                   distro_driver_version(distro));
        *LIST_ADD(chain) = part_of(findings, half, "gpu.shadowing", TR("Libraries"), driver);
    } else {
        *LIST_ADD(chain) = part_of(findings, half, "host.driver", TR("Windows driver"),
                                   host_driver_version(&facts->host));
        *LIST_ADD(chain) =
            part_of(findings, half, "host.windows host.wsl host.disk distro. gpu.device", "WSL",
                    facts->host.wsl.version);
        *LIST_ADD(chain) = part_of(findings, half, "gpu.smi gpu.cuda gpu.version gpu.shadowing",
                                   TR("Libraries"), driver);
    }
    *LIST_ADD(chain) =
        toolkit_part(findings, half, toolkit ? prefixed("CUDA", toolkit->version) : absence);
    *LIST_ADD(chain) = packages_part(findings, half);
    FOR_EACH (Part, link, chain) {
        link->is_broken = link->status == STATUS_FAIL;
        if (link->is_broken)
            break;
    }
    return chain;
}

Gauges report_gauges(const Facts *facts, Findings findings, const DistroHalf *half)
{
    Gauges gauges = {0};
    if (!half || half->facts.platform != PLATFORM_WSL2)
        return gauges;
    const DistroFacts *distro = &half->facts;
    Conf conf = conf_parse(CONF_WSLCONFIG, facts->host.wslconfig.content);
    VmSizes sizes = vm_sizes(&conf, facts->host.machine.memory_bytes);
    bool is_known = facts->host.wslconfig.present != SEEN_UNKNOWN;
    *LIST_ADD(gauges) =
        (Gauge){TR("Memory"), is_known && sizes.memory > 0 ? sizes.memory : -1,
                distro->memory.total_bytes > 0 ? distro->memory.total_bytes : -1,
                !sizes.memory_is_set, part_of(findings, half, "memory.", "", "").status};
    *LIST_ADD(gauges) =
        (Gauge){TR("Swap"), is_known && (sizes.swap_is_set || sizes.memory > 0) ? sizes.swap : -1,
                distro->swap.listed == SEEN_YES ? swap_bytes(distro) : -1, !sizes.swap_is_set,
                part_of(findings, half, "swap.", "", "").status};
    return gauges;
}

const char *gauge_text(long long bytes, bool is_default)
{
    if (bytes < 0)
        return TR("not known");
    return is_default ? str_format(TR("%s (WSL's default)"), size_text(bytes)) : size_text(bytes);
}
