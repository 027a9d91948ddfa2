/* The rows of the short text report: what was measured, in a few words for each part. */
#include "shared/report/summary.h"

#include "shared/base/size.h"
#include "shared/checks/software/software.h"

typedef struct {
    Findings findings;
    const DistroHalf *half;
    Parts parts;
} Overview;

static void add(Overview *overview, const char *ids, const char *title, const char *value)
{
    *LIST_ADD(overview->parts) = part_of(overview->findings, overview->half, ids, title, value);
}

/* Values are no sentences. */
static const char *without_stop(const char *sentence)
{
    const char *stop = str_ends(sentence, "。") ? "。" : ".";
    return str_ends(sentence, stop)
               ? str_between(sentence, sentence + bytes_of(sentence).size - bytes_of(stop).size)
               : sentence;
}

/* Returns NULL if the check finds a problem, which is told in its own place. */
static const char *words_of(const Overview *overview, const char *id)
{
    const Finding *finding = finding_for(overview->findings, overview->half, id);
    return finding && !is_problem(finding->status) ? without_stop(finding->summary) : NULL;
}

/* For what many machines do not have. */
static void add_if_judged(Overview *overview, const char *id, const char *title)
{
    const Finding *finding = finding_for(overview->findings, overview->half, id);
    if (finding && finding->status != STATUS_SKIP)
        add(overview, id, title, words_of(overview, id));
}

static const char *driver_text(const char *version, const char *cuda)
{
    if (str_empty(version) || str_empty(cuda))
        return version;
    return str_format(TR("%s, for CUDA up to %s"), version, cuda);
}

static void add_gpu(Overview *overview, const Facts *facts)
{
    Part gpu = gpu_part(facts, overview->findings, overview->half);
    if (*gpu.value)
        *LIST_ADD(overview->parts) = gpu;
}

static const char *wsl_text(const Overview *overview, const HostFacts *host)
{
    const char *windows = words_of(overview, "host.windows");
    if (!windows)
        return host->wsl.version;
    if (str_empty(host->wsl.version) || host->windows_build <= 0)
        return str_or(host->wsl.version, words_of(overview, "host.wsl"));
    return str_format(TR("%s on %s"), host->wsl.version, windows);
}

static void add_driver(Overview *overview, const HostFacts *host)
{
    add(overview, "host.driver", TR("Driver"),
        str_or(driver_text(host_driver_version(host), host->nvml.cuda_version),
               words_of(overview, "host.driver")));
}

Parts windows_overview(const Facts *facts, Findings findings)
{
    const HostFacts *host = &facts->host;
    Overview overview = {.findings = findings};
    if (facts->host_contact.freshness == FACTS_ABSENT)
        return overview.parts;
    add_gpu(&overview, facts);
    add_driver(&overview, host);
    add(&overview, "host.windows host.wsl host.disk", "WSL", wsl_text(&overview, host));
    add_if_judged(&overview, "host.toolkit", TR("Toolkit"));
    return overview.parts;
}

static void add_cuda(Overview *overview, const DistroFacts *distro)
{
    const Finding *finding = finding_for(overview->findings, overview->half, "gpu.cuda");
    const char *cuda = distro->gpu.cuda.cuda_version;
    const char *value = words_of(overview, "gpu.cuda");
    if (finding->status == STATUS_OK && distro->platform == PLATFORM_LINUX)
        value = str_or(driver_text(distro_driver_version(distro), cuda), value);
    else if (finding->status == STATUS_OK)
        value = TR("Starts, and finds the GPU");
    Part part = part_of(overview->findings, overview->half, "distro.wsl2 gpu.",
                        distro->platform == PLATFORM_LINUX ? TR("Driver") : "CUDA", value);
    if (part.status == STATUS_FAIL || (part.cause && finding->status != STATUS_OK))
        part.value = "";
    /* That the checks around it pass does not make up for the one that counts. */
    if (!part.cause)
        part.status = finding->status;
    *LIST_ADD(overview->parts) = part;
}

static const char *memory_text(const Overview *overview, const DistroFacts *distro)
{
    long long total = distro->memory.total_bytes;
    if (total <= 0 || distro->swap.listed != SEEN_YES)
        return words_of(overview, total <= 0 ? "memory.applied" : "swap.active");
    if (swap_bytes(distro) == 0)
        return str_format(TR("%s, and no swap"), size_text(total));
    return str_format(TR("%s, and %s of swap"), size_text(total), size_text(swap_bytes(distro)));
}

static const char *toolkits_text(const Overview *overview, const ToolkitFacts *toolkits)
{
    const Toolkit *used = toolkit_in_use(toolkits);
    if (!used) {
        const Finding *finding =
            finding_for(overview->findings, overview->half, "toolkit.installed");
        if (finding->status == STATUS_OK)
            return TR("None, and none is needed");
        return str_or(words_of(overview, "toolkit.installed"), TR("None"));
    }
    StrList parts = STRLIST(toolkit_text(used));
    FOR_EACH (const AddOn, cudnn, toolkits->cudnn.found) {
        const char *version = str_or(cudnn->header_version, cudnn->library_version);
        if (parts.count == 1 && str_eq(cudnn->root, used->root) && !str_empty(version))
            strlist_add(&parts, str_format("cuDNN %s", version));
    }
    return str_join(parts, ", ");
}

static void add_python(Overview *overview, const PythonFacts *python)
{
    const Environment *environment = &python->environment;
    Part packages = packages_part(overview->findings, overview->half);
    bool has_packages = *packages.value || packages.cause;
    if (python->searched && has_packages) {
        Part place =
            part_of(overview->findings, overview->half, "python.location", "Python",
                    str_format(TR("%s in %s"), str_or(environment->python_version, "Python"),
                               environment->root));
        place.status = place.cause ? place.status : STATUS_OK;
        *LIST_ADD(overview->parts) = place;
        *LIST_ADD(overview->parts) = packages;
    } else if (python->searched && !str_empty(environment->root)) {
        packages.value =
            str_format(TR("None for the GPU in %s"), str_or(python->python, environment->root));
        *LIST_ADD(overview->parts) = packages;
    }
    add_if_judged(overview, "python.environments", TR("Elsewhere"));
}

Parts distro_overview(const Facts *facts, Findings findings, const DistroHalf *half)
{
    const DistroFacts *distro = &half->facts;
    Overview overview = {.findings = findings, .half = half};
    if (half->contact.freshness == FACTS_ABSENT)
        return overview.parts;
    if (half_is_windows(half)) {
        add_gpu(&overview, facts);
        add_driver(&overview, &facts->host);
        add_cuda(&overview, distro);
        add(&overview, "host.toolkit", TR("Toolkit"), words_of(&overview, "host.toolkit"));
        add_python(&overview, &distro->python);
        return overview.parts;
    }
    if (facts->host_contact.freshness == FACTS_ABSENT)
        add_gpu(&overview, facts);
    add_cuda(&overview, distro);
    if (distro->platform == PLATFORM_WSL2)
        add(&overview, "memory. swap.", TR("Memory"), memory_text(&overview, distro));
    *LIST_ADD(overview.parts) =
        toolkit_part(findings, half, toolkits_text(&overview, &distro->toolkits));
    add_python(&overview, &distro->python);
    add_if_judged(&overview, "docker.gpu", "Docker");
    add_if_judged(&overview, "recovery.profile", TR("Profile"));
    return overview.parts;
}
