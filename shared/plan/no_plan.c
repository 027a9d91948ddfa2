/* Puts into words why several wishes, or one for a package beside the frameworks, have no plan. */
#include "shared/plan/package_choices.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static bool search_freely(const Wishes *named, const Constraints *constraints, VersionPlan *plan)
{
    Wishes wishes = wishes_with_needs(named);
    Attempt attempt = {.wishes = &wishes, .constraints = constraints, .keeping = KEEP_NOTHING};
    if (search_plan(&attempt, plan))
        return true;
    attempt.mixes_majors = true;
    return search_plan(&attempt, plan);
}

static Error going_back(const char *name, const char *title, const char *from, const char *to)
{
    return str_format(TR("This would take %s back from %s, which works, to %s. To allow that, add "
                         "%s=%s."),
                      title, from, to, name, to);
}

/* Takes a plan that keeps nothing. */
static Error explain_going_back(const VersionPlan *plan, const PythonFacts *python)
{
    FOR_EACH (const Choice, choice, plan->frameworks) {
        const char *present = python_framework(python, choice->descriptor)->version;
        if (version_is_valid(present) && !version_is_between(present, NULL, choice->version))
            return going_back(choice->descriptor->name, choice->descriptor->title, present,
                              choice->version);
    }
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        const Package *present = package_installed(python, choice->known);
        if (present && !version_is_between(present->version, NULL, choice->last))
            return going_back(choice->known->name, choice->known->title, present->version,
                              choice->last);
    }
    return NULL;
}

static const char *text_of(const PackageWish *wish)
{
    return wish->version ? str_format("%s %s", wish->known->title, wish->version)
                         : wish->known->title;
}

static Error hardest_clash(const PackageWish *wish, const KnownBuild *build, const char *cuda,
                           const Attempt *attempt)
{
    const Constraints *constraints = attempt->constraints;
    unsigned clashes = known_build_clashes(build, cuda, attempt);
    const char *name = text_of(wish);
    if (clashes & CLASH_SYSTEM)
        return str_format("%s %s", str_format(TR("%s has no GPU build for Windows itself."), name),
                          way_through_wsl(wish->known->name, wish->version));
    if ((clashes & CLASH_GPU) && constraints->oldest_sm < build->lowest_sm)
        return str_format(TR("%s needs compute capability %s or later, and this GPU has %s."), name,
                          capability_of(build->lowest_sm), capability_of(constraints->oldest_sm));
    if (clashes & CLASH_GPU)
        return str_format(TR("No build of %s (CUDA %s) has code for compute capability %s."), name,
                          cuda, capabilities_text(constraints));
    if (clashes & CLASH_DRIVER)
        return driver_clash_text(str_format(TR("%s with CUDA %s"), name, cuda), cuda, constraints);
    if (clashes & CLASH_CUDA)
        return str_format(TR("%s is built for CUDA %s, and not %s."), name,
                          str_join(strlist_of(build->cudas), ", "), attempt->wishes->cuda.version);
    if (!clashes)
        return NULL;
    bool is_too_old = version_compare(constraints->python, build->first_python) < 0;
    return str_format(TR("%s has no build for Python %s: use Python %s."), name,
                      constraints->python, is_too_old ? build->first_python : build->last_python);
}

/* What speaks against its nearest build, whatever else is wished. */
static Error explain_own_clash(const PackageWish *wish, const Attempt *attempt)
{
    const KnownBuild *nearest = NULL;
    const char *its_cuda = NULL;
    unsigned fewest = 0;
    FOR_ROWS (KnownBuild, build, wish->known->builds) {
        StrList cudas = build->cudas.count > 0 ? strlist_of(build->cudas) : STRLIST(NULL);
        FOR_EACH (const char *, cuda, cudas) {
            unsigned clashes = known_build_clashes(build, *cuda, attempt);
            bool is_nearer = !nearest || clashes < fewest ||
                             (clashes == fewest && build->lowest_sm < nearest->lowest_sm);
            if (!known_build_is_wished(build, wish->version) || !is_nearer)
                continue;
            nearest = build;
            its_cuda = *cuda;
            fewest = clashes;
        }
    }
    if (!nearest)
        return str_format(TR("%s is no release that wslcuda can install."), text_of(wish));
    return hardest_clash(wish, nearest, its_cuda, attempt);
}

static Wishes alone(const PackageWish *wish, const Wishes *wishes)
{
    Wishes own = {.cuda = wishes->cuda, .cudnn = wishes->cudnn};
    wishes_add_package(&own, wish->known, WISH_NAMED)->version = wish->version;
    return own;
}

