/* Plans for the packages beside the frameworks, and for an environment that has packages already.
 */
#include "tests/unit/planning.h"
#include "tests/unit/sample.h"
#include "tests/unit/test.h"

#include "shared/base/version.h"
#include "shared/plan/nvidia_wheels.h"

#define TORCH_CU "--index-url https://download.pytorch.org/whl/cu"

TEST(packages_get_the_build_for_the_machine_and_for_each_other)
{
    static const char *const cases[][4] = {
        {"torch=2.8", "581.57", "6.1",
         "'torch==2.8.*' 'torchvision==0.23.*' numpy " TORCH_CU "126"},
        {"torch=2.2", "581.57", "8.6", "'torchvision==0.17.*' 'numpy<2' --index-url"},
        {"torchvision=0.20.1", "581.57", "8.6", "'torch==2.5.*' 'torchvision==0.20.1.*'"},
        {"torchvision=0.14", "581.57", "8.6", "torch=1.13"},
        {"torch=2.8 torchaudio", "581.57", "8.6", "'torchaudio==2.8.*'"},
        {"torch torchaudio", "617.14", "8.6", "torch=2.14 cuda=13.0"},
        {"torch=2.15 torchaudio", "617.14", "8.6", "It goes with PyTorch 2.14 for CUDA 13.0."},
        {"xformers=0.0.32.post2", "581.57", "8.6", "'torch==2.8.*' 'xformers==0.0.32.*'"},
        {"torch=2.8 torchvision=0.20", "581.57", "8.6",
         "clash: torchvision 0.20 has no build for PyTorch 2.8"},
        {"bitsandbytes torch=2.8", "581.57", "8.6", "install bitsandbytes 'torch==2.8.*'"},
        {"vllm", "581.57", "8.6", "install 'vllm>=0.27,<0.30' torch==2.13.0"},
        {"vllm", "581.57", "8.6", "export VLLM_WSL2_ENABLE_PIN_MEMORY=1"},
        {"vllm=0.28", "576.02", "12.0", "--index-url https://wheels.vllm.ai/0.28.0/cu129"},
        {"vllm torch=2.8", "581.57", "8.6", "'vllm>=0.10.2,<0.11.1' torch==2.8.0"},
        {"vllm=0.33", "581.57", "8.6", "pip install 'vllm==0.33.*' torchvision torchaudio"},
        {"flash_attn", "581.57", "7.5", "clash: flash-attn needs compute capability 8.0 or later"},
        {"flash-attn torch=2.8", "581.57", "8.6 12.0",
         "wslcuda run --cuda 12.8 -- env 'FLASH_ATTN_CUDA_ARCHS=80;120' python -m pip wheel"},
        {"llama-cpp-python", "560.94", "8.6", "llama-cpp-python/whl/cu125"},
        {"llama-cpp-python torch=2.4", "560.94", "8.6", "llama-cpp-python/whl/cu121"},
        {"llama-cpp-python", "560.94", "5.2", "env CMAKE_ARGS=-DGGML_CUDA=on python -m pip wheel"},
        {"onnxruntime", "581.57", "8.6", "'onnxruntime-gpu>=1.27' 'nvidia-cuda-runtime==13.*'"},
        {"onnxruntime", "576.02", "8.6", "'onnxruntime-gpu>=1.19,<1.27'"},
        {"onnxruntime", "581.57", "6.1", "'nvidia-cudnn-cu12<9.11'"},
        {"onnxruntime=1.30", "581.57", "6.1", "ONNX Runtime 1.19 to 1.26 works"},
        {"onnxruntime=1.30 tf", "581.57", "8.6", "clash: These cannot share one environment"},
        {"onnxruntime faster-whisper", "581.57", "8.6", "uninstall onnxruntime --yes"},
        {"faster-whisper torch", "581.57", "8.6", "torch=2.14 cuda=12.6"},
        {"faster-whisper torch=2.15", "581.57", "8.6",
         "CTranslate2 takes CUDA 12, and the others 13"},
        {"faster-whisper", "581.57", "8.6", "site-packages/nvidia/cublas/lib"},
        {"ctranslate2=4.4", "581.57", "8.6", "'nvidia-cudnn-cu12==8.*'"},
        {"ctranslate2=4.6", "581.57", "8.6", "'ctranslate2>=4.6.3,<4.7'"},
        {"cupy numba rapids", "581.57", "8.6",
         "'cupy-cuda13x[ctk]>=14' 'numba-cuda[cu13]' cudf-cu13"},
        {"cupy jax=0.6", "581.57", "8.6", "cupy-cuda12x"},
        {"cupy", "472.12", "8.6", "clash: WSL gets the GPU from driver"},
        {"cupy", "516.94", "8.6", "'cupy-cuda11x==13.*'"},
        {"tensorrt cuda=12", "581.57", "8.6", "'tensorrt-cu12>=10'"},
        {"paddle", "576.02", "12.0", "packages/stable/cu129/"},
        {"deepspeed torch=2.14", "581.57", "8.6", "wslcuda install cuda=13.0"},
        {"tf", "581.57", "12.0", "export CUDA_CACHE_MAXSIZE="},
        {"torch=2.99", "581.57", "8.6", "could not be looked up"},
        {"torchvision=0.114", "581.57", "8.6", "torch=2.99"},
        {"jax=0.13", "581.57", "8.6", "'jax[cuda13]==0.13.*'"},
        {"torch=2.16", "581.57", "6.1", "That is assumed from 2.15"},
        {"torch=28", "581.57", "8.6", "clash: PyTorch 28 is no release"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i][0]);
        EXPECT_PART(planned(cases[i][0], machine(TARGET_WSL, cases[i][1], cases[i][2])),
                    cases[i][3]);
    }
    EXPECT(!str_contains(planned("vllm", machine(TARGET_LINUX, "581.57", "8.6")), "PIN_MEMORY"));
}

