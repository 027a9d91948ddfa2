#include "tests/unit/described_sample.h"
#include "tests/unit/test.h"

#include "shared/base/requirement.h"
#include "shared/facts/known_packages.h"
#include "shared/probe/statements.h"

#define CHECK "python.packages"

TEST(patterns_of_descriptors)
{
    EXPECT(pattern_matches("cupy-cuda*", "cupy-cuda12x"));
    EXPECT(pattern_matches("*nccl*", "cupy_backends/cuda/libs/nccl.so"));
    EXPECT(pattern_matches("a*b*.so", "ab.so.b.so"));
    EXPECT(!pattern_matches("vllm/_C*.so", "vllm/_C.so.1"));
    EXPECT(!pattern_matches("cupy", "cupyx"));
    EXPECT_TEXT(known_package_of("onnxruntime")->name, "onnxruntime-gpu");
    EXPECT_TEXT(known_package_of("libcudf-cu13")->name, "cudf");
    EXPECT(!known_package_of("flash-attn-4") && !known_package_of("numba"));
}

TEST(markers_on_linux)
{
    static const struct {
        const char *marker;
        bool holds;
    } cases[] = {{"", true},
                 {"platform_system == \"Linux\" and platform_machine == \"x86_64\"", true},
                 {"(sys_platform == 'linux') and (python_version < '3.13')", true},
                 {"python_version < '3.9'", false},
                 {"platform_machine == 'aarch64' or sys_platform != 'win32'", true},
                 {"sys_platform == 'linux' and extra == 'cuda'", false},
                 {"(os_name == 'posix' or os_name == 'nt') and extra == 'x'", false},
                 {"'linux' in sys_platform", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i].marker);
        EXPECT(marker_holds(cases[i].marker, "3.12") == cases[i].holds);
    }
}

