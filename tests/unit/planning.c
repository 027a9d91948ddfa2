#include "tests/unit/planning.h"

#include "tests/unit/test.h"

Constraints machine(TargetSystem system, const char *driver, const char *capabilities)
{
    Constraints constraints = {.system = system, .driver = driver};
    constraints_look_up_cuda(&constraints, driver);
    StrList each = str_split(capabilities, " ");
    FOR_EACH (const char *, capability, each)
        constraints_add_gpu(&constraints, *capability);
    return constraints;
}

static Wishes wishes_of(const char *words)
{
    Wishes wishes;
    EXPECT_TEXT(wishes_parse(str_split(words, " "), &wishes), NULL);
    return wishes;
}

Error try_plan(const char *words, Constraints constraints, VersionPlan *plan)
{
    Wishes wishes = wishes_of(words);
    return plan_solve(&wishes, &constraints, plan);
}

const char *planned(const char *words, Constraints constraints)
{
    Wishes wishes = wishes_of(words);
    VersionPlan plan;
    Error clash = plan_solve(&wishes, &constraints, &plan);
    if (clash)
        return str_format("clash: %s", clash);
    StrList parts = {0};
    FOR_EACH (const Choice, choice, plan.frameworks)
        strlist_add(&parts, str_format("%s=%s", choice->descriptor->name, choice->version));
    strlist_add(&parts,
                str_format("cuda=%s cudnn=%s python=%s%s", plan.cuda, str_or(plan.cudnn, "-"),
                           str_or(plan.python, "-"), plan.source_build ? " source" : ""));
    strlist_extend(&parts, plan_notes(&wishes, &plan, &constraints));
    strlist_extend(&parts, plan_commands(&wishes, &plan, &constraints));
    return str_join(parts, " ");
}
