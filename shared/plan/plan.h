/* Finds versions that work together. A pure function of the wishes, the constraints and the tables.
 */
#pragma once

#include "shared/compat/frameworks.h"
#include "shared/facts/facts.h"
#include "shared/facts/known_packages.h"
#include "shared/plan/package_commands.h"

/* Why a package is planned. The last two give way where there would be no plan with them. */
typedef enum {
    WISH_NAMED,
    WISH_NEEDED,    /* By one that was named. */
    WISH_INSTALLED, /* It is in the environment, and should go on working. */
    WISH_BROUGHT,   /* A framework is seldom used without it. */
} WishReason;

typedef struct {
    bool is_wanted;
    const char *version;          /* NULL for any. */
    const GpuPackage *descriptor; /* NULL for a part of CUDA. */
    WishReason reason;
} Wish;

/* For a package beside the frameworks. */
typedef struct {
    const KnownPackage *known;
    const char *version;
    WishReason reason;
} PackageWish;

typedef struct {
    LIST(Wish) frameworks; /* The wanted ones, in the order of their descriptors. */
    LIST(PackageWish) packages;
    Wish cuda, cudnn, nccl;
    const char *python;
    bool takes_what_is_brought; /* As torchvision and NumPy are by torch. */
} Wishes;

/* Reads NAME, NAME=VERSION and NAME==VERSION. */
Error wishes_parse(StrList words, Wishes *wishes);

/* Whether they name anything for a Python environment, and not only parts of CUDA. */
bool wishes_name_a_framework(const Wishes *wishes);

/* The version may be NULL. Nothing is brought along. */
Wishes wishes_for(const GpuPackage *descriptor, const char *version);

/* Each gives the wish, which is added for that reason if it is new. */
Wish *wishes_add_framework(Wishes *wishes, const GpuPackage *descriptor, WishReason reason);
PackageWish *wishes_add_package(Wishes *wishes, const KnownPackage *known, WishReason reason);

/* Adds what the named packages need, such as torch for torchvision. */
Wishes wishes_with_needs(const Wishes *wishes);

/* Every NAME but python. */
StrList wish_names(void);

typedef enum { TARGET_WSL, TARGET_LINUX, TARGET_WINDOWS } TargetSystem;

extern const char *const target_system_names[];

/* A release on a framework's index, for one CUDA. */
typedef struct {
    const char *version, *cuda;
    const char *first_python, *last_python; /* NULL if its wheels are for any. */
} ListedBuild;

/* What an index has answered. */
typedef struct {
    const GpuPackage *descriptor; /* NULL if none was asked. */
    const char *address;
    LIST(ListedBuild) builds; /* Newest first. */
} IndexListing;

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
    const ToolkitFacts *toolkits;
    const PythonFacts *installed; /* The environment to change. What works in it stays. */
    StrList broken;               /* Its packages that do not work, by their descriptors' names. */
    IndexListing listing;
    const char *home; /* The user's, for the wheels that are compiled. */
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
    bool is_kept;        /* It is installed, and works. */
    bool is_left_to_pip; /* Another package pins it, to this version or a later one. */
    bool brings;         /* What its descriptor says. */
} Choice;

typedef LIST(Choice) Choices;

typedef struct {
    const KnownPackage *known;
    const KnownBuild *build;
    const char *first, *last; /* pip takes the newest in between. NULL is open. */
    const char *cuda;         /* May be a major alone, or NULL for a package without GPU code. */
    WishReason reason;
    bool is_kept;
} PackageChoice;

typedef struct {
    Choices frameworks; /* One for each that is named or needed, in their order. */
    Choices beside;     /* Others in the environment, which stay as they are. */
    LIST(PackageChoice) packages;
    StrList left_behind;      /* Installed packages with no build for this plan, by descriptor. */
    const char *toolkit;      /* The CUDA to compile packages with, or NULL. */
    const char *toolkit_root; /* NULL if that is not installed yet. */
    const char *python, *cuda, *cudnn, *nccl; /* NULL for what the plan does not need. */
    bool source_build;
    bool may_fail;   /* Unconfirmed figures speak against it, and there is no other plan. */
    StrList caveats; /* Whole sentences, to be shown with the plan. */
} VersionPlan;

