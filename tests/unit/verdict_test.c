/* The headline, the next step, and one warning for one cause. */
#include "shared/base/size.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/report/report.h"
#include "shared/report/summary.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

/* The stored sample is from before the loader was looked at. */
static Sample *ready_pc(void)
{
    Sample *pc = healthy_pc();
    LoaderFacts *loader = &pc->distro->loader;
    *loader = (LoaderFacts){.cache_read = SEEN_YES};
    Library *driver = LIST_ADD(loader->libraries);
    driver->name = "libcuda.so.1";
    *LIST_ADD(driver->files) =
        (LibraryFile){.path = WSL_LIB "/libcuda.so.1", .target = WSL_LIB "/libcuda.so.1"};
    return pc;
}

static Framework *add_torch(Sample *pc, const char *version, const char *cuda)
{
    PythonFacts *python = &pc->distro->python;
    python->searched = python->is_active = true;
    python->environment = (Environment){.root = "/ml", .kind = ENV_VENV, .python_version = "3.12"};
    python->python = "/ml/bin/python3";
    Framework *torch = sample_framework(python, "torch");
    *torch = (Framework){.installed = SEEN_YES,
                         .version = version,
                         .folder = "/ml/lib/python3.12/site-packages/torch",
                         .for_cuda = seen_if(cuda),
                         .cuda = cuda};
    return torch;
}

static void add_hand_made_swap(Sample *pc)
{
    *LIST_ADD(pc->distro->swap.active) = (SwapArea){"/swapfile", true, 4 * GIB};
}

static DistroHalf *add_distro(Sample *pc, const char *name)
{
    DistroHalf copy = *pc->half;
    copy.name = name;
    *LIST_ADD(pc->facts.distros) = copy;
    pc->half = pc->facts.distros.items;
    pc->distro = &pc->half->facts;
    return &pc->facts.distros.items[pc->facts.distros.count - 1];
}

static const char *headline_of(const Sample *pc)
{
    return report_headline(&pc->facts, checks_run(&pc->facts)).text;
}

static const char *ranking_of(const Sample *pc)
{
    StrList ids = {0};
    FindingList problems = problems_by_rank(&pc->facts, checks_run(&pc->facts));
    FOR_EACH (const Finding *, problem, problems)
        strlist_add(&ids, (*problem)->id);
    return str_join(ids, " ");
}

static const json_t *next_in_json(const Sample *pc)
{
    return json_object_get(report_to_json(&pc->facts, checks_run(&pc->facts)), "next");
}

TEST(a_healthy_pc_is_ready_and_has_no_next_step)
{
    Sample *pc = ready_pc();
    add_torch(pc, "2.8.0+cu128", "12.8");
    EXPECT_TEXT(headline_of(pc), "Ready: Linux can use the GPU.");
    EXPECT(json_is_null(next_in_json(pc)));
}

TEST(a_cpu_build_comes_before_what_is_earlier_in_the_list_or_fails)
{
    Sample *pc = ready_pc();
    add_torch(pc, "2.8.0+cpu", NULL);
    add_hand_made_swap(pc);
    EXPECT_TEXT(ranking_of(pc), "python.torch swap.persistent");
    EXPECT_TEXT(headline_of(pc), "CUDA starts, but PyTorch 2.8.0+cpu cannot use the GPU.");
    EXPECT_TEXT(json_string_value(json_object_get(next_in_json(pc), "id")), "python.torch");
    EXPECT_TEXT(json_string_value(json_object_get(next_in_json(pc), "distro")), "Ubuntu");
    pc->distro->docker.engine = ENGINE_DESKTOP;
    pc->host->docker_desktop_version = "4.28.0";
    EXPECT_TEXT(ranking_of(pc), "python.torch docker.gpu swap.persistent");
    EXPECT_TEXT(headline_of(pc), "Not ready: PyTorch 2.8.0+cpu and containers cannot use the GPU.");
    sample_break_gpu(pc);
    EXPECT(str_starts(ranking_of(pc), "gpu.cuda python.torch"));
    EXPECT_TEXT(headline_of(pc), "Not ready: Linux cannot use the GPU.");
}

