/* A plan as commands to paste, and what to know about them. */
#include "shared/plan/plan.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/frameworks/own_code.h"

const char *line_to_paste(TargetSystem system, StrList words)
{
    return system == TARGET_WINDOWS ? command_for_powershell(words) : command_to_paste(words);
}

const char *plan_name(const Wishes *wishes, const VersionPlan *plan, bool has_versions)
{
    StrList names = {0};
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        strlist_add(&names, wish->descriptor->name);
        if (has_versions)
            strlist_add(&names,
                        version_major_minor(plan_choice_of(plan, wish->descriptor)->version));
    }
    FOR_EACH (const PackageWish, wish, wishes->packages)
        strlist_add(&names, wish->known->name);
    return str_or(str_join(names, "-"), str_format("cuda-%s", plan->cuda));
}

/* Whether a whole toolkit is needed, and not just libraries. */
static bool needs_toolkit(const Wishes *wishes, const VersionPlan *plan,
                          const Constraints *constraints)
{
    if (wishes->cuda.is_wanted || !wishes_name_a_framework(wishes))
        return true;
    const Choice *built = plan_choice_from_source(plan);
    if (built)
        return own_code_of(built->descriptor)->source_route->needs_toolkit(built->version);
    return plan_choice_needing_toolkit(plan, constraints);
}

static const char *runfile_of(const VersionPlan *plan)
{
    const CudaRelease *release = cuda_release(plan->cuda);
    return release ? release->runfile : NULL;
}

static StrList toolkit_from_conda(const VersionPlan *plan)
{
    StrList packages = {0};
    if (version_compare(plan->cuda, FIRST_TOOLKIT_IN_CONDA_FORGE) < 0)
        return packages;
    strlist_add(&packages, str_format("cuda-toolkit=%s", plan->cuda));
    if (plan->cudnn)
        strlist_add(&packages, str_format("cudnn=%lld", version_part(plan->cudnn, 0)));
    if (plan->nccl)
        strlist_add(&packages, str_format("nccl=%s", plan->nccl));
    return packages;
}

static void add_runfile(StrList *commands, const VersionPlan *plan)
{
    const char *home = str_format("\"$HOME/cuda-%s\"", version_major_minor(plan->cuda));
    strlist_add(commands,
                str_format("sh %s --silent --toolkit --override --toolkitpath=%s",
                           str_or(runfile_of(plan), str_format("cuda_%s*_linux.run", plan->cuda)),
                           home));
    strlist_add(commands, str_format("export CUDA_HOME=%s", home));
    strlist_add(commands,
                "export PATH=\"$CUDA_HOME/bin:$PATH\" LD_LIBRARY_PATH=\"$CUDA_HOME/lib64\"");
    if (plan->cudnn)
        strlist_add(commands, "tar -xf cudnn-*.t*z -C \"$CUDA_HOME\" --strip-components=1");
}

/* Returns the name of the variable that then names the environment. */
static const char *add_environment(StrList *commands, const char *name, const VersionPlan *plan,
                                   const Constraints *constraints, StrList conda_packages)
{
    if (conda_packages.count == 0 && !plan->python)
        return NULL;
    if (conda_packages.count == 0 && constraints->system == TARGET_WINDOWS) {
        strlist_add(commands, str_format("py -%s -m venv %s", plan->python, name));
        strlist_add(commands, str_format(".\\%s\\Scripts\\activate", name));
    } else if (conda_packages.count == 0 && str_eq(plan->python, constraints->python_at_hand)) {
        strlist_add(commands, str_format("python3 -m venv ~/venvs/%s", name));
        strlist_add(commands, str_format(". ~/venvs/%s/bin/activate", name));
    } else {
        StrList packages =
            plan->python ? STRLIST(str_format("python=%s", plan->python), "pip") : (StrList){0};
        strlist_extend(&packages, conda_packages);
        PackageTarget target = {.root = name, .conda = "conda", .sources = constraints->sources};
        strlist_add(commands,
                    line_to_paste(constraints->system,
                                  conda_command(&target, "create", packages, (StrList){0})));
        strlist_add(commands, str_format("conda activate %s", name));
        return "CONDA_PREFIX";
    }
    return "VIRTUAL_ENV";
}

