#include "shared/plan/package_choices.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

/* For an installed package that no row describes. */
static const KnownBuild unknown_build;

const GpuPackage *known_base(const KnownPackage *known)
{
    FOR_EACH (const char *const, name, known->needs)
        if (descriptor_named(*name))
            return descriptor_named(*name);
    return NULL;
}

/* The release that lies as many minors after `start` as `version` does after `own_start`. */
static const char *in_step(const char *version, const char *own_start, const char *start)
{
    return str_format("%lld.%lld", version_part(start, 0),
                      version_part(start, 1) + version_part(version, 1) -
                          version_part(own_start, 1));
}

const char *torch_that_is_followed(const PackageWish *wish)
{
    FOR_ROWS (KnownBuild, build, wish->known->builds)
        if (build->follows_torch && version_length(wish->version) > 1 &&
            version_agrees(wish->version, build->first, 1) &&
            version_is_between(wish->version, build->first, build->last))
            return in_step(wish->version, build->first, build->first_torch);
    return NULL;
}

/* Cuts the range down to what is of that version. Returns whether anything is left. */
static bool narrow(PackageChoice *choice, const char *version)
{
    if (!version)
        return true;
    if (!version_is_between(version, choice->first, choice->last) &&
        !version_is_of(choice->first, version))
        return false;
    if (!version_is_of(choice->first, version) || version_compare(choice->first, version) == 0)
        choice->first = version;
    if (!version_is_of(choice->last, version) ||
        version_length(choice->last) < version_length(version))
        choice->last = version;
    return true;
}

bool known_build_is_wished(const KnownBuild *build, const char *version)
{
    PackageChoice range = {.first = build->first, .last = build->last};
    return version ? narrow(&range, version) : !build->only_if_named;
}

bool package_choice_takes(const PackageChoice *choice, const char *version)
{
    return version_is_between(version, choice->first, choice->last);
}

const char *package_distribution(const PackageChoice *choice)
{
    return with_cuda_major(
        str_or(choice->build->distribution, choice->known->distributions.items[0]), choice->cuda);
}

/* Unless a build pins its libraries, those of any later CUDA of its major serve it. */
static bool libraries_serve_gpus(const KnownBuild *build, const char *cuda,
                                 const Constraints *constraints)
{
    if (build->pins_libraries)
        return cuda_serves_gpus(constraints, cuda);
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (version_agrees(release->cuda, cuda, 1) && cuda_serves_gpus(constraints, release->cuda))
            return true;
    return false;
}

unsigned known_build_clashes(const KnownBuild *build, const char *cuda, const Attempt *attempt)
{
    const Constraints *constraints = attempt->constraints;
    bool heeds = attempt->strictness == HEED_UNCONFIRMED;
    unsigned clashes = 0;
    if (build->only_on_linux && constraints->system == TARGET_WINDOWS)
        clashes |= CLASH_SYSTEM;
    if (constraints->oldest_sm > 0 && constraints->oldest_sm < build->lowest_sm &&
        (heeds || !build->unconfirmed.lowest_sm))
        clashes |= CLASH_GPU;
    const char *first = heeds || !build->unconfirmed.first_python ? build->first_python : NULL;
    const char *last = heeds || !build->unconfirmed.last_python ? build->last_python : NULL;
    if (!str_empty(constraints->python) && !version_is_between(constraints->python, first, last))
        clashes |= CLASH_PYTHON;
    if (!cuda)
        return clashes;
    if (!libraries_serve_gpus(build, cuda, constraints))
        clashes |= CLASH_GPU;
    if (!driver_runs(constraints, cuda))
        clashes |= CLASH_DRIVER;
    const char *wished = attempt->wishes->cuda.version;
    if (wished && !version_agrees(wished, cuda, 1))
        clashes |= CLASH_CUDA;
    return clashes;
}

const Package *package_installed(const PythonFacts *python, const KnownPackage *known)
{
    const Package *part = NULL;
    for (size_t i = 0; python && i < python->packages.count; i++) {
        const Package *package = &python->packages.items[i];
        if (patterns_match(known->distributions, package->name))
            return package;
        if (!part && patterns_match(known->parts, package->name))
            part = package;
    }
    return part;
}

bool base_is_replaced(const KnownPackage *known, const VersionPlan *plan, const PythonFacts *python)
{
    const Choice *base = plan_choice_of(plan, known_base(known));
    if (!base || base->is_kept || !python)
        return false;
    const Framework *present = python_framework(python, base->descriptor);
    return !version_is_of(present->version, base->version) ||
           !version_agrees(present->cuda, base->cuda, 1);
}

/* One package on its way into a plan. */
typedef struct {
    const Attempt *attempt;
    const PackageWish *wish;
    VersionPlan *plan;
    const char *major; /* Of the CUDA that all should share. */
    const Package *installed;
} Fitting;

