#include "shared/cli/cli.h"

#include "shared/base/version.h"
#include "shared/checks/software/toolkit_need.h"
#include "shared/commands/findings.h"
#include "shared/commands/rehearsal.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/plan/plan.h"
#include "shared/settings/settings.h"
#include "shared/side.h"

#include <string.h>

static bool is_dotted(const char *text)
{
    return version_is_valid(text) && !text[strspn(text, "0123456789.")];
}

static Error read_driver(const char *typed, Constraints *constraints)
{
    const char *driver = str_or(driver_from_windows_version(typed), typed);
    if (!is_dotted(driver) || version_part(driver, 0) < LOWEST_DRIVER_NUMBER)
        return error_refused(str_format(
            TR("--driver %s: give the driver's version, such as 560.94, and not CUDA's."), typed));
    /* A bare branch stands for any of its drivers. */
    constraints_look_up_cuda(constraints, driver);
    constraints->driver = version_length(driver) > 1 || !*constraints->driver_cuda ? driver : NULL;
    return NULL;
}

static Error read_capabilities(StrList values, Constraints *constraints)
{
    StrList capabilities = {0};
    Error error = capabilities_parse(values, &capabilities);
    constraints->oldest_sm = constraints->newest_sm = 0;
    FOR_EACH (const char *, capability, capabilities)
        constraints_add_gpu(constraints, *capability);
    return error ? error_reworded(error, str_format("--capability: %s", error)) : NULL;
}

/* The route has refused any other name. */
static void read_system(const char *typed, Constraints *constraints)
{
    static const TargetSystem systems[] = {TARGET_WSL, TARGET_LINUX, TARGET_WINDOWS};
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        if (str_eq_nocase(typed, target_system_names[systems[i]]))
            constraints->system = systems[i];
}

static Error read_python(const char *typed, const Wishes *wishes, Constraints *constraints)
{
    if (!is_dotted(typed) || version_length(typed) < 2)
        return error_refused(
            str_format(TR("--python %s: give Python's version, such as 3.11."), typed));
    constraints->python = version_major_minor(typed);
    return wishes->python && !str_eq(wishes->python, constraints->python)
               ? error_refused(str_format(TR("python is named with two versions, %s and %s."),
                                          wishes->python, typed))
               : NULL;
}

/* Whether this very program would carry out the install. */
static bool is_for_own_side(const Invocation *invocation)
{
    return !side_is_windows || targets_windows(invocation);
}

/* Returns NULL unless --env names one. A path to nothing is the folder for a new one. */
static const char *existing_environment(const Invocation *invocation)
{
    const char *typed = option_value(invocation, OPTION_ENV);
    bool is_new = is_for_own_side(invocation) && str_contains(path_with_slashes(typed), "/") &&
                  *typed != '~' && folder_names(typed).count == 0 && !file_exists(typed);
    return is_new ? NULL : typed;
}

static const DistroFacts *live_distro(const Facts *facts)
{
    const DistroHalf *half = facts->distros.count > 0 ? facts->distros.items : NULL;
    return half && half->contact.freshness == FACTS_LIVE ? &half->facts : NULL;
}

static Error measure(const Invocation *invocation, Facts *facts, Constraints *constraints)
{
    StatusScope scope = {.local = !side_is_windows || !has_option(invocation, OPTION_ENV),
                         .of_windows = side_is_windows && targets_windows(invocation),
                         .environment = existing_environment(invocation)};
    Error error = gather_facts(&scope, facts);
    if (error)
        return error;
    *constraints = constraints_measured(facts_live_host(facts), live_distro(facts));
    /* A look at one side alone may not have found the home. */
    Settings settings = settings_load(side_home());
    constraints->sources = settings_sources(&settings);
    if (scope.environment)
        constraints->python = constraints->python_at_hand;
    return NULL;
}

static Error read_constraints(const Invocation *invocation, const Wishes *wishes, Facts *facts,
                              Constraints *constraints)
{
    Error error = measure(invocation, facts, constraints);
    constraints->python = str_or(wishes->python, constraints->python);
    if (!error && has_option(invocation, OPTION_DRIVER))
        error = read_driver(option_value(invocation, OPTION_DRIVER), constraints);
    if (!error && has_option(invocation, OPTION_CAPABILITY))
        error = read_capabilities(invocation->values[OPTION_CAPABILITY], constraints);
    if (!error && has_option(invocation, OPTION_OS))
        read_system(option_value(invocation, OPTION_OS), constraints);
    if (!error && has_option(invocation, OPTION_PYTHON))
        error = read_python(option_value(invocation, OPTION_PYTHON), wishes, constraints);
    return error;
}

static json_t *versions_to_json(const VersionPlan *plan)
{
    json_t *object = json_object();
    PlanItems items = plan_items(plan);
    FOR_EACH (const PlanItem, item, items)
        json_put(object, item->name, json_text(item->specifier));
    json_put(object, "cuda", json_text(plan->cuda));
    json_put(object, "cudnn", json_text_or_null(plan->cudnn));
    if (plan->nccl)
        json_put(object, "nccl", json_text(plan->nccl));
    json_put(object, "python", json_text_or_null(plan->python));
    json_put(object, "source_build",
             json_boolean(plan->source_build || plan_package_to_compile(plan)));
    return object;
}

static json_t *constraints_to_json(const Constraints *constraints)
{
    StrList capabilities = {0};
    if (constraints->oldest_sm > 0) {
        strlist_add(&capabilities, capability_of(constraints->oldest_sm));
        strlist_add_once(&capabilities, capability_of(constraints->newest_sm));
    }
    return json_pack("{sssososo}", "os", target_system_names[constraints->system], "driver",
                     json_text_or_null(constraints->driver), "capabilities",
                     json_texts(capabilities), "python", json_text_or_null(constraints->python));
}