/* A framework from pip does not look into a conda environment by itself. */
static void add_conda_paths(StrList *commands, const char *name, const Constraints *constraints)
{
    strlist_add(commands, "mkdir -p \"$CONDA_PREFIX/nvvm/libdevice\" && cp "
                          "\"$CONDA_PREFIX\"/lib/libdevice*.bc \"$CONDA_PREFIX/nvvm/libdevice\"");
    strlist_add(commands,
                str_format("conda env config vars set LD_LIBRARY_PATH=\"$CONDA_PREFIX/lib%s\" "
                           "XLA_FLAGS=--xla_gpu_cuda_data_dir=\"$CONDA_PREFIX\"",
                           constraints->system == TARGET_WSL ? ":" WSL_LIB : ""));
    strlist_add(commands, str_format("conda activate %s", name));
}

static StrList settings_by_variable(const char *variable, const VersionPlan *plan,
                                    const Constraints *constraints)
{
    bool on_windows = constraints->system == TARGET_WINDOWS;
    const char *root = str_format(on_windows ? "$env:%s" : "$%s", variable);
    const char *site = on_windows ? str_format("%s\\Lib\\site-packages", root)
                                  : str_format("%s/lib/python%s/site-packages", root, plan->python);
    return settings_to_paste(constraints->system, plan_settings(plan, constraints, root, site));
}

static void add_source_build(StrList *commands, const Choice *choice,
                             const Constraints *constraints)
{
    StrList capabilities = {0};
    if (constraints->oldest_sm > 0) {
        strlist_add(&capabilities, capability_of(constraints->oldest_sm));
        strlist_add_once(&capabilities, capability_of(constraints->newest_sm));
    }
    const SourceRoute *route = own_code_of(choice->descriptor)->source_route;
    strlist_extend(commands, route->commands(choice->version, choice->cuda, capabilities,
                                             constraints->system == TARGET_WINDOWS));
}

StrList plan_commands(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints)
{
    Recipe recipe = plan_recipe(plan, constraints);
    bool on_linux = constraints->system != TARGET_WINDOWS;
    StrList commands = {0};
    StrList conda = {0};
    strlist_extend(&conda, recipe.conda_packages);
    if (needs_toolkit(wishes, plan, constraints)) {
        StrList toolkit = toolkit_from_conda(plan);
        strlist_extend(&conda, toolkit);
        if (toolkit.count == 0 && on_linux)
            add_runfile(&commands, plan);
        else if (toolkit.count == 0)
            strlist_add(&commands, "start " CUDA_ARCHIVE_PAGE);
    }
    const char *name = plan_name(wishes, plan, true);
    const char *variable = add_environment(&commands, name, plan, constraints, conda);
    if (recipe.conda_packages.count > 0 && on_linux)
        add_conda_paths(&commands, name, constraints);
    if (plan->toolkit && !plan->toolkit_root && on_linux && !wishes->cuda.is_wanted)
        strlist_add(&commands, str_format("wslcuda install cuda=%s", plan->toolkit));
    /* conda has brought the libraries. */
    recipe.wheel_packages = (StrList){0};
    CommandList installs = pip_commands(
        &(PackageTarget){.python = "python", .sources = constraints->sources}, &recipe);
    FOR_EACH (const StrList, words, installs)
        strlist_add(&commands, line_to_paste(constraints->system, *words));
    if (variable && recipe.conda_packages.count == 0)
        strlist_extend(&commands, settings_by_variable(variable, plan, constraints));
    if (plan->source_build)
        add_source_build(&commands, plan_choice_from_source(plan), constraints);
    else
        strlist_add(&commands, on_linux ? "wslcuda verify" : "wslcuda verify --os windows");
    return commands;
}

static const char *source_build_note(const Choice *choice, const Constraints *constraints)
{
    const char *tested = choice->build->cuda;
    const char *why = TR("another CUDA was asked for");
    if (!driver_runs(constraints, tested))
        why = TR("the driver does not run that");
    else if (!cuda_serves_gpus(constraints, tested) || str_eq(tested, choice->cuda))
        why = TR("it has no machine code for this GPU");
    return str_format(TR("The ready wheel of %s %s is for CUDA %s, and %s. It must be built from "
                         "source, which takes hours; %s has not tested this combination."),
                      choice->descriptor->title, choice->version, tested, why,
                      choice->descriptor->title);
}

