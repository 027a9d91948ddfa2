#include "tests/unit/sample.h"
#include "tests/unit/test.h"

static Sample *with_framework(const char *name, const char *version, const char *cuda,
                              const char *capability)
{
    Sample *pc = healthy_pc();
    PythonFacts *python = &pc->distro->python;
    python->searched = true;
    python->environment = (Environment){.root = "/ml", .kind = ENV_VENV, .python_version = "3.10"};
    *sample_framework(python, name) = (Framework){.installed = SEEN_YES,
                                                  .version = version,
                                                  .folder = "/ml/site/x",
                                                  .for_cuda = SEEN_YES,
                                                  .cuda = cuda};
    pc->distro->gpu.cuda.gpus.items[0].capability = capability;
    pc->distro->toolkits = (ToolkitFacts){0};
    return pc;
}

static void add_package(Sample *pc, const char *name, const char *version, const char *requirement)
{
    *LIST_ADD(pc->distro->python.packages) =
        (Package){name, version, "/ml/site", false, str_split(requirement, "|")};
}

TEST(kernels_against_the_gpu)
{
    static const struct {
        const char *name;
        const char *version, *cuda, *capability, *expected;
    } cases[] = {
        {"torch", "2.8.0+cu128", "12.8", "8.9", "suits the driver and the GPU"},
        {"torch", "2.8.0+cu126", "12.6", "12.0",
         "fail PyTorch 2.8.0+cu126 for CUDA 12.6 has no kernels"},
        {"torch", "2.7.1+cu126", "12.6", "12.0", "fail"},
        {"torch", "2.7.1+cu128", "12.8", "6.1", "warn PyTorch 2.7.1+cu128 for CUDA 12.8 probably"},
        {"torch", "2.11.0", "13.0", "6.1", "--index-url https://download.pytorch.org/whl/cu126"},
        {"torch", "2.0.1", "11.8", "12.0", "wslcuda install torch"},
        {"torch", "2.16.0", "13.0", "8.9",
         "ok PyTorch 2.16.0 for CUDA 13.0 in /ml suits the driver. Only"},
        {"torch", "2.8.0a0+git1", "12.8", "6.1", "ok"},
        {"torch", "2.9.0", "12.8", "15.0", "ok"},
        {"tensorflow", "2.18.0", "12.5", "12.0", "warn TensorFlow 2.18.0 has no machine code"},
        {"tensorflow", "2.21.0", "12.5", "12.0", "first run is slow"},
        {"tensorflow", "2.17.0", "12.3", "5.2", "warn"},
        {"tensorflow", "2.18.0", "12.5", "5.0", "warn"},
        {"tensorflow", "2.10.0", "11.2", "9.0", "first run is slow"},
        {"jax", "0.7.2", "13", "6.1", "fail"},
        {"jax", "0.7.2", "12", "12.0", "ok"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc =
            with_framework(cases[i].name, cases[i].version, cases[i].cuda, cases[i].capability);
        const char *finding = finding_of(pc, str_format("python.%s", cases[i].name));
        test_context(cases[i].version);
        EXPECT_PART(str_contains(cases[i].expected, " ") ? finding : str_until(finding, " "),
                    cases[i].expected);
    }
}

TEST(a_framework_against_the_driver)
{
    Sample *pc = with_framework("torch", "2.11.0", "13.0", "8.9");
    pc->distro->gpu.cuda.cuda_version = "12.6";
    pc->distro->gpu.smi.driver_version = pc->host->nvml.driver_version = "560.94";
    EXPECT_TEXT(alarms_of(pc), "python.torch:fail");
    EXPECT_PART(finding_of(pc, "python.torch"), "never inside WSL) to 580");
    EXPECT_PART(finding_of(pc, "python.torch"), "whl/cu126");
    sample_framework(&pc->distro->python, "torch")->cuda = "12.8";
    EXPECT_TEXT(alarms_of(pc), "");
    sample_break_gpu(pc);
    EXPECT_TEXT(alarms_of(pc), "gpu.cuda:fail");
    EXPECT_PART(finding_of(pc, "python.torch"), "skip PyTorch");
}

TEST(pins_stated_and_hidden)
{
    Sample *pc = with_framework("tensorflow", "2.4.0", "11.0", "7.5");
    add_package(pc, "tensorflow", "2.4.0",
                "h5py (~=2.10.0)|keras==9; extra == 'x'|tensorboard~=2.4");
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "h5py~=2.10.0, which is not installed");
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "Python up to 3.8");
    add_package(pc, "h5py", "2.10.0", NULL);
    add_package(pc, "keras", "2.4.3", NULL);
    EXPECT_TEXT(alarms_of(pc), "");
    add_package(pc, "tensorboard", "1.15.0", NULL);
    EXPECT_PART(finding_of(pc, "python.tensorflow"),
                "warn tensorflow 2.4.0 needs tensorboard~=2.4");
    add_package(pc, "numpy", "2.0.0", NULL);
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "fail TensorFlow 2.4.0 needs numpy<2");
    pc->distro->python.environment.kind = ENV_UV;
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "uv pip install --python python3 'numpy<2'");
}

