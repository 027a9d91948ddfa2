#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/size.h"

TEST(old_kernel)
{
    Sample *pc = healthy_pc();
    pc->distro->kernel = "5.10.16.3-microsoft-standard-WSL2";
    EXPECT_TEXT(alarms_of(pc), "distro.wsl2:warn");
    pc->distro->kernel = "5.10.43.3-microsoft-standard-WSL2";
    EXPECT_TEXT(alarms_of(pc), "");
}

TEST(wsl_conf_faults)
{
    static const char *const cases[][2] = {
        {"[wsl2]\nmemory=16G\nnetworkingMode=mirrored\n",
         "wslcuda config set memory=16GB networkingMode=mirrored"},
        {"\xEF\xBB\xBF[boot]\n", "BOM"},
        {"; c\n[boot]\nsystemd=true\n", "rest of the file"},
        {"[user]\ndefault=gone\n", "\"gone\" does not exist"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = healthy_pc();
        pc->distro->wsl_conf.content = bytes_of(cases[i][0]);
        pc->distro->default_user_exists = SEEN_NO;
        EXPECT_TEXT(alarms_of(pc), "distro.conf:warn");
        EXPECT_PART(finding_of(pc, "distro.conf"), cases[i][1]);
    }
}

TEST(gpu_plumbing_has_one_failure_a_cause)
{
    Sample *pc = healthy_pc();
    pc->distro->wsl_conf.content = bytes_of("[gpu]\nenabled=false\n");
    EXPECT_TEXT(alarms_of(pc), "gpu.device:warn");
    pc->distro->gpu.libcuda = SEEN_NO;
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "gpu.device:fail");
    EXPECT_PART(finding_of(pc, "gpu.device"), "wsl --terminate Ubuntu");
    pc->distro->wsl_conf.content = bytes_of("");
    EXPECT_PART(finding_of(pc, "gpu.device"), "Windows has the file");
    pc->host->wsl_driver_files = SEEN_NO;
    EXPECT_TEXT(alarms_of(pc), "host.driver:fail");
}

TEST(blocked_gpu_mentions_elevation_only_when_elevated)
{
    Sample *pc = healthy_pc();
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "gpu.cuda:fail");
    EXPECT(!str_contains(finding_of(pc, "gpu.cuda"), "administrator"));
    pc->host->elevated = true;
    EXPECT_PART(finding_of(pc, "gpu.cuda"), "administrator");
}

TEST(hidden_devices_and_sudo)
{
    Sample *pc = healthy_pc();
    EXPECT_PART(finding_of(pc, "gpu.smi"), "wslcuda fix gpu.smi");
    pc->distro->shell.limits_devices = true;
    pc->distro->shell.cuda_visible_devices = "0";
    EXPECT_TEXT(alarms_of(pc), "");
    pc->distro->shell.cuda_visible_devices = "-1";
    EXPECT_TEXT(alarms_of(pc), "gpu.cuda:warn");
}

TEST(memory_against_the_file)
{
    Sample *pc = healthy_pc();
    sample_wslconfig(pc, "memory=4GB\nswap=2GB\n");
    pc->distro->memory.total_bytes = 3932 * MIB;
    EXPECT_TEXT(alarms_of(pc), "");
    sample_wslconfig(pc, "memory=26GB\nswap=2GB\n");
    EXPECT_PART(finding_of(pc, "memory.applied"), "cause is unknown");
    pc->host->wslconfig.age_seconds = 60;
    EXPECT_PART(finding_of(pc, "memory.applied"), "changed after WSL started");

    sample_wslconfig(pc, "swap=2GB\n");
    pc->distro->memory.total_bytes = 7972 * MIB;
    EXPECT_TEXT(alarms_of(pc), "memory.applied:warn");
    pc->host->wsl.is_inbox = true;
    EXPECT_TEXT(alarms_of(pc), "");
}

TEST(only_recent_kills_by_the_vm_are_warnings)
{
    Sample *pc = healthy_pc();
    MemoryFacts *memory = &pc->distro->memory;
    memory->oom_kill_count = 2;
    *LIST_ADD(memory->oom_kills) = (OomKill){"java", 10, true};
    *LIST_ADD(memory->oom_kills) = (OomKill){"python", 200000, false};
    EXPECT_TEXT(alarms_of(pc), "");
    memory->oom_kills.items[1].seconds_ago = 600;
    EXPECT_TEXT(alarms_of(pc), "memory.applied:warn");
    EXPECT_PART(finding_of(pc, "memory.applied"), "killed python");
    EXPECT_PART(finding_of(pc, "memory.applied"), "page file does not help");
}

TEST(hand_made_swap_does_not_stand_in_for_wsls)
{
    Sample *pc = healthy_pc();
    pc->distro->swap.active.items[0] = (SwapArea){"/swapfile", true, 2 * GIB};
    EXPECT_TEXT(alarms_of(pc), "swap.active:warn swap.persistent:warn");
    pc->host->machine.swap.path = "D:\\wsl\\swap.vhdx";
    pc->host->machine.swap.present = SEEN_YES;
    EXPECT_PART(finding_of(pc, "swap.active"), "stale swap disk");
    pc->distro->swap.active.count = 0;
    sample_wslconfig(pc, "memory=8GB\nswap=0\n");
    EXPECT_TEXT(alarms_of(pc), "");
}

TEST(toolkit_against_driver)
{
    Sample *pc = healthy_pc();
    pc->distro->gpu.cuda.cuda_version = "12.2";
    EXPECT_TEXT(alarms_of(pc), "");
    EXPECT_PART(finding_of(pc, "toolkit.driver"), "Driver 560 or later");
    pc->distro->gpu.cuda.cuda_version = "11.8";
    EXPECT_TEXT(alarms_of(pc), "toolkit.driver:fail");
    EXPECT_PART(finding_of(pc, "toolkit.driver"), "needs driver 527.41");
    *LIST_ADD(pc->distro->toolkits.found) =
        (Toolkit){.root = "/opt/cuda-11.7", .version = "11.7", .has_nvcc = true};
    EXPECT_PART(finding_of(pc, "toolkit.driver"), "wslcuda use cuda=11.7");
}

TEST(cuda_home_that_holds_no_toolkit)
{
    Sample *pc = healthy_pc();
    *LIST_ADD(pc->distro->toolkits.pointers) =
        (ToolkitPointer){.variable = "CUDA_HOME", .value = ":/usr/local/cuda"};
    EXPECT_PART(finding_of(pc, "toolkit.path"), "warn CUDA_HOME is :/usr/local/cuda");
}

TEST(a_missing_toolkit_is_offered_without_a_driver)
{
    Sample *pc = healthy_pc();
    pc->distro->toolkits = (ToolkitFacts){.searched = true};
    EXPECT_TEXT(alarms_of(pc), "toolkit.installed:warn");
    EXPECT_PART(finding_of(pc, "toolkit.installed"), "wslcuda install cuda");
}
