/* Nothing is removed, refused or failed on a figure that is only reported, assumed or from memory.
 * The tests walk the tables, so they cover rows that are yet to come. */
#include "tests/unit/planning.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/data/drivers.h"
#include "shared/data/tensorflow_source.h"

static const char *words_for(const GpuPackage *descriptor, const FrameworkBuild *build)
{
    return str_format("%s=%s cuda=%s", descriptor->name, build->version, build->cuda);
}

/* A GPU that its CUDA can compile for and that its targets leave out, or 0. */
static int gpu_left_out(const FrameworkBuild *build)
{
    static const int gpus[] = {35, 50, 61, 70, 75, 86, 90, 120};
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if (cuda_code_for(cuda_release(build->cuda), gpus[i]) == CODE_MACHINE &&
            targets_code_for(build_targets(build), gpus[i]) == CODE_NONE)
            return gpus[i];
    return 0;
}

static Sample *pc_with(const GpuPackage *descriptor, const char *version, const char *cuda, int sm)
{
    Sample *pc = healthy_pc();
    PythonFacts *python = &pc->distro->python;
    python->searched = true;
    python->environment = (Environment){.root = "/ml", .kind = ENV_VENV, .python_version = "3.10"};
    *sample_framework(python, descriptor->name) = (Framework){.installed = SEEN_YES,
                                                              .version = version,
                                                              .folder = "/ml/site/x",
                                                              .for_cuda = SEEN_YES,
                                                              .cuda = cuda};
    pc->distro->gpu.cuda.gpus.items[0].capability = capability_of(sm);
    pc->distro->toolkits = (ToolkitFacts){0};
    return pc;
}

static size_t replacements_of(const Sample *pc, const char *id)
{
    Findings findings = checks_run(&pc->facts);
    size_t count = 0;
    FOR_EACH (const Finding, finding, findings)
        FOR_EACH (const Action, repair, finding->repairs)
            count += str_eq(finding->id, id) && repair->kind == ACTION_CHANGE_PACKAGES;
    return count;
}

TEST(unconfirmed_targets_refuse_no_plan_fail_no_check_and_replace_no_package)
{
    int tried = 0;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const char *check = str_format("python.%s", descriptor->name);
        FOR_ROWS (FrameworkBuild, build, descriptor->builds) {
            int sm = build->unconfirmed.targets ? gpu_left_out(build) : 0;
            if (sm == 0)
                continue;
            tried++;
            test_context(words_for(descriptor, build));
            VersionPlan plan;
            Constraints constraints = machine(TARGET_LINUX, NULL, capability_of(sm));
            EXPECT_TEXT(try_plan(words_for(descriptor, build), constraints, &plan), NULL);
            EXPECT(plan.may_fail || plan.source_build);
            Sample *pc = pc_with(descriptor, build->version, build->cuda, sm);
            EXPECT_TEXT(alarms_of(pc), str_format("%s:warn", check));
            EXPECT_NUMBER(replacements_of(pc, check), 0);
        }
    }
    EXPECT(tried > 5);
}

TEST(an_unconfirmed_python_refuses_no_plan_and_a_confirmed_one_does)
{
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        FOR_ROWS (FrameworkBuild, build, descriptor->builds) {
            if (!build_exists_on(build, false))
                continue;
            test_context(words_for(descriptor, build));
            Constraints constraints = {.system = TARGET_LINUX, .python = "3.99"};
            VersionPlan plan;
            Error clash = try_plan(words_for(descriptor, build), constraints, &plan);
            EXPECT(!build->unconfirmed.last_python ||
                   (!clash && plan.may_fail && str_eq(plan.python, "3.99")));
        }
    }
    Constraints constraints = {.system = TARGET_LINUX, .python = "3.11"};
    EXPECT_PART(planned("torch=1.9", constraints),
                "not confirmed: PyTorch 1.9 supports Python 3.6 to");
    EXPECT_PART(planned("torch=1.13", constraints), "clash: PyTorch 1.13 supports Python 3.7 to");
}

TEST(an_unconfirmed_figure_of_cudnn_refuses_no_plan)
{
    FOR_ROWS (CudnnRange, range, cudnn_ranges) {
        const char *cuda = newest_cuda_of(range->first_cuda);
        int sm = cuda_release(cuda)->lowest_sm;
        const char *words = str_format("cuda=%s cudnn=%s", cuda, range->last);
        test_context(words);
        const char *plan = planned(words, machine(TARGET_LINUX, NULL, capability_of(sm)));
        if (sm < range->lowest_sm)
            EXPECT_PART(plan, range->unconfirmed.lowest_sm ? "This may fail" : "clash: ");
        plan = planned(str_format("cuda=13.0 cudnn=%s", range->last), (Constraints){0});
        if (!version_is_between("13.0", NULL, range->last_cuda))
            EXPECT_PART(plan, range->unconfirmed.last_cuda ? "This may fail" : "clash: ");
    }
}

