/* A framework against the packages beside it: pins, and leftovers of other versions. */
#include "shared/checks/software/package_advice.h"

#include "shared/base/index.h"
#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/os/files.h"

/* The framework stays as it is, since another release of it may have no code for this GPU. */
static void match_to_framework(const Subject *subject, Finding *finding,
                               const GpuPackage *descriptor, bool advises)
{
    bool has_recipe = offer_to_complete(subject, finding, descriptor, advises);
    if (advises)
        advise(finding,
               has_recipe ? TR("Install the build that goes with %s.")
                          : TR("Install the build that goes with %s, from where that came."),
               framework_text(subject, descriptor));
}

static void flag_pin(const Subject *subject, Finding *finding, const GpuPackage *descriptor,
                     Status status, const char *owner, Requirement pin)
{
    const PythonFacts *python = &subject->distro->python;
    const Package *found = package_find(python->packages, pin.name);
    const char *wanted = str_format("%s%s", pin.name, pin.specifier);
    bool advises = flag(
        finding, status,
        found ? str_format(TR("%s needs %s, but %s is installed."), owner, wanted, found->version)
              : str_format(TR("%s needs %s, which is not installed."), owner, wanted));
    if (package_belongs_to(pin.name, descriptor)) {
        match_to_framework(subject, finding, descriptor, advises);
        return;
    }
    Recipe recipe = recipe_of_requirements(STRLIST(wanted));
    if (!found || package_is_of_environment(python, found->site))
        offer_packages(subject, finding, recipe);
    if (!advises)
        return;
    advise(finding, "%s", TR("Install the version that it takes."));
    advise_packages(subject, finding, &recipe);
}

static void judge_stated_pins(const Subject *subject, Finding *finding,
                              const GpuPackage *descriptor, const Package *package)
{
    FOR_EACH (const char *, text, package->requirements) {
        Requirement pin = requirement_parse(*text);
        const Package *found = package_find(subject->distro->python.packages, pin.name);
        bool is_broken =
            found ? !version_satisfies(found->version, pin.specifier) &&
                        !(found->from_conda && package->from_conda)
                  : texts_have(descriptor->essential_packages, pin.name) && !package->from_conda;
        /* NVIDIA's wheels are judged by their files. */
        if (!is_broken || str_starts(pin.name, "nvidia-") ||
            !marker_holds(pin.marker, subject->distro->python.environment.python_version))
            continue;
        flag_pin(subject, finding, descriptor, STATUS_WARN, record_text(package), pin);
        if (known_package_of(package->name))
            rate(finding, record_text(package), STATUS_WARN);
    }
}

static void judge_hidden_pins(const Subject *subject, Finding *finding,
                              const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    FOR_ROWS (HiddenPin, hidden, descriptor->pins) {
        Requirement pin = requirement_parse(hidden->requirement);
        const Package *found = package_find(python->packages, pin.name);
        /* conda-forge builds against other versions of all but NumPy. */
        if (!hidden->is_precaution &&
            version_is_between(framework->version, hidden->first, hidden->last) && found &&
            !version_satisfies(found->version, pin.specifier) &&
            (!framework->from_conda || (str_eq(pin.name, "numpy") && !found->from_conda)))
            flag_pin(subject, finding, descriptor, hidden->is_fatal ? STATUS_FAIL : STATUS_WARN,
                     framework_text(subject, descriptor), pin);
    }
}

static void advise_clean_install(const Subject *subject, Finding *finding, StrList names)
{
    advise(finding, "%s",
           TR("Uninstall them until pip finds none, then install just the one that you want."));
    /* Which one to keep is the user's choice, and half of the job is no repair. */
    advise_packages(subject, finding, &(Recipe){.removals = names});
}

/* Returns what two packages that write to the same files have in common, or NULL. */
static const char *family_of(const Package *package, const GpuPackage *descriptor)
{
    if (str_starts(package->name, "nvidia-cudnn-") && !str_contains(package->name, "frontend"))
        return "cudnn";
    if (plugin_ending(package->name, descriptor))
        return str_ends(package->name, "-plugin") ? "plugin" : NULL;
    if (!package_belongs_to(package->name, descriptor))
        return NULL;
    return texts_have(descriptor->distributions, package->name) ? descriptor->name : package->name;
}

