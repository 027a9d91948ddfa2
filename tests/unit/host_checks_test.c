#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/size.h"
#include "shared/os/files.h"

/* A member that was renamed or dropped would not come out again. New members may be added. */
static void expect_kept(json_t *saved, const json_t *written)
{
    for (void *member = json_object_iter(saved); member;
         member = json_object_iter_next(saved, member)) {
        test_context(json_object_iter_key(member));
        expect_kept(json_object_iter_value(member),
                    json_object_get(written, json_object_iter_key(member)));
    }
    for (size_t i = 0; i < json_array_size(saved); i++)
        expect_kept(json_array_get(saved, i), json_array_get(written, i));
    EXPECT(json_is_object(saved) || json_is_array(saved) || json_equal(saved, written));
}

TEST(report_of_format_1_opens_whole_and_is_healthy)
{
    Sample *pc = healthy_pc();
    Findings findings = checks_run(&pc->facts);
    FOR_EACH (const Finding, finding, findings)
        EXPECT(!is_problem(finding->status));
    EXPECT_PART(finding_of(pc, "toolkit.driver"), "ok The driver runs CUDA up to 13.0");

    json_t *saved = NULL;
    EXPECT(!json_parse_object(bytes_of(file_text("fixtures/format-1/report.json")), &saved));
    expect_kept(json_object_get(saved, "facts"), facts_to_json(&pc->facts));
}

TEST(report_of_windows_itself_opens_whole)
{
    json_t *saved = NULL;
    const char *text = file_text("fixtures/format-1/windows-report.json");
    EXPECT(!json_parse_object(bytes_of(text), &saved));
    expect_kept(json_object_get(saved, "facts"), facts_to_json(&healthy_windows()->facts));
}

TEST(facts_that_were_never_measured_are_never_ok)
{
    Facts facts;
    json_t *stored = NULL;
    EXPECT(
        !json_parse_object(bytes_of("{\"format\": 1, \"host_contact\": {\"freshness\": \"live\"},"
                                    " \"distros\": [{\"contact\": {\"freshness\": \"live\"}}]}"),
                           &stored));
    EXPECT(!facts_from_json(stored, &facts));
    Findings findings = checks_run(&facts);
    FOR_EACH (const Finding, finding, findings) {
        test_context(finding->id);
        EXPECT_TEXT(status_name(finding->status), "skip");
    }
}

static Sample *pc_without_distro(void)
{
    Sample *pc = healthy_pc();
    pc->facts.distros.count = pc->host->distros.count = 0;
    return pc;
}

TEST(each_stage_before_the_first_distro_has_its_command)
{
    Sample *pc = pc_without_distro();
    EXPECT_TEXT(alarms_of(pc), "host.wsl:warn");
    EXPECT_PART(finding_of(pc, "host.wsl"), "wsl --install -d Ubuntu");
    pc->host->wsl.platform_enabled = SEEN_NO;
    EXPECT_PART(finding_of(pc, "host.wsl"), "wsl --install --no-distribution");
    pc->host->wsl.virtualisation = SEEN_NO;
    EXPECT_PART(finding_of(pc, "host.wsl"), "shutdown /r /fw");
    pc->host->wsl.forbidden_by_policy = true;
    EXPECT_PART(finding_of(pc, "host.wsl"), "AllowWSL");
    EXPECT_TEXT(alarms_of(pc), "host.wsl:fail");
}

TEST(a_running_distro_outweighs_side_signals)
{
    Sample *pc = healthy_pc();
    pc->host->wsl.virtualisation = pc->host->wsl.system_disk_present = pc->host->wsl_driver_files =
        SEEN_NO;
    pc->host->wsl.awaits_restart = true;
    EXPECT_TEXT(alarms_of(pc), "");
}

TEST(start_errors_get_their_own_advice)
{
    static const char *const cases[][2] = {
        {"Wsl/Service/CreateInstance/WSL_E_DISK_CORRUPTED", "before any repair"},
        {"Wsl/Service/CreateInstance/CreateVm/ParseConfig/E_INVALIDARG", "config show"},
        {"Wsl/Service/CreateInstance/CreateVm/ConfigureGpu/HCS/0x80070057", "graphics driver"},
        {"Wsl/Service/WSL_E_VIRTUAL_MACHINE_PLATFORM_REQUIRED", "--no-distribution"},
        {"Wsl/Service/E_UNEXPECTED", "wsl --update"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = healthy_pc();
        pc->half->contact = (Contact){FACTS_ABSENT, OBSTACLE_WSL_ERROR, cases[i][0]};
        EXPECT_TEXT(alarms_of(pc), "host.wsl:fail");
        EXPECT_PART(finding_of(pc, "host.wsl"), cases[i][1]);
        EXPECT_PART(finding_of(pc, "host.wsl"), "Do not reinstall");
    }
}

TEST(driver_modes)
{
    Sample *pc = healthy_pc();
    *LIST_ADD(pc->host->nvml.gpus) = (Gpu){.name = "Tesla P4", .model = MODEL_TCC};
    EXPECT_TEXT(alarms_of(pc), "host.driver:warn");
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "host.driver:fail");
    EXPECT_PART(finding_of(pc, "host.driver"), "nvidia-smi -i 1 -dm 0");

    pc = pc_without_distro();
    pc->host->nvml.gpus.items[0].model = MODEL_MCDM;
    EXPECT_PART(finding_of(pc, "host.driver"), "warn NVIDIA GeForce RTX 4070 is in MCDM");
    pc->host->nvml.gpus.items[0] = (Gpu){.name = "GTX 750 Ti", .capability = "5.0"};
    EXPECT_PART(finding_of(pc, "host.driver"), "warn GTX 750 Ti is older than Pascal");
}

