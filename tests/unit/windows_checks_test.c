/* The checks with --os windows. They give the same on either side. */
#include "tests/unit/sample.h"

#include "shared/compat/visual_studio.h"
#include "shared/os/files.h"
#include "shared/report/summary.h"
#include "tests/unit/test.h"

static const char *headline_of(const Sample *pc)
{
    return report_headline(&pc->facts, checks_run(&pc->facts)).text;
}

static Library *library_of_llama(Sample *pc)
{
    return pc->distro->python.scanned.items[1].code.libraries.items;
}

TEST(what_only_wsl_needs_does_not_count_on_windows_itself)
{
    Sample *pc = healthy_windows();
    pc->host->windows_build = 17763;
    pc->host->nvml.gpus.items[0].model = MODEL_TCC;
    EXPECT_TEXT(alarms_of(pc), "");
    EXPECT_TEXT(headline_of(pc), "Ready: Windows can use the GPU.");
    EXPECT_PART(finding_of(pc, "host.wsl"), "skip");

    pc->distro->gpu.cuda = (DriverAnswer){0};
    EXPECT_PART(headline_of(pc), "the GPU was not tried from Windows");
    pc->host->native = (NativeFacts){0};
    EXPECT_PART(finding_of(pc, "host.toolkit"), "skip");
}

TEST(an_old_driver_fails_what_is_too_new_for_it)
{
    Sample *pc = healthy_windows();
    pc->host->nvml.driver_version = "472.12";
    pc->host->nvml.cuda_version = pc->distro->gpu.cuda.cuda_version = "11.4";
    EXPECT_TEXT(alarms_of(pc), "host.toolkit:fail python.torch:fail python.packages:fail");
    EXPECT_TEXT(report_next_step(&pc->facts, checks_run(&pc->facts))->id, "python.torch");
    EXPECT(!str_contains(finding_of(pc, "python.torch"), "WSL"));
}

TEST(a_dll_that_is_only_probably_needed_or_missed_never_fails)
{
    Sample *pc = healthy_windows();
    Library *cublas = library_of_llama(pc);
    cublas->files.count = 0;
    EXPECT_PART(finding_of(pc, "python.packages"), "fail llama-cpp-python 0.3.16 needs CUDA 12");
    cublas->is_assumed = true;
    EXPECT_TEXT(alarms_of(pc), "python.packages:warn");
    cublas->is_assumed = false;
    pc->distro->python.activation_unclear = true;
    EXPECT_TEXT(headline_of(pc), "CUDA starts, but llama-cpp-python 0.3.16 could not be checked.");
}

TEST(frameworks_that_have_left_windows_point_to_wsl)
{
    Sample *pc = healthy_windows();
    Framework build = {.installed = SEEN_YES, .folder = "C:\\x", .for_cuda = SEEN_NO};
    build.version = "0.6.0";
    *sample_framework(&pc->distro->python, "jax") = build;
    EXPECT_PART(finding_of(pc, "python.jax"), "no such build for Windows itself");
    EXPECT_PART(finding_of(pc, "python.jax"), "wslcuda up jax");
    build.version = "2.11.0";
    *sample_framework(&pc->distro->python, "tensorflow") = build;
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "install tensorflow=2.10 --os windows");
    sample_framework(&pc->distro->python, "tensorflow")->version = "2.10.1";
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "CPU-only build");
}

TEST(visual_studio_is_one_whose_every_update_the_toolkit_accepts)
{
    EXPECT_TEXT(visual_studio_wanted("12.3"), "Visual Studio 2019 (MSVC 19.20 to 19.29)");
    EXPECT_PART(visual_studio_command("11.8"), "VisualStudio.2019.BuildTools");
    EXPECT_PART(visual_studio_command("12.4"), "VisualStudio.2022.BuildTools");
    EXPECT_PART(visual_studio_command("14.0"), "VisualStudio.2022.BuildTools");
}

TEST(paths_of_windows_are_read_as_such_on_either_side)
{
    EXPECT_TEXT(path_join("C:\\env", "Lib/site-packages"), "C:\\env\\Lib\\site-packages");
    EXPECT_TEXT(path_join("torch", "lib"), "torch/lib");
    EXPECT_TEXT(path_name("C:\\env\\a.dll"), "a.dll");
    EXPECT_TEXT(path_parent("C:\\env"), "C:\\");
    EXPECT_TEXT(path_relative("c:\\ENV\\", "C:\\env\\Lib\\a.dll"), "Lib/a.dll");
    EXPECT_TEXT(path_relative("C:\\env", "C:\\env2"), NULL);
    EXPECT_TEXT(path_relative("/ENV", "/env/a"), NULL);
}
