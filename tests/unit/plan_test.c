#include "tests/unit/planning.h"
#include "tests/unit/test.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

TEST(plans_and_clashes)
{
    static const struct {
        const char *words;
        TargetSystem system;
        const char *driver, *gpus, *expected;
    } cases[] = {
        {"torch", TARGET_WSL, "581.57", "8.9", "torch=2.15 cuda=13.2"},
        {"torch=2.14", TARGET_WSL, "581.57", "8.9", "torch=2.14 cuda=13.0"},
        {"torch", TARGET_WSL, "617.14", "8.9", "torch=2.15 cuda=13.2"},
        {"torch cuda=13.4", TARGET_WSL, "617.14", "8.9", "No first-hand source confirms"},
        {"torch=2.15 cuda=13.0", TARGET_WSL, NULL, "",
         "clash: PyTorch 2.15 is built for CUDA 13.2, 13.4"},
        {"torch=1.11 cuda=11.1", TARGET_WSL, NULL, "", "clash: PyTorch 1.11 is built for"},
        {"torch=2.11", TARGET_WSL, "576.02", "12.0", "torch=2.11 cuda=12.8"},
        {"torch", TARGET_WINDOWS, "576.02", "12.0", "torch=2.11 cuda=12.8"},
        {"torch", TARGET_WSL, "576.02", "12.0", "torch=2.13 cuda=12.9"},
        {"torch", TARGET_WSL, "581.57", "7.0 12.0", "torch=2.10 cuda=12.8"},
        {"torch", TARGET_LINUX, "470.57", "3.7", "torch=2.7 cuda=11.8"},
        {"torch", TARGET_WSL, "536.40", "8.6", "except where the driver must compile PTX"},
        {"torch", TARGET_WSL, "700.1", "15.0", "newer than wslcuda's tables"},
        {"torch", TARGET_WSL, "472.12", "8.6", "clash: WSL gets the GPU from driver 495"},
        {"pytorch==2.8.0+cu126", TARGET_WSL, NULL, "",
         "torch==2.8.0 'torchvision==0.23.*' numpy --index-url "
         "https://download.pytorch.org/whl/cu126"},
        {"torch=2.4", TARGET_WSL, "581.57", "12.0", "nearest release that works is PyTorch 2.7"},
        {"torch=2.12", TARGET_WSL, "576.02", "12.0", "needs driver 580 or later on Windows"},
        {"torch=2.7 cuda=12.8", TARGET_WSL, "581.57", "6.1",
         "not confirmed: PyTorch 2.7 for CUDA 12.8 has no code for compute capability 6.1."},
        {"torch=2.16", TARGET_WSL, NULL, "", "newer than wslcuda's tables"},
        {"torch=2.8 cuda=11.8", TARGET_WSL, NULL, "", "nearest release that works is PyTorch 2.7"},
        {"tf=2.10", TARGET_WSL, "581.57", "8.6", "cudatoolkit=11.2 'cudnn>=8.1,<9'"},
        {"tf=2.10", TARGET_WSL, "581.57", "8.6", "tensorflow==2.10.1 'numpy<2'"},
        {"tf=2.10 cuda=11.8", TARGET_WSL, "581.57", "8.6", "cuda=11.8 cudnn=8.1 python=3.10 Ready"},
        {"tf=2.0", TARGET_LINUX, "387.26", "5.2", "cuda=9.0 cudnn=7.4 python=3.7 source"},
        {"tf=2.0", TARGET_LINUX, "387.26", "5.2", "cuda_9.0.176_384.81_linux.run from https://"},
        {"tf", TARGET_LINUX, "387.26", "5.2",
         "tensorflow=1.12.0 cuda=9.0 cudnn=7 python=3.6 Ready"},
        {"tf=1.15", TARGET_WSL, "581.57", "8.6", "nearest release that works is TensorFlow 2.4"},
        {"tf=2.19", TARGET_WSL, "581.57", "5.0", "cuda=12.5 cudnn=9.3 python=3.12 source"},
        {"tf=2.20", TARGET_WSL, "581.57", "12.0", "--source tensorflow --cuda 12.8"},
        {"tf", TARGET_WSL, "581.57", "12.0",
         "tensorflow=2.21.0 cuda=12.8 cudnn=9.3 python=3.13 Ready"},
        {"tf", TARGET_WSL, "581.57", "12.0", "A larger CUDA_CACHE_MAXSIZE"},
        {"tf", TARGET_WSL, "581.57", "5.2", "tensorflow=2.16.2"},
        {"tf=2.15.0", TARGET_WSL, "581.57", "8.6", "Take 2.15.1"},
        {"tf", TARGET_WSL, "581.57", "6.1",
         "'tensorflow[and-cuda]==2.21.0' 'nvidia-cudnn-cu12<9.11'"},
        {"tf", TARGET_WINDOWS, "581.57", "8.6", "tensorflow=2.10.1"},
        {"tf=2.15", TARGET_WINDOWS, "581.57", "8.6", "2.10 was the last to have it."},
        {"jax", TARGET_WSL, "581.57", "8.9", "'jax[cuda13]==0.12.0.1'"},
        {"jax=0.12", TARGET_WSL, "581.57", "8.9", "AVX2 and FMA"},
        {"jax=0.12.1", TARGET_WSL, "581.57", "8.9", "No first-hand source confirms"},
        {"jax=0.11", TARGET_WSL, "581.57", "8.9", "'jax[cuda12]==0.11.2'"},
        {"jax=0.9", TARGET_WSL, "581.57", "8.9", "'jax[cuda13]==0.9.2'"},
        {"jax=0.8", TARGET_WSL, "581.57", "8.9", "'jax[cuda13]==0.8.3'"},
        {"jax=0.7", TARGET_WSL, "581.57", "8.9", "'jax[cuda13]==0.7.2'"},
        {"jax=0.7.1", TARGET_WSL, "581.57", "8.9", "'jax[cuda12]==0.7.1'"},
        {"jax=0.7.0 cuda=13", TARGET_WSL, "581.57", "8.9",
         "clash: JAX 0.7.0 is built for CUDA 12.1."},
        {"jax=0.4", TARGET_WSL, "581.57", "8.9", "'jax[cuda12]==0.4.38'"},
        {"jax=0.4.35", TARGET_WSL, "581.57", "8.9", "Take 0.4.36 or later"},
        {"jax=0.4.7", TARGET_WSL, "581.57", "8.6",
         "'jax[cuda11_pip]==0.4.7' 'nvidia-cudnn-cu11<9' 'numpy<2' 'scipy<1.13'"},
        {"jax=0.4.6", TARGET_WSL, "581.57", "8.6", "'jax[cuda]==0.4.6'"},
        {"jax", TARGET_WSL, "576.02", "12.0", "jax=0.12.0.1 cuda=12.8"},
        {"jax", TARGET_WINDOWS, "581.57", "8.9",
         "clash: JAX 0.12.0.1 has no GPU build for Windows"},
        {"torch tf jax", TARGET_WSL, "581.57", "8.9",
         "torch=2.14 tensorflow=2.21.0 jax=0.12.0.1 cuda=12.6"},
        {"torch tf=2.13", TARGET_WSL, "581.57", "8.6", "torch=2.3 tensorflow=2.13.1 cuda=11.8"},
        {"torch=2.12 tf=2.10", TARGET_WSL, "581.57", "8.6", "cannot share one environment"},
        {"cuda cudnn", TARGET_WSL, "581.57", "6.1", "cuda=12.9 cudnn=9.10.2"},
        {"cuda", TARGET_WSL, "566.36", "8.9", "cuda=12.6"},
        {"cuda", TARGET_WSL, "560.94", "12.0", "cuda=12.8"},
        {"cudnn=8", TARGET_WSL, "581.57", "8.9", "cuda=12.9 cudnn=8.9.7"},
        {"cuda=13", TARGET_WSL, "560.94", "8.9", "needs driver 580 or later on Windows"},
        {"cuda=13.0", TARGET_WSL, "581.57", "6.1", "newest CUDA for this driver and GPU is 12.9"},
        {"cuda=12.7", TARGET_WSL, "581.57", "8.9", "no release"},
        {"cuda=13.0 cudnn=8.9", TARGET_WSL, "581.57", "8.9", "no build for CUDA 13.0"},
        {"cuda=12.6 cudnn=9.14", TARGET_WSL, "581.57", "6.1",
         "not confirmed: cuDNN 9.14 has dropped compute capability 6.1; the last for it is 9.10.2"},
        {"cuda=10.1", TARGET_LINUX, "581.57", "7.5",
         "sh cuda_10.1.243_418.87.00_linux.run --silent --toolkit"},
        {"nccl=2.8", TARGET_WSL, "581.57", "8.9", "2.12 or later"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context(cases[i].words);
        EXPECT_PART(
            planned(cases[i].words, machine(cases[i].system, cases[i].driver, cases[i].gpus)),
            cases[i].expected);
    }
}

TEST(pythons_that_came_within_a_release)
{
    static const struct {
        const char *words, *python;
        TargetSystem system;
        bool exists;
    } cases[] = {
        {"torch=2.5", "3.13", TARGET_LINUX, true},   {"torch=2.5", "3.13", TARGET_WINDOWS, false},
        {"torch=2.5", "3.12", TARGET_WINDOWS, true}, {"torch=2.15", "3.10", TARGET_LINUX, false},
        {"jax=0.7.0", "3.14", TARGET_LINUX, false},  {"jax=0.7.1", "3.14", TARGET_LINUX, true},
        {"jax=0.4.33", "3.13", TARGET_LINUX, false}, {"jax=0.4.34", "3.13", TARGET_LINUX, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VersionPlan plan;
        Constraints constraints = {.system = cases[i].system, .python = cases[i].python};
        test_context(cases[i].words);
        Error clash = try_plan(cases[i].words, constraints, &plan);
        EXPECT_NUMBER(!clash && !plan.may_fail, cases[i].exists);
    }
}

TEST(the_python_at_hand_is_worth_one_release)
{
    Constraints constraints = machine(TARGET_WSL, "581.57", "8.9");
    constraints.python_at_hand = "3.10";
    EXPECT_PART(planned("torch", constraints), "torch=2.14 cuda=13.0 cudnn=9.24.0 python=3.10");
    EXPECT_PART(planned("torch=2.15", constraints), "torch=2.15 cuda=13.2 cudnn=- python=3.13");
    constraints.python_at_hand = "3.8";
    EXPECT_PART(planned("torch", constraints), "torch=2.15 cuda=13.2 cudnn=- python=3.13");
}

TEST(a_toolkit_is_chosen_with_glibc_in_mind)
{
    static const char *const cases[][4] = {
        {"cuda", "581.57", "2.40", "cuda=13.0"},
        {"cuda", "581.57", "2.41", "cuda=13.0"},
        {"cuda", "581.57", "2.42", "CUDA 13.0 clashes with glibc 2.42"},
        {"cuda=13", "591.44", "2.43", "CUDA 13.1 clashes with glibc 2.43"},
        {"cuda", "617.14", "2.43", "cuda=13.4"},
        {"cuda", "576.02", "2.41", "CUDA 12.9 clashes with glibc 2.41"},
        {"cuda=13.0", "581.57", "2.43", "CUDA 13.2 or later needs no mending."},
        {"torch=1.12", "581.57", "2.41", "executable stack"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Constraints constraints = machine(TARGET_WSL, cases[i][1], "8.6");
        constraints.glibc = cases[i][2];
        test_context(cases[i][3]);
        EXPECT_PART(planned(cases[i][0], constraints), cases[i][3]);
        EXPECT(!str_contains(planned("torch", constraints), "glibc"));
        constraints.system = TARGET_WINDOWS;
        EXPECT(!str_contains(planned(cases[i][0], constraints), "glibc"));
    }
}

TEST(no_plan_breaks_the_driver_or_the_gpu)
{
    static const char *const wishes[] = {"torch", "tf", "jax", "tf torch", "tf=2.4", "cuda cudnn"};
    static const char *const drivers[] = {"367.48", "387.26",  "440.33",
                                          "470.57", "535.183", "580.95"};
    static const char *const gpus[] = {"3.0", "3.7", "5.2", "6.1", "7.5", "8.6", "9.0", "12.0"};
    for (size_t i = 0; i < COUNT_OF(wishes) * COUNT_OF(drivers) * COUNT_OF(gpus); i++) {
        const char *words = wishes[i % COUNT_OF(wishes)];
        Constraints constraints =
            machine(TARGET_LINUX, drivers[i / COUNT_OF(wishes) % COUNT_OF(drivers)],
                    gpus[i / COUNT_OF(wishes) / COUNT_OF(drivers)]);
        VersionPlan plan;
        test_context(str_format("%s on %s, %d", words, constraints.driver, constraints.oldest_sm));
        Error clash = try_plan(words, constraints, &plan);
        EXPECT(!str_contains(planned(words, constraints), "(null)"));
        EXPECT(clash ? str_ends(clash, ".")
                     : version_part(plan.cuda, 0) <= version_part(constraints.driver_cuda, 0) &&
                           cuda_code_for(cuda_release(plan.cuda), constraints.oldest_sm) ==
                               CODE_MACHINE);
    }
}
