#include "tests/unit/sample.h"

#include "shared/report/report.h"
#include "tests/unit/test.h"

static Sample *sample_of(const char *report)
{
    Sample *pc = mem_alloc(sizeof *pc);
    EXPECT_TEXT(report_read_facts(report, &pc->facts), NULL);
    pc->host = &pc->facts.host;
    pc->half = &pc->facts.distros.items[0];
    pc->distro = &pc->half->facts;
    return pc;
}

Sample *healthy_pc(void)
{
    return sample_of("fixtures/format-1/report.json");
}

Sample *healthy_windows(void)
{
    return sample_of("fixtures/format-1/windows-report.json");
}

void sample_wslconfig(Sample *pc, const char *lines)
{
    pc->host->wslconfig.content = bytes_of(str_format("[wsl2]\n%s", lines));
}

void sample_break_gpu(Sample *pc)
{
    GpuFacts *gpu = &pc->distro->gpu;
    gpu->cuda = gpu->nvml = gpu->smi = gpu->smi_table =
        (DriverAnswer){.outcome = RUN_REFUSED, .code = 100, .message = "blocked"};
}

Framework *sample_framework(PythonFacts *python, const char *name)
{
    size_t index = descriptor_index(descriptor_named(name));
    while (python->frameworks.count <= index)
        *LIST_ADD(python->frameworks) = (Framework){0};
    return &python->frameworks.items[index];
}

const char *alarms_of(const Sample *pc)
{
    StrList alarms = {0};
    Findings findings = checks_run(&pc->facts);
    FOR_EACH (const Finding, finding, findings) {
        if (!is_problem(finding->status))
            continue;
        EXPECT(!str_empty(finding->advice));
        strlist_add(&alarms, str_format("%s:%s", finding->id, status_name(finding->status)));
    }
    return str_join(alarms, " ");
}

const char *finding_of(const Sample *pc, const char *id)
{
    Findings findings = checks_run(&pc->facts);
    FOR_EACH (const Finding, finding, findings) {
        if (!str_eq(finding->id, id))
            continue;
        StrList texts =
            STRLIST(status_name(finding->status), finding->summary, str_or(finding->advice, ""));
        strlist_extend(&texts, finding->details);
        PasteLines to_paste = actions_lines(finding->advised);
        FOR_EACH (const PasteLine, step, to_paste)
            strlist_add(&texts, step->text);
        return str_join(texts, " ");
    }
    return NULL;
}