TEST(every_descriptor_has_a_plan_and_no_pair_breaks_the_driver)
{
    static const char *const machines[][2] = {
        {"581.57", "8.9"}, {"560.94", "6.1"}, {"576.02", "12.0"}};
    StrList names = wish_names();
    FOR_ROWS (KnownPackage, known, known_packages) {
        VersionPlan plan;
        test_context(known->name);
        EXPECT_TEXT(try_plan(known->name, machine(TARGET_WSL, "581.57", "8.9"), &plan), NULL);
        EXPECT(!plan.may_fail);
        for (size_t i = 0; i < names.count; i++) {
            const char *words = str_format("%s %s", known->name, names.items[i]);
            const char *const *pc = machines[i % COUNT_OF(machines)];
            Constraints constraints = machine(TARGET_WSL, pc[0], pc[1]);
            test_context(words);
            const char *text = planned(words, constraints);
            EXPECT(!str_contains(text, "(null)") && !str_contains(text, "{major}"));
            EXPECT(version_part(constraints.driver_cuda, 0) > 12 || str_starts(text, "clash") ||
                   !(str_contains(text, "cu13") || str_contains(text, "cuda13")));
        }
    }
}

/* Takes NAME=VERSION, or for a framework NAME=VERSION/CUDA. One that starts with ! is broken. */
static Constraints with_environment(const char *gpu, const char *packages)
{
    Constraints constraints = machine(TARGET_WSL, "581.57", gpu);
    PythonFacts *python = mem_alloc(sizeof *python);
    python->environment = (Environment){.root = "/ml", .kind = ENV_VENV, .python_version = "3.12"};
    StrList words = str_split(packages, " ");
    FOR_EACH (const char *, word, words) {
        StrList parts = str_split(*word, "!=/");
        const char *name = parts.items[0];
        *LIST_ADD(python->packages) =
            (Package){.name = name, .version = parts.items[1], .site = "/ml/site"};
        if (**word == '!')
            strlist_add(&constraints.broken, known_package_of(name)->name);
        if (descriptor_named(name))
            *sample_framework(python, name) =
                (Framework){.installed = SEEN_YES,
                            .version = parts.items[1],
                            .for_cuda = seen_if(parts.count > 2),
                            .cuda = parts.count > 2 ? parts.items[2] : NULL};
    }
    constraints.installed = python;
    constraints.python = "3.12";
    return constraints;
}

