/* The variables that a plan's packages need in their environment. */
#include "shared/plan/package_recipe.h"

#include "shared/base/list_variables.h"
#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/plan/bundled.h"
#include "shared/plan/nvidia_wheels.h"

static void add_library_folder(StrList *settings, const char *folder)
{
    strlist_add_once(settings, str_format("LD_LIBRARY_PATH=%s", folder));
}

static void add_driver_folder(StrList *settings, const char *cudnn, const Constraints *constraints)
{
    if (constraints->system == TARGET_WSL &&
        version_is_between(cudnn, NULL, CUDNN_MAJOR_WITH_BARE_LIBCUDA))
        add_library_folder(settings, WSL_LIB);
}

/* Whether there is a TensorFlow that does not find its libraries by itself. */
static bool framework_needs_path(const VersionPlan *plan, const Constraints *constraints)
{
    const Choice *needy = plan_choice_needing_library_path(plan);
    return needy && !(constraints->installed &&
                      python_framework(constraints->installed, needy->descriptor)->from_conda);
}

static void add_of_framework(StrList *settings, const VersionPlan *plan,
                             const Constraints *constraints, const char *root, const char *site)
{
    if (!framework_needs_path(plan, constraints))
        return;
    add_driver_folder(settings, plan->cudnn, constraints);
    Recipe recipe = plan_recipe(plan, constraints);
    if (recipe_needs_conda(&recipe)) {
        add_library_folder(settings, str_format("%s/lib", root));
        return;
    }
    const CudaWheels *wheels = cuda_wheels_of(plan->cuda);
    if (!wheels)
        return;
    FOR_EACH (const char *const, folder, wheels->library_folders)
        add_library_folder(settings, str_format("%s/nvidia/%s/lib", site, *folder));
    const char *nvcc = str_format("%s/nvidia/%s", site, wheels->nvcc_folder);
    strlist_extend(settings, STRLIST(str_format("PATH=%s/bin", nvcc),
                                     str_format("XLA_FLAGS=--xla_gpu_cuda_data_dir=%s", nvcc)));
}

static void add_of_package(StrList *settings, const PackageChoice *choice,
                           const Constraints *constraints, const char *site)
{
    FOR_ROWS (NeededSetting, row, choice->known->settings)
        if (package_choice_meets(choice, row->first, row->last) &&
            (!row->only_on_wsl || constraints->system == TARGET_WSL))
            strlist_add_once(settings, str_format("%s=%s", row->variable, row->value));
    if (choice->is_kept || constraints->system == TARGET_WINDOWS)
        return;
    add_driver_folder(settings, choice->build->cudnn, constraints);
    StrList libraries = package_libraries(choice);
    FOR_EACH (const char *, library, libraries)
        if (nvidia_wheel_folder(*library, choice->cuda))
            add_library_folder(
                settings, str_format("%s/%s", site, nvidia_wheel_folder(*library, choice->cuda)));
}

static void add_dll_folder(StrList *settings, const char *parent, const char *folder)
{
    if (folder)
        strlist_add_once(settings, str_format("PATH=%s\\%s", parent, folder));
}

static void add_dll_folders(StrList *settings, const VersionPlan *plan,
                            const Constraints *constraints, const char *root, const char *site)
{
    if (framework_needs_path(plan, constraints)) {
        add_dll_folder(settings, site,
                       bundled_dll_folder(plan, constraints, plan->cuda, plan->cudnn));
        if (plan_recipe(plan, constraints).conda_packages.count > 0)
            add_dll_folder(settings, root, "Library\\bin");
    }
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        const char *bundled =
            bundled_dll_folder(plan, constraints, choice->cuda, choice->build->cudnn);
        StrList libraries = choice->is_kept ? (StrList){0} : package_libraries(choice);
        FOR_EACH (const char *, library, libraries)
            add_dll_folder(settings, site,
                           str_or(bundled, nvidia_wheel_dll_folder(*library, choice->cuda)));
    }
}

StrList plan_settings(const VersionPlan *plan, const Constraints *constraints, const char *root,
                      const char *site)
{
    StrList settings = {0};
    if (constraints->system == TARGET_WINDOWS)
        add_dll_folders(&settings, plan, constraints, root, site);
    else
        add_of_framework(&settings, plan, constraints, root, site);
    FOR_EACH (const Choice, choice, plan->frameworks) {
        FOR_ROWS (ReleaseCaveat, caveat, choice->descriptor->caveats)
            if (caveat->setting && caveat_applies(caveat, choice, constraints))
                strlist_add(&settings, caveat->setting);
    }
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        add_of_package(&settings, choice, constraints, site);
        if (plan->toolkit_root && package_run_time_tool(choice, "nvcc"))
            strlist_add_once(&settings, str_format("CUDA_HOME=%s", plan->toolkit_root));
    }
    return settings;
}

/* A path that starts with a variable, such as $CONDA_PREFIX, is one of this file's own. */
static const char *value_to_paste(const char *value)
{
    return str_contains(value, "$VIRTUAL_ENV/") || str_contains(value, "$CONDA_PREFIX/")
               ? str_format("\"%s\"", value)
               : quote_posix(value);
}

static const char *line_for_powershell(const char *name, StrList values)
{
    const char *value = str_join(values, ";");
    if (str_starts(value, "$env:"))
        value = str_format("\"%s\"", value);
    else if (str_eq(quote_powershell(value), value))
        value = str_format("'%s'", value);
    else
        value = quote_powershell(value);
    return str_format(str_eq(name, "PATH") ? "$env:%s = %s + \";$env:PATH\"" : "$env:%s = %s", name,
                      value);
}

StrList settings_to_paste(TargetSystem system, StrList settings)
{
    StrList names = {0};
    FOR_EACH (const char *, setting, settings)
        strlist_add_once(&names, str_until(*setting, "="));
    StrList lines = {0};
    FOR_EACH (const char *, name, names) {
        StrList values = {0};
        FOR_EACH (const char *, setting, settings)
            if (str_starts(*setting, str_format("%s=", *name)))
                strlist_add(&values, str_behind(*setting, "="));
        if (system == TARGET_WINDOWS) {
            strlist_add(&lines, line_for_powershell(*name, values));
            continue;
        }
        const char *separator = list_variable_separator(*name);
        const char *value = value_to_paste(str_join(values, str_or(separator, "")));
        strlist_add(&lines, separator ? str_format("export %s=%s\"${%s:+%s$%s}\"", *name, value,
                                                   *name, separator, *name)
                                      : str_format("export %s=%s", *name, value));
        if (str_eq(*name, "CUDA_HOME"))
            strlist_add(&lines, "export PATH=\"$CUDA_HOME/bin:$PATH\"");
    }
    return lines;
}
