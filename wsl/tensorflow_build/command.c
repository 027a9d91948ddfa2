#include "shared/cli/cli.h"

#include "shared/base/quote.h"
#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/report/report.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "shared/steps/verdict.h"
#include "wsl/os/child.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/recovery.h"
#include "wsl/tensorflow_build/bazel.h"
#include "wsl/tensorflow_build/configure.h"
#include "wsl/tensorflow_build/offer.h"
#include "wsl/tensorflow_build/probe.h"
#include "wsl/tensorflow_build/verdict.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Settings settings;
    Facts facts;
    DistroFacts *distro;
    Findings findings;
    TensorflowChoices choices;
    BuildRecipe recipe;
    StrList variables;
} SourceBuild;

static Error check_words(const Invocation *invocation)
{
    StrList operands = invocation->operands;
    const char *cuda = option_value(invocation, OPTION_CUDA);
    if (!str_eq_nocase(operands.items[0], "tensorflow") && !str_eq_nocase(operands.items[0], "tf"))
        return error_refused(
            str_format(TR("build knows only tensorflow. For %s, put wslcuda run -- in front of its "
                          "own build command."),
                       operands.items[0]));
    if (operands.count > 1 && !str_starts(operands.items[1], "-") &&
        !str_starts(operands.items[1], "//"))
        return error_refused(str_format(TR("\"%s\" is one word too many. See wslcuda %s --help."),
                                        operands.items[1], "build"));
    if (cuda && !version_is_valid(cuda))
        return error_refused(str_format(TR("%s is no CUDA version, such as 11.8."), cuda));
    return sudo_user() ? error_refused(TR("Run it without sudo, so that the files are yours."))
                       : NULL;
}

static Error measure(SourceBuild *state)
{
    const Invocation *invocation = state->invocation;
    Checkout checkout;
    Error error = check_words(invocation);
    if (error ||
        (error = error_refused(probe_checkout(
             full_path_of_typed(str_or(option_value(invocation, OPTION_SOURCE), ".")),
             &checkout))) ||
        (error = side_gather_facts(
             &(StatusScope){.environment = option_value(invocation, OPTION_ENV)}, &state->facts)))
        return error;
    DistroFacts *distro = state->distro = &state->facts.distros.items[0].facts;
    StrList typed = invocation->values[OPTION_CAPABILITY];
    const char *own = variable_in(distro->shell.variables,
                                  checkout.is_hermetic ? "HERMETIC_CUDA_COMPUTE_CAPABILITIES"
                                                       : "TF_CUDA_COMPUTE_CAPABILITIES");
    distro->inventory = (Inventory){0};
    distro->build =
        (BuildFacts){.checkout = checkout, .toolkit.wanted = option_value(invocation, OPTION_CUDA)};
    if ((error = error_refused(distro->python.error)) ||
        (error = capabilities_parse(typed.count == 0 && !str_empty(own) ? STRLIST(own) : typed,
                                    &distro->build.capabilities)))
        return error;
    state->settings = settings_load(side_home());
    probe_build(distro, state->settings.probe_timeout);
    /* The checks see what a replay would. The user's variables are never stored, but needed here.
     */
    StrList variables = distro->shell.variables;
    if ((error = error_refused(facts_from_json(facts_to_json(&state->facts), &state->facts))))
        return error;
    state->distro = &state->facts.distros.items[0].facts;
    state->distro->shell.variables = variables;
    state->findings = checks_run_only(&state->facts, CHECK_BUILD);
    return NULL;
}

static void plan(SourceBuild *state)
{
    const char *folder = state->distro->build.checkout.folder;
    const char *work = str_format("%s/builds/%s-%08x", str_or(side_state_folder(), "/tmp"),
                                  path_name(folder), bytes_hash(bytes_of(folder)));
    StrList operands = state->invocation->operands;
    state->choices = tensorflow_choices(facts_live_host(&state->facts), state->distro);
    state->recipe = tensorflow_recipe(state->distro, &state->choices, work,
                                      strlist_from(operands.items + 1, operands.count - 1));
    state->variables = recipe_environment(&state->recipe, state->distro->shell.variables);
}

static const char *script_of(const SourceBuild *state)
{
    return pasteable(recipe_script(&state->recipe, state->settings.configure_timeout));
}

