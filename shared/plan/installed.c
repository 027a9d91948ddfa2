/* A framework that is installed and works is a candidate too, and a floor for the others. */
#include "shared/plan/choices.h"

#include "shared/base/version.h"

/* As a row of the table has them. */
static const char *targets_text(StrList targets)
{
    StrList words = {0};
    FOR_EACH (const char *, target, targets)
        strlist_add(&words, str_format(str_starts(*target, "compute_") ? "%s+" : "%s",
                                       str_or(str_behind(*target, "_"), "")));
    return str_join(words, " ");
}

static const FrameworkBuild *installed_build(const GpuPackage *descriptor, const char *version,
                                             const PythonFacts *python)
{
    const Framework *framework = python_framework(python, descriptor);
    const FrameworkBuild *known = framework_build(descriptor, version, framework->cuda);
    FrameworkBuild *build = mem_copy(known ? known : descriptor->builds, sizeof *build);
    if (!known) {
        build->cuda = version_major_minor(framework->cuda);
        build->cudnn = str_or(framework->cudnn, NULL);
    }
    if (!known || framework->from_conda || framework->targets.count > 0)
        build->targets = targets_text(framework->targets);
    build->version = build->first = version;
    build->first_python = build->last_python = python->environment.python_version;
    build->only_on = NULL;
    return build;
}

const Choice *working_choice(const GpuPackage *descriptor, const Wishes *wishes,
                             const Constraints *constraints)
{
    const PythonFacts *python = constraints->installed;
    const Framework *framework = python ? python_framework(python, descriptor) : NULL;
    if (!framework || framework->for_cuda != SEEN_YES || str_empty(framework->cuda) ||
        !version_is_valid(framework->version) || strlist_has(constraints->broken, descriptor->name))
        return NULL;
    const FrameworkBuild *build =
        installed_build(descriptor, str_until(framework->version, "+"), python);
    Candidate candidate =
        candidate_of((Wish){.descriptor = descriptor}, build, wishes, constraints, false);
    candidate.choice.is_kept = true;
    return candidate.clashes ? NULL : mem_copy(&candidate.choice, sizeof candidate.choice);
}

Candidates candidates_keeping(Wish wish, const Attempt *attempt)
{
    const Choice *working = working_choice(wish.descriptor, attempt->wishes, attempt->constraints);
    Candidates others =
        candidates_for(wish, attempt->wishes, attempt->constraints, attempt->strictness);
    if (!working)
        return others;
    bool is_named = wish.reason == WISH_NAMED;
    bool is_to_place = !wish.version || version_is_of(working->version, wish.version);
    bool may_go_back = attempt->keeping == KEEP_NOTHING || (is_named && wish.version);
    Candidates all = {0};
    if (is_to_place && !is_named) {
        LIST_ADD(all)->choice = *working;
        is_to_place = false;
    }
    if (wish.reason == WISH_INSTALLED || (!is_named && attempt->keeping == KEEP_INSTALLED))
        return all;
    FOR_EACH (const Candidate, other, others) {
        const char *version = other->choice.version;
        bool is_same = version_is_of(working->version, version);
        int order = is_same ? 0 : version_compare(version, working->version);
        if (is_to_place && (order <= 0 || other->choice.from_source)) {
            LIST_ADD(all)->choice = *working;
            is_to_place = false;
        }
        if (order >= 0 || may_go_back)
            *LIST_ADD(all) = *other;
    }
    if (is_to_place)
        LIST_ADD(all)->choice = *working;
    return all;
}
