#include "shared/report/summary.h"

#include "shared/base/size.h"
#include "shared/checks/software/software.h"
#include "shared/conf/vm.h"

typedef struct {
    Chain chain;
    Findings findings;
    const DistroHalf *half;
} Builder;

/* The link is as bad as the worst of the checks whose ids start in one of these ways. */
static Link link_of(const Builder *builder, const char *title, const char *value, const char *ids)
{
    Link link = {.title = title, .value = str_or(value, "")};
    StrList starts = str_split(ids, " ");
    FOR_EACH (const Finding, finding, builder->findings) {
        FOR_EACH (const char *, start, starts) {
            if (!str_starts(finding->id, *start) ||
                !status_is_worse(finding->status, link.status) ||
                (!finding->about_host && finding->half != builder->half))
                continue;
            link.status = finding->status;
            link.cause = is_problem(finding->status) ? finding : NULL;
        }
    }
    return link;
}

static void add(Builder *builder, Link link)
{
    link.is_broken = link.status == STATUS_FAIL;
    FOR_EACH (const Link, earlier, builder->chain)
        link.is_broken &= !earlier->is_broken;
    *LIST_ADD(builder->chain) = link;
}

static Link gpu_link(const Builder *builder, const HostFacts *host, const DistroFacts *distro)
{
    StrList names = {0};
    const DriverAnswer *answers[] = {&host->nvml, &distro->gpu.cuda, &distro->gpu.smi};
    for (size_t i = 0; i < COUNT_OF(answers) && names.count == 0; i++) {
        FOR_EACH (const Gpu, gpu, answers[i]->gpus)
            strlist_add_once(&names, gpu->name);
    }
    FOR_EACH (const Adapter, adapter, host->adapters)
        if (names.count == 0)
            strlist_add(&names, adapter->name);
    if (names.count > 0 || distro->gpu.pci_card == SEEN_YES)
        return (Link){.title = "GPU", .value = str_join(names, ", "), .status = STATUS_OK};
    if (host->adapters_listed == SEEN_YES)
        return link_of(builder, "GPU", NULL, "host.driver");
    return link_of(builder, "GPU", NULL, distro->gpu.pci_card == SEEN_NO ? "gpu.cuda" : "");
}

static const char *frameworks_text(const DistroFacts *distro)
{
    StrList names = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (python_framework(&distro->python, descriptor)->installed == SEEN_YES)
            strlist_add(&names, framework_text(&(Subject){.distro = distro}, descriptor));
    return str_join(names, ", ");
}

static const char *prefixed(const char *prefix, const char *version)
{
    return str_empty(version) ? NULL : str_format("%s %s", prefix, version);
}

Chain report_chain(const Facts *facts, Findings findings, const DistroHalf *half)
{
    static const DistroFacts nothing;
    const DistroFacts *distro = half ? &half->facts : &nothing;
    const Toolkit *toolkit = toolkit_in_use(&distro->toolkits);
    const char *driver = prefixed("CUDA", distro->gpu.cuda.cuda_version);
    Builder builder = {.findings = findings, .half = half};
    add(&builder, gpu_link(&builder, &facts->host, distro));
    if (distro->platform == PLATFORM_LINUX) {
        add(&builder,
            link_of(&builder, TR("Driver"), distro_driver_version(distro), "gpu.cuda gpu.smi"));
        add(&builder, link_of(&builder, TR("Libraries"), driver, "gpu.shadowing"));
    } else {
        add(&builder, link_of(&builder, TR("Windows driver"), host_driver_version(&facts->host),
                              "host.driver"));
        add(&builder, link_of(&builder, "WSL", facts->host.wsl.version,
                              "host.windows host.wsl host.disk distro. gpu.device"));
        add(&builder, link_of(&builder, TR("Libraries"), driver,
                              "gpu.smi gpu.cuda gpu.version gpu.shadowing"));
    }
    add(&builder,
        link_of(&builder, TR("Toolkit"), prefixed("CUDA", toolkit ? toolkit->version : NULL),
                "toolkit. cudnn. nccl."));
    add(&builder, link_of(&builder, TR("Framework"), frameworks_text(distro), "python."));
    return builder.chain;
}

Gauges report_gauges(const Facts *facts, Findings findings, const DistroHalf *half)
{
    Gauges gauges = {0};
    if (!half || half->facts.platform != PLATFORM_WSL2)
        return gauges;
    const DistroFacts *distro = &half->facts;
    Builder builder = {.findings = findings, .half = half};
    Conf conf = conf_parse(CONF_WSLCONFIG, facts->host.wslconfig.content);
    VmSizes sizes = vm_sizes(&conf, facts->host.machine.memory_bytes);
    bool is_known = facts->host.wslconfig.present != SEEN_UNKNOWN;
    *LIST_ADD(gauges) = (Gauge){TR("Memory"), is_known && sizes.memory > 0 ? sizes.memory : -1,
                                distro->memory.total_bytes > 0 ? distro->memory.total_bytes : -1,
                                !sizes.memory_is_set, link_of(&builder, "", "", "memory.").status};
    *LIST_ADD(gauges) =
        (Gauge){TR("Swap"), is_known && (sizes.swap_is_set || sizes.memory > 0) ? sizes.swap : -1,
                distro->swap.listed == SEEN_YES ? swap_bytes(distro) : -1, !sizes.swap_is_set,
                link_of(&builder, "", "", "swap.").status};
    return gauges;
}

const char *gauge_text(long long bytes, bool is_default)
{
    if (bytes < 0)
        return TR("not known");
    return is_default ? str_format(TR("%s (WSL's default)"), size_text(bytes)) : size_text(bytes);
}