TEST(a_risk_to_data_comes_before_a_gpu_that_fails)
{
    Sample *pc = ready_pc();
    sample_break_gpu(pc);
    sample_wslconfig(pc, "memory=8GB\nswap=2GB\nswapFile=D:\\\\photos.vhdx\n");
    pc->host->wslconfig.age_seconds = 1;
    pc->host->machine.swap.path = "D:\\photos.vhdx";
    pc->host->machine.swap.present = SEEN_YES;
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn gpu.cuda:fail");
    EXPECT_TEXT(ranking_of(pc), "host.wslconfig gpu.cuda");
    EXPECT_TEXT(headline_of(pc), "Not ready: your data is at risk.");
}

TEST(an_old_kernel_is_the_likely_cause_only_of_a_cuda_that_fails)
{
    Sample *pc = ready_pc();
    add_torch(pc, "2.8.0+cpu", NULL);
    pc->distro->kernel = "5.10.16.3-microsoft-standard-WSL2";
    EXPECT_TEXT(ranking_of(pc), "python.torch distro.wsl2");
    sample_break_gpu(pc);
    EXPECT_TEXT(ranking_of(pc), "distro.wsl2 gpu.cuda python.torch");
}

TEST(after_a_reinstall_the_one_thing_to_do_is_to_restore)
{
    Sample *pc = ready_pc();
    pc->distro->toolkits = (ToolkitFacts){.searched = true};
    add_hand_made_swap(pc);
    EXPECT_TEXT(ranking_of(pc), "swap.persistent toolkit.installed");
    *LIST_ADD(pc->facts.lost) = (LostProfile){
        .distro = "Ubuntu", .path = "C:\\p", .recorded = "then", .missing = STRLIST("CUDA 12.6")};
    EXPECT_TEXT(ranking_of(pc), "recovery.profile swap.persistent");
    EXPECT_PART(headline_of(pc), "not restored yet");
    pc->host->distros.items[0].awaits_first_run = true;
    pc->host->distros.items[0].starts_as_root = SEEN_YES;
    EXPECT(str_starts(ranking_of(pc), "recovery.profile"));
    EXPECT_PART(finding_of(pc, "recovery.profile"), "First open the distro once");
}

TEST(ready_is_never_said_over_what_could_not_be_judged)
{
    EXPECT_TEXT(headline_of(healthy_pc()),
                "CUDA starts, but the driver that programs load could not be checked.");
    Sample *pc = ready_pc();
    add_torch(pc, "2.8.0a0+git1", "12.8")->folder = "";
    EXPECT_TEXT(headline_of(pc), "CUDA starts, but PyTorch 2.8.0a0+git1 could not be checked.");
    add_hand_made_swap(pc);
    EXPECT_PART(headline_of(pc), "could not be checked");
    pc = ready_pc();
    pc->distro->toolkits.found.items[0].version = "";
    pc->facts.host_contact = (Contact){.obstacle = OBSTACLE_NO_PROGRAM};
    EXPECT_TEXT(headline_of(pc), "CUDA starts, but Windows and the toolkit could not be checked.");
    pc = ready_pc();
    pc->half->contact = (Contact){FACTS_CACHED, OBSTACLE_NOT_ASKED, ""};
    EXPECT_TEXT(headline_of(pc), "No problem was found, but the GPU was not tried from Linux.");
}

TEST(the_headline_names_the_distro_that_is_cut_off)
{
    Sample *pc = ready_pc();
    add_distro(pc, "Debian")->facts.platform = PLATFORM_WSL1;
    pc->facts.distros.items[1].facts.gpu = (GpuFacts){0};
    EXPECT_TEXT(headline_of(pc), "Not ready: Debian cannot use the GPU.");
    pc = ready_pc();
    pc->distro->shell.limits_devices = true;
    EXPECT_TEXT(headline_of(pc), "Not ready: Linux cannot use the GPU.");
}

TEST(a_pending_restart_is_one_warning_for_all_sizes_and_distros)
{
    Sample *pc = ready_pc();
    add_distro(pc, "Debian");
    sample_wslconfig(pc, "memory=16GB\nswap=16GB\n");
    pc->host->wslconfig.age_seconds = 1;
    EXPECT_TEXT(alarms_of(pc), "memory.applied:warn");
    EXPECT_PART(finding_of(pc, "swap.active"), "sets 16 GB. The cause is under memory.applied");
    sample_wslconfig(pc, "memory=8GB\nswap=16GB\n");
    EXPECT_TEXT(alarms_of(pc), "swap.active:warn");
}

