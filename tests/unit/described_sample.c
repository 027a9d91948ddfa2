#include "tests/unit/described_sample.h"

#include "shared/facts/known_packages.h"
#include "shared/report/summary.h"

Package sample_record(const char *name, const char *version)
{
    return (Package){.name = name, .version = version, .site = "/ml/site"};
}

Sample *pc_with_torch(const char *version, const char *cuda)
{
    Sample *pc = healthy_pc();
    PythonFacts *python = &pc->distro->python;
    python->searched = python->is_active = python->is_scanned = true;
    python->environment = (Environment){.root = "/ml", .kind = ENV_VENV, .python_version = "3.12"};
    python->tools = (RunTimeTools){.c_compiler = SEEN_YES,
                                   .python_headers = SEEN_YES,
                                   .headers_folder = "/usr/include/python3.12",
                                   .ninja = SEEN_YES};
    pc->distro->toolkits = (ToolkitFacts){0};
    if (!version)
        return pc;
    *sample_framework(python, "torch") = (Framework){.installed = SEEN_YES,
                                                     .version = version,
                                                     .folder = "/ml/site/torch",
                                                     .for_cuda = seen_if(cuda),
                                                     .cuda = cuda};
    *LIST_ADD(python->packages) = sample_record("torch", version);
    return pc;
}

DescribedPackage *sample_described(Sample *pc, const char *distribution, const char *version)
{
    PythonFacts *python = &pc->distro->python;
    const KnownPackage *known = known_package_of(distribution);
    if (!known)
        known = known_package_named(distribution);
    *LIST_ADD(python->packages) = sample_record(distribution, version);
    DescribedPackage *package = LIST_ADD(python->records.described);
    *package = (DescribedPackage){.descriptor = known->name,
                                  .record = sample_record(distribution, version)};
    return package;
}

static const Finding *judged(const Sample *pc, const char *id)
{
    bool is_trial = check_find(id)->traits & CHECK_TRIAL;
    return finding_for(is_trial ? checks_run_only(&pc->facts, CHECK_TRIAL) : checks_run(&pc->facts),
                       pc->half, id);
}

const char *rating_of(const Sample *pc, const char *id, const char *name)
{
    const Finding *finding = judged(pc, id);
    FOR_EACH (const Rating, rating, finding->ratings)
        if (str_eq(rating->name, name))
            return status_name(rating->status);
    return "none";
}

const char *repairs_of(const Sample *pc, const char *id)
{
    const Finding *finding = judged(pc, id);
    StrList texts = {0};
    FOR_EACH (const Action, repair, finding->repairs) {
        PasteLines lines = action_lines(repair);
        if (action_shell_setting(repair))
            strlist_add(&texts, action_shell_setting(repair));
        else
            FOR_EACH (const PasteLine, line, lines)
                strlist_add(&texts, line->text);
    }
    return str_join(texts, "; ");
}
