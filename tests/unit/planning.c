#include "planning.h"

#include "test.h"

Givens machine(TargetSystem system, const char *driver, const char *capabilities)
{
    Givens givens = {.system = system, .driver = driver};
    givens_look_up_cuda(&givens, driver);
    StrList each = str_split(capabilities, " ");
    FOR_EACH (const char *, capability, each)
        givens_add_gpu(&givens, *capability);
    return givens;
}

static Wishes wishes_of(const char *words)
{
    Wishes wishes;
    EXPECT_TEXT(wishes_parse(str_split(words, " "), &wishes), NULL);
    return wishes;
}

Error try_plan(const char *words, Givens givens, VersionPlan *plan)
{
    Wishes wishes = wishes_of(words);
    return plan_solve(&wishes, &givens, plan);
}

const char *planned(const char *words, Givens givens)
{
    Wishes wishes = wishes_of(words);
    VersionPlan plan;
    Error clash = plan_solve(&wishes, &givens, &plan);
    if (clash)
        return str_format("clash: %s", clash);
    StrList parts = {0};
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (plan.frameworks[id].build)
            strlist_add(&parts,
                        str_format("%s=%s", framework_modules[id], plan.frameworks[id].version));
    strlist_add(&parts,
                str_format("cuda=%s cudnn=%s python=%s%s", plan.cuda, str_or(plan.cudnn, "-"),
                           str_or(plan.python, "-"), plan.source_build ? " source" : ""));
    strlist_extend(&parts, plan_notes(&wishes, &plan, &givens));
    strlist_extend(&parts, plan_commands(&wishes, &plan, &givens));
    return str_join(parts, " ");
}