const char *compilation_note(const VersionPlan *plan, const PackageChoice *choice,
                             const Constraints *constraints)
{
    return str_format(TR("%s is compiled here, with CUDA %s. Its wheel is kept in %s, so that is "
                         "done only once."),
                      choice->known->title, plan->toolkit,
                      str_format("%s/" COMPILED_WHEELS, str_or(constraints->home, "~")));
}

static void add_download_notes(StrList *notes, const VersionPlan *plan,
                               const Constraints *constraints)
{
    if (constraints->system != TARGET_WINDOWS && runfile_of(plan))
        strlist_add(notes,
                    str_format(TR("First download %s from " CUDA_ARCHIVE_PAGE ". The command "
                                  "installs the toolkit alone, without its driver or root."),
                               runfile_of(plan)));
    else
        strlist_add(notes, str_format(TR("First download CUDA %s from " CUDA_ARCHIVE_PAGE
                                         ". Install the toolkit alone, without its driver."),
                                      plan->cuda));
    if (plan->cudnn)
        strlist_add(notes,
                    str_format(TR("Also download cuDNN %s for CUDA %s from " CUDNN_ARCHIVE_PAGE
                                  ", which needs a login."),
                               plan->cudnn, plan->cuda));
    if (plan->nccl)
        strlist_add(notes, TR("NCCL for this CUDA is at https://developer.nvidia.com/nccl."));
}

static void add_if_unknown(StrList *notes, const char *title, const char *wished,
                           const char *newest)
{
    if (wished && version_compare(wished, newest) > 0 && !version_is_of(wished, newest))
        strlist_add(notes, str_format(TR("%s %s is newer than wslcuda's tables, and without the "
                                         "network it could not be looked up. An install asks "
                                         "NVIDIA's server."),
                                      title, wished));
}

StrList plan_notes(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints)
{
    StrList notes = {0};
    if (plan->source_build)
        strlist_add(&notes, source_build_note(plan_choice_from_source(plan), constraints));
    else if (plan_package_to_compile(plan))
        strlist_add(&notes, compilation_note(plan, plan_package_to_compile(plan), constraints));
    else if (wishes_name_a_framework(wishes))
        strlist_add(&notes, TR("Ready wheels exist, so nothing has to be compiled."));
    if (needs_toolkit(wishes, plan, constraints) && toolkit_from_conda(plan).count == 0)
        add_download_notes(&notes, plan, constraints);
    strlist_extend(&notes, plan->caveats);
    const char *newest_cuda = newest_cuda_release()->cuda;
    add_if_unknown(&notes, "CUDA", wishes->cuda.version, newest_cuda);
    add_if_unknown(&notes, "cuDNN", wishes->cudnn.version, newest_cudnn_for(newest_cuda, 0));
    if (!str_empty(constraints->driver_cuda) &&
        toolkit_fit(plan->cuda, constraints->driver_cuda) == FIT_NEWER_MINOR)
        strlist_add(&notes,
                    str_format(TR("The driver runs CUDA up to %s. CUDA %s works on it, except "
                                  "where the driver must compile PTX."),
                               constraints->driver_cuda, plan->cuda));
    if (str_empty(constraints->driver) && str_empty(constraints->driver_cuda))
        strlist_add(
            &notes,
            str_format(TR("The driver is not known, so it was not considered. This plan "
                          "needs %s or later; name yours with --driver."),
                       str_or(driver_minimum_for(plan->cuda, constraints->system != TARGET_LINUX),
                              TR("the current one"))));
    if (constraints->oldest_sm == 0)
        strlist_add(&notes, TR("The GPU is not known, so it was not considered. Name its compute "
                               "capability with --capability."));
    else if (constraints->newest_sm > newest_cuda_release()->highest_sm)
        strlist_add(&notes,
                    TR("The GPU is newer than wslcuda's tables, so it may need newer versions."));
    return notes;
}
