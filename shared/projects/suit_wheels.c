#include "shared/projects/suit.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/install/builder.h"
#include "shared/install/target.h"
#include "shared/plan/package_choices.h"
#include "shared/projects/ask.h"

#include <string.h>

/* 2.8.0 of 2.8.0+cu128, and 2.15.0 of 2.15.0.post1. */
static const char *numbers_of(const char *version)
{
    size_t length = strspn(version, "0123456789.");
    return mem_copy(version, length - (length > 0 && version[length - 1] == '.'));
}

/* A project that names the distribution for the CPU means it. */
static const ResolvedPackage *framework_in(const Resolution *resolution,
                                           const GpuPackage *descriptor)
{
    FOR_EACH (const char *const, name, descriptor->distributions) {
        const ResolvedPackage *package = resolved_by_pip(resolution, *name);
        if (package && !str_ends(*name, "-cpu"))
            return package;
    }
    return NULL;
}

/* The CUDA that the project's own choice of packages fixes for it, or NULL. */
static const char *cuda_given(const Resolution *resolution, const GpuPackage *descriptor)
{
    const char *label = str_behind(framework_in(resolution, descriptor)->version, "+");
    if (label)
        return cuda_of_build_label(label);
    FOR_EACH (const ResolvedPackage, package, resolution->packages) {
        const char *ending = plugin_ending(package->name, descriptor);
        if (version_is_valid(str_or(ending, "")))
            return str_until(ending, "-");
    }
    return descriptor->pins_libraries ? resolved_runtime(resolution) : NULL;
}

static bool has_wish_for(const Wishes *wishes, const GpuPackage *descriptor)
{
    FOR_EACH (const Wish, wish, wishes->frameworks)
        if (wish->descriptor == descriptor)
            return true;
    return false;
}

/* Not one whose name fixes its CUDA, as cupy-cuda12x: the project has chosen, and verify judges. */
static const KnownPackage *known_to_planner(const ResolvedPackage *package)
{
    const KnownPackage *known = package->is_of_conda ? NULL : known_package_of(package->name);
    if (!known || !texts_have(known->distributions, package->name) ||
        !version_is_valid(package->version))
        return NULL;
    FOR_ROWS (KnownBuild, build, known->builds)
        if (known_build_is_wished(build, numbers_of(package->version)))
            return build->distribution || build->chooses_torch ? NULL : known;
    return NULL;
}

Wishes suit_wishes(const Resolution *resolution)
{
    Wishes wishes = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const ResolvedPackage *package = framework_in(resolution, descriptor);
        if (package && version_is_valid(package->version))
            wishes_add_framework(&wishes, descriptor, WISH_NAMED)->version =
                numbers_of(package->version);
    }
    FOR_EACH (const ResolvedPackage, package, resolution->packages) {
        const KnownPackage *known = known_to_planner(package);
        /* Its framework may be conda's, or come from a checkout. */
        if (known && (!known_base(known) || has_wish_for(&wishes, known_base(known))))
            wishes_add_package(&wishes, known, WISH_NAMED)->version = numbers_of(package->version);
    }
    return wishes;
}

static Error solve_for_wheels(const Wishes *wishes, const Constraints *constraints,
                              VersionPlan *plan)
{
    Error error = plan_solve(wishes, constraints, plan);
    const Choice *unready = error ? NULL : plan_choice_from_source(plan);
    return unready ? refusal_of_unready(unready) : error;
}

/* The build that the files give is kept if it runs, since their other pins may rest on it. */
static Error solve(const Resolution *resolution, Wishes wishes, const Constraints *constraints,
                   VersionPlan *plan)
{
    Wishes as_given = wishes;
    FOR_EACH (const Wish, wish, wishes.frameworks)
        as_given.cuda.version =
            str_or(as_given.cuda.version, cuda_given(resolution, wish->descriptor));
    if (as_given.cuda.version && !solve_for_wheels(&as_given, constraints, plan) && !plan->may_fail)
        return NULL;
    return solve_for_wheels(&wishes, constraints, plan);
}

