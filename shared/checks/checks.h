/* The checks: pure functions of the facts and the compatibility tables. */
#pragma once

#include "shared/checks/subject.h"

typedef void CheckFunction(const Subject *subject, Finding *finding);

typedef enum {
    CHECK_HOST = 1,            /* Once for Windows; else once for each distro. */
    CHECK_WSL_ONLY = 2,        /* Skipped on plain Linux. */
    CHECK_WSL2_ONLY = 4,       /* Skipped on WSL1 as well. */
    CHECK_EITHER_HALF = 8,     /* Called even without its own side's facts. */
    CHECK_TRIAL = 16,          /* Part of verify, and not of the status. */
    CHECK_WITHOUT_DISTRO = 32, /* Called once even if there is no distro. */
    CHECK_BUILD = 64,          /* Part of build, and not of the status. */
    CHECK_EACH_PACKAGE = 128,  /* One for each descriptor, whose name ends the id. */
    CHECK_WINDOWS_TOO = 256,   /* Any other is skipped when Windows itself is judged. */
} CheckTrait;

typedef struct {
    const char *id;
    CheckFunction *judge;
    unsigned traits;
    const char *title, *explanation; /* To be read through the functions below. */
} Check;

/* In the order in which they run: a cause comes before what depends on it. Ends with a zeroed one.
 */
const Check *all_checks(void);

/* Translated. */
const char *check_title(const Check *check);
const char *check_explanation(const Check *check);

/* The descriptor that a check of CHECK_EACH_PACKAGE, or its finding, is about. */
const GpuPackage *descriptor_of_check(const char *id);

const Check *check_find(const char *id);
Error check_unknown(const char *id);
Findings checks_run(const Facts *facts);

/* Replaces each distro's finding of one check, after the facts that only it judges have changed. */
void checks_judge_again(const Facts *facts, Findings findings, const char *id);

/* For a check that runs others: those of an environment's packages, as they would judge `half` in
 * place of the subject's. */
Findings checks_run_on_packages(const Subject *subject, const DistroHalf *half);
bool check_is_of_packages(const char *id);

/* Whether python.environments would find that it can use the GPU, and it needs no toolkit. */
bool environment_is_sound(const DistroFacts *distro, const OtherEnvironment *other);

/* Gives the checks of CHECK_TRIAL or of CHECK_BUILD. */
Findings checks_run_only(const Facts *facts, CheckTrait trait);

/* The worst status, and at least STATUS_OK. */
Status findings_verdict(Findings findings);

/* Says why a half is not live, and what would help. The advice may be NULL. */
const char *obstacle_text(const Contact *contact, bool of_host);
const char *obstacle_advice(const Contact *contact, bool of_host);

CheckFunction check_host_windows, check_host_wsl, check_host_driver, check_host_wslconfig,
    check_host_disk, check_distro_wsl2, check_distro_conf, check_gpu_device, check_gpu_smi,
    check_gpu_cuda, check_gpu_version, check_memory_applied, check_swap_active,
    check_swap_persistent, check_toolkit_installed, check_toolkit_path, check_toolkit_driver,
    check_host_toolkit, check_gpu_shadowing, check_toolkit_gpu, check_toolkit_compiler,
    check_cudnn_installed, check_nccl_installed, check_python_framework, check_python_packages,
    check_python_compilers, check_python_environments, check_python_location, check_docker_gpu,
    check_recovery_profile, check_verify_kernel, check_verify_nvcc, check_verify_framework,
    check_verify_packages, check_build_bazel, check_build_python, check_build_cuda,
    check_build_compiler, check_build_memory, check_build_disk;
