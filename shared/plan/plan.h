/* Finds versions that work together. A pure function of the wishes, the constraints and the tables.
 */
#pragma once

#include "shared/compat/frameworks.h"
#include "shared/facts/facts.h"
#include "shared/plan/package_commands.h"

typedef struct {
    bool is_wanted;
    const char *version;          /* NULL for any. */
    const GpuPackage *descriptor; /* NULL for a part of CUDA. */
} Wish;

typedef struct {
    LIST(Wish) frameworks; /* The wanted ones, in the order of their descriptors. */
    Wish cuda, cudnn, nccl;
    const char *python;
} Wishes;

/* Reads NAME, NAME=VERSION and NAME==VERSION. */
Error wishes_parse(StrList words, Wishes *wishes);
bool wishes_name_a_framework(const Wishes *wishes);

/* The version may be NULL. */
Wishes wishes_for(const GpuPackage *descriptor, const char *version);

/* Every NAME but python. */
StrList wish_names(void);

typedef enum { TARGET_WSL, TARGET_LINUX, TARGET_WINDOWS } TargetSystem;

extern const char *const target_system_names[];

/* What cannot change. Whatever is empty or 0 is not known, and limits nothing. */
typedef struct {
    TargetSystem system;
    const char *driver, *driver_cuda;
    bool driver_cuda_is_unconfirmed; /* It comes from a row that only users have reported. */
    const char *glibc;
    int oldest_sm, newest_sm; /* Of all the GPUs. */
    const char *python;
    const char *python_at_hand; /* Chosen if it fits. */
    PackageSources sources;
} Constraints;

/* Either may be NULL. */
Constraints constraints_measured(const HostFacts *host, const DistroFacts *distro);
/* Takes the driver's highest CUDA from the table. */
void constraints_look_up_cuda(Constraints *constraints, const char *driver);
void constraints_add_gpu(Constraints *constraints, const char *capability);

/* Reads 8.6, 86, sm_86 and compute_86, and lists of them. Adds each as 8.6. */
Error capabilities_parse(StrList typed, StrList *capabilities);

/* "8.6", or "6.1 and 8.6". */
const char *capabilities_text(const Constraints *constraints);

bool driver_runs(const Constraints *constraints, const char *cuda);

/* Whether the highest CUDA of the driver is known to rule that one out. */
bool cuda_is_beyond_driver(const Constraints *constraints, const char *cuda);

bool cuda_compiles_with_glibc(const Constraints *constraints, const char *cuda);

/* Whether that CUDA makes machine code for every GPU. */
bool cuda_serves_gpus(const Constraints *constraints, const char *cuda);

typedef struct {
    const GpuPackage *descriptor;
    const FrameworkBuild *build;
    const char *version, *cuda, *cudnn;
    bool from_source;
} Choice;

typedef struct {
    LIST(Choice) frameworks;                  /* One for each wish, in their order. */
    const char *python, *cuda, *cudnn, *nccl; /* NULL for what the plan does not need. */
    bool source_build;
    bool may_fail;   /* Unconfirmed figures speak against it, and there is no other plan. */
    StrList caveats; /* Whole sentences, to be shown with the plan. */
} VersionPlan;

/* The error names the clash, and the nearest way out. */
Error plan_solve(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan);

/* Takes a framework's present build as the plan, so that what it lacks can be added. Fails for one
 * that no index has, such as conda's, a nightly or a home-made one. */
bool plan_of_installed(const PythonFacts *python, const GpuPackage *descriptor, VersionPlan *plan);

/* Each returns the first such choice, or NULL. */
const Choice *plan_choice_from_source(const VersionPlan *plan);
const Choice *plan_choice_without_libraries(const VersionPlan *plan);
const Choice *plan_choice_needing_library_path(const VersionPlan *plan);

/* Whether the environment has the chosen build, and all of the plan. */
bool choice_is_installed(const PythonFacts *python, const Choice *choice);
bool plan_is_carried_out(const PythonFacts *python, const VersionPlan *plan);

/* What a new environment must be given to carry out a plan. */
Recipe plan_recipe(const VersionPlan *plan, const Constraints *constraints);

/* The same for this environment. Another build is replaced, and its companions move with it. */
Recipe plan_recipe_for(const PythonFacts *python, const VersionPlan *plan,
                       const Constraints *constraints);

/* Commands to paste, for the constraints' system. */
StrList plan_commands(const Wishes *wishes, const VersionPlan *plan,
                      const Constraints *constraints);

/* Reasons and caveats. */
StrList plan_notes(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints);