/* Such as "torch>=2.7,<2.16,!=2.12.*"; NULL if no release runs here. */
static const char *releases_that_run(const GpuPackage *descriptor, const Constraints *constraints)
{
    const char *newest = NULL;
    const char *oldest = NULL;
    StrList seen = {0};
    StrList passed_over = {0};
    StrList gaps = {0};
    FOR_ROWS (FrameworkBuild, build, descriptor->builds) {
        const char *release = version_major_minor(build->version);
        if (strlist_has(seen, release))
            continue;
        strlist_add(&seen, release);
        Wishes wishes = wishes_for(descriptor, release);
        VersionPlan plan;
        if (solve_for_wheels(&wishes, constraints, &plan) || plan.may_fail) {
            if (newest)
                strlist_add(&passed_over, str_format(",!=%s.*", release));
            continue;
        }
        newest = str_or(newest, release);
        oldest = release;
        strlist_extend(&gaps, passed_over);
        passed_over = (StrList){0};
    }
    if (!newest)
        return NULL;
    return str_format("%s>=%s,<%lld.%lld%s", descriptor->distributions.items[0], oldest,
                      version_part(newest, 0), version_part(newest, 1) + 1, str_join(gaps, ""));
}

static Demand limits_for(const Wishes *wishes, const Constraints *constraints)
{
    Demand demand = {0};
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        const char *limit = releases_that_run(wish->descriptor, constraints);
        if (limit)
            strlist_add(&demand.limits, limit);
    }
    return demand;
}

typedef struct {
    const Suitor *suitor;
    Resolution resolution;
    Wishes wishes;
    bool has_moved; /* To other releases than the files give by themselves. */
    Suit *suit;
} Search;

/* Returns whether the project allows other releases, which have a plan. */
static bool move_to_other_releases(Search *search, Error *error)
{
    const Suitor *suitor = search->suitor;
    Demand demand = limits_for(&search->wishes, &suitor->constraints);
    Resolution other;
    if (demand.limits.count == 0)
        return false;
    Error failure = suitor->resolve(suitor->context, &demand, &other);
    if (failure) {
        *error = is_unmet_wish(failure) ? NULL : failure;
        return false;
    }
    Wishes wishes = suit_wishes(&other);
    if (solve(&other, wishes, &suitor->constraints, &search->suit->plan))
        return false;
    search->resolution = other;
    search->wishes = wishes;
    search->has_moved = true;
    return true;
}

/* Many projects get a second framework only as some package's dependency. */
static bool keep_to_first_framework(Search *search, Error clash)
{
    if (search->wishes.frameworks.count < 2)
        return false;
    const Wish *wish = search->wishes.frameworks.items;
    Wishes first = wishes_for(wish->descriptor, wish->version);
    if (solve(&search->resolution, first, &search->suitor->constraints, &search->suit->plan))
        return false;
    strlist_add(&search->suit->notes,
                str_format(TR("%s So only %s is given a build for this GPU."), clash,
                           first.frameworks.items[0].descriptor->title));
    search->wishes = first;
    return true;
}

static Error refusal_of_release(const Search *search, const char *title, const char *version,
                                Error clash)
{
    return error_check_failed(str_format(TR("%s asks for %s %s, which cannot run here. %s"),
                                         search->suitor->file, title, version, clash));
}

/* Names the framework that has no plan by itself, in the planner's words for that one. */
static Error clash_of_a_framework(const Search *search)
{
    FOR_EACH (const Wish, wish, search->wishes.frameworks) {
        Wishes alone = wishes_for(wish->descriptor, wish->version);
        Constraints constraints = search->suitor->constraints;
        VersionPlan plan;
        Error clash = solve_for_wheels(&alone, &constraints, &plan);
        if (!clash)
            continue;
        constraints.python = NULL;
        /* The last release for Windows may be one that the project allows on an older Python. */
        Wishes any = wishes_for(wish->descriptor, NULL);
        if (!solve_for_wheels(&alone, &constraints, &plan) ||
            (constraints.system == TARGET_WINDOWS && last_release_for_windows(wish->descriptor) &&
             !solve_for_wheels(&any, &constraints, &plan)))
            search->suit->other_python = plan.python;
        return refusal_of_release(search, wish->descriptor->title, wish->version, clash);
    }
    return NULL;
}