TEST(a_size_that_a_typo_has_lost_is_the_warning_of_the_file_alone)
{
    Sample *pc = ready_pc();
    pc->host->wslconfig.age_seconds = 1;
    pc->host->wslconfig.content = bytes_of("[wls2]\nmemory=8GB\nswap=2GB\n");
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn");
    sample_wslconfig(pc, "memory=8gb\nswap=2GB\n");
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn");
    sample_wslconfig(pc, "memory=12GB\nswap=2GB\nwarp=9\n");
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn memory.applied:warn");
}

TEST(a_long_list_of_names_is_cut)
{
    EXPECT_TEXT(names_text((StrList){0}, 3), "");
    EXPECT_TEXT(names_text(STRLIST("a", "b", "c"), 3), "a, b and c");
    EXPECT_TEXT(names_text(STRLIST("a", "b", "c", "d"), 3), "a, b and 2 more");
}

TEST(memory_is_a_warning_only_when_swap_is_nearly_used_up_too)
{
    Sample *pc = ready_pc();
    MemoryFacts *memory = &pc->distro->memory;
    memory->use_read = SEEN_YES;
    memory->available_bytes = 200 * MIB;
    memory->free_swap_bytes = 2 * GIB;
    EXPECT_TEXT(alarms_of(pc), "");
    memory->free_swap_bytes = 100 * MIB;
    add_distro(pc, "Debian");
    EXPECT_TEXT(alarms_of(pc), "memory.applied:warn");
    EXPECT_PART(finding_of(pc, "memory.applied"), "100 MB of 2 GB of swap is left");
    EXPECT_PART(finding_of(pc, "memory.applied"), "config recommend");
    pc = ready_pc();
    pc->distro->memory.use_read = SEEN_YES;
    pc->distro->memory.available_bytes = 4 * GIB;
    EXPECT_TEXT(alarms_of(pc), "");
}

static ScannedPackage *add_package(PythonFacts *python, const char *name, const char *lacks)
{
    ScannedPackage *package = LIST_ADD(python->scanned);
    *package = (ScannedPackage){.name = name, .descriptor = name, .version = "1.0", .site = "/ml"};
    package->code.for_cuda = seen_if(lacks);
    if (lacks)
        LIST_ADD(package->code.libraries)->name = lacks;
    return package;
}

static const char *toolkit_for(const Sample *pc)
{
    Constraints constraints = constraints_measured(pc->host, pc->distro);
    return toolkit_need(pc->distro, &constraints).cuda;
}

TEST(the_toolkit_is_that_of_the_most_pressing_need)
{
    Sample *pc = ready_pc();
    PythonFacts *python = &pc->distro->python;
    EXPECT_TEXT(toolkit_for(pc), NULL);
    Framework *torch = add_torch(pc, "2.9.0+cu130", "13.0");
    EXPECT_TEXT(toolkit_for(pc), "13.0");
    add_package(python, "vllm", "libcudart.so.11.0")->code.needs_torch = true;
    EXPECT_TEXT(toolkit_for(pc), "13.0");
    add_package(python, "ctranslate2", "libcublas.so.12");
    EXPECT_TEXT(toolkit_for(pc), "12");
    torch->cuda = "12.6";
    EXPECT_TEXT(toolkit_for(pc), "12.6");
    /* That release cannot compile for this card, and a later one of its major can. */
    pc->distro->gpu.cuda.gpus.items[0].capability = "12.0";
    EXPECT_TEXT(toolkit_for(pc), "12");
}

TEST(a_missing_toolkit_is_an_alarm_only_once_and_only_for_those_who_need_it)
{
    Sample *pc = ready_pc();
    pc->distro->toolkits = (ToolkitFacts){.searched = true};
    Framework *torch = add_torch(pc, "2.8.0+cpu", NULL);
    EXPECT_TEXT(alarms_of(pc), "python.torch:warn");
    torch->for_cuda = SEEN_YES;
    torch->cuda = "12.8";
    LIST_ADD(torch->libraries)->name = "libcudart.so.12";
    pc->distro->python.activation_unclear = true;
    EXPECT_TEXT(alarms_of(pc), "toolkit.installed:warn");
    EXPECT_PART(finding_of(pc, "toolkit.installed"), "wslcuda install cuda=12.8");
    pc->distro->python.activation_unclear = false;
    EXPECT_TEXT(alarms_of(pc), "python.torch:fail");
}