TEST(values_in_build_files)
{
    static const char *const cases[][3] = {
        {"{\"version\": {\"cuda\": 1208, \"hip\": null}}", "version cuda", "1208"},
        {"{\"version\":\n {\"cuda\":null}}", "version cuda", "null"},
        {"def cuda_version():\r\nold_cuda_version=1\r\ncuda_version     = 'False'\r\n",
         "cuda_version", "False"},
        {"version='0.17'\ntorch_info={'cuda_version': '12.6', 'version': '2.7'}",
         "torch_info version", "2.7"},
        {"installed_ops={'a': False, 'b': True}\nx={}", "installed_ops", "{'a': False, 'b': True"},
        {"if cuda == 1:", "cuda", NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StrList keys = str_split(cases[i][1], " ");
        const char *value = stated_value(cases[i][0], (Texts){keys.items, keys.count});
        EXPECT_TEXT(str_or(value, "none"), str_or(cases[i][2], "none"));
    }
}

TEST(builds_against_torch)
{
    static const char *const cases[][5] = {
        {"torchvision", "0.26.0", "12.6", "", ""},
        {"torchvision", "0.26.0", "13.0", "", "fail torchvision 0.26.0 is built for CUDA 13.0"},
        {"torchaudio", "2.11.0", "12.6", "", "PyTorch 2.11.0+cu128, which is for CUDA 12.8"},
        {"torchaudio", "2.11.0", "12.8", "", ""},
        {"torchaudio", "2.11.0", "", "", ""},
        {"xformers", "0.0.32", "12.8", "2.8", "fail xformers 0.0.32 is built for PyTorch 2.8"},
        {"xformers", "0.0.34", "12.8", "2.10", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = pc_with_torch("2.11.0+cu128", "12.8");
        DescribedPackage *package = sample_described(pc, cases[i][0], cases[i][1]);
        package->cuda = cases[i][2];
        package->torch = cases[i][3];
        test_context(cases[i][0]);
        EXPECT_TEXT(alarms_of(pc), *cases[i][4] ? CHECK ":fail" : "");
        EXPECT_PART(finding_of(pc, CHECK), cases[i][4]);
        EXPECT_PART(repairs_of(pc, CHECK), *cases[i][4] ? cases[i][0] : "");
    }
}

TEST(prebuilt_operators_of_another_torch_only_warn)
{
    Sample *pc = pc_with_torch("2.8.0+cu128", "12.8");
    DescribedPackage *deepspeed = sample_described(pc, "deepspeed", "0.17.6");
    deepspeed->torch = "2.7";
    deepspeed->is_prebuilt_in_part = true;
    EXPECT_PART(finding_of(pc, CHECK), "warn deepspeed 0.17.6 is built for PyTorch 2.7");
}

TEST(a_cpu_build_warns_only_where_the_gpu_is_meant)
{
    Sample *pc = pc_with_torch(NULL, NULL);
    DescribedPackage *package = sample_described(pc, "onnxruntime", "1.23.2");
    package->for_cuda = SEEN_NO;
    EXPECT_PART(finding_of(pc, CHECK), "warn onnxruntime 1.23.2 is a CPU-only build");
    EXPECT_TEXT(rating_of(pc, CHECK, "onnxruntime 1.23.2"), "fail");
    EXPECT_PART(repairs_of(pc, CHECK), "onnxruntime-gpu");
    package->required_by = STRLIST("faster-whisper");
    EXPECT_TEXT(alarms_of(pc), "");

    pc = pc_with_torch("2.8.0+cpu", NULL);
    sample_described(pc, "torchvision", "0.23.0+cpu")->for_cuda = SEEN_NO;
    EXPECT_TEXT(alarms_of(pc), "python.torch:warn");
    pc = pc_with_torch("2.8.0+cu128", "12.8");
    sample_described(pc, "torchvision", "0.23.0+cpu")->for_cuda = SEEN_NO;
    EXPECT_TEXT(alarms_of(pc), CHECK ":warn");
}

TEST(bitsandbytes_picks_its_binary)
{
    static const char *const cases[][5] = {
        {"0.49.1", "13.0", "", "", ""},
        {"0.49.1", "13.1", "", "libbitsandbytes_cuda131.so is missing", "'bitsandbytes>0.49.1'"},
        {"0.49.1", "13.1", "130", "", ""},
        {"0.50.0", "13.1", "", "", ""},
        {"0.50.0", "12.4", "", "", ""},
        {"0.50.0", "11.8", "", "cuda118.so is missing", "torch==2.10.0"},
        {"0.50.0", "12.8", "122", "BNB_CUDA_VERSION=122 makes", "BNB_CUDA_VERSION="}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = pc_with_torch("2.10.0", cases[i][1]);
        sample_described(pc, "bitsandbytes", cases[i][0])->cuda_binaries = STRLIST(
            "bitsandbytes/libbitsandbytes_cuda128.so", "bitsandbytes/libbitsandbytes_cuda130.so");
        if (*cases[i][2])
            pc->distro->python.records.variables =
                STRLIST(str_format("BNB_CUDA_VERSION=%s", cases[i][2]));
        test_context(cases[i][1]);
        EXPECT_TEXT(alarms_of(pc), *cases[i][3] ? CHECK ":fail" : "");
        EXPECT_PART(finding_of(pc, CHECK), cases[i][3]);
        EXPECT_PART(repairs_of(pc, CHECK), cases[i][4]);
    }
}

TEST(vllm_needs_pinned_memory_on_wsl)
{
    Sample *pc = pc_with_torch("2.11.0", "13.0");
    DescribedPackage *vllm = sample_described(pc, "vllm", "0.25.1");
    EXPECT_PART(finding_of(pc, CHECK), "UVA is not available");
    EXPECT_TEXT(repairs_of(pc, CHECK), "VLLM_WSL2_ENABLE_PIN_MEMORY=1");
    vllm->record.version = "0.31.0";
    EXPECT_TEXT(alarms_of(pc), "");
    vllm->record.version = "0.25.1";
    pc->distro->python.records.variables = STRLIST("VLLM_USE_V2_MODEL_RUNNER=0");
    EXPECT_TEXT(alarms_of(pc), "");
    pc->distro->python.records.variables = (StrList){0};
    pc->distro->platform = PLATFORM_LINUX;
    EXPECT_TEXT(repairs_of(pc, CHECK), "");
}

TEST(a_package_that_refuses_the_gpu)
{
    Sample *pc = pc_with_torch("2.8.0+cu126", "12.6");
    sample_described(pc, "flash-attn", "2.8.3");
    EXPECT_TEXT(alarms_of(pc), "");
    pc->distro->gpu.cuda.gpus.items[0].capability = "7.5";
    EXPECT_PART(finding_of(pc, CHECK), "fail flash-attn 2.8.3 needs compute capability 8.0");
    EXPECT_PART(repairs_of(pc, CHECK), "uninstall flash-attn");

    pc = pc_with_torch(NULL, NULL);
    pc->distro->gpu.cuda.gpus.items[0].capability = "6.1";
    sample_described(pc, "tensorrt", "10.8.0");
    EXPECT_PART(finding_of(pc, CHECK), "warn tensorrt 10.8.0 probably needs");
    EXPECT_TEXT(repairs_of(pc, CHECK), "");
}

TEST(a_broken_pin_never_moves_torch)
{
    Sample *pc = pc_with_torch("2.8.0+cu128", "12.8");
    UnmetPin *pin = LIST_ADD(pc->distro->python.records.unmet_pins);
    *pin = (UnmetPin){sample_record("fastsplat", "1.0"), sample_record("torch", "2.8.0+cu128"),
                      "==2.5.1"};
    EXPECT_PART(finding_of(pc, CHECK), "warn fastsplat 1.0 needs torch==2.5.1, but 2.8.0+cu128");
    EXPECT_TEXT(repairs_of(pc, CHECK), "");
    pin->owner = sample_record("xformers", "0.0.28");
    EXPECT_PART(repairs_of(pc, CHECK), "xformers");
    EXPECT(!str_contains(repairs_of(pc, CHECK), "torch==2.5"));
    pc->distro->python.environment.kind = ENV_SYSTEM;
    pin->owner = sample_record("vllm", "0.25.1");
    EXPECT_TEXT(repairs_of(pc, CHECK), "wslcuda install vllm=0.25");
    pc->distro->python.environment.kind = ENV_VENV;
    pin->owner = sample_record("fastsplat", "1.0");
    pin->found = sample_record("xformers", "0.0.35");
    pin->specifier = "<0.0.34";
    EXPECT_PART(repairs_of(pc, CHECK), "install 'xformers<0.0.34' torch==2.8.0+cu128");
}

static Twins *add_twins(Sample *pc, const char *first, const char *second)
{
    Twins *twins = LIST_ADD(pc->distro->python.records.twins);
    *LIST_ADD(twins->packages) = sample_record(first, "1.23.2");
    *LIST_ADD(twins->packages) = sample_record(second, "1.23.2");
    return twins;
}

TEST(a_cpu_twin_that_has_won_fails)
{
    Sample *pc = pc_with_torch(NULL, NULL);
    Twins *twins = add_twins(pc, "onnxruntime", "onnxruntime-gpu");
    EXPECT_TEXT(alarms_of(pc), CHECK ":warn");
    EXPECT_TEXT(rating_of(pc, CHECK, "onnxruntime-gpu 1.23.2"), "skip");
    EXPECT_PART(repairs_of(pc, CHECK), "uninstall onnxruntime onnxruntime-gpu --yes && python3 -m "
                                       "pip install onnxruntime-gpu==1.23.2 --no-deps");
    twins->intact = STRLIST("onnxruntime-gpu");
    EXPECT_TEXT(rating_of(pc, CHECK, "onnxruntime-gpu 1.23.2"), "warn");
    twins->intact = STRLIST("onnxruntime");
    twins->overwritten = STRLIST("onnxruntime-gpu");
    EXPECT_PART(finding_of(pc, CHECK), "fail onnxruntime 1.23.2 has overwritten the files of");
    twins->packages.items[0].from_conda = true;
    EXPECT_TEXT(repairs_of(pc, CHECK), "");
}

TEST(the_twin_of_torchs_cuda_stays)
{
    Sample *pc = pc_with_torch("2.8.0+cu128", "12.8");
    add_twins(pc, "cupy-cuda13x", "cupy-cuda12x");
    EXPECT_PART(finding_of(pc, CHECK), "then install cupy-cuda12x alone");

    pc = pc_with_torch("2.8.0+cu128", "12.8");
    Twins *twins = add_twins(pc, "nvidia-nccl-cu11", "nvidia-nccl-cu12");
    twins->intact = STRLIST("nvidia-nccl-cu11");
    EXPECT_TEXT(repairs_of(pc, CHECK),
                "python3 -m pip install nvidia-nccl-cu12==1.23.2 --no-deps --force-reinstall");
    twins->intact = STRLIST("nvidia-nccl-cu12");
    EXPECT_TEXT(alarms_of(pc), "");
}