TEST(disabled_card)
{
    Sample *pc = healthy_pc();
    pc->host->adapters.items[0].problem_code = 22;
    pc->host->nvml = (DriverAnswer){.outcome = RUN_REFUSED, .message = "error 9"};
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "host.driver:fail");
    EXPECT_PART(finding_of(pc, "host.driver"), "fail NVIDIA GeForce RTX 4070 is disabled");
}

TEST(newer_than_the_tables_is_not_wrong)
{
    Sample *pc = healthy_pc();
    pc->host->nvml.driver_version = pc->distro->gpu.smi.driver_version = "700.10";
    pc->host->nvml.cuda_version = pc->distro->gpu.cuda.cuda_version = "15.0";
    pc->distro->toolkits.found.items[0].version = "14.2";
    sample_wslconfig(pc, "memory=8GB\nswap=2GB\nholograms=true\n");
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn");
    pc->host->wsl.version = "3.0.1.0";
    EXPECT_TEXT(alarms_of(pc), "");
}

TEST(stale_host_failure_yields_to_a_working_gpu)
{
    Sample *pc = healthy_pc();
    pc->facts.host_contact.freshness = FACTS_CACHED;
    pc->host->windows_build = 19043;
    pc->host->nvml.driver_version = "456.38";
    sample_wslconfig(pc, "memory=4GB\nswap=0\n");
    EXPECT_TEXT(alarms_of(pc), "");
    EXPECT_PART(finding_of(pc, "memory.applied"), "skip");
}

TEST(wslconfig_faults)
{
    Sample *pc = healthy_pc();
    sample_wslconfig(pc,
                     "memory=8GB #最大内存\r\nswap=2GB  #交换\r\n[experimental]\r\nsparseVhd=true");
    EXPECT_TEXT(alarms_of(pc), "");
    sample_wslconfig(pc, "memory=8Gb\nswap=2 GB\n");
    EXPECT_PART(finding_of(pc, "host.wslconfig"), "wslcuda config set memory=8GB swap=2GB");
    EXPECT_PART(finding_of(pc, "host.wslconfig"), "its default of 16 GB of memory");
    sample_wslconfig(pc, "; limits\nmemory=8GB\nswap=2GB\n[user]\ndefault=me\n");
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn");
    EXPECT_PART(finding_of(pc, "host.wslconfig"), "belongs in /etc/wsl.conf");
    sample_wslconfig(pc, "memory=8GB\nswap=2GB\ngpuSupport=false\n");
    pc->distro->gpu.libcuda = SEEN_NO;
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:fail");
    EXPECT_PART(finding_of(pc, "gpu.device"), "gpuSupport=false");
}

TEST(the_wsl_built_into_windows_reads_less)
{
    Sample *pc = healthy_pc();
    pc->host->wslconfig.content = bytes_of("\xEF\xBB\xBF[wsl2]\nmemory=8GB\nswap=2GB\n");
    pc->distro->wsl_conf.content = bytes_of("[boot]\r\nsystemd=true\r\n");
    EXPECT_TEXT(alarms_of(pc), "");
    pc->host->wsl.is_inbox = true;
    EXPECT_TEXT(alarms_of(pc), "host.wslconfig:warn distro.conf:warn");
}

TEST(drives_that_fill_up)
{
    Sample *pc = healthy_pc();
    pc->host->machine.swap.volume = (Volume){"D:", 5 * GIB / 2};
    EXPECT_PART(finding_of(pc, "host.disk"),
                "warn D: has only 2.5 GB free, and holds the swap. The swap can grow to 2 GB");
    EXPECT(!str_contains(finding_of(pc, "host.disk"), "wslcuda disk"));
    pc->host->distros.items[0].volume.free_bytes = 900 * MIB;
    EXPECT_PART(finding_of(pc, "host.disk"), "fail C: has only 900 MB free, and holds Ubuntu");
    EXPECT_PART(finding_of(pc, "host.disk"), "wslcuda disk");

    pc = healthy_pc();
    pc->host->distros.items[0].volume = (Volume){0};
    EXPECT_PART(finding_of(pc, "host.disk"), "skip");
    pc->distro->root_is_read_only = true;
    pc->facts.host_contact.freshness = FACTS_ABSENT;
    EXPECT_TEXT(alarms_of(pc), "host.disk:fail");
}