/* The resolver knows better than the data which releases go together. So a package is at fault only
 * if it has no build for this machine at all. */
static Error clash_of_a_package(const Search *search)
{
    FOR_EACH (const PackageWish, wish, search->wishes.packages) {
        Wishes alone = {0};
        wishes_add_package(&alone, wish->known, WISH_NAMED)->version = wish->version;
        VersionPlan plan;
        Error clash = plan_solve(&alone, &search->suitor->constraints, &plan);
        if (clash)
            return refusal_of_release(search, wish->known->title, wish->version, clash);
    }
    return NULL;
}

static bool keep_to_frameworks(Search *search, Error clash)
{
    Wishes frameworks = search->wishes;
    frameworks.packages.count = 0;
    search->suit->plan = (VersionPlan){0};
    if (search->wishes.packages.count == 0 ||
        (frameworks.frameworks.count > 0 &&
         solve(&search->resolution, frameworks, &search->suitor->constraints, &search->suit->plan)))
        return false;
    strlist_add(&search->suit->notes,
                str_format(TR("%s So its other GPU packages are installed as it asks."), clash));
    search->wishes = frameworks;
    return true;
}

static Error choose_releases(Search *search)
{
    const Suitor *suitor = search->suitor;
    VersionPlan *plan = &search->suit->plan;
    Error clash = solve(&search->resolution, search->wishes, &suitor->constraints, plan);
    if (!clash && !plan->may_fail)
        return NULL;
    VersionPlan doubtful = *plan;
    Error error = NULL;
    if (move_to_other_releases(search, &error) || error)
        return error;
    *plan = doubtful;
    if (!clash || (error = clash_of_a_framework(search)) || (error = clash_of_a_package(search)))
        return error;
    return keep_to_frameworks(search, clash) || keep_to_first_framework(search, clash) ? NULL
                                                                                       : clash;
}

/* pip keeps any build of the right release that is installed, so one must then be named. */
static bool files_give_build(const Search *search, const Choice *choice)
{
    const PythonFacts *installed = search->suitor->installed;
    const char *version = framework_in(&search->resolution, choice->descriptor)->version;
    if (installed && python_framework(installed, choice->descriptor)->installed == SEEN_YES &&
        !choice_is_installed(installed, choice) && !str_contains(version, "+"))
        return false;
    return str_eq(cuda_given(&search->resolution, choice->descriptor), choice->cuda);
}

static void add_builds(const Search *search, const Choice *choice, Demand *demand)
{
    const GpuPackage *descriptor = choice->descriptor;
    const PythonFacts *installed = search->suitor->installed;
    const char *label = build_label(choice->cuda);
    StrList names = STRLIST(framework_in(&search->resolution, descriptor)->name);
    FOR_EACH (const char *const, name, descriptor->companions)
        strlist_add(&names, *name);
    FOR_EACH (const char *, name, names) {
        const ResolvedPackage *package = resolved_by_pip(&search->resolution, *name);
        IndexedPackage build = {.name = *name,
                                .index = str_format("%s%s", descriptor->index, label)};
        if (package)
            build.version = str_format("%s+%s", str_until(package->version, "+"), label);
        /* One that the project does not name must move with the framework all the same. */
        if (package || (installed && package_find(installed->packages, *name)))
            *LIST_ADD(demand->builds) = build;
    }
}

static bool is_precaution(const VersionPlan *plan, const char *requirement)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        FOR_ROWS (HiddenPin, pin, choice->descriptor->pins)
            if (str_eq(pin->requirement, requirement) && !pin->is_fatal)
                return true;
    return false;
}