/* Each package is held against the first of its family in its folder. */
static void judge_doubles(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    Packages packages = subject->distro->python.packages;
    Index firsts = {0};
    FOR_EACH (const Package, second, packages) {
        const char *family = family_of(second, descriptor);
        if (!family)
            continue;
        /* A framework's packages of one version may go together, and cuDNN 8 and 9 can. */
        bool is_cudnn = str_eq(family, "cudnn");
        const char *group = str_format(
            "%s %lld %s", family, is_cudnn ? version_part(second->version, 0) : 0, second->site);
        if (index_find(&firsts, group) == INDEX_NONE)
            index_put(&firsts, group, (size_t)(second - packages.items));
        const Package *first = &packages.items[index_find(&firsts, group)];
        bool clashes =
            is_cudnn || str_eq(family, "plugin") || !str_eq(first->version, second->version);
        if (first == second || !clashes ||
            !warn(finding,
                  TR("%s %s and %s %s are both installed, and overwrite each other's files."),
                  first->name, first->version, second->name, second->version))
            continue;
        StrList names = STRLIST(first->name);
        strlist_add_once(&names, second->name);
        advise_clean_install(subject, finding, names);
    }
}

static void judge_hidden_copy(const Subject *subject, Finding *finding,
                              const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Framework *framework = python_framework(python, descriptor);
    const char *own = python->environment.root;
    if (python->environment.kind != ENV_CONDA || path_relative(own, framework->folder))
        return;
    FOR_EACH (const Package, package, python->packages) {
        if (package_belongs_to(package->name, descriptor) && path_relative(own, package->site) &&
            !str_empty(framework->folder)) {
            if (warn(finding,
                     TR("Python imports %s from %s, in place of the environment's own %s."),
                     framework_text(subject, descriptor), path_parent(framework->folder),
                     package->version))
                advise(finding, "%s",
                       TR("Uninstall that copy, or set PYTHONNOUSERSITE=1 and clear PYTHONPATH."));
            return;
        }
    }
}

static void judge_plugins(const Subject *subject, Finding *finding, const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const Package *host = descriptor->plugins_match
                              ? package_find(python->packages, descriptor->plugins_match)
                              : NULL;
    FOR_EACH (const Package, package, python->packages) {
        if (!host || !plugin_ending(package->name, descriptor) ||
            version_compare(package->version, host->version) == 0)
            continue;
        bool advises = warn(finding, TR("%s %s does not match %s."), package->name,
                            package->version, record_text(host));
        match_to_framework(subject, finding, descriptor, advises);
    }
}

static void note_untested_python(const Subject *subject, Finding *finding,
                                 const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    const char *version = python->environment.python_version;
    const FrameworkBuild *build =
        framework_build(descriptor, python_framework(python, descriptor)->version, NULL);
    if (descriptor->pins_limit_python && build && !str_empty(version) &&
        is_problem(finding->status) &&
        !version_is_between(version, build->first_python, build->last_python))
        note(finding,
             TR("This release supports Python up to %s. On %s, some of the versions that it needs "
                "cannot be installed."),
             build->last_python, version);
}

void judge_framework_packages(const Subject *subject, Finding *finding,
                              const GpuPackage *descriptor)
{
    const PythonFacts *python = &subject->distro->python;
    judge_doubles(subject, finding, descriptor);
    judge_hidden_copy(subject, finding, descriptor);
    judge_hidden_pins(subject, finding, descriptor);
    FOR_EACH (const Package, package, python->packages)
        if (package_belongs_to(package->name, descriptor) &&
            package == package_find(python->packages, package->name))
            judge_stated_pins(subject, finding, descriptor, package);
    judge_plugins(subject, finding, descriptor);
    note_untested_python(subject, finding, descriptor);
    FOR_EACH (const char *, leftover, python->leftovers)
        if (descriptor->leftover_sign &&
            str_contains(path_name(*leftover), descriptor->leftover_sign))
            note(finding,
                 TR("An interrupted pip left %s behind. It is harmless, and can be deleted."),
                 *leftover);
}
