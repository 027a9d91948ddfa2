#include "cli/cli.h"

#include "base/version.h"
#include "commands/findings.h"
#include "compat/driver.h"
#include "compat/toolkit.h"
#include "os/console.h"
#include "plan/plan.h"
#include "settings/settings.h"
#include "side.h"

#include <string.h>

static bool is_dotted(const char *text)
{
    return version_is_valid(text) && !text[strspn(text, "0123456789.")];
}

static Error read_driver(const char *typed, Givens *givens)
{
    const char *driver = str_or(driver_from_windows_version(typed), typed);
    if (!is_dotted(driver) || version_part(driver, 0) < LOWEST_DRIVER_NUMBER)
        return str_format(
            TR("--driver %s: give the driver's version, such as 560.94, and not CUDA's."), typed);
    /* A bare branch stands for any of its drivers. */
    givens_look_up_cuda(givens, driver);
    givens->driver = version_length(driver) > 1 || !*givens->driver_cuda ? driver : NULL;
    return NULL;
}

static Error read_capabilities(StrList values, Givens *givens)
{
    StrList capabilities = {0};
    Error error = capabilities_parse(values, &capabilities);
    givens->oldest_sm = givens->newest_sm = 0;
    FOR_EACH (const char *, capability, capabilities)
        givens_add_gpu(givens, *capability);
    return error ? str_format("--capability: %s", error) : NULL;
}

static Error read_system(const char *typed, Givens *givens)
{
    for (TargetSystem i = TARGET_WSL; i <= TARGET_WINDOWS; i++) {
        if (str_eq_nocase(typed, target_system_names[i])) {
            givens->system = i;
            return NULL;
        }
    }
    return str_format(TR("--os %s: choose linux, wsl or windows."), typed);
}

static Error read_python(const char *typed, const Wishes *wishes, Givens *givens)
{
    if (!is_dotted(typed) || version_length(typed) < 2)
        return str_format(TR("--python %s: give Python's version, such as 3.11."), typed);
    givens->python = version_major_minor(typed);
    return wishes->python && !str_eq(wishes->python, givens->python)
               ? str_format(TR("python is named with two versions, %s and %s."), wishes->python,
                            typed)
               : NULL;
}

static Error measure(const Invocation *invocation, Givens *givens)
{
    StatusScope scope = {.local = !side_is_windows || !has_option(invocation, OPTION_ENV),
                         .environment = option_value(invocation, OPTION_ENV)};
    Facts facts;
    Error error = gather_facts(&scope, &facts);
    if (error)
        return error;
    const DistroHalf *half = facts.distros.count > 0 ? facts.distros.items : NULL;
    const DistroFacts *distro = half && half->contact.freshness == FACTS_LIVE ? &half->facts : NULL;
    *givens = givens_measured(facts_live_host(&facts), distro);
    if (side_is_windows) {
        Settings settings = settings_load(side_home());
        givens->sources = settings_sources(&settings);
    }
    if (scope.environment)
        givens->python = givens->python_at_hand;
    return NULL;
}

static Error read_givens(const Invocation *invocation, const Wishes *wishes, Givens *givens)
{
    Error error = measure(invocation, givens);
    givens->python = str_or(wishes->python, givens->python);
    if (!error && has_option(invocation, OPTION_DRIVER))
        error = read_driver(option_value(invocation, OPTION_DRIVER), givens);
    if (!error && has_option(invocation, OPTION_CAPABILITY))
        error = read_capabilities(invocation->values[OPTION_CAPABILITY], givens);
    if (!error && has_option(invocation, OPTION_OS))
        error = read_system(option_value(invocation, OPTION_OS), givens);
    if (!error && has_option(invocation, OPTION_PYTHON))
        error = read_python(option_value(invocation, OPTION_PYTHON), wishes, givens);
    return error;
}

