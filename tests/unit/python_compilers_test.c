#include "tests/unit/described_sample.h"
#include "tests/unit/test.h"

#define CHECK "python.compilers"

static Toolkit *add_toolkit(Sample *pc, const char *version, const char *variable)
{
    ToolkitFacts *toolkits = &pc->distro->toolkits;
    const char *root = str_format("/opt/cuda-%s", version);
    if (variable)
        *LIST_ADD(toolkits->pointers) =
            (ToolkitPointer){.variable = variable, .value = root, .root = root};
    Toolkit *toolkit = LIST_ADD(toolkits->found);
    *toolkit = (Toolkit){.root = root, .version = version, .has_nvcc = true};
    return toolkit;
}

TEST(triton_needs_a_c_compiler_and_pythons_headers)
{
    Sample *pc = pc_with_torch("2.8.0+cu128", "12.8");
    RunTimeTools *tools = &pc->distro->python.tools;
    EXPECT_PART(finding_of(pc, CHECK), "skip No package in /ml");
    DescribedPackage *triton = sample_described(pc, "triton", "3.4.0");
    triton->required_by = STRLIST("torch");
    EXPECT_PART(finding_of(pc, CHECK), "ok The compilers are there for triton 3.4.0");

    tools->c_compiler = tools->python_headers = SEEN_NO;
    EXPECT_TEXT(alarms_of(pc), CHECK ":warn");
    EXPECT_PART(finding_of(pc, CHECK), "no Python.h. Both are needed for torch.compile");
    EXPECT_TEXT(repairs_of(pc, CHECK),
                "sudo apt-get update && sudo apt-get install build-essential python3.12-dev");
    EXPECT_TEXT(rating_of(pc, CHECK, "triton 3.4.0"), "warn");
    triton->required_by = STRLIST("torch", "unsloth");
    EXPECT_TEXT(rating_of(pc, CHECK, "triton 3.4.0"), "fail");
    EXPECT_PART(finding_of(pc, CHECK), "(which unsloth uses)");

    tools->c_compiler = SEEN_YES;
    tools->headers_folder = "/opt/python/include/python3.12";
    EXPECT_PART(finding_of(pc, CHECK), "Python.h is not in /opt/python/include/python3.12");
    EXPECT_TEXT(repairs_of(pc, CHECK), "");

    *tools = (RunTimeTools){.c_compiler = SEEN_NO, .cc = "gcc-9", .python_headers = SEEN_YES};
    EXPECT_PART(finding_of(pc, CHECK), "CC names the C compiler gcc-9");
    EXPECT_PART(repairs_of(pc, CHECK), "CC=gcc");
    tools->c_compiler = SEEN_UNKNOWN;
    EXPECT_PART(finding_of(pc, CHECK), "skip Whether there is a C compiler");
}

TEST(no_compiler_is_asked_for_where_it_would_not_help)
{
    Sample *pc = pc_with_torch("2.8.0+cu126", "12.6");
    pc->distro->python.tools.c_compiler = SEEN_NO;
    sample_described(pc, "triton", "3.4.0")->required_by = STRLIST("torch");
    pc->distro->gpu.cuda.gpus.items[0].capability = "6.1";
    EXPECT_TEXT(alarms_of(pc), "");

    pc = pc_with_torch("2.8.0+cpu", NULL);
    sample_described(pc, "deepspeed", "0.17.6");
    EXPECT_TEXT(alarms_of(pc), "python.torch:warn");
}

TEST(flashinfer_needs_an_nvcc_of_torchs_major)
{
    Sample *pc = pc_with_torch("2.11.0+cu130", "13.0");
    PythonFacts *python = &pc->distro->python;
    sample_described(pc, "flashinfer-python", "0.6.15")->required_by = STRLIST("vllm");
    EXPECT_PART(finding_of(pc, CHECK), "warn There is no nvcc on PATH");
    EXPECT_TEXT(repairs_of(pc, CHECK), "wslcuda install cuda=13.0");
    EXPECT_TEXT(rating_of(pc, CHECK, "flashinfer-python 0.6.15"), "fail");
    python->records.variables = STRLIST("VLLM_USE_FLASHINFER_SAMPLER=0");
    EXPECT_PART(finding_of(pc, CHECK), "skip");
    python->records.variables = (StrList){0};

    add_toolkit(pc, "12.8", "PATH");
    EXPECT_PART(finding_of(pc, CHECK), "nvcc is that of CUDA 12.8");
    EXPECT_TEXT(repairs_of(pc, CHECK), "wslcuda install cuda=13.0 --env /ml");
    add_toolkit(pc, "13.1", NULL);
    EXPECT_TEXT(repairs_of(pc, CHECK), "CUDA_HOME=/opt/cuda-13.1");
    ToolkitPointer *home = LIST_ADD(pc->distro->toolkits.pointers);
    *home = (ToolkitPointer){.variable = "CUDA_HOME", .value = "/gone"};
    EXPECT_PART(finding_of(pc, CHECK), "CUDA_HOME is /gone, which has no nvcc");
    home->root = "/opt/cuda-13.1";
    EXPECT_PART(finding_of(pc, CHECK), "ok");

    python->tools.ninja = SEEN_NO;
    EXPECT_PART(finding_of(pc, CHECK), "ninja is not on PATH");
    EXPECT_PART(repairs_of(pc, CHECK), "pip install ninja");
    *LIST_ADD(python->packages) = sample_record("flashinfer-jit-cache", "0.6.15");
    EXPECT_PART(finding_of(pc, CHECK), "skip");
}

