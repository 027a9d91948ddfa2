#include "shared/projects/from_source.h"

#include "shared/base/version.h"
#include "shared/install/compiling.h"
#include "shared/os/home.h"
#include "shared/plan/package_choices.h"
#include "shared/plan/package_recipe.h"
#include "shared/projects/ask.h"
#include "shared/projects/placeholders.h"

/* For one that has no descriptor, and of which it is only known that its build imports torch. */
static const KnownPackage *extension_of_torch(const char *name)
{
    static const char *const needs[] = {"torch"};
    static const char *const tools[] = {"setuptools", "wheel", "packaging", "ninja"};
    static const KnownBuild build = {.is_compiled = true,
                                     .build_requirements = {tools, COUNT_OF(tools)}};
    static const RunTimeTool no_tools;
    KnownPackage known = {.name = name,
                          .title = name,
                          .distributions = {mem_copy(&name, sizeof name), 1},
                          .needs = {needs, COUNT_OF(needs)},
                          .builds = &build,
                          .compiles = &no_tools};
    return mem_copy(&known, sizeof known);
}

/* Its `known` is NULL unless it would be compiled, where the project's sources have no wheel. */
static PackageChoice choice_for(const Project *project, const ResolvedPackage *package)
{
    const KnownPackage *known = known_package_of(package->name);
    PackageChoice choice = {.first = package->version, .last = package->version};
    if (!known && placeholder_exists(package))
        known = extension_of_torch(package->name);
    if (!known || package->is_direct)
        return choice;
    choice.build = known->builds;
    FOR_EACH (const PackageChoice, planned, project->suit.plan.packages) {
        if (planned->known == known) {
            choice.build = planned->build;
            choice.cuda = planned->cuda;
        }
    }
    choice.known = choice.build->is_compiled ? known : NULL;
    return choice;
}

static Error look_for_wheel(const Project *project, const PipResolver *resolver,
                            const ResolvedPackage *package, bool *has_wheel)
{
    *has_wheel = false;
    if (placeholder_exists(package))
        return NULL;
    PipResolver asking = *resolver;
    asking.words = STRLIST("--only-binary", package->name);
    strlist_extend(&asking.words, resolver->words);
    Resolution answer;
    Error error = pip_resolve(&asking, &project->suit.demand, &answer);
    const ResolvedPackage *ready = error ? NULL : resolved_by_pip(&answer, package->name);
    *has_wheel = ready && str_eq(ready->version, package->version);
    return is_unmet_wish(error) ? NULL
                                : project_tool_error(project, pip_resolver_name(resolver), error);
}

/* The build that the environment will have. Its CUDA is empty if nothing tells it. */
static Choice base_of(const Project *project, const GpuPackage *descriptor)
{
    const Choice *planned = plan_choice_of(&project->suit.plan, descriptor);
    const ResolvedPackage *given = resolved_by_pip(&project->suit.resolution, descriptor->name);
    Choice base = {.descriptor = descriptor};
    if (planned && planned->cuda)
        return *planned;
    if (given) {
        const char *label = str_behind(given->version, "+");
        base.version = given->version;
        base.cuda =
            label ? cuda_of_build_label(label) : resolved_runtime(&project->suit.resolution);
    } else if (project->installed) {
        base.version = python_framework(project->installed, descriptor)->version;
        base.cuda = python_framework(project->installed, descriptor)->cuda;
    }
    return base;
}

/* Beside a framework that stays, the suit has not judged the package. */
static Error clash_with_machine(const Project *project, const ResolvedPackage *package)
{
    const KnownPackage *known = known_package_of(package->name);
    Wishes alone = {0};
    if (!known)
        return NULL;
    wishes_add_package(&alone, known, WISH_NAMED);
    return plan_solve(&alone, &project->request->constraints, &(VersionPlan){0});
}

static Error add_choice(Project *project, PackageChoice choice)
{
    VersionPlan *plan = &project->from_source;
    const GpuPackage *descriptor = known_base(choice.known);
    if (descriptor) {
        Choice base = base_of(project, descriptor);
        if (str_empty(base.cuda))
            return error_check_failed(
                str_format(TR("%s must be compiled against a %s for CUDA, and %s gives none."),
                           choice.known->title, descriptor->title, project->file.path));
        if (!plan_choice_of(plan, descriptor))
            *LIST_ADD(plan->frameworks) = base;
        choice.cuda = base.cuda;
    }
    plan->cuda = str_or(plan->cuda, choice.cuda);
    *LIST_ADD(plan->packages) = choice;
    return NULL;
}

static Error choose_packages(Project *project, const PipResolver *resolver)
{
    FOR_EACH (const ResolvedPackage, package, project->suit.resolution.packages) {
        PackageChoice choice = choice_for(project, package);
        if (!choice.known)
            continue;
        bool has_wheel;
        Error error = clash_with_machine(project, package);
        if (error || (error = look_for_wheel(project, resolver, package, &has_wheel)))
            return error;
        if (has_wheel)
            continue;
        if ((error = add_choice(project, choice)) ||
            (error = placeholder_make(resolver, package, strlist_of(choice.known->needs))))
            return error;
    }
    return NULL;
}

Error project_plan_compiling(Project *project, const PipResolver *resolver)
{
    InstallRequest *request = project->request;
    VersionPlan *plan = &project->from_source;
    request->constraints.home = user_home();
    Error error = resolver->compiles ? choose_packages(project, resolver) : NULL;
    if (error || plan->packages.count == 0)
        return error;
    plan->python = resolver->python;
    plan_choose_toolkit(&(Wishes){0}, &request->constraints, plan);
    FOR_EACH (const PackageChoice, choice, plan->packages)
        strlist_add(&project->suit.notes, compilation_note(plan, choice, &request->constraints));
    return plan_compilers(request, project->installed ? &project->installed->environment : NULL,
                          plan, &project->steps);
}

/* The last install brings what the real packages need and their placeholders did not. */
Recipe project_recipe(const Project *project, StrList words)
{
    const VersionPlan *plan = &project->from_source;
    if (plan->packages.count == 0)
        return recipe_of_requirements(words);
    Recipe recipe = recipe_of_requirements(STRLIST("--find-links", placeholders_folder()));
    strlist_extend(&recipe.pip_installs.items[0].requirements, words);
    PipInstall tools = {.requirements = STRLIST("pip")};
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        strlist_add(&tools.displaces, package_distribution(choice));
        FOR_EACH (const char *const, requirement, choice->build->build_requirements)
            strlist_add_once(&tools.requirements, *requirement);
    }
    *LIST_ADD(recipe.pip_installs) = tools;
    FOR_EACH (const PackageChoice, choice, plan->packages)
        *LIST_ADD(recipe.pip_installs) = (PipInstall){
            .requirements =
                STRLIST(str_format("%s==%s", package_distribution(choice), choice->first)),
            .skips_dependencies = true,
            .compilation = compilation_of(plan, choice, &project->request->constraints)};
    *LIST_ADD(recipe.pip_installs) = (PipInstall){.requirements = words};
    return recipe;
}