/* The error names the clash, and the nearest way out. */
Error plan_solve(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan);

/* The release of a ready wheel that suits the constraints and is nearest to that one, or NULL. */
const char *nearest_working_release(const GpuPackage *descriptor, const char *version,
                                    const Constraints *constraints);

bool release_is_beyond_tables(const GpuPackage *descriptor, const char *version);

/* One line for each package of a plan. */
typedef struct {
    const char *name, *title;
    const char *version;   /* For people, as "1.19 to 1.26". */
    const char *specifier; /* For programs: a version, a range as pip takes it, or "*". */
} PlanItem;

typedef LIST(PlanItem) PlanItems;

PlanItems plan_items(const VersionPlan *plan);

/* Those items as people read them, such as "PyTorch 2.8". */
StrList plan_item_titles(const VersionPlan *plan);

/* Takes a framework's present build as the plan, so that what it lacks can be added. Fails for one
 * that no index has, such as conda's, a nightly or a home-made one. */
bool plan_of_installed(const PythonFacts *python, const GpuPackage *descriptor, VersionPlan *plan);

/* Each returns the first such choice, or NULL. */
const Choice *plan_choice_from_source(const VersionPlan *plan);
const Choice *plan_choice_without_libraries(const VersionPlan *plan);
const Choice *plan_choice_needing_toolkit(const VersionPlan *plan, const Constraints *constraints);
const Choice *plan_choice_needing_library_path(const VersionPlan *plan);
const PackageChoice *plan_package_to_compile(const VersionPlan *plan);

/* Returns NULL if the plan does not have it. */
const Choice *plan_choice_of(const VersionPlan *plan, const GpuPackage *descriptor);

/* Returns the record of its build for the GPU, or NULL. `python` may be NULL. */
const Package *package_installed(const PythonFacts *python, const KnownPackage *known);

bool package_choice_takes(const PackageChoice *choice, const char *version);

/* Whether the environment has the chosen build, and all of the plan. */
bool choice_is_installed(const PythonFacts *python, const Choice *choice);
bool plan_is_carried_out(const PythonFacts *python, const VersionPlan *plan);

/* What a new environment must be given to carry out a plan. */
Recipe plan_recipe(const VersionPlan *plan, const Constraints *constraints);

/* The same for this environment. Another build is replaced, and its companions move with it. */
Recipe plan_recipe_for(const PythonFacts *python, const VersionPlan *plan,
                       const Constraints *constraints);

/* NAME=value, for the environment with that site-packages. `root` is where conda puts its part. */
StrList plan_settings(const VersionPlan *plan, const Constraints *constraints, const char *root,
                      const char *site);

/* The same as lines for that system's shell. */
StrList settings_to_paste(TargetSystem system, StrList settings);

/* A command as that system's shell takes it. */
const char *line_to_paste(TargetSystem system, StrList words);

/* The sentence for what Windows itself cannot have. The version may be NULL. */
const char *way_through_wsl(const char *name, const char *version);

/* Commands to paste on any machine of the constraints' system, for a new environment. */
StrList plan_commands(const Wishes *wishes, const VersionPlan *plan,
                      const Constraints *constraints);

/* For an environment's folder, as torch-torchaudio. With `has_versions`, as torch-2.8-torchaudio.
 */
const char *plan_name(const Wishes *wishes, const VersionPlan *plan, bool has_versions);

/* For a package of the plan that is compiled. */
const char *compilation_note(const VersionPlan *plan, const PackageChoice *choice,
                             const Constraints *constraints);

/* Reasons and caveats. */
StrList plan_notes(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints);