/* On another's base, which it takes the CUDA of. A pin on a patch release narrows that choice. */
static bool fit_on_base(const Fitting *fitting, PackageChoice *choice)
{
    const KnownBuild *build = choice->build;
    Choice *base = (Choice *)plan_choice_of(fitting->plan, known_base(choice->known));
    bool is_pinned = version_length(build->first_torch) > version_length(base->version);
    const char *version = is_pinned && version_is_of(build->first_torch, base->version)
                              ? build->first_torch
                              : base->version;
    bool has_cuda = build->cudas.count == 0 ||
                    (build->unconfirmed.cudas && fitting->attempt->strictness != HEED_UNCONFIRMED);
    FOR_EACH (const char *const, cuda, build->cudas)
        has_cuda |= version_is_of(base->cuda, *cuda);
    if (!has_cuda || !version_is_between(version, build->first_torch, build->last_torch) ||
        known_build_clashes(build, NULL, fitting->attempt))
        return false;
    if (build->follows_torch)
        choice->first = choice->last = in_step(version, build->first_torch, build->first);
    if (!narrow(choice, fitting->wish->version))
        return false;
    choice->cuda = base->cuda;
    base->version = version;
    return true;
}

/* Of that major: the newest that the driver and the frameworks' libraries cover, else the oldest.
 */
static const char *best_cuda(const Fitting *fitting, const KnownBuild *build, const char *major)
{
    const char *driver_cuda = fitting->attempt->constraints->driver_cuda;
    const char *shared = str_or(fitting->plan->cuda, fitting->attempt->wishes->cuda.version);
    const char *oldest = NULL;
    FOR_EACH (const char *const, cuda, build->cudas) {
        if (!version_agrees(*cuda, major, 1) || known_build_clashes(build, *cuda, fitting->attempt))
            continue;
        if ((str_empty(driver_cuda) || toolkit_fit(*cuda, driver_cuda) == FIT_FULL) &&
            (!shared || version_is_between(*cuda, NULL, shared)))
            return *cuda;
        oldest = *cuda;
    }
    return oldest;
}

static bool changes_no_framework(const VersionPlan *plan)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        if (!choice->is_kept)
            return false;
    return true;
}

static bool fit_alone(const Fitting *fitting, PackageChoice *choice)
{
    const KnownBuild *build = choice->build;
    const Attempt *attempt = fitting->attempt;
    const VersionPlan *plan = fitting->plan;
    if (!narrow(choice, fitting->wish->version))
        return false;
    if (build->cudas.count == 0)
        return !known_build_clashes(build, NULL, attempt);
    /* What is there side by side already cannot get worse. */
    bool is_as_it_was = attempt->mixes_majors && choice->is_kept && changes_no_framework(plan);
    bool overlooks_pins =
        attempt->strictness != HEED_UNCONFIRMED && build->unconfirmed.pins_libraries;
    if (!is_as_it_was && build->pins_libraries && !overlooks_pins && plan->frameworks.count > 0)
        return false;
    if (!is_as_it_was && build->cudnn && plan->cudnn &&
        !version_agrees(build->cudnn, plan->cudnn, 1))
        return false;
    StrList majors = STRLIST(fitting->major);
    /* The wheels of cuDNN for two majors have the same files. */
    if (is_as_it_was || (attempt->mixes_majors && !build->cudnn && !build->pins_libraries))
        strlist_extend(&majors, strlist_of(build->cudas));
    FOR_EACH (const char *, major, majors)
        if ((choice->cuda = best_cuda(fitting, build, *major)))
            return true;
    return false;
}

static bool fit_build(const Fitting *fitting, const KnownBuild *build, PackageChoice *choice)
{
    *choice = (PackageChoice){.known = fitting->wish->known,
                              .build = build,
                              .first = build->first,
                              .last = build->last,
                              .reason = fitting->wish->reason,
                              .is_kept = choice->is_kept};
    return known_base(choice->known) ? fit_on_base(fitting, choice) : fit_alone(fitting, choice);
}

/* The installed build as a row of its own, with only the CUDA that its name or its files tell. */
static const KnownBuild *installed_build(const Fitting *fitting)
{
    const KnownPackage *known = fitting->wish->known;
    const ScannedPackage *scanned =
        scanned_package_find(fitting->attempt->constraints->installed->scanned, known->name);
    const char *seen = scanned ? scanned->code.cuda : NULL;
    FOR_ROWS (KnownBuild, row, known->builds) {
        if (!version_is_between(fitting->installed->version, row->first, row->last))
            continue;
        KnownBuild *build = mem_copy(row, sizeof *row);
        build->first_python = build->last_python = NULL;
        StrList cudas = {0};
        FOR_EACH (const char *const, cuda, row->cudas) {
            PackageChoice choice = {.known = known, .build = row, .cuda = *cuda};
            const char *name = package_distribution(&choice);
            if (row->distribution
                    ? package_find(fitting->attempt->constraints->installed->packages, name) != NULL
                    : str_empty(seen) || version_agrees(seen, *cuda, 1))
                strlist_add(&cudas, *cuda);
        }
        build->cudas = (Texts){cudas.items, cudas.count};
        if (cudas.count > 0)
            return build;
    }
    return &unknown_build;
}

