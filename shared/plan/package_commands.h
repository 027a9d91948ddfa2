/* The one writer of pip, uv and conda commands. Advice, plans and the steps that run all take their
 * words from here, so what is printed is what runs. */
#pragma once

#include "shared/facts/python.h"

#define PYPI "https://pypi.org/simple"
#define PYPI_CN "https://pypi.tuna.tsinghua.edu.cn/simple"
#define TORCH_INDEX "https://download.pytorch.org/whl/"

/* Below an environment: where packages wait while those that they replace are removed. */
#define DOWNLOADS_FOLDER ".wslcuda/downloads"

/* Below a venv: the Python from conda-forge that it rests on, where the distro has none for it. */
#define INNER_PYTHON ".python"

/* Below a venv on Windows: the CUDA libraries that only conda-forge has. */
#define INNER_CUDA ".cuda"

/* Below the home: a folder for each way in which a package was compiled, with its wheel. */
#define COMPILED_WHEELS ".local/share/wslcuda/wheels"

/* How a wheel is made under the settings of `wslcuda run`, unless its folder has it already. */
typedef struct {
    const char *folder;
    const char *toolkit; /* Its version. */
    StrList variables;
    bool is_isolated; /* Else it is built against what the environment has. */
} Compilation;

/* One `pip install`. An address below TORCH_INDEX stands for the user's choice of that index. */
typedef struct {
    StrList requirements;
    const char *index; /* In PyPI's place. */
    StrList extra_indexes;
    const char *links; /* A page that lists wheels. */
    bool skips_dependencies, reinstalls, upgrades, only_wheels;
    bool has_one_build; /* Only `index` has it, so none of the user's own may come first. */
    bool is_late; /* It rests on what is installed before it, so it cannot be fetched ahead. */
    StrList
        displaces; /* What an earlier install brings in its place, and is removed just before. */
    const Compilation *compilation;
} PipInstall;

/* What an environment is to get. */
typedef struct {
    StrList conda_packages, conda_channels;
    StrList wheel_packages; /* The same libraries from pip, where it has them. */
    LIST(PipInstall) pip_installs;
    StrList removals; /* Packages that share files with the new ones. */
} Recipe;

Recipe recipe_of_requirements(StrList requirements);

/* Whether conda must install a part of it. */
bool recipe_needs_conda(const Recipe *recipe);

/* An environment, and the tools that change it. */
typedef struct {
    const char *root;
    const char *python;
    const char *uv; /* If not NULL, it stands in for pip. */
    const char *conda;
    PackageSources sources;
} PackageTarget;

PackageTarget package_target_of(const PythonFacts *python);

/* Puts the user's choice, or the mirror, in place of TORCH_INDEX. Any other address stays. */
const char *index_address(const PackageSources *sources, const char *address);

/* The commands of pip or uv. Nothing is removed before its replacement is downloaded. */
CommandList pip_commands(const PackageTarget *target, const Recipe *recipe);

/* It does nothing if pip is new enough for PyTorch's index. Its failure is no failure of the job.
 */
StrList pip_upgrade_command(const PackageTarget *target);
bool command_upgrades_pip(StrList words);

bool command_is_uv_pip(StrList words);

const char *conda_forge_address(const PackageSources *sources);

/* The verb is "create" or "install". A root without a slash is an environment's name. */
StrList conda_command(const PackageTarget *target, const char *verb, StrList packages,
                      StrList channels);

/* Makes an empty environment with uv. A bare one has no pip, and may take any Python. */
StrList uv_venv_command(const PackageTarget *target, const char *python_version, bool is_bare);

/* For pasting into a shell, where a leading "~/" means the home folder. */
const char *command_to_paste(StrList words);
const char *command_for_powershell(StrList words);
