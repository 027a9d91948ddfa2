#include "shared/plan/package_recipe.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/plan/bundled.h"
#include "shared/plan/nvidia_wheels.h"

/* The first release after all that is of this one: 1.27 for 1.26. */
static const char *release_after(const char *version)
{
    int last = version_length(version) - 1;
    StrList parts = {0};
    for (int i = 0; i <= last; i++)
        strlist_add(&parts, str_format("%lld", version_part(version, i) + (i == last)));
    return str_join(parts, ".");
}

static const char *specifier_of(const PackageChoice *choice)
{
    if (choice->first && str_eq(choice->first, choice->last))
        return str_format(choice->is_kept && version_length(choice->first) >= 3 ? "==%s" : "==%s.*",
                          choice->first);
    StrList clauses = {0};
    if (choice->first)
        strlist_add(&clauses, str_format(">=%s", choice->first));
    if (choice->last)
        strlist_add(&clauses, str_format("<%s", release_after(choice->last)));
    return str_join(clauses, ",");
}

const char *package_requirement(const PackageChoice *choice)
{
    const char *extra = choice->build->extra;
    return str_format("%s%s%s", package_distribution(choice),
                      extra ? str_format("[%s]", with_cuda_major(extra, choice->cuda)) : "",
                      specifier_of(choice));
}

static PlanItem item_of(const PackageChoice *choice)
{
    PlanItem item = {choice->known->name, choice->known->title, TR("newest"),
                     str_or(specifier_of(choice), "*")};
    if (choice->first && str_eq(choice->first, choice->last))
        item.version = item.specifier = choice->first;
    else if (choice->first && choice->last)
        item.version = str_format(TR("%s to %s"), choice->first, choice->last);
    else if (choice->first)
        item.version = str_format(TR("%s or later"), choice->first);
    else if (choice->last)
        item.version = str_format(TR("up to %s"), choice->last);
    return item;
}

PlanItems plan_items(const VersionPlan *plan)
{
    PlanItems items = {0};
    FOR_EACH (const Choice, choice, plan->frameworks) {
        PlanItem *item = LIST_ADD(items);
        *item = (PlanItem){choice->descriptor->name, choice->descriptor->title, choice->version,
                           choice->version};
        if (choice->is_left_to_pip) {
            item->version = str_format(TR("%s or later"), choice->version);
            item->specifier = str_format(">=%s", choice->version);
        }
    }
    FOR_EACH (const PackageChoice, choice, plan->packages)
        *LIST_ADD(items) = item_of(choice);
    return items;
}

StrList package_libraries(const PackageChoice *choice)
{
    StrList libraries = strlist_of(choice->build->libraries);
    if (choice->build->cudnn)
        strlist_add(&libraries, str_format("libcudnn.so.%s", choice->build->cudnn));
    return libraries;
}

/* The three rounds of one recipe. */
typedef struct {
    Recipe *recipe;
    const VersionPlan *plan;
    const Constraints *constraints;
    StrList plain;          /* Whatever PyPI has as it is needed. */
    LIST(PipInstall) apart; /* One particular build each, without its dependencies. */
    StrList completing;     /* Those again, for their dependencies. */
} Rounds;

static void add_libraries(Rounds *rounds, const PackageChoice *choice)
{
    if (bundled_dll_folder(rounds->plan, rounds->constraints, choice->cuda, choice->build->cudnn))
        return;
    StrList libraries = package_libraries(choice);
    FOR_EACH (const char *, library, libraries)
        if (nvidia_wheel_of(*library, choice->cuda))
            strlist_add_once(&rounds->plain, nvidia_wheel_of(*library, choice->cuda));
    const char *too_new = choice->build->cudnn
                              ? first_cudnn_without(str_format("%s.0", choice->build->cudnn),
                                                    rounds->constraints->oldest_sm)
                              : NULL;
    if (too_new)
        strlist_add_once(&rounds->plain,
                         str_format("%s<%s", nvidia_wheel_of("cudnn", choice->cuda), too_new));
}

/* Whether it has the files of the chosen distribution under another name. */
static bool is_twin(const Package *package, const PackageChoice *choice)
{
    if (package->from_conda || known_package_of(package->name) != choice->known ||
        str_eq(package->name, package_distribution(choice)))
        return false;
    if (!patterns_match(choice->known->parts, package->name))
        return true;
    const char *major = str_behind(package->name, "-cu");
    return version_is_valid(major) && !version_agrees(major, choice->cuda, 1);
}

static StrList installed_twins(const PythonFacts *python, const PackageChoice *choice)
{
    StrList twins = {0};
    for (size_t i = 0; python && i < python->packages.count; i++) {
        const Package *package = &python->packages.items[i];
        if (is_twin(package, choice) && package_is_of_environment(python, package->site))
            strlist_add_once(&twins, package->name);
    }
    return twins;
}

static bool drags_in_cpu_build(const VersionPlan *plan, const KnownPackage *known)
{
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (!choice->is_kept && str_eq(choice->known->requires_cpu_build_of, known->name))
            return true;
    return false;
}

static const char *families_of(const Constraints *constraints)
{
    StrList families = {0};
    strlist_add(&families, str_format("%d", constraints->oldest_sm / 10 * 10));
    strlist_add_once(&families, str_format("%d", constraints->newest_sm / 10 * 10));
    return str_join(families, ";");
}