/* Answers do not name extras, but the libraries that the one for CUDA brings are in them. */
static bool has_extra_already(const Search *search, const char *name)
{
    const GpuPackage *descriptor = descriptor_of_package(name);
    const char *runtime = resolved_runtime(&search->resolution);
    return descriptor && runtime && search->wishes.frameworks.count == 1 &&
           version_agrees(runtime, search->suit->plan.cuda, 1) &&
           (!descriptor->plugin_prefix || cuda_given(&search->resolution, descriptor));
}

/* What `install NAME` brings along for convenience is not the project's to get. */
static bool is_needed(const Search *search, const char *text, bool is_careful)
{
    Requirement requirement = requirement_parse(text);
    const ResolvedPackage *given = resolved_by_pip(&search->resolution, requirement.name);
    if (!is_careful && is_precaution(&search->suit->plan, text))
        return false;
    if (!given && known_package_of(requirement.name))
        return false;
    if (str_contains(text, "["))
        return !has_extra_already(search, requirement.name);
    if (given)
        return !version_satisfies(given->version, requirement.specifier);
    return *requirement.specifier || str_starts(requirement.name, "nvidia-");
}

/* Without care it leaves out the pins that guard only some uses. */
static Demand demand_of(const Search *search, bool is_careful)
{
    Demand demand = {0};
    FOR_EACH (const Choice, choice, search->suit->plan.frameworks) {
        const ResolvedPackage *package = framework_in(&search->resolution, choice->descriptor);
        if (choice->descriptor->index && !files_give_build(search, choice))
            add_builds(search, choice, &demand);
        else if (search->has_moved)
            strlist_add(&demand.requirements,
                        str_format("%s==%s", package->name, package->version));
    }
    FOR_EACH (const PipInstall, install, search->suit->recipe.pip_installs) {
        const char *name = requirement_parse(install->requirements.items[0]).name;
        if (install->index && !descriptor_of_package(name) &&
            resolved_by_pip(&search->resolution, name))
            strlist_add(&demand.pages, str_format("%s/%s/", install->index, name));
        if (install->index || install->skips_dependencies)
            continue;
        FOR_EACH (const char *, requirement, install->requirements)
            if (is_needed(search, *requirement, is_careful))
                strlist_add_once(&demand.requirements, *requirement);
        if (install->links)
            strlist_add(&demand.pages, install->links);
    }
    return demand;
}

static Error refusal_of_build(const Search *search, Error cause)
{
    if (search->suit->plan.frameworks.count == 0)
        return error_check_failed(str_format(
            TR("%s cannot be installed with the CUDA libraries that its packages need.\n%s"),
            search->suitor->file, cause));
    const Choice *choice = search->suit->plan.frameworks.items;
    const char *version = framework_in(&search->resolution, choice->descriptor)->version;
    const char *advice = "";
    if (search->suitor->has_hashes || str_contains(cause, "hashes"))
        advice = TR("Its hashes allow no other build: make them anew for that one.");
    else if (str_contains(version, "+"))
        advice = str_format(TR("If it pins %s, make that %s+%s."), version, str_until(version, "+"),
                            build_label(choice->cuda));
    else if (str_contains(cause, "nvidia-"))
        advice = TR("Its pins on nvidia-* packages are those of another build: remove them.");
    return error_check_failed(
        str_format(TR("This driver and GPU need %s %s for CUDA %s, and %s cannot be installed with "
                      "that. %s\n%s"),
                   choice->descriptor->title, choice->version, choice->cuda, search->suitor->file,
                   advice, cause));
}

/* A second plugin would not replace the project's own. */
static Error plugin_error(const Search *search)
{
    FOR_EACH (const Choice, choice, search->suit->plan.frameworks) {
        const char *given = cuda_given(&search->resolution, choice->descriptor);
        if (choice->descriptor->plugin_prefix && given && !version_agrees(given, choice->cuda, 1))
            return error_check_failed(str_format(
                TR("%s asks for %s with CUDA %s, which cannot run here. With CUDA %lld it can."),
                search->suitor->file, choice->descriptor->title, given,
                version_part(choice->cuda, 0)));
    }
    return NULL;
}

