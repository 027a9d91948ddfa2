#include "shared/install/lost_libraries.h"

#include "shared/os/files.h"
#include "shared/python/installed.h"

static StrList names_not_found(const PythonFacts *python)
{
    StrList names = {0};
    FOR_EACH (const ScannedPackage, package, python->scanned)
        FOR_EACH (const Library, library, package->code.libraries)
            if (!library_winner(library) && !library->is_optional)
                strlist_add_once(&names, path_name(library->name));
    return names;
}

static bool has_lost(const Installed *installed, const InstalledPackage *package, StrList names)
{
    FOR_EACH (const char *, file, package->files)
        if (strlist_has_nocase(names, path_name(*file)) &&
            !file_exists(path_join(installed->root, *file)))
            return true;
    return false;
}

/* Returns whether it is a published build that the plan keeps, and gives its index if it has one.
 */
static bool is_kept_framework(const PythonFacts *python, const VersionPlan *plan,
                              const InstalledPackage *package, const char **index)
{
    VersionPlan published;
    FOR_EACH (const Choice, choice, plan->frameworks) {
        const GpuPackage *descriptor = choice->descriptor;
        if (!texts_have(descriptor->distributions, package->name) ||
            !choice_is_installed(python, choice) ||
            !plan_of_installed(python, descriptor, &published))
            continue;
        const char *label = str_behind(package->version, "+");
        *index = label && descriptor->index ? str_format(TORCH_INDEX "%s", label) : NULL;
        return true;
    }
    return false;
}

void recipe_regain_lost_libraries(Recipe *recipe, const PythonFacts *python,
                                  const VersionPlan *plan)
{
    StrList names = names_not_found(python);
    if (names.count == 0)
        return;
    Installed installed = installed_read(python->environment.root);
    Recipe whole = {0};
    FOR_EACH (const InstalledPackage, package, installed.packages) {
        const char *index = NULL;
        if (package->from_conda || strlist_has(recipe->removals, package->name) ||
            !(str_starts(package->name, "nvidia-") ||
              is_kept_framework(python, plan, package, &index)) ||
            !has_lost(&installed, package, names))
            continue;
        *LIST_ADD(whole.pip_installs) = (PipInstall){
            .requirements = STRLIST(str_format("%s==%s", package->name, package->version)),
            .index = index,
            .has_one_build = index != NULL,
            .skips_dependencies = true,
            .reinstalls = true};
    }
    FOR_EACH (const PipInstall, install, recipe->pip_installs)
        *LIST_ADD(whole.pip_installs) = *install;
    recipe->pip_installs = whole.pip_installs;
}