static bool is_working(const Fitting *fitting)
{
    const Constraints *constraints = fitting->attempt->constraints;
    const KnownPackage *known = fitting->wish->known;
    if (!fitting->installed || strlist_has(constraints->broken, known->name) ||
        (known->cpu_distribution && !fitting->installed->from_conda &&
         package_find(constraints->installed->packages, known->cpu_distribution)))
        return false;
    const KnownBuild *build = installed_build(fitting);
    bool runs = known_base(known) || build->cudas.count == 0;
    FOR_EACH (const char *const, cuda, build->cudas)
        runs |= !known_build_clashes(build, *cuda, fitting->attempt);
    return runs;
}

static bool is_built_for_one_base(const KnownPackage *known)
{
    return known->builds->first_torch || known->builds->is_compiled;
}

static bool keep_as_it_is(const Fitting *fitting, PackageChoice *choice)
{
    const KnownPackage *known = fitting->wish->known;
    *choice = (PackageChoice){
        .known = known, .build = &unknown_build, .reason = fitting->wish->reason, .is_kept = true};
    if (!known_base(known) && !fit_build(fitting, installed_build(fitting), choice))
        return false;
    choice->first = choice->last = str_until(fitting->installed->version, "+");
    return true;
}

/* `floor` is a version to stay at or above, and `present` one that the range must hold. */
static bool fit_best_build(const Fitting *fitting, const char *floor, const char *present,
                           PackageChoice *choice)
{
    FOR_ROWS (KnownBuild, build, fitting->wish->known->builds) {
        choice->is_kept = false;
        if (known_build_is_wished(build, str_or(fitting->wish->version, present)) &&
            (!floor || version_is_between(floor, NULL, build->last)) &&
            fit_build(fitting, build, choice) &&
            (!present || package_choice_takes(choice, present)))
            return true;
    }
    return false;
}

static bool fit_package(const Fitting *fitting, PackageChoice *choice)
{
    const PackageWish *wish = fitting->wish;
    const KnownPackage *known = wish->known;
    Keeping keeping = fitting->attempt->keeping;
    const char *present = fitting->installed ? fitting->installed->version : NULL;
    if (!present || (wish->version && !version_is_of(present, wish->version)) ||
        (is_built_for_one_base(known) &&
         base_is_replaced(known, fitting->plan, fitting->attempt->constraints->installed)))
        return fit_best_build(fitting, NULL, NULL, choice);
    bool works = is_working(fitting);
    /* Its number tells whether it has fallen behind its base. */
    if (known->builds->comes_with_torch && fit_best_build(fitting, NULL, NULL, choice)) {
        choice->is_kept = works && package_choice_takes(choice, present);
        return true;
    }
    if (works || wish->reason == WISH_INSTALLED) {
        if (keep_as_it_is(fitting, choice))
            return true;
        return keeping != KEEP_INSTALLED && wish->reason != WISH_INSTALLED &&
               fit_best_build(fitting, keeping == KEEP_NEWER ? present : NULL, NULL, choice);
    }
    /* One that is broken keeps its release if it can. */
    return fit_best_build(fitting, NULL, present, choice) ||
           (keeping != KEEP_INSTALLED && fit_best_build(fitting, NULL, NULL, choice));
}

static bool fit_all(const Attempt *attempt, const char *major, VersionPlan *plan)
{
    const char *cuda = plan->cuda;
    const char *cudnn = plan->cudnn;
    plan->packages.items = NULL;
    plan->packages.count = 0;
    FOR_EACH (const PackageWish, wish, attempt->wishes->packages) {
        Fitting fitting = {attempt, wish, plan, major,
                           package_installed(attempt->constraints->installed, wish->known)};
        PackageChoice *choice = LIST_ADD(plan->packages);
        if (!fit_package(&fitting, choice)) {
            plan->cudnn = cudnn;
            return false;
        }
        plan->cudnn = str_or(plan->cudnn, choice->build->cudnn);
        if (!plan->cuda && version_agrees(choice->cuda, major, 1) &&
            version_compare(choice->cuda, cuda) > 0)
            cuda = choice->cuda;
    }
    plan->cuda = str_or(cuda, major);
    return true;
}

bool packages_fit(const Attempt *attempt, VersionPlan *plan)
{
    if (plan->frameworks.count > 0)
        return fit_all(attempt, plan->cuda, plan);
    for (long long major = version_part(newest_cuda_release()->cuda, 0);
         major >= version_part(cuda_releases->cuda, 0); major--) {
        const char *cuda = str_format("%lld", major);
        if (!known_build_clashes(&unknown_build, cuda, attempt) && fit_all(attempt, cuda, plan))
            return true;
    }
    return false;
}