TEST(a_reported_driver_branch_fails_only_what_a_confirmed_minimum_fails)
{
    FOR_ROWS (DriverBranch, branch, driver_branches) {
        if (!branch->unconfirmed.cuda)
            continue;
        const char *driver = str_format("%d.50", branch->branch);
        const char *cuda = str_format("%lld.0", version_part(branch->cuda, 0) + 1);
        const char *minimum = driver_minimum_for(cuda, true);
        test_context(driver);
        EXPECT(!*minimum || version_compare(driver, minimum) < 0);
        Sample *pc = pc_with(descriptor_named("torch"), "9.0.0", cuda, 89);
        pc->distro->gpu.cuda.cuda_version = pc->distro->gpu.smi.cuda_version = NULL;
        pc->distro->gpu.nvml.cuda_version = pc->host->nvml.cuda_version = NULL;
        pc->distro->gpu.smi.driver_version = pc->host->nvml.driver_version = driver;
        pc->distro->toolkits = healthy_pc()->distro->toolkits;
        pc->distro->toolkits.found.items[0].version = cuda;
        EXPECT_NUMBER(str_starts(finding_of(pc, "toolkit.driver"), "fail"), *minimum != 0);
        EXPECT_NUMBER(str_starts(finding_of(pc, "python.torch"), "fail"), *minimum != 0);
        const char *plan = planned(str_format("cuda=%s", cuda), machine(TARGET_WSL, driver, ""));
        EXPECT_NUMBER(str_starts(plan, "clash"), *minimum != 0);
    }
}

TEST(an_unconfirmed_pin_is_never_fatal)
{
    FOR_ROWS (GpuPackage, package, gpu_packages)
        FOR_ROWS (HiddenPin, pin, package->pins)
            EXPECT(!pin->is_fatal || !(pin->unconfirmed.requirement || pin->unconfirmed.first ||
                                       pin->unconfirmed.last));
}

static Status python_for_a_build(const char *tensorflow, StrList stated_pins)
{
    Sample *pc = healthy_pc();
    pc->distro->python.python = "/ml/bin/python";
    pc->distro->python.environment = (Environment){.kind = ENV_VENV, .python_version = "3.12"};
    pc->distro->build.checkout =
        (Checkout){.version = tensorflow, .pins = stated_pins, .locked_pythons = STRLIST("3.12")};
    Finding finding = {0};
    check_build_python(&(Subject){.distro = pc->distro}, &finding);
    return finding.status;
}

TEST(a_reported_pin_of_tensorflow_stops_no_build_and_a_stated_one_does)
{
    EXPECT_NUMBER(python_for_a_build("2.12.0", (StrList){0}), STATUS_WARN);
    EXPECT_NUMBER(python_for_a_build("2.12.0", STRLIST("numpy>=1.22,<1.24")), STATUS_FAIL);
}

/* These tables fail checks and refuse plans, and their code asks for no mark. */
TEST(what_is_taken_on_trust_is_confirmed)
{
    FOR_ROWS (DriverMinimum, row, driver_minimums)
        EXPECT(!row->unconfirmed.on_linux && !row->unconfirmed.on_windows);
    FOR_ROWS (CudaRelease, row, cuda_releases) {
        EXPECT(!row->unconfirmed.lowest_sm && !row->unconfirmed.newest_gcc);
        /* Beyond the newest release's highest, a GPU is unknown, which fails nothing. */
        EXPECT(!row->unconfirmed.highest_sm ||
               row->highest_sm == newest_cuda_release()->highest_sm);
    }
    FOR_ROWS (CudaLibraryNames, row, cuda_library_names)
        EXPECT(!row->unconfirmed.libraries);
    FOR_ROWS (CudnnMajor, row, cudnn_majors)
        EXPECT(!row->unconfirmed.parts);
    FOR_ROWS (PinnedWheel, row, pinned_wheels)
        EXPECT(!row->unconfirmed.python);
    FOR_ROWS (TensorflowBazel, row, tensorflow_bazels)
        EXPECT(!row->unconfirmed.bazel);
    FOR_ROWS (TensorflowBuildNeeds, row, tensorflow_build_needs)
        EXPECT(!row->unconfirmed.packages);
}
