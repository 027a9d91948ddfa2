/* Advice, fix, install and plan against each other, on machines made by chance. */
#include "tests/unit/chance.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/quote.h"
#include "shared/checks/software/software.h"
#include "shared/install/builder.h"
#include "shared/steps/own_side.h"

static void add_package(PythonFacts *python, const char *name, const char *version, const char *pin)
{
    *LIST_ADD(python->packages) =
        (Package){name, version, python->sites.items[0], false, str_split(pin, "|")};
}

static const char *add_framework(PythonFacts *python, Chance *chance)
{
    StrList build = str_split(
        chance_pick(chance, STRLIST("torch 2.8.0+cpu", "torch 2.8.0+cu128 12.8", "torch 2.9.1 13.0",
                                    "torch 2.2.2+cu121 12.1", "tensorflow 2.20.0 12.5",
                                    "tensorflow 2.18.0", "jax 0.6.2", "jax 0.7.2 13")),
        " ");
    const char *name = build.items[0];
    Framework *framework = sample_framework(python, name);
    *framework = (Framework){.installed = SEEN_YES,
                             .version = build.items[1],
                             .folder = str_format("%s/x", python->sites.items[0]),
                             .for_cuda = seen_if(build.count > 2),
                             .cuda = build.count > 2 ? build.items[2] : NULL};
    if (chance_below(chance, 3) == 0)
        *LIST_ADD(framework->libraries) = (Library){.name = "libcudnn.so.9"};
    add_package(python, build.items[0], build.items[1], NULL);
    if (str_eq(name, "torch") && chance_below(chance, 2))
        add_package(python, "torchvision", "0.20.1+cu124", "torch==2.5.1");
    if (str_eq(name, "jax") && framework->cuda)
        add_package(python, "jax-cuda13-plugin", build.items[1], NULL);
    add_package(python, "numpy", "2.1.0", NULL);
    return name;
}

static Sample *pc_by_chance(Chance *chance, const char *folder, const char **name)
{
    Sample *pc = healthy_pc();
    PythonFacts *python = &pc->distro->python;
    bool is_of_uv = chance_below(chance, 2);
    const char *root = str_format("%s/%s", folder, chance_word(chance));
    *python =
        (PythonFacts){.searched = true,
                      .is_active = true,
                      .environment = {root, is_of_uv ? ENV_UV : ENV_VENV, "3.11", {0}},
                      .python = str_format("%s/bin/python3", root),
                      .uv = is_of_uv ? "/opt/u v/uv" : NULL,
                      .sites = STRLIST(str_format("%s/site", root)),
                      .sources = {chance_below(chance, 2),
                                  chance_pick(chance, STRLIST("", "http://a.test/w/")), false, ""}};
    pc->distro->gpu.cuda.gpus.items[0].capability =
        chance_pick(chance, STRLIST("6.1", "8.6", "12.0"));
    pc->distro->toolkits = (ToolkitFacts){0};
    *name = add_framework(python, chance);
    return pc;
}

static StrList lines_of(Steps steps)
{
    StrList lines = {0};
    FOR_EACH (const Step, step, steps) {
        FOR_EACH (const StrList, argv, step->commands)
            strlist_add(&lines, quote_all(*argv, quote_posix));
    }
    return lines;
}

static void expect_sources_obeyed(const PackageSources *sources, const char *line)
{
    EXPECT(!str_contains(line, "download.pytorch.org") ||
           (!sources->in_china && !*sources->torch_index));
    EXPECT(!str_contains(line, " install ") || !sources->in_china ||
           str_contains(line, "--index-url") || str_contains(line, "--no-index"));
}

TEST(the_command_that_is_advised_is_the_one_that_fix_runs)
{
    Chance chance = {13};
    const char *folder = test_folder();
    int compared = 0;
    for (int round = 0; round < 400; round++) {
        const char *name = NULL;
        Sample *pc = pc_by_chance(&chance, folder, &name);
        Findings findings = checks_run(&pc->facts);
        const Finding *finding = findings.items;
        while (!str_eq(finding->id, str_format("python.%s", name)))
            finding++;
        test_context(finding->summary);
        Steps steps = {0};
        EXPECT_TEXT(
            side_plan_repairs(&pc->facts, finding->repairs, (StrList){0}, &steps, &(StrList){0}),
            NULL);
        StrList run = lines_of(steps);
        PasteLines to_paste = actions_lines(finding->advised);
        FOR_EACH (const PasteLine, advised, to_paste) {
            if (str_starts(advised->text, "wslcuda "))
                continue;
            EXPECT_PART(str_format("%s\n", str_join(run, "\n")), str_format("%s\n", advised->text));
            compared++;
        }
        int of_torch = 0;
        FOR_EACH (const char *, line, run) {
            expect_sources_obeyed(&pc->distro->python.sources, *line);
            EXPECT(!str_contains(*line, "torch==2.5"));
            of_torch += str_contains(*line, "torch==");
        }
        EXPECT(of_torch <= 1);
    }
    EXPECT(compared > 150);
}

TEST(the_commands_of_a_plan_are_those_that_install_runs)
{
    Chance chance = {14};
    int compared = 0;
    for (int round = 0; round < 200; round++) {
        const char *name = NULL;
        Sample *pc = pc_by_chance(&chance, "/tmp", &name);
        Wishes wishes;
        EXPECT_TEXT(wishes_parse(STRLIST(name, chance_pick(&chance, descriptor_names())), &wishes),
                    NULL);
        Constraints constraints = constraints_measured(pc->host, pc->distro);
        VersionPlan plan;
        if (plan_solve(&wishes, &constraints, &plan))
            continue;
        Build build = {0};
        Blueprint blueprint = {.root = "/ml",
                               .python = plan.python,
                               .recipe = plan_recipe(&plan, &constraints),
                               .source = &(Source){.in_china = constraints.sources.in_china,
                                                   .torch_index = constraints.sources.torch_index}};
        builder_plan_new(&blueprint, &build);
        StrList printed = plan_commands(&wishes, &plan, &constraints);
        FOR_EACH (const StrList, argv, build.work.filling) {
            const char *line = quote_all(*argv, quote_posix);
            const char *words =
                str_behind(str_replace(line, "--python /ml/bin/python ", ""), " pip");
            test_context(line);
            EXPECT(strlist_has(printed, str_format("python -m pip%s", words)));
            expect_sources_obeyed(&constraints.sources, line);
            compared++;
        }
    }
    EXPECT(compared > 100);
}
