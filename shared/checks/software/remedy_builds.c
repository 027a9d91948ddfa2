/* Remedies that replace the package or the file itself. */
#include "shared/checks/software/remedies.h"

#include "shared/checks/software/described.h"
#include "shared/checks/software/package_advice.h"

const PythonFacts *judged_python(const Judging *judging)
{
    return &judging->subject->distro->python;
}

bool judged_is_from_conda(const Judging *judging)
{
    return judging->framework
               ? python_framework(judged_python(judging), judging->framework)->from_conda
               : judging->package && judging->package->from_conda;
}

/* Without --yes, so that conda shows what it would change. */
void advise_conda(const Judging *judging, StrList packages)
{
    PackageTarget target = package_target_of(judged_python(judging));
    target.conda = "conda";
    StrList all = conda_command(&target, "install", packages, (StrList){0});
    StrList words = {0};
    FOR_EACH (const char *, word, all)
        if (!str_eq(*word, "--yes"))
            strlist_add(&words, *word);
    advise_program(judging->finding, words);
}

/* conda chooses by the CUDA, and knows nothing of the GPU. */
static void advise_other_conda_build(const Judging *judging)
{
    /* conda has one name for the CPU and the GPU build. */
    const KnownPackage *known = known_package_of(judging->package->name);
    const char *name = str_or(known ? known->cpu_distribution : NULL, judging->package->name);
    Constraints constraints = subject_constraints(judging->subject);
    if (!str_empty(judging->code.cuda) && cuda_is_beyond_driver(&constraints, judging->code.cuda)) {
        advise(judging->finding, "%s", TR("Let conda choose a build that suits the driver."));
        advise_conda(judging,
                     STRLIST(name, str_format("cuda-version<=%s", constraints.driver_cuda)));
        return;
    }
    if (known && known->builds->source) {
        advise(judging->finding, "%s",
               TR("pip may have a build that suits. Give it a new environment."));
        propose(judging->finding,
                action_install(known->name,
                               new_environment_beside(&judged_python(judging)->environment)));
        return;
    }
    advise(judging->finding, "%s",
           TR("Take another of conda's builds, or compile it here. This lists them:"));
    advise_program(judging->finding, STRLIST("conda", "search", name));
}

static const char *same_release(const ScannedPackage *package)
{
    return str_format("%s==%s", package->name, str_until(package->version, "+"));
}

Recipe recipe_reinstalling(StrList words)
{
    Recipe recipe = recipe_of_requirements(words);
    recipe.pip_installs.items[0].reinstalls = true;
    recipe.pip_installs.items[0].skips_dependencies = true;
    return recipe;
}

/* `fix` does not do this: the index may hold a stranger's package of that name. */
void advise_compiling(const Judging *judging)
{
    const ScannedPackage *package = judging->package;
    if (!package) {
        Constraints constraints = subject_constraints(judging->subject);
        advise(judging->finding, "%s",
               TR("Get a build that suits this machine from where it came, or compile it here."));
        if (constraints.newest_sm > 0)
            advise(judging->finding, TR("For CMake, the GPU is -DCMAKE_CUDA_ARCHITECTURES=%d."),
                   constraints.newest_sm);
    } else if (package->from_conda) {
        advise_other_conda_build(judging);
    } else {
        advise(judging->finding, "%s",
               TR("Get a build that suits this environment from where it came, or compile it here. "
                  "If it came from pip's index:"));
        Recipe recipe =
            recipe_reinstalling(STRLIST("--no-cache-dir", "--no-build-isolation", "--no-binary",
                                        package->name, same_release(package)));
        advise_packages(judging->subject, judging->finding, &recipe);
    }
}

static bool mends_by_descriptor(const Judging *judging, bool advises)
{
    const ScannedPackage *package = judging->package;
    if (judging->framework) {
        if (advises)
            advise_other_build(judging->subject, judging->finding, judging->framework);
        return true;
    }
    if (!package || package->from_conda || !known_package_of(package->name))
        return false;
    mend_by_build(
        judging->subject, judging->finding, advises,
        &(Package){.name = package->name, .version = package->version, .site = package->site});
    return true;
}

void mend_by_other_build(const Judging *judging, bool advises)
{
    if (!mends_by_descriptor(judging, advises) && advises)
        advise_compiling(judging);
}

void mend_by_reinstalling(const Judging *judging, bool advises)
{
    const ScannedPackage *package = judging->package;
    if (!package) {
        if (advises)
            advise(judging->finding, "%s", TR("Install it again."));
        if (advises && judging->framework)
            advise_build_elsewhere(judging->subject, judging->finding, judging->framework);
    } else if (!mends_by_descriptor(judging, advises) && advises) {
        advise(judging->finding, "%s", TR("Install it again."));
        Recipe recipe = recipe_reinstalling(STRLIST(same_release(package)));
        if (package->from_conda)
            advise_conda(judging, STRLIST("--force-reinstall", package->name));
        else
            advise_packages(judging->subject, judging->finding, &recipe);
    }
}