static Error try_demand(const Search *search)
{
    const Suitor *suitor = search->suitor;
    const Demand *demand = &search->suit->demand;
    search->suit->resolution = search->resolution;
    if (demand_is_empty(demand))
        return NULL;
    if (suitor->has_hashes)
        return error_check_failed(
            str_format(TR("It would take: %s"),
                       str_join(demand_words(demand, &suitor->constraints.sources), " ")));
    return suitor->resolve(suitor->context, demand, &search->suit->resolution);
}

static Error settle_demand(Search *search)
{
    Demand *demand = &search->suit->demand;
    *demand = demand_of(search, true);
    Error error = try_demand(search);
    Demand least = demand_of(search, false);
    if (is_unmet_wish(error) && least.requirements.count < demand->requirements.count) {
        *demand = least;
        error = try_demand(search);
    }
    return is_unmet_wish(error) ? refusal_of_build(search, error) : error;
}

/* What is newer than the data is not wrong, so the project keeps it unless its CUDA is. */
static bool keeps_unknown_release(Search *search)
{
    if (search->wishes.frameworks.count == 0)
        return false;
    const Wish *wish = search->wishes.frameworks.items;
    const Constraints *constraints = &search->suitor->constraints;
    const char *cuda = cuda_given(&search->resolution, wish->descriptor);
    if (!release_is_beyond_tables(wish->descriptor, wish->version) || !cuda ||
        !driver_runs(constraints, cuda) || !cuda_serves_gpus(constraints, cuda))
        return false;
    *LIST_ADD(search->suit->plan.frameworks) = (Choice){.descriptor = wish->descriptor};
    strlist_add(
        &search->suit->notes,
        str_format(TR("%s %s is newer than wslcuda's tables. Its CUDA %s runs here, and the "
                      "closing check decides."),
                   wish->descriptor->title, wish->version, cuda));
    return true;
}

/* The plan keeps the packages that this install gives a build for the GPU. One that must take
 * another's place is a job of its own. */
static void leave_packages_for_later(const Search *search)
{
    VersionPlan *plan = &search->suit->plan;
    size_t kept = 0;
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        if (resolved_by_pip(&search->resolution, package_distribution(choice)) &&
            (!choice->build->is_compiled || search->suitor->compiles))
            plan->packages.items[kept++] = *choice;
        else if (!choice->build->comes_with_torch)
            strlist_add(
                &search->suit->notes,
                str_format(TR("If %s is to use the GPU, run this afterwards: wslcuda install %s"),
                           choice->known->title,
                           str_format("%s%s", choice->known->name, target_option())));
    }
    plan->packages.count = kept;
}

static void announce(const Search *search)
{
    Suit *suit = search->suit;
    FOR_EACH (const Choice, choice, suit->plan.frameworks)
        strlist_add(
            &suit->notes,
            str_format(search->has_moved
                           ? TR("The project gets %s %s, the newest that it allows and that "
                                "runs here, in the build for CUDA %s.")
                           : TR("The project wants %s %s, and gets the build for CUDA %s."),
                       choice->descriptor->title, choice->version, choice->cuda));
    strlist_extend(&suit->notes, suit->plan.caveats);
}

Error suit_wheels(const Suitor *suitor, const Resolution *wanted, Suit *suit)
{
    Search search = {
        .suitor = suitor, .resolution = *wanted, .wishes = suit_wishes(wanted), .suit = suit};
    *suit = (Suit){.resolution = *wanted};
    if (!wishes_name_a_framework(&search.wishes) || keeps_unknown_release(&search))
        return NULL;
    Error error = choose_releases(&search);
    if (error || (error = plugin_error(&search)))
        return error;
    suit->recipe = suitor->installed
                       ? plan_recipe_for(suitor->installed, &suit->plan, &suitor->constraints)
                       : plan_recipe(&suit->plan, &suitor->constraints);
    if ((error = settle_demand(&search)))
        return error;
    announce(&search);
    leave_packages_for_later(&search);
    return NULL;
}
