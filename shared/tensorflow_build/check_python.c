#include "shared/checks/checks.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/checks/software/package_advice.h"
#include "shared/tensorflow_build/obstacle.h"
#include "shared/tensorflow_build/releases.h"

static StrList pins_of(const Checkout *checkout)
{
    return checkout->pins.count > 0 ? checkout->pins : tensorflow_wheel_pins(checkout->version);
}

static const char *pin_on(const Checkout *checkout, const char *package)
{
    StrList pins = pins_of(checkout);
    FOR_EACH (const char *, pin, pins)
        if (str_eq(requirement_parse(*pin).name, package))
            return *pin;
    return package;
}

/* Returns a pin of the wheel that this Python cannot install, or NULL. */
static const char *unmet_pin(const Checkout *checkout, const char *python)
{
    StrList pins = pins_of(checkout);
    FOR_EACH (const char *, pin, pins)
        if (newest_python_for(*pin) && !version_is_between(python, NULL, newest_python_for(*pin)))
            return *pin;
    return NULL;
}

/* None where Bazel brings a Python of its own. */
static StrList packages_needed(const Checkout *checkout)
{
    return checkout->locked_pythons.count > 0 ? (StrList){0}
                                              : tensorflow_build_packages(checkout->version);
}

static bool is_supported(const Checkout *checkout, const char *python)
{
    const FrameworkBuild *tested =
        framework_build(descriptor_named("tensorflow"), checkout->version, NULL);
    if (checkout->locked_pythons.count > 0)
        return strlist_has(checkout->locked_pythons, python);
    return !tested || version_is_between(python, tested->first_python, tested->last_python);
}

const char *python_for_new_environment(const Subject *subject)
{
    const Checkout *checkout = &subject->distro->build.checkout;
    const PythonFacts *python = &subject->distro->python;
    const char *present = python->environment.python_version;
    bool suits = !str_empty(python->python) && is_supported(checkout, present) &&
                 !unmet_pin(checkout, present);
    /* The system's own Python takes packages only from root. */
    if (suits && (python->environment.kind != ENV_SYSTEM || packages_needed(checkout).count == 0))
        return NULL;
    if (suits)
        return present;
    long long oldest = version_part(OLDEST_PYTHON_TO_BUILD_WITH, 1);
    for (long long minor = version_part(NEWEST_PYTHON_TO_BUILD_WITH, 1); minor > oldest; minor--) {
        const char *version = str_format("3.%lld", minor);
        if (is_supported(checkout, version) && !unmet_pin(checkout, version))
            return version;
    }
    return OLDEST_PYTHON_TO_BUILD_WITH;
}

const char *folder_for_new_environment(const Subject *subject)
{
    return str_format("~/venvs/tensorflow-%s",
                      version_major_minor(subject->distro->build.checkout.version));
}

static void judge_version(const Subject *subject, Finding *finding)
{
    const Checkout *checkout = &subject->distro->build.checkout;
    const PythonFacts *python = &subject->distro->python;
    const char *version = python->environment.python_version;
    const char *pin = unmet_pin(checkout, version);
    if (str_empty(python->python))
        obstacle(finding, STATUS_FAIL, "%s", TR("There is no Python on PATH."));
    else if (pin && checkout->pins.count == 0 &&
             tensorflow_wheel_pins_are_unconfirmed(checkout->version))
        obstacle(finding, STATUS_WARN,
                 TR("The finished wheel is reported to need %s, which is made for Python up to %s, "
                    "and not for %s."),
                 pin, newest_python_for(pin), version);
    else if (pin)
        obstacle(finding, STATUS_FAIL,
                 TR("The finished wheel could not be installed on Python %s: it needs %s, which "
                    "is made for Python up to %s."),
                 version, pin, newest_python_for(pin));
    else if (!is_supported(checkout, version) && checkout->locked_pythons.count > 0)
        obstacle(finding, STATUS_FAIL, TR("This checkout builds for Python %s, and not for %s."),
                 str_join(checkout->locked_pythons, ", "), version);
    else if (!is_supported(checkout, version))
        obstacle(finding, STATUS_WARN, TR("TensorFlow %s was not tested with Python %s."),
                 checkout->version, version);
}

