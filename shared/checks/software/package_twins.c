/* Packages that overwrite each other's files. */
#include "shared/checks/software/package_records.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"

#include <string.h>

static bool is_cpu_twin(const Package *package)
{
    const KnownPackage *known = known_package_of(package->name);
    return str_ends(package->name, "-cpu") ||
           (known && str_eq(known->cpu_distribution, package->name));
}

/* Gives "12" for cudf-cu12 and for cupy-cuda12x, or NULL. */
static const char *cuda_in_name(const char *name)
{
    enum { DIGITS_OF_MAJOR = 2 };
    const char *last = strrchr(name, '-');
    const char *digits = str_or(str_after(last, "-cuda"), str_after(last, "-cu"));
    return version_is_valid(digits) ? str_format("%.*s", DIGITS_OF_MAJOR, digits) : NULL;
}

static bool framework_requires(const PythonFacts *python, const char *name)
{
    FOR_EACH (const Package, package, python->packages) {
        if (!descriptor_of_package(package->name))
            continue;
        FOR_EACH (const char *, text, package->requirements) {
            Requirement pin = requirement_parse(*text);
            if (str_eq(pin.name, name) &&
                marker_holds(pin.marker, python->environment.python_version))
                return true;
        }
    }
    return false;
}

static int merit_of(const Subject *subject, const Twins *twins, const Package *package)
{
    Constraints constraints = subject_constraints(subject);
    const char *cuda = cuda_in_name(package->name);
    const bool merits_by_weight[] = {framework_requires(&subject->distro->python, package->name),
                                     !is_cpu_twin(package),
                                     !cuda || !cuda_is_beyond_driver(&constraints, cuda),
                                     cuda &&
                                         version_agrees(cuda, torch_of(subject->distro)->cuda, 1),
                                     cuda || str_contains(package->name, "-gpu"),
                                     strlist_has(twins->intact, package->name)};
    int merit = 0;
    for (size_t i = 0; i < COUNT_OF(merits_by_weight); i++)
        merit = 2 * merit + merits_by_weight[i];
    return merit;
}

static const Package *twin_to_keep(const Subject *subject, const Twins *twins)
{
    const Package *best = &twins->packages.items[0];
    FOR_EACH (const Package, package, twins->packages)
        if (merit_of(subject, twins, package) > merit_of(subject, twins, best))
            best = package;
    return best;
}

static bool has_framework(const PythonFacts *python)
{
    FOR_EACH (const Framework, framework, python->frameworks)
        if (framework->installed == SEEN_YES)
            return true;
    return false;
}

static Recipe reinstall_of(const Package *package)
{
    Recipe recipe =
        recipe_of_requirements(STRLIST(str_format("%s==%s", package->name, package->version)));
    recipe.pip_installs.items[0].skips_dependencies = true;
    return recipe;
}

static bool is_on_pypi(const Package *package)
{
    const KnownPackage *known = known_package_of(package->name);
    if (known)
        FOR_ROWS (KnownBuild, build, known->builds)
            if (build->index && version_is_between(package->version, build->first, build->last))
                return false;
    return !str_contains(package->version, "+");
}

/* pip removes a shared file with either package, so the one that stays is installed again. */
static void mend_twins(const Subject *subject, Finding *finding, bool advises, const Twins *twins,
                       const Package *kept)
{
    Recipe recipe = reinstall_of(kept);
    bool is_of_pip = package_is_of_environment(&subject->distro->python, kept->site);
    FOR_EACH (const Package, package, twins->packages) {
        strlist_add(&recipe.removals, package->name);
        is_of_pip &= !package->from_conda;
    }
    if (advises)
        advise(finding, TR("Remove them all, then install %s alone."), kept->name);
    if (is_of_pip && is_on_pypi(kept))
        mend_by_packages(subject, finding, advises, recipe);
    else if (is_of_pip)
        mend_by_build(subject, finding, advises, kept);
}

/* Wheels of an earlier CUDA are often left behind, and other packages may need their other files.
 */
static void judge_nvidia_twins(const Subject *subject, Finding *finding, const Twins *twins,
                               const Package *kept, const char *summary)
{
    const PythonFacts *python = &subject->distro->python;
    if (str_starts(kept->name, "nvidia-cudnn-") && has_framework(python))
        return;
    if (strlist_has(twins->intact, kept->name)) {
        note(finding, TR("%s The files are those of %s, which is right."), summary, kept->name);
        return;
    }
    bool advises = warn(finding, "%s", summary);
    if (advises)
        advise(finding, TR("Install %s again, so that the files are its own."), kept->name);
    Recipe recipe = reinstall_of(kept);
    recipe.pip_installs.items[0].reinstalls = true;
    if (!kept->from_conda && package_is_of_environment(python, kept->site))
        mend_by_packages(subject, finding, advises, recipe);
}

void judge_twins(const Subject *subject, Finding *finding, const Twins *twins)
{
    if (twins->packages.count < 2)
        return;
    const Package *kept = twin_to_keep(subject, twins);
    StrList others = {0};
    bool has_cpu_twin = false;
    FOR_EACH (const Package, package, twins->packages) {
        if (package != kept)
            strlist_add(&others, record_text(package));
        has_cpu_twin |= is_cpu_twin(package);
    }
    bool is_overwritten = strlist_has(twins->overwritten, kept->name);
    const char *summary =
        is_overwritten
            ? str_format(TR("%s has overwritten the files of %s."), str_join(others, ", "),
                         record_text(kept))
            : str_format(TR("%s and %s are both installed, and overwrite each other's files."),
                         record_text(kept), str_join(others, ", "));
    if (!str_empty(twins->file))
        note(finding, TR("%s and %s both list %s."), kept->name, str_join(others, ", "),
             twins->file);
    if (str_starts(kept->name, "nvidia-")) {
        judge_nvidia_twins(subject, finding, twins, kept, summary);
        return;
    }
    Status rating = STATUS_WARN;
    if (has_cpu_twin && !strlist_has(twins->intact, kept->name))
        rating = is_overwritten ? STATUS_FAIL : STATUS_SKIP;
    rate(finding, record_text(kept), rating);
    bool advises = flag(finding, rating == STATUS_FAIL ? STATUS_FAIL : STATUS_WARN, summary);
    mend_twins(subject, finding, advises, twins, kept);
}