static void print_outcome(const SourceBuild *state, const char *wheel, Findings findings)
{
    if (state->options.json)
        print_json(json_pack("{sisososo}", "schema", 1, "script", json_text(script_of(state)),
                             "wheel", json_text_or_null(wheel), "checks",
                             findings_to_json(findings)));
}

/* Standard output gets the script alone. */
static ExitCode dry_run(const SourceBuild *state)
{
    FOR_EACH (const Finding, finding, state->findings)
        if (is_problem(finding->status))
            print_error("%s %s: %s", status_name(finding->status), finding->id, finding->summary);
    if (ready_wheel_command(&state->facts))
        print_error(TR("A ready wheel would do: %s"), ready_wheel_command(&state->facts));
    if (!state->options.json)
        print("%s", script_of(state));
    print_outcome(state, NULL, state->findings);
    return EXIT_DONE;
}

static Error make_work_folder(const BuildRecipe *recipe)
{
    const char *bin = path_join(recipe->work, "bin");
    os_remove_tree(bin);
    OsResult result = folder_make_all(bin);
    FOR_EACH (const char *, link, recipe->links)
        if (!result.code &&
            symlink(str_behind(*link, "="), path_join(bin, str_until(*link, "="))) != 0)
            result = result_of_errno(errno);
    return cannot_write(bin, result);
}

static int configure(void *context)
{
    const SourceBuild *state = context;
    return configure_checkout(&state->recipe, state->variables, state->settings.configure_timeout,
                              invocation_text(state->invocation));
}

static ExitCode build(SourceBuild *state)
{
    const char *home = side_home();
    Error error = make_work_folder(&state->recipe);
    if (error)
        return exit_with(error);
    verdict_hold();
    /* The journal's lock must not be held for the hours that follow. */
    ExitCode code = (ExitCode)in_own_process(configure, state);
    if (code != EXIT_DONE)
        return code;
    verdict_note_parts();
    const char *wheel =
        build_wheel(&state->facts, &state->recipe, state->variables, state->choices.jobs,
                    path_join(state->recipe.work, "build.log"));
    const char *kept = NULL;
    if (!wheel)
        return EXIT_INCOMPLETE;
    if ((error = built_wheel_keep(wheel, str_or(home, side_state_folder()), &kept)))
        return exit_with(
            str_format(TR("The wheel is %s, but no copy could be kept. %s"), wheel, error));
    print(TR("The wheel is kept in %s\n"), kept);
    if (!home)
        print_wrapped(0,
                      TR("Windows could not be reached, so that is inside the distro. Copy it to "
                         "a Windows drive."));
    Findings findings = {0};
    code = offer_wheel(state->invocation, &state->facts, kept, &findings);
    if (code == EXIT_DONE && verdict_has_change())
        verdict_say_done();
    else if (verdict_has_change())
        verdict_say_change_stands();
    print_outcome(state, kept, findings);
    return code;
}

ExitCode command_build(const Invocation *invocation)
{
    SourceBuild state = {.invocation = invocation, .options = invocation_run_options(invocation)};
    Error error = measure(&state);
    if (error)
        return exit_with(error);
    plan(&state);
    if (state.options.json)
        console_reserve_for_json();
    bool only_checks = has_option(invocation, OPTION_CHECK);
    if (state.options.dry_run && !only_checks)
        return dry_run(&state);
    Status verdict = findings_verdict(state.findings);
    only_checks |= verdict == STATUS_FAIL;
    if (only_checks && state.options.json) {
        print_json(build_findings_to_json(invocation, &state.facts, state.findings));
    } else {
        print_ready_wheel(&state.facts);
        print_build_findings(invocation, &state.facts, state.findings);
    }
    if (verdict >= (has_option(invocation, OPTION_STRICT) ? STATUS_WARN : STATUS_FAIL))
        return EXIT_CHECK_FAILED;
    if (only_checks)
        return EXIT_DONE;
    print(TR("\nIn %s, build TensorFlow, which takes hours:\n"), side_name());
    print_styled(STYLE_CYAN, script_of(&state));
    print_wrapped(0,
                  TR("Then keep the wheel, and offer to install it. wslcuda undo takes back what "
                     "./configure writes; Bazel's own files stay until bazel clean --expunge."));
    return runner_ask(&state.options, TR("Go ahead?")) ? build(&state) : EXIT_REFUSED;
}