/* Returns what pip should install into the present environment. */
static StrList judge_packages(const BuildFacts *build, Finding *finding)
{
    StrList needed = packages_needed(&build->checkout);
    StrList lacking = {0};
    StrList words = {0};
    FOR_EACH (const char *, name, needed) {
        const Package *package = package_find(build->packages, package_name_normalised(*name));
        const char *pin = pin_on(&build->checkout, *name);
        bool fits =
            package && version_satisfies(package->version, requirement_parse(pin).specifier);
        if (!package)
            strlist_add(&lacking, *name);
        else if (!fits)
            obstacle(finding, STATUS_WARN,
                     TR("The wheel needs %s, and would be compiled against %s."), pin,
                     package->version);
        if (!fits)
            strlist_add(&words, pin);
    }
    if (strlist_has(build->lacking_tools, "patchelf")) {
        strlist_add(&lacking, "patchelf");
        strlist_add(&words, "patchelf");
    }
    if (lacking.count > 0)
        obstacle(finding, STATUS_FAIL,
                 TR("The build would stop late, for lack of these Python packages: %s."),
                 str_join(lacking, ", "));
    return words;
}

static void advise_new_environment(const Subject *subject, Finding *finding, const char *version)
{
    const BuildFacts *build = &subject->distro->build;
    const char *folder = folder_for_new_environment(subject);
    StrList words = packages_needed(&build->checkout);
    FOR_EACH (const char *, word, words)
        *word = pin_on(&build->checkout, *word);
    if (build->checkout.uses_patchelf)
        strlist_add(&words, "patchelf");
    advise(finding, TR("Make an environment with Python %s, and name it with --env."), version);
    PackageTarget target = {.root = folder,
                            .python = str_format("%s/bin/python", folder),
                            .sources = subject->distro->python.sources};
    StrList making = {0};
    if (!str_empty(build->uv) && version_compare(version, LIKELY_OLDEST_PYTHON_OF_UV) >= 0) {
        making = uv_venv_command(&(PackageTarget){.root = folder, .uv = build->uv}, version, false);
    } else {
        target.conda = advise_getting_conda(subject, finding);
        making = conda_command(&target, "create", STRLIST(str_format("python=%s", version), "pip"),
                               (StrList){0});
    }
    Action action = {.kind = ACTION_MAKE_ENVIRONMENT, .making = {0}};
    *LIST_ADD(action.making) = making;
    Recipe recipe = recipe_of_requirements(words);
    if (words.count > 0)
        *LIST_ADD(action.making) = pip_commands(&target, &recipe).items[0];
    advise_action(finding, action);
}

void check_build_python(const Subject *subject, Finding *finding)
{
    const BuildFacts *build = &subject->distro->build;
    const PythonFacts *python = &subject->distro->python;
    const char *version = python->environment.python_version;
    const char *other = python_for_new_environment(subject);
    judge_version(subject, finding);
    StrList words = judge_packages(build, finding);
    bool lacks_headers =
        build->python_headers == SEEN_NO && packages_needed(&build->checkout).count > 0;
    if (lacks_headers)
        obstacle(finding, STATUS_FAIL, TR("Python.h of Python %s is not installed."), version);
    if (!is_problem(finding->status)) {
        pass(finding, TR("Python %s (%s) has what the build needs."), version, python->python);
    } else if (other || python->environment.kind == ENV_SYSTEM ||
               (lacks_headers &&
                (!build->has_apt || subject->distro->platform == PLATFORM_LINUX))) {
        advise_new_environment(subject, finding, str_or(other, version));
    } else {
        advise(finding, "%s", TR("Install what is lacking."));
        if (lacks_headers)
            advise_getting_tools(subject, finding, str_format("python%s-dev", version), "");
        Recipe recipe = recipe_of_requirements(words);
        if (words.count > 0)
            advise_packages(subject, finding, &recipe);
    }
}