static json_t *versions_to_json(const VersionPlan *plan)
{
    json_t *object = json_object();
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        if (plan->frameworks[id].build)
            json_put(object, framework_modules[id], json_text(plan->frameworks[id].version));
    json_put(object, "cuda", json_text(plan->cuda));
    json_put(object, "cudnn", json_text_or_null(plan->cudnn));
    if (plan->nccl)
        json_put(object, "nccl", json_text(plan->nccl));
    json_put(object, "python", json_text_or_null(plan->python));
    json_put(object, "source_build", json_boolean(plan->source_build));
    return object;
}

static json_t *givens_to_json(const Givens *givens)
{
    StrList capabilities = {0};
    if (givens->oldest_sm > 0) {
        strlist_add(&capabilities, capability_of(givens->oldest_sm));
        strlist_add_once(&capabilities, capability_of(givens->newest_sm));
    }
    return json_pack("{sssososo}", "os", target_system_names[givens->system], "driver",
                     json_text_or_null(givens->driver), "capabilities", json_texts(capabilities),
                     "python", json_text_or_null(givens->python));
}

static void print_givens(const Givens *givens)
{
    static const char *const systems[] = {"WSL", "Linux", TR_LATER("Windows itself")};
    StrList parts = STRLIST(TR(systems[givens->system]));
    if (!str_empty(givens->driver))
        strlist_add(&parts, str_format(TR("driver %s"), givens->driver));
    else if (!str_empty(givens->driver_cuda))
        strlist_add(&parts, str_format(TR("a driver for CUDA %s"), givens->driver_cuda));
    if (givens->oldest_sm > 0)
        strlist_add(&parts, str_format(TR("compute capability %s"), capabilities_text(givens)));
    if (!str_empty(givens->python))
        strlist_add(&parts, str_format("Python %s", givens->python));
    print_styled(STYLE_BOLD, str_format(TR("For %s\n"), str_join(parts, ", ")));
}

static void print_version(const char *name, const char *version)
{
    if (version)
        print("  %-12s%s\n", name, version);
}

static void print_plan(const VersionPlan *plan, StrList notes, StrList commands)
{
    for (int id = 0; id < FRAMEWORK_COUNT; id++)
        print_version(framework_titles[id], plan->frameworks[id].version);
    print_version("CUDA", plan->cuda);
    print_version("cuDNN", plan->cudnn);
    print_version("NCCL", plan->nccl);
    print_version("Python", plan->python);
    print("%s", notes.count > 0 ? "\n" : "");
    FOR_EACH (const char *, text, notes)
        print_folded(0, *text);
    print("\n");
    print_styled(STYLE_BOLD, TR("Commands\n"));
    FOR_EACH (const char *, command, commands)
        print_styled(STYLE_CYAN, str_format("  %s\n", *command));
}

ExitCode command_plan(const Invocation *invocation)
{
    Wishes wishes;
    Givens givens = {0};
    Error error = wishes_parse(invocation->operands, &wishes);
    if (!error)
        error = read_givens(invocation, &wishes, &givens);
    if (error)
        return exit_with(EXIT_REFUSED, error);

    VersionPlan plan;
    Error clash = plan_solve(&wishes, &givens, &plan);
    StrList notes = clash ? (StrList){0} : plan_notes(&wishes, &plan, &givens);
    StrList commands = clash ? (StrList){0} : plan_commands(&wishes, &plan, &givens);
    if (has_option(invocation, OPTION_JSON)) {
        print_json(json_pack("{sisososososo}", "schema", 1, "plan",
                             clash ? json_null() : versions_to_json(&plan), "reason",
                             json_text_or_null(clash), "commands", json_texts(commands), "notes",
                             json_texts(notes), "given", givens_to_json(&givens)));
    } else {
        print_givens(&givens);
        if (clash)
            print_folded(0, str_format(TR("There is no plan. %s"), clash));
        else
            print_plan(&plan, notes, commands);
    }
    return clash ? EXIT_CHECK_FAILED : EXIT_DONE;
}