static Error with_way_out(Error clash, const PackageWish *wish, const Wishes *wishes,
                          const Constraints *constraints)
{
    Wishes any = alone(&(PackageWish){.known = wish->known}, wishes);
    VersionPlan plan;
    if (!wish->version || !search_freely(&any, constraints, &plan))
        return clash;
    return str_format(TR("%s With everything else as it is, %s %s works."), clash,
                      wish->known->title, plan_items(&plan).items[plan.frameworks.count].version);
}

/* Returns NULL if it has a plan by itself, and one with its base as that is named. */
static Error explain_package(const PackageWish *wish, const Wishes *wishes,
                             const Constraints *constraints)
{
    Wishes own = alone(wish, wishes);
    const GpuPackage *base = known_base(wish->known);
    VersionPlan plan;
    if (!search_freely(&own, constraints, &plan)) {
        Wishes all = wishes_with_needs(&own);
        Attempt attempt = {.wishes = &all, .constraints = constraints};
        Error clash = NULL;
        FOR_EACH (const PackageWish, each, all.packages)
            clash = clash ? clash : explain_own_clash(each, &attempt);
        if (!clash)
            clash = str_format(TR("%s goes with no build of %s that suits this driver, GPU and "
                                  "Python."),
                               text_of(wish), base ? base->title : "CUDA");
        return with_way_out(clash, wish, wishes, constraints);
    }
    FOR_EACH (const Wish, named, wishes->frameworks) {
        VersionPlan both;
        if (named->descriptor != base)
            continue;
        *LIST_ADD(own.frameworks) = *named;
        const Choice *choice = plan_choice_of(&plan, base);
        if (!search_freely(&own, constraints, &both))
            return str_format(
                TR("%s has no build for %s %s on this machine. It goes with %s %s for "
                   "CUDA %s."),
                text_of(wish), base->title, str_or(named->version, ""), base->title,
                choice->version, choice->cuda);
    }
    return NULL;
}

static void add_needs(const PackageWish *wish, const Wishes *wishes, const Constraints *constraints,
                      StrList *needs)
{
    Wishes own = alone(wish, wishes);
    VersionPlan plan;
    search_freely(&own, constraints, &plan);
    const Choice *base = plan_choice_of(&plan, known_base(wish->known));
    if (base)
        strlist_add(needs, str_format(TR("%s takes %s %s for CUDA %s"), text_of(wish),
                                      base->descriptor->title, base->version, base->cuda));
    else if (plan.packages.items[0].build->pins_libraries)
        strlist_add(needs,
                    str_format(TR("%s takes its own versions of CUDA's libraries"), text_of(wish)));
    else
        strlist_add(needs, str_format(TR("%s takes CUDA %s"), text_of(wish), plan.cuda));
}

static Error explain_no_common_ground(const Wishes *wishes, const Constraints *constraints)
{
    StrList needs = {0};
    StrList commands = {0};
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        const Choice *choice =
            first_fitting(candidates_for(*wish, wishes, constraints, HEED_UNCONFIRMED));
        strlist_add(&needs, str_format(TR("%s %s takes CUDA %s, cuDNN %s and Python %s to %s"),
                                       choice->descriptor->title, choice->version, choice->cuda,
                                       str_or(choice->cudnn, TR("of its own")),
                                       choice->build->first_python, choice->build->last_python));
        strlist_add(&commands,
                    str_format("wslcuda plan %s=%s", choice->descriptor->name, choice->version));
    }
    FOR_EACH (const PackageWish, wish, wishes->packages) {
        add_needs(wish, wishes, constraints, &needs);
        strlist_add(&commands, str_format("wslcuda plan %s%s%s", wish->known->name,
                                          wish->version ? "=" : "", str_or(wish->version, "")));
    }
    return str_format(
        TR("These cannot share one environment: %s. Each works in one of its own: %s."),
        str_join(needs, "; "), str_join(commands, "; "));
}

Error explain_no_plan(const Wishes *wishes, const Constraints *constraints)
{
    VersionPlan plan;
    Error error = constraints->installed && search_freely(wishes, constraints, &plan)
                      ? explain_going_back(&plan, constraints->installed)
                      : NULL;
    Wishes all = wishes_with_needs(wishes);
    FOR_EACH (const Wish, wish, all.frameworks)
        if (!error && !first_fitting(candidates_for(*wish, &all, constraints, HEED_UNCONFIRMED)))
            error = explain_clash(*wish, &all, constraints);
    FOR_EACH (const PackageWish, wish, wishes->packages)
        error = error ? error : explain_package(wish, wishes, constraints);
    return error ? error : explain_no_common_ground(wishes, constraints);
}
