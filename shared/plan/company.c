#include "shared/plan/company.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static bool has_package(const Wishes *wishes, const KnownPackage *known)
{
    FOR_EACH (const PackageWish, wish, wishes->packages)
        if (wish->known == known)
            return true;
    return false;
}

static bool brings(const Wish *wish, const Wishes *wishes, const VersionPlan *plan)
{
    return wishes->takes_what_is_brought && !plan_choice_of(plan, wish->descriptor)->is_kept;
}

Companies company_of(const Wishes *wishes, const VersionPlan *plan, const Constraints *constraints)
{
    Companies others = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (!plan_choice_of(plan, descriptor) && working_choice(descriptor, wishes, constraints))
            *LIST_ADD(others) = (Company){.descriptor = descriptor, .reason = WISH_INSTALLED};
    FOR_ROWS (KnownPackage, known, known_packages) {
        const Package *installed = package_installed(constraints->installed, known);
        const GpuPackage *base = known_base(known);
        if (installed && !installed->from_conda && known->builds->source &&
            !has_package(wishes, known) && (!base || plan_choice_of(plan, base)) &&
            (base || (known->needs.count == 0 && !strlist_has(constraints->broken, known->name))))
            *LIST_ADD(others) = (Company){.known = known, .reason = WISH_INSTALLED};
    }
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        FOR_EACH (const char *const, name, wish->descriptor->brings)
            if (known_package_named(*name) && wish->reason == WISH_NAMED &&
                brings(wish, wishes, plan))
                *LIST_ADD(others) =
                    (Company){.known = known_package_named(*name), .reason = WISH_BROUGHT};
    }
    return others;
}

bool package_choice_meets(const PackageChoice *choice, const char *first, const char *last)
{
    if (!choice->last)
        return !last;
    return version_is_between(choice->last, first, last) ||
           (!last && version_is_of(first, choice->last));
}

const RunTimeTool *package_run_time_tool(const PackageChoice *choice, const char *tool)
{
    FOR_ROWS (RunTimeTool, row, choice->known->compiles)
        if (str_eq(row->tool, tool) && package_choice_meets(choice, row->first, row->last))
            return row;
    return NULL;
}

const PackageChoice *plan_package_to_compile(const VersionPlan *plan)
{
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (choice->build->is_compiled && !choice->is_kept)
            return choice;
    return NULL;
}

/* Of that major, and that very release if there is one. */
static const Toolkit *toolkit_for(const char *cuda, bool needs_minor,
                                  const Constraints *constraints)
{
    const Toolkit *best = NULL;
    for (size_t i = 0; constraints->toolkits && i < constraints->toolkits->found.count; i++) {
        const Toolkit *toolkit = &constraints->toolkits->found.items[i];
        if (!toolkit->has_nvcc || toolkit->is_dependency ||
            !version_agrees(toolkit->version, cuda, needs_minor ? 2 : 1) ||
            !cuda_serves_gpus(constraints, toolkit->version))
            continue;
        if (version_agrees(toolkit->version, cuda, 2))
            return toolkit;
        if (!best || version_compare(toolkit->version, best->version) > 0)
            best = toolkit;
    }
    return best;
}

void plan_choose_toolkit(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan)
{
    const PackageChoice *needy = plan_package_to_compile(plan);
    bool needs_minor = version_length(wishes->cuda.version) > 1;
    FOR_EACH (const PackageChoice, choice, plan->packages) {
        const RunTimeTool *nvcc = package_run_time_tool(choice, "nvcc");
        if (!nvcc)
            continue;
        needy = needy ? needy : choice;
        needs_minor |=
            nvcc->same_minor_from && version_compare(plan->cuda, nvcc->same_minor_from) >= 0;
    }
    if (!needy)
        return;
    const char *cuda = str_or(wishes->cuda.version, str_or(needy->cuda, plan->cuda));
    if (version_length(cuda) == 1 && version_is_of(plan->cuda, cuda))
        cuda = plan->cuda;
    const Toolkit *toolkit = toolkit_for(cuda, needs_minor, constraints);
    VersionPlan to_get = {0};
    if (toolkit) {
        plan->toolkit_root = toolkit->root;
        cuda = toolkit->version;
    } else if (!plan_toolkit(&(Wishes){.cuda = {.is_wanted = true, .version = cuda}}, constraints,
                             HEED_UNCONFIRMED, &to_get)) {
        cuda = to_get.cuda;
    }
    plan->toolkit = version_major_minor(cuda);
}

/* With nothing to say otherwise, pip gets the torch that such a package pins, and what goes with
 * it. */
static void leave_base_to_pip(const PackageChoice *chooser, const Wishes *wishes,
                              const Constraints *constraints, VersionPlan *plan)
{
    const GpuPackage *descriptor = known_base(chooser->known);
    FOR_EACH (const Wish, wish, wishes->frameworks)
        if (wish->descriptor == descriptor && wish->version)
            return;
    if (plan_package_to_compile(plan) ||
        (constraints->installed &&
         python_framework(constraints->installed, descriptor)->installed == SEEN_YES))
        return;
    Choice *base = (Choice *)plan_choice_of(plan, descriptor);
    base->is_left_to_pip = true;
    base->version = chooser->build->first_torch;
    plan->cuda = str_format("%lld", version_part(plan->cuda, 0));
    plan->cudnn = NULL;
    FOR_EACH (PackageChoice, choice, plan->packages) {
        if (!choice->build->comes_with_torch)
            continue;
        KnownBuild *from_pypi = mem_copy(choice->build, sizeof *from_pypi);
        from_pypi->comes_with_torch = false;
        choice->build = from_pypi;
        choice->first = choice->last = NULL;
    }
}

void plan_settle(const Wishes *wishes, const Constraints *constraints, VersionPlan *plan)
{
    VersionPlan all = *plan;
    plan->frameworks = (Choices){0};
    plan->packages.items = NULL;
    plan->packages.count = 0;
    FOR_EACH (const Wish, wish, wishes->frameworks) {
        Choice choice = *plan_choice_of(&all, wish->descriptor);
        choice.brings = brings(wish, wishes, &all);
        if (wish->reason == WISH_INSTALLED)
            *LIST_ADD(plan->beside) = choice;
        else
            *LIST_ADD(plan->frameworks) = choice;
    }
    FOR_EACH (const PackageChoice, choice, all.packages)
        if (choice->reason != WISH_INSTALLED || !choice->is_kept)
            *LIST_ADD(plan->packages) = *choice;
    FOR_EACH (const PackageChoice, choice, plan->packages)
        if (choice->build->chooses_torch)
            leave_base_to_pip(choice, wishes, constraints, plan);
    plan_choose_toolkit(wishes, constraints, plan);
}
