#include "tests/unit/test.h"

#include "shared/os/files.h"
#include "shared/software/package_records.h"

typedef struct {
    const char *folder;
    Distributions all;
} Site;

static void put(const Site *site, const char *file, const char *text)
{
    const char *path = path_join(site->folder, file);
    folder_make_all(path_parent(path));
    os_write_file(path, bytes_of(text), OS_WRITE_QUICK);
}

/* The files and the requirements are separated by |. */
static Distribution *add(Site *site, const char *name, const char *version, const char *files,
                         const char *requirements)
{
    Distribution *added = LIST_ADD(site->all);
    *added = (Distribution){.name = name,
                            .version = version,
                            .site = site->folder,
                            .files = str_split(files, "|"),
                            .requirements = str_split(requirements, "|")};
    return added;
}

static PackageRecords records_of(const Site *site)
{
    return probe_package_records(site->all, &(Environment){.python_version = "3.12"},
                                 STRLIST("BNB_CUDA_VERSION=122", "TOKEN=secret"));
}

TEST(what_a_package_is_built_for)
{
    static const char *const cases[][5] = {
        {"torchvision", "0.26.0", "torchvision/version.py", "__version__ = '0.26.0+cu130'", "13.0"},
        {"torchaudio", "2.11.0+cpu", "x", "", "cpu"},
        {"xformers", "0.0.32", "xformers/cpp_lib.json", "{\"version\": {\"cuda\": 1208}}", "12.8"},
        {"xformers", "0.0.32", "xformers/cpp_lib.json", "{\"version\": {\"cuda\": null}}", "cpu"},
        {"xformers", "0.0.32", "xformers/cpp_lib.json", "{\"vers", ""},
        {"paddlepaddle-gpu", "3.0.0", "paddle/version/__init__.py", "cuda_version='False'", "cpu"},
        {"cupy-cuda13x", "14.0.1", "cupy/.data/_wheel.json", "{\"cuda\": \"13.x\"}", "13"},
        {"bitsandbytes", "0.49.1", "bitsandbytes/libbitsandbytes_cpu.so", "", "cpu"},
        {"llama-cpp-python", "0.3.16", "llama_cpp/lib/libllama.so", "", "cpu"},
        {"llama-cpp-python", "0.3.16", "llama_cpp/lib/libggml-cuda.so", "", ""},
        {"deepspeed", "0.17.6", "deepspeed/git_version_info_installed.py",
         "installed_ops={'a': False}\ntorch_info={'cuda_version': '12.6'}", ""},
        {"deepspeed", "0.17.6", "deepspeed/git_version_info_installed.py",
         "installed_ops={'a': True}\ntorch_info={'cuda_version': '12.6'}", "12.6"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Site site = {.folder = test_folder()};
        add(&site, cases[i][0], cases[i][1], cases[i][2], "");
        put(&site, cases[i][2], cases[i][3]);
        const DescribedPackage *package = records_of(&site).described.items;
        test_context(cases[i][0]);
        EXPECT_TEXT(package->for_cuda == SEEN_NO ? "cpu" : str_or(package->cuda, ""), cases[i][4]);
    }
}

TEST(only_the_variables_of_installed_descriptors_are_kept)
{
    Site site = {.folder = test_folder()};
    add(&site, "vllm", "0.25.1", "", "");
    EXPECT_NUMBER(records_of(&site).variables.count, 0);
    add(&site, "bitsandbytes", "0.49.1", "", "");
    EXPECT_TEXT(str_join(records_of(&site).variables, " "), "BNB_CUDA_VERSION=122");
}

TEST(the_pins_that_count)
{
    Site site = {.folder = test_folder()};
    add(&site, "torch", "2.8.0", "", "");
    add(&site, "numba", "0.60.0", "", "");
    add(&site, "nvidia-cublas-cu12", "12.8.4.1", "", "");
    add(&site, "nvidia-nccl-cu12", "2.21.5", "", "");
    add(&site, "plain", "1.0", "", "torch<2");
    add(&site, "vllm", "0.10.0", "",
        "numba==0.61.2|torch==2.7.1; platform_machine == 'aarch64'|torch (==2.7.1)|absent==1|"
        "nvidia-cublas-cu12==12.6.4.1|nvidia_nccl_cu12==2.26.2");
    add(&site, "fastsplat", "1.0", "", "torch>=2.9")->has_gpu_code = true;
    PackageRecords records = records_of(&site);
    StrList found = {0};
    FOR_EACH (const UnmetPin, pin, records.unmet_pins)
        strlist_add(&found,
                    str_format("%s:%s%s", pin->owner.name, pin->found.name, pin->specifier));
    EXPECT_TEXT(str_join(found, " "),
                "vllm:torch==2.7.1 vllm:nvidia-nccl-cu12==2.26.2 fastsplat:torch>=2.9");
    EXPECT(described_is_incidental(&records.described.items[0]));
}

TEST(twins_and_whose_files_are_there)
{
    Site site = {.folder = test_folder()};
    add(&site, "opencv-python", "4.10", "cv2/cv2.so", "");
    add(&site, "opencv-python-headless", "4.10", "cv2/cv2.so", "");
    add(&site, "onnxruntime", "1.30.0", "onnxruntime/state.so", "")->from_conda = true;
    add(&site, "onnxruntime-gpu", "1.30.0", "onnxruntime/state.so", "")->from_conda = true;
    add(&site, "flash-attn", "2.8.3", "flash_attn_2_cuda.so", "");
    add(&site, "flash-attn-4", "4.0", "", "");
    EXPECT_NUMBER(records_of(&site).twins.count, 0);

    add(&site, "faiss-cpu", "1.9", "faiss/_swig.so", "");
    add(&site, "faiss-gpu", "1.7", "faiss/_swig.so", "");
    put(&site, "faiss/_swig.so", "cpu");
    put(&site, "faiss_cpu-1.9.dist-info/RECORD", "faiss/_swig.so,sha256=a,3\r\n");
    put(&site, "faiss_gpu-1.7.dist-info/RECORD", "a.py,,\nfaiss/_swig.so,sha256=b,900\n");
    add(&site, "cupy-cuda11x", "13.0", "", "");
    add(&site, "cupy-cuda12x", "13.0", "", "");
    PackageRecords records = records_of(&site);
    EXPECT_NUMBER(records.twins.count, 2);
    EXPECT_TEXT(str_join(records.twins.items[0].intact, " "), "faiss-cpu");
    EXPECT_TEXT(str_join(records.twins.items[0].overwritten, " "), "faiss-gpu");
    EXPECT_TEXT(records.twins.items[1].packages.items[1].name, "cupy-cuda12x");

    site.all.items[3].from_conda = false;
    put(&site, "onnxruntime/capi/build_and_package_info.py", "package_name = 'onnxruntime-gpu'\n");
    EXPECT_TEXT(str_join(records_of(&site).twins.items[0].intact, " "), "onnxruntime-gpu");
}