static void print_constraints(const Constraints *constraints)
{
    static const char *const systems[] = {[TARGET_WSL] = "WSL",
                                          [TARGET_LINUX] = "Linux",
                                          [TARGET_WINDOWS] = TR_LATER("Windows itself")};
    StrList parts = STRLIST(TR(systems[constraints->system]));
    if (!str_empty(constraints->driver))
        strlist_add(&parts, str_format(TR("driver %s"), constraints->driver));
    else if (!str_empty(constraints->driver_cuda))
        strlist_add(&parts, str_format(TR("a driver for CUDA %s"), constraints->driver_cuda));
    if (constraints->oldest_sm > 0)
        strlist_add(&parts,
                    str_format(TR("compute capability %s"), capabilities_text(constraints)));
    if (!str_empty(constraints->python))
        strlist_add(&parts, str_format("Python %s", constraints->python));
    print_styled(STYLE_BOLD, str_format(TR("For %s\n"), str_join(parts, ", ")));
}

static void print_versions(const VersionPlan *plan)
{
    PlanItems items = plan_items(plan);
    *LIST_ADD(items) = (PlanItem){.title = "CUDA", .version = plan->cuda};
    *LIST_ADD(items) = (PlanItem){.title = "cuDNN", .version = plan->cudnn};
    *LIST_ADD(items) = (PlanItem){.title = "NCCL", .version = plan->nccl};
    *LIST_ADD(items) = (PlanItem){.title = "Python", .version = plan->python};
    size_t width = strlen("TensorFlow ");
    FOR_EACH (const PlanItem, item, items)
        width = strlen(item->title) > width ? strlen(item->title) : width;
    FOR_EACH (const PlanItem, item, items)
        if (item->version)
            print("  %-*s %s\n", (int)width, item->title, item->version);
}

static void print_plan(const VersionPlan *plan, StrList notes, StrList commands)
{
    print_versions(plan);
    print("%s", notes.count > 0 ? "\n" : "");
    FOR_EACH (const char *, text, notes)
        print_wrapped(0, *text);
    print("\n");
    print_styled(STYLE_BOLD, TR("Commands\n"));
    FOR_EACH (const char *, command, commands)
        print_styled(STYLE_CYAN, str_format("  %s\n", *command));
}

static bool is_for_this_machine(const Invocation *invocation, const Facts *facts,
                                const Constraints *constraints)
{
    return live_distro(facts) && !has_option(invocation, OPTION_DRIVER) &&
           !has_option(invocation, OPTION_CAPABILITY) &&
           constraints->system == constraints_measured(NULL, live_distro(facts)).system;
}

/* The commands are those of `install`, or else such as any machine of that kind can run. */
static Error make_plan(const Invocation *invocation, const Facts *facts, Wishes *wishes,
                       Rehearsal *made)
{
    Constraints constraints = made->constraints;
    StrList notes = {0};
    if (is_for_this_machine(invocation, facts, &constraints)) {
        const char *why = wishes_name_a_framework(wishes)
                              ? NULL
                              : wishes_match_environment(wishes, live_distro(facts), &constraints);
        notes = why ? STRLIST(why) : notes;
        if (is_for_own_side(invocation) &&
            rehearse_install(facts, wishes, &constraints, option_value(invocation, OPTION_ENV),
                             made)) {
            strlist_extend(&notes, plan_notes(wishes, &made->plan, &made->constraints));
            strlist_extend(&notes, made->notes);
            made->notes = notes;
            return NULL;
        }
    } else {
        constraints.toolkits = NULL;
    }
    if (existing_environment(invocation) && live_distro(facts))
        constraints.installed = &live_distro(facts)->python;
    Error clash = plan_solve(wishes, &constraints, &made->plan);
    if (clash)
        return clash;
    strlist_extend(&notes, plan_notes(wishes, &made->plan, &constraints));
    if (wishes_name_a_framework(wishes) && !made->plan.source_build)
        strlist_add(&notes,
                    constraints.system == TARGET_WINDOWS
                        ? TR("On that PC, wslcuda install --os windows carries this plan out, with "
                             "the tools that it finds there.")
                        : TR("In Linux, wslcuda install carries this plan out, with the tools that "
                             "it finds there."));
    made->notes = notes;
    constraints.installed = NULL;
    made->commands = plan_commands(wishes, &made->plan, &constraints);
    return NULL;
}

ExitCode command_plan(const Invocation *invocation)
{
    Wishes wishes;
    Facts facts = {0};
    Rehearsal made = {0};
    Error error = wishes_parse(invocation->operands, &wishes);
    if (!error)
        error = read_constraints(invocation, &wishes, &facts, &made.constraints);
    if (error)
        return exit_with(error);
    Constraints given = made.constraints;
    Error clash = make_plan(invocation, &facts, &wishes, &made);
    if (has_option(invocation, OPTION_JSON)) {
        print_json(json_pack("{sisososososo}", "schema", 1, "plan",
                             clash ? json_null() : versions_to_json(&made.plan), "reason",
                             json_text_or_null(clash), "commands", json_texts(made.commands),
                             "notes", json_texts(made.notes), "given",
                             constraints_to_json(&given)));
    } else {
        print_constraints(&given);
        if (clash)
            print_wrapped(0, str_format(TR("There is no plan. %s"), clash));
        else
            print_plan(&made.plan, made.notes, made.commands);
    }
    return clash ? EXIT_CHECK_FAILED : EXIT_DONE;
}