TEST(leftovers_of_another_version)
{
    Sample *pc = with_framework("tensorflow", "2.10.0", "11.2", "8.6");
    add_package(pc, "tensorflow", "2.10.0", NULL);
    add_package(pc, "tensorflow-gpu", "2.10.0", NULL);
    EXPECT_TEXT(alarms_of(pc), "");
    pc->distro->python.packages.items[1].version = "2.4.0";
    EXPECT_PART(finding_of(pc, "python.tensorflow"), "uninstall tensorflow tensorflow-gpu");
}

TEST(toolkit_against_the_gpu)
{
    static const char *const cases[][3] = {
        {"12.6", "8.9", "ok CUDA"},
        {"11.2", "8.9", "knows sm_89 only from CUDA 11.8"},
        {"12.4", "12.0", "warn CUDA 12.4 cannot make machine code"},
        {"13.0", "6.1", "12.9 is the last that can"},
        {"13.0", "15.0", "skip Compute capability 15.0"},
        {"13.9", "8.9", "skip CUDA 13.9"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sample *pc = healthy_pc();
        pc->distro->toolkits.found.items[0].version = cases[i][0];
        pc->distro->gpu.cuda.gpus.items[0].capability = cases[i][1];
        EXPECT_PART(finding_of(pc, "toolkit.gpu"), cases[i][2]);
    }
}

TEST(cudnn_and_nccl_against_gpu_and_wsl)
{
    Sample *pc = healthy_pc();
    ToolkitFacts *toolkits = &pc->distro->toolkits;
    AddOn add_on = {.root = "/usr", .library = "/usr/lib/x.so", .library_version = "9.11.0"};
    *LIST_ADD(toolkits->cudnn.found) = add_on;
    EXPECT_TEXT(alarms_of(pc), "");
    pc->distro->gpu.cuda.gpus.items[0].capability = "6.1";
    EXPECT_PART(finding_of(pc, "cudnn.installed"), "Install cuDNN 9.10.2");
    add_on.library_version = "2.8.4";
    *LIST_ADD(toolkits->nccl.found) = add_on;
    EXPECT_TEXT(alarms_of(pc), "cudnn.installed:warn nccl.installed:warn");
}

TEST(cuda_for_windows_itself_only_warns)
{
    Sample *pc = healthy_pc();
    NativeFacts *native = &pc->host->native;
    *LIST_ADD(native->toolkits) = (NativeToolkit){.root = "C:\\cuda", .version = "12.1"};
    *LIST_ADD(native->compilers) = (VisualStudio){.folder = "C:\\vs", .msvc = 1939};
    EXPECT_TEXT(alarms_of(pc), "");
    native->compilers.items[0].msvc = 1940;
    EXPECT_TEXT(alarms_of(pc), "host.toolkit:warn");
    native->compilers.count = 0;
    native->toolkits.items[0].cudnn_header_version = "8.1.1";
    EXPECT_PART(finding_of(pc, "host.toolkit"), "cuDNN 8.1.1 has no build for CUDA 12.1");
    native->toolkits.items[0].cudnn_header_version = "8.9.7";
    EXPECT_PART(finding_of(pc, "host.toolkit"), "cudnn64_8.dll is missing");
    native->tensorflow.version = "2.10.0";
    native->avx = SEEN_NO;
    EXPECT_PART(finding_of(pc, "host.toolkit"), "warn This processor has neither AVX nor AVX2");
}