TEST(deepspeed_compares_the_minor_from_cuda_13)
{
    static const char *const cases[][4] = {{"12.8", "12.4", "", "ok"},
                                           {"13.0", "13.0", "", "ok"},
                                           {"13.0", "13.1", "", "warn"},
                                           {"13.0", "13.1", "DS_SKIP_CUDA_CHECK=1", "ok"},
                                           {"12.8", "11.8", "", "warn"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = pc_with_torch("2.9.0", cases[i][0]);
        sample_described(pc, "deepspeed", "0.19.8");
        add_toolkit(pc, cases[i][1], NULL)->is_default = true;
        pc->distro->python.records.variables = STRLIST(cases[i][2]);
        test_context(cases[i][1]);
        EXPECT_TEXT(str_until(finding_of(pc, CHECK), " "), cases[i][3]);
    }
}

TEST(the_nvcc_wheel_must_match_the_runtime_wheel)
{
    Sample *pc = pc_with_torch("2.11.0", "13.0");
    Packages *packages = &pc->distro->python.packages;
    sample_described(pc, "flashinfer-python", "0.6.15");
    add_toolkit(pc, "13.0", "CUDA_HOME")->layout = LAYOUT_WHEELS;
    *LIST_ADD(*packages) = sample_record("nvidia-cuda-nvcc", "13.4.92");
    *LIST_ADD(*packages) = sample_record("nvidia-nvvm", "13.4.92");
    *LIST_ADD(*packages) = sample_record("nvidia-cuda-runtime", "13.0.96");
    EXPECT_PART(finding_of(pc, CHECK), "warn nvidia-cuda-nvcc 13.4.92 does not match the headers");
    EXPECT_PART(repairs_of(pc, CHECK), "'nvidia-cuda-nvcc==13.0.*' 'nvidia-nvvm==13.0.*'");
}

TEST(an_extension_in_the_current_folder_needs_nvcc)
{
    Sample *pc = pc_with_torch("2.7.1+cu118", "11.8");
    add_toolkit(pc, "12.6", "PATH");
    EXPECT_PART(finding_of(pc, CHECK), "skip");
    pc->distro->python.tools.cuda_extension = "/src/setup.py";
    EXPECT_PART(finding_of(pc, CHECK), "PyTorch's CUDA 11.8 is needed for /src/setup.py");
}

TEST(numbas_ptx_against_whatever_compiles_it)
{
    static const struct {
        const char *name, *version, *nvvm, *linker, *expected;
    } cases[] = {
        {"numba", "0.60.0", "12.5", "12.5", "warn numba 0.60.0 makes PTX of CUDA 12.5"},
        {"numba", "0.60.0", "12.4", "12.4", "ok"},
        {"numba-cuda", "0.15.1", "12.9", "12.9", "the driver takes PTX only up to CUDA 12.4"},
        {"numba-cuda", "0.30.4", "12.9", "12.9", "ok"},
        {"numba-cuda", "0.30.4", "12.9", "", "the driver takes"},
        {"numba-cuda", "0.30.4", "12.9", "12.6", "nvJitLink takes PTX only up to CUDA 12.6"},
        {"numba-cuda", "0.30.4", "13.0", "13.0", "fail numba-cuda"},
        {"numba-cuda", "0.30.4", "", "", "skip The PTX"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = pc_with_torch(NULL, NULL);
        pc->distro->gpu.cuda.cuda_version = "12.4";
        DescribedPackage *numba = sample_described(pc, cases[i].name, cases[i].version);
        pc->distro->python.tools.nvvm =
            (Nvvm){SEEN_YES, cases[i].nvvm, "/usr/local/cuda", .linker_cuda = cases[i].linker};
        test_context(cases[i].expected);
        const char *finding = finding_of(pc, CHECK);
        EXPECT_PART(str_contains(cases[i].expected, " ") ? finding : str_until(finding, " "),
                    cases[i].expected);
        if (i > 0)
            continue;
        EXPECT_TEXT(repairs_of(pc, CHECK), "wslcuda install cuda=12.4");
        numba->required_by = STRLIST("librosa");
        EXPECT_PART(finding_of(pc, CHECK), "skip No package");
    }
}

TEST(only_numba_cuda_misses_nvvm)
{
    Sample *pc = pc_with_torch(NULL, NULL);
    pc->distro->python.tools.nvvm.present = SEEN_NO;
    sample_described(pc, "numba", "0.60.0");
    EXPECT_PART(finding_of(pc, CHECK), "skip");
    pc->distro->python.records.described.count = 0;
    sample_described(pc, "numba-cuda", "0.30.4");
    EXPECT_PART(finding_of(pc, CHECK), "fail CUDA's compiler library NVVM is not found");
    EXPECT_PART(repairs_of(pc, CHECK), "numba-cuda");
}
