#include "shared/cli/cli.h"

#include "shared/base/version.h"
#include "shared/commands/findings.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"
#include "shared/os/console.h"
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

static Error read_system(const char *typed, Constraints *constraints)
{
    static const TargetSystem systems[] = {TARGET_WSL, TARGET_LINUX, TARGET_WINDOWS};
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (str_eq_nocase(typed, target_system_names[systems[i]])) {
            constraints->system = systems[i];
            return NULL;
        }
    }
    return error_refused(str_format(TR("--os %s: choose linux, wsl or windows."), typed));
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

static Error measure(const Invocation *invocation, Constraints *constraints)
{
    StatusScope scope = {.local = !side_is_windows || !has_option(invocation, OPTION_ENV),
                         .environment = option_value(invocation, OPTION_ENV)};
    Facts facts;
    Error error = gather_facts(&scope, &facts);
    if (error)
        return error;
    const DistroHalf *half = facts.distros.count > 0 ? facts.distros.items : NULL;
    const DistroFacts *distro = half && half->contact.freshness == FACTS_LIVE ? &half->facts : NULL;
    *constraints = constraints_measured(facts_live_host(&facts), distro);
    if (side_is_windows) {
        Settings settings = settings_load(side_home());
        constraints->sources = settings_sources(&settings);
    }
    if (scope.environment)
        constraints->python = constraints->python_at_hand;
    return NULL;
}

static Error read_constraints(const Invocation *invocation, const Wishes *wishes,
                              Constraints *constraints)
{
    Error error = measure(invocation, constraints);
    constraints->python = str_or(wishes->python, constraints->python);
    if (!error && has_option(invocation, OPTION_DRIVER))
        error = read_driver(option_value(invocation, OPTION_DRIVER), constraints);
    if (!error && has_option(invocation, OPTION_CAPABILITY))
        error = read_capabilities(invocation->values[OPTION_CAPABILITY], constraints);
    if (!error && has_option(invocation, OPTION_OS))
        error = read_system(option_value(invocation, OPTION_OS), constraints);
    if (!error && has_option(invocation, OPTION_PYTHON))
        error = read_python(option_value(invocation, OPTION_PYTHON), wishes, constraints);
    return error;
}

static json_t *versions_to_json(const VersionPlan *plan)
{
    json_t *object = json_object();
    FOR_EACH (const Choice, choice, plan->frameworks)
        json_put(object, choice->descriptor->name, json_text(choice->version));
    json_put(object, "cuda", json_text(plan->cuda));
    json_put(object, "cudnn", json_text_or_null(plan->cudnn));
    if (plan->nccl)
        json_put(object, "nccl", json_text(plan->nccl));
    json_put(object, "python", json_text_or_null(plan->python));
    json_put(object, "source_build", json_boolean(plan->source_build));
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

static void print_version(const char *name, const char *version)
{
    if (version)
        print("  %-11s %s\n", name, version);
}

static void print_plan(const VersionPlan *plan, StrList notes, StrList commands)
{
    FOR_EACH (const Choice, choice, plan->frameworks)
        print_version(choice->descriptor->title, choice->version);
    print_version("CUDA", plan->cuda);
    print_version("cuDNN", plan->cudnn);
    print_version("NCCL", plan->nccl);
    print_version("Python", plan->python);
    print("%s", notes.count > 0 ? "\n" : "");
    FOR_EACH (const char *, text, notes)
        print_wrapped(0, *text);
    print("\n");
    print_styled(STYLE_BOLD, TR("Commands\n"));
    FOR_EACH (const char *, command, commands)
        print_styled(STYLE_CYAN, str_format("  %s\n", *command));
}

ExitCode command_plan(const Invocation *invocation)
{
    Wishes wishes;
    Constraints constraints = {0};
    Error error = wishes_parse(invocation->operands, &wishes);
    if (!error)
        error = read_constraints(invocation, &wishes, &constraints);
    if (error)
        return exit_with(error);

    VersionPlan plan;
    Error clash = plan_solve(&wishes, &constraints, &plan);
    StrList notes = clash ? (StrList){0} : plan_notes(&wishes, &plan, &constraints);
    StrList commands = clash ? (StrList){0} : plan_commands(&wishes, &plan, &constraints);
    if (has_option(invocation, OPTION_JSON)) {
        print_json(json_pack("{sisososososo}", "schema", 1, "plan",
                             clash ? json_null() : versions_to_json(&plan), "reason",
                             json_text_or_null(clash), "commands", json_texts(commands), "notes",
                             json_texts(notes), "given", constraints_to_json(&constraints)));
    } else {
        print_constraints(&constraints);
        if (clash)
            print_wrapped(0, str_format(TR("There is no plan. %s"), clash));
        else
            print_plan(&plan, notes, commands);
    }
    return clash ? EXIT_CHECK_FAILED : EXIT_DONE;
}