/* The caveats and the commands, or "nothing to do", or the clash. */
static const char *change(const char *words, Constraints constraints)
{
    VersionPlan plan;
    Error clash = try_plan(words, constraints, &plan);
    if (clash)
        return clash;
    if (plan_is_carried_out(constraints.installed, &plan))
        return "nothing to do";
    Recipe recipe = plan_recipe_for(constraints.installed, &plan, &constraints);
    CommandList commands = pip_commands(&(PackageTarget){.root = "/ml", .python = "py"}, &recipe);
    StrList lines = plan.caveats;
    FOR_EACH (const StrList, command, commands)
        strlist_add(&lines, str_replace(str_join(*command, " "), "py -m pip ", ""));
    return str_join(lines, "; ");
}

TEST(what_works_in_an_environment_stays_and_companions_move)
{
    static const char *const cases[][3] = {
        {"torch=2.99.0+cu128/12.8", "torch", "nothing to do"},
        {"torch=2.16.0.dev20261201+cu130/13.0", "torch", "nothing to do"},
        {"torch=2.15.0+cu134/13.4", "torch", "nothing to do"},
        {"torch=2.8.0+cu126/12.6", "torch=2.8", "nothing to do"},
        {"jax=0.14.2/13", "jax", "nothing to do"},
        {"torch=2.8.0+cu126/12.6", "torch", "torch==2.15.*"},
        {"torch=2.99.0+cu128/12.8", "torch=2.8", "torch==2.8.*"},
        {"torch=2.99.0+cu128/12.8", "torchvision",
         "torch==2.99.0 torchvision==0.114.* " TORCH_CU "128"},
        {"torch=2.8.0+cu126/12.6", "torchaudio", "torch==2.8.0 torchaudio==2.8.* " TORCH_CU "126"},
        {"torch=2.15.0+cu132/13.2", "vllm", "back from 2.15.0+cu132, which works, to 2.13.0"},
        {"torch=2.15.0+cu132/13.2", "torchvision=0.23", "To allow that, add torch=2.8."},
        {"torch=2.15.0+cu132/13.2", "faster-whisper",
         "ctranslate2>=4.6.3 nvidia-cublas-cu12 torch==2.15.0"},
        {"torch=2.8.0+cu126/12.6", "cupy", "cupy-cuda12x[ctk]>=14 torch==2.8.0"},
        {"torch=2.8.0+cu126/12.6", "tf", "install tensorflow==2.21.0"},
        {"torch=2.9.0+cu130/13.0", "tf", "PyTorch is in this environment too"},
        {"torch=2.8.0+cpu torchaudio=2.8.0+cpu xformers=0.0.32.post2", "torch=2.10",
         "torch==2.10.* torchaudio==2.10.* xformers>=0.0.34 torchvision==0.25.* numpy"},
        {"torch=2.8.0+cu128/12.8 torchaudio=2.8.0+cu128", "torch", "keeps torchaudio working"},
        {"torch=2.8.0+cu128/12.8 torchaudio=2.8.0+cu128", "torch=2.15", "may stop working"},
        {"torch=2.8.0+cu128/12.8 flash-attn=2.8.3", "torch=2.9", "wheel flash-attn --no-deps"},
        {"torch=2.8.0+cu128/12.8 flash-attn=2.8.3", "flash-attn", "nothing to do"},
        {"torch=2.8.0+cu128/12.8 !flash-attn=2.8.3", "flash-attn", "--force-reinstall --no-index"},
        {"torch=2.8.0+cu128/12.8 vllm=0.11.0", "torch", "vllm>=0.27,<0.30 torch==2.13.0"},
        {"torch=2.8.0+cu128/12.8 !torchvision=0.23.0", "torchvision", "torchvision==0.23.0+cu128"},
        {"torch=2.8.0+cpu nvidia-cudnn-cu12=9.10.2", "torch=2.15", "uninstall nvidia-cudnn-cu12"},
        {"onnxruntime-gpu=1.22.0", "torch",
         "torch==2.14.* torchvision==0.29.* numpy " TORCH_CU "126"},
        {"onnxruntime-gpu=1.99.0 torch=2.8.0+cu126/12.6", "onnxruntime", "nothing to do"},
        {"!onnxruntime-gpu=1.22.0", "onnxruntime",
         "onnxruntime-gpu>=1.19,<1.27 nvidia-cuda-runtime-cu12"},
        {"onnxruntime=1.22.0", "onnxruntime",
         "--wheel-dir /ml/.wslcuda/downloads; uninstall onnxruntime --yes"},
        {"onnxruntime-gpu=1.22.0", "faster-whisper",
         "uninstall onnxruntime --yes; install onnxruntime-gpu==1.22.0 --no-deps"},
        {"!cupy-cuda12x=14.0.1 cupy-cuda13x=14.0.1", "cupy", "uninstall cupy-cuda12x --yes"},
        {"llama-cpp-python=0.9.0", "llama-cpp", "nothing to do"},
        {"!llama-cpp-python=0.3.9", "llama-cpp",
         "--only-binary :all: --force-reinstall --index-url"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(str_format("%s in %s", cases[i][1], cases[i][0]));
        EXPECT_PART(change(cases[i][1], with_environment("8.9", cases[i][0])), cases[i][2]);
    }
    EXPECT_PART(change("torch", with_environment("6.1", "torch=2.99.0+cu130/13.0")),
                "torch==2.14.*");
    EXPECT_PART(change("cupy", with_environment("6.1", "cupy-cuda13x=14.0.1")),
                "uninstall cupy-cuda13x");
}

TEST(an_index_that_was_asked_decides_which_builds_exist)
{
    Constraints constraints = machine(TARGET_WSL, "581.57", "8.9");
    IndexListing *listing = &constraints.listing;
    *listing = (IndexListing){.descriptor = descriptor_named("torch"), .address = "http://mirror/"};
    *LIST_ADD(listing->builds) = (ListedBuild){"2.99", "13.0", "3.14", "3.17"};
    *LIST_ADD(listing->builds) = (ListedBuild){.version = "2.8", .cuda = "12.6"};
    EXPECT_PART(planned("torch=2.99", constraints), "torch=2.99 cuda=13.0 cudnn=- python=3.14");
    EXPECT_PART(planned("torch=2.99", constraints), "was found at http://mirror/");
    EXPECT_PART(planned("torch", constraints), "torch=2.8 cuda=12.6");
    EXPECT_PART(planned("torch=2.50", constraints), "has no build of PyTorch 2.50");
    constraints.python = "3.12";
    EXPECT_PART(planned("torch=2.99", constraints), "use Python 3.14");
}

TEST(nvidias_wheels_are_named_by_major)
{
    EXPECT_TEXT(nvidia_wheel_of("libcublasLt.so.12", "12.8"), "nvidia-cublas-cu12");
    EXPECT_TEXT(nvidia_wheel_of("libcufft.so.12", "13"), "nvidia-cufft==12.*");
    EXPECT_TEXT(nvidia_wheel_of("libcudnn_ops.so.9", "13.0"), "nvidia-cudnn-cu13==9.*");
    EXPECT_TEXT(nvidia_wheel_of("libcudart.so.10.2", "10.2"), NULL);
    EXPECT_TEXT(nvidia_wheel_folder("nvrtc", "13"), "nvidia/cu13/lib");
    EXPECT_TEXT(nvidia_wheel_folder("cudnn", "13"), "nvidia/cudnn/lib");
}