/* The folder's name has all that the wheel depends on and that its own name does not tell. */
const Compilation *compilation_of(const VersionPlan *plan, const PackageChoice *choice,
                                  const Constraints *constraints)
{
    const Choice *base = plan_choice_of(plan, known_base(choice->known));
    StrList parts = STRLIST(choice->known->name, build_label(plan->toolkit));
    if (base)
        strlist_add(&parts,
                    str_format("%s%s", base->descriptor->name, version_major_minor(base->version)));
    if (constraints->oldest_sm > 0) {
        strlist_add(&parts, str_format("sm%d", constraints->oldest_sm));
        strlist_add_once(&parts, str_format("sm%d", constraints->newest_sm));
    }
    Compilation *compilation = mem_alloc(sizeof *compilation);
    *compilation =
        (Compilation){.toolkit = plan->toolkit,
                      .folder = str_format("%s/" COMPILED_WHEELS "/%s",
                                           str_or(constraints->home, "~"), str_join(parts, "-")),
                      .is_isolated = choice->build->build_requirements.count == 0};
    FOR_EACH (const char *const, variable, choice->build->build_variables)
        if (constraints->oldest_sm > 0 || !str_contains(*variable, "{families}"))
            strlist_add(&compilation->variables,
                        str_replace(*variable, "{families}", families_of(constraints)));
    return compilation;
}

/* An address with a release in it has that one alone, so the choice is cut down to it. */
static const char *index_of(PackageChoice *choice, const Package *installed)
{
    const char *index = str_replace(choice->build->index, "{label}", build_label(choice->cuda));
    if (!str_contains(index, "{version}"))
        return index;
    const char *release = choice->last;
    if (installed && package_choice_takes(choice, installed->version))
        release = installed->version;
    choice->first = choice->last = str_format("%lld.%lld.%lld", version_part(release, 0),
                                              version_part(release, 1), version_part(release, 2));
    return str_replace(index, "{version}", choice->first);
}

static void add_package(Rounds *rounds, PackageChoice choice)
{
    const KnownBuild *build = choice.build;
    const PythonFacts *python = rounds->constraints->installed;
    const Package *installed = package_installed(python, choice.known);
    StrList twins = installed_twins(python, &choice);
    PipInstall install = {.skips_dependencies = true, .reinstalls = installed || twins.count > 0};
    if (drags_in_cpu_build(rounds->plan, choice.known)) {
        install.displaces = STRLIST(choice.known->cpu_distribution);
        /* It steps aside until the other has come and gone. */
        if (installed)
            strlist_add(&twins, installed->name);
    }
    if (build->index && !choice.is_kept) {
        install.index = index_of(&choice, installed);
        install.only_wheels = install.has_one_build = true;
    } else if (build->is_compiled && !choice.is_kept) {
        install.compilation = compilation_of(rounds->plan, &choice, rounds->constraints);
        install.reinstalls = install.is_late = true;
        strlist_add_once(&rounds->plain, "pip");
        FOR_EACH (const char *const, requirement, build->build_requirements)
            strlist_add_once(&rounds->plain, *requirement);
    }
    /* pip would keep any build of a release that fits. */
    bool has_other_build = installed && str_contains(installed->version, "+");
    if (!install.index && !install.compilation && !has_other_build &&
        twins.count + install.displaces.count == 0) {
        strlist_add(&rounds->plain, package_requirement(&choice));
        return;
    }
    FOR_EACH (const char *, twin, twins)
        strlist_add_once(&rounds->recipe->removals, *twin);
    install.requirements =
        STRLIST(str_format("%s%s", package_distribution(&choice), specifier_of(&choice)));
    if (build->index_has_dependencies)
        install.skips_dependencies = install.only_wheels = false;
    else if (!choice.is_kept)
        strlist_add(&rounds->completing, package_requirement(&choice));
    *LIST_ADD(rounds->apart) = install;
}

/* An installed build for the GPU must outlast a CPU build that another package requires. */
static void protect_installed(Rounds *rounds)
{
    static const KnownBuild as_it_is;
    FOR_ROWS (KnownPackage, known, known_packages) {
        const Package *installed = package_installed(rounds->constraints->installed, known);
        bool is_planned = false;
        FOR_EACH (const PackageChoice, choice, rounds->plan->packages)
            is_planned |= choice->known == known && !choice->is_kept;
        if (installed && !installed->from_conda && !is_planned &&
            drags_in_cpu_build(rounds->plan, known))
            add_package(rounds, (PackageChoice){.known = known,
                                                .build = &as_it_is,
                                                .first = installed->version,
                                                .last = installed->version,
                                                .is_kept = true});
    }
}

static void add_round(Recipe *recipe, StrList requirements, StrList holds)
{
    if (requirements.count == 0)
        return;
    strlist_extend(&requirements, holds);
    *LIST_ADD(recipe->pip_installs) = (PipInstall){.requirements = requirements, .is_late = true};
}

void recipe_add_packages(Recipe *recipe, const VersionPlan *plan, StrList holds,
                         const Constraints *constraints)
{
    Rounds rounds = {.recipe = recipe, .plan = plan, .constraints = constraints};
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        if (choice->is_kept || choice->build->comes_with_torch)
            continue;
        add_package(&rounds, *choice);
        add_libraries(&rounds, choice);
        if (package_run_time_tool(choice, "ninja"))
            strlist_add_once(&rounds.plain, "ninja");
    }
    protect_installed(&rounds);
    add_round(recipe, rounds.plain, holds);
    FOR_EACH (PipInstall, install, rounds.apart) {
        if (!install->skips_dependencies && holds.count > 0) {
            strlist_extend(&install->requirements, holds);
            install->is_late = true;
        }
        *LIST_ADD(recipe->pip_installs) = *install;
    }
    add_round(recipe, rounds.completing, holds);
}

StrList plan_item_titles(const VersionPlan *plan)
{
    StrList titles = {0};
    PlanItems items = plan_items(plan);
    FOR_EACH (const PlanItem, item, items)
        strlist_add(&titles, str_eq(item->specifier, "*")
                                 ? item->title
                                 : str_format("%s %s", item->title, item->version));
    return titles;
}
