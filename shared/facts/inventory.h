/* What it takes to build a distro's GPU set-up again, and what a status knows of its records. */
#pragma once

#include "shared/facts/python.h"

typedef struct {
    const char *folder, *cuda, *cudnn, *nccl;
    bool is_active, is_minimal;
    bool is_own; /* wslcuda made it. */
} InventoryToolkit;

/* A wheel that no index has. */
typedef struct {
    const char *name; /* KEY/FILE, where the key tells builds of one name apart. */
    /* Not in a profile: */
    const char *file;   /* Where the wheel was. */
    const char *record; /* Its installed .dist-info; empty for a wheel in pip's cache. */
} InventoryWheel;

/* A git working tree that holds an environment, a project or an editable package. */
typedef struct {
    const char *folder;
    const char *remote; /* As git clone takes it, or withheld. Empty if it has none. */
    const char *commit; /* Empty before the first. It may never have been pushed. */
    const char *branch; /* Empty for a detached HEAD. */
} InventoryCheckout;

typedef LIST(InventoryCheckout) InventoryCheckouts;

/* A package that runs from its source tree. It has no pin. */
typedef struct {
    const char *name, *version, *folder;
} InventoryEditable;

/* A pinned package that is known to come from one place, and is to be asked of no other. */
typedef struct {
    const char *package;
    const char *option; /* "--index-url URL" or "--find-links URL" */
} InventorySource;

/* Why a thing cannot be built again from the profile. */
typedef enum {
    GAP_UNFIT,     /* A profile cannot hold its name or address. */
    GAP_NO_SOURCE, /* setup.py installed it from a tree, and left no word of which. It has no pin.
                    */
    GAP_UNKNOWN_BUILD, /* Its version names a build of no known index. It has a pin all the same. */
    GAP_TOOL,          /* A program that pipx or uv keeps in an environment of its own. */
    GAP_NO_PYTHON,     /* A conda environment without Python; `what` is its folder. */
} GapKind;

typedef struct {
    GapKind kind;
    const char
        *what; /* For a package NAME==VERSION, or NAME; for a tool, its command to install. */
} InventoryGap;

typedef LIST(InventoryGap) InventoryGaps;

/* The tool that fills an environment from its project's lock file. */
typedef enum { MANAGER_NONE, MANAGER_UV, MANAGER_POETRY, MANAGER_PIXI } ProjectManager;

extern const char *const gap_kind_names[], *const project_manager_names[];

typedef struct {
    const char *folder;
    /* pixi's is ENV_CONDA, and Poetry's a venv. ENV_SYSTEM stands for what pip has put beside the
     * system's Python: ~/.local/lib/python3.X for the user, /usr/local/lib/python3.X for all. */
    EnvironmentKind kind;
    const char *python;
    StrList pip, conda; /* The lines of its two files of pins. */
    LIST(InventoryWheel) wheels;
    StrList settings; /* NAME=value, as wslcuda has put them into its activation. */
    ProjectManager manager;
    const char *project; /* The folder that it belongs to; may be empty. */
    LIST(InventoryEditable) editables;
    LIST(InventorySource) sources;
    StrList variable_indexes; /* The lines of `pip` that only a shell's variables gave. */
    InventoryGaps gaps;
    /* Not in a profile: */
    const char *site; /* Where its packages lie. */
    bool has_gpu_package;
} InventoryEnvironment;

/* A folder in the user's home starts with ~, so that it suits any user. */
typedef struct {
    const char *user;
    StrList apt;
    LIST(InventoryToolkit) toolkits;
    LIST(InventoryEnvironment) environments;
    StrList built_wheels; /* KEY/FILE of what `build` has made, installed or not. */
    const char *home;     /* What ~ stood for. */
    const char *release;  /* "Ubuntu 24.04.1 LTS" */
    InventoryCheckouts checkouts;
    InventoryGaps gaps; /* Those of no environment on record. */
    /* Not in a profile, but of the look that took it: */
    StrList gone;         /* The whole paths of folders once on record that are seen to be gone. */
    bool knows_variables; /* A shell has answered. */
    bool knows_selection; /* A variable names the active toolkit; else that is a guess. */
    bool is_thorough;     /* It has trusted no cache, and neither should its recording. */
    StrList accounts;     /* The names of the distro's users, without root. */
    StrList drives;       /* Where the other drives are mounted on which any of this lies. */
} Inventory;

typedef struct {
    bool searched;
    const char *path, *recorded; /* Of the newest profile; empty without one. */
    const char *error;           /* Why it could not be written. */
    StrList unsaved;             /* What could not be downloaded again. */
    const char *last_worked;
    StrList changes; /* Since then. */
    StrList gaps;    /* Sentences on what no restore could bring back to a GPU environment. */
    StrList remarks; /* The same for the rest, and on what a restore may need help with. */
} RecoveryFacts;

/* The profile of a distro that is no longer registered. */
typedef struct {
    const char *distro, *path, *recorded;
    const char *release; /* As in an Inventory. */
    StrList missing;
    bool is_unseen; /* A distro of its name is there, and has not been looked at. */
} LostProfile;

typedef LIST(LostProfile) LostProfiles;

extern const Schema inventory_schema, inventory_environment_schema, inventory_checkout_schema,
    recovery_schema, lost_profile_schema;

bool inventory_is_empty(const Inventory *inventory);
const InventoryToolkit *inventory_toolkit(const Inventory *inventory, const char *cuda);
const InventoryEnvironment *inventory_environment(const Inventory *inventory, const char *folder);

/* Unless one of that folder is there. */
void inventory_add_checkout(Inventory *inventory, const InventoryCheckout *checkout);

/* By folder, since the order of a search depends on the terminal, and that of a profile must not.
 */
void inventory_sort(Inventory *inventory);

/* Returns the innermost checkout that is this folder or holds it, or NULL. */
const InventoryCheckout *inventory_checkout_of(const Inventory *inventory, const char *folder);

/* By the package's normalised name. Returns NULL if it has none. */
const InventoryWheel *inventory_wheel_of(const InventoryEnvironment *environment,
                                         const char *package);

/* Returns the option by which that package must be fetched, or NULL if any index may serve. */
const char *inventory_source_of(const InventoryEnvironment *environment, const char *package);

/* Says what is missing and what to do. `folder` is the environment's, or NULL. */
const char *inventory_gap_text(const InventoryGap *gap, const char *folder);

/* "CUDA 12.6, cuDNN 9.3.0" */
const char *inventory_toolkit_text(const InventoryToolkit *toolkit);

/* "~/ml (venv, Python 3.11)" */
const char *inventory_environment_text(const InventoryEnvironment *environment);
