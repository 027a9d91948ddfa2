#include "cli/cli.h"

#include "base/quote.h"
#include "base/version.h"
#include "commands/findings.h"
#include "commands/pass_on.h"
#include "compat/toolkit.h"
#include "compile/bazel.h"
#include "compile/child.h"
#include "compile/configure.h"
#include "compile/offer.h"
#include "compile/probe.h"
#include "compile/verdict.h"
#include "os/files.h"
#include "os/linux.h"
#include "probe/probes.h"
#include "recovery/recovery.h"
#include "report/report.h"
#include "settings/settings.h"
#include "shell/variables.h"
#include "steps/verdict.h"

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
} Job;

static Error check_words(const Invocation *invocation)
{
    StrList operands = invocation->operands;
    const char *cuda = option_value(invocation, OPTION_CUDA);
    if (!str_eq_nocase(operands.items[0], "tensorflow") && !str_eq_nocase(operands.items[0], "tf"))
        return str_format(
            TR("build knows only tensorflow. For %s, put wslcuda run -- in front of its "
               "own build command."),
            operands.items[0]);
    if (operands.count > 1 && !str_starts(operands.items[1], "-") &&
        !str_starts(operands.items[1], "//"))
        return str_format(TR("\"%s\" is one word too many. See wslcuda %s --help."),
                          operands.items[1], "build");
    if (cuda && !version_is_valid(cuda))
        return str_format(TR("%s is no CUDA version, such as 11.8."), cuda);
    return sudo_user() ? TR("Run it without sudo, so that the files are yours.") : NULL;
}

static Error measure(Job *job)
{
    const Invocation *invocation = job->invocation;
    Checkout checkout;
    Error error = check_words(invocation);
    if (error ||
        (error = probe_checkout(
             full_path_of_typed(str_or(option_value(invocation, OPTION_SOURCE), ".")),
             &checkout)) ||
        (error = side_gather_facts(
             &(StatusScope){.environment = option_value(invocation, OPTION_ENV)}, &job->facts)))
        return error;
    DistroFacts *distro = job->distro = &job->facts.distros.items[0].facts;
    StrList typed = invocation->values[OPTION_CAPABILITY];
    const char *own = variable_in(distro->shell.variables,
                                  checkout.is_hermetic ? "HERMETIC_CUDA_COMPUTE_CAPABILITIES"
                                                       : "TF_CUDA_COMPUTE_CAPABILITIES");
    distro->setup = (Setup){0};
    distro->build =
        (BuildFacts){.checkout = checkout, .toolkit.wanted = option_value(invocation, OPTION_CUDA)};
    if ((error = distro->python.error) ||
        (error = capabilities_parse(typed.count == 0 && !str_empty(own) ? STRLIST(own) : typed,
                                    &distro->build.capabilities)))
        return error;
    job->settings = settings_load(side_home());
    probe_build(distro, job->settings.probe_timeout);
    /* The checks see what a replay would. The user's variables are never stored, but needed here.
     */
    StrList variables = distro->shell.variables;
    if ((error = facts_from_json(facts_to_json(&job->facts), &job->facts)))
        return error;
    job->distro = &job->facts.distros.items[0].facts;
    job->distro->shell.variables = variables;
    job->findings = checks_run_only(&job->facts, CHECK_BUILD);
    return NULL;
}

static void plan(Job *job)
{
    const char *folder = job->distro->build.checkout.folder;
    const char *work = str_format("%s/builds/%s-%08x", str_or(side_state_folder(), "/tmp"),
                                  path_name(folder), bytes_hash(bytes_of(folder)));
    StrList operands = job->invocation->operands;
    job->choices = tensorflow_choices(facts_live_host(&job->facts), job->distro);
    job->recipe = tensorflow_recipe(job->distro, &job->choices, work,
                                    strlist_from(operands.items + 1, operands.count - 1));
    job->variables = recipe_environment(&job->recipe, job->distro->shell.variables);
}

static const char *script_of(const Job *job)
{
    return pasteable(recipe_script(&job->recipe, job->settings.configure_timeout));
}

static void print_outcome(const Job *job, const char *wheel, Findings findings)
{
    if (job->options.json)
        print_json(json_pack("{sisososo}", "schema", 1, "script", json_text(script_of(job)),
                             "wheel", json_text_or_null(wheel), "checks",
                             findings_to_json(findings)));
}

/* Standard output gets the script alone. */
static ExitCode dry_run(const Job *job)
{
    FOR_EACH (const Finding, finding, job->findings)
        if (finding->status >= STATUS_WARN)
            print_error("%s %s: %s", status_name(finding->status), finding->id, finding->summary);
    if (ready_wheel_command(&job->facts))
        print_error(TR("A ready wheel would do: %s"), ready_wheel_command(&job->facts));
    if (!job->options.json)
        print("%s", script_of(job));
    print_outcome(job, NULL, job->findings);
    return EXIT_DONE;
}

static Error make_work_folder(const BuildRecipe *recipe)
{
    const char *bin = path_join(recipe->work, "bin");
    remove_tree(bin);
    OsResult result = folder_make_all(bin);
    FOR_EACH (const char *, link, recipe->links)
        if (!result.code &&
            symlink(str_behind(*link, "="), path_join(bin, str_until(*link, "="))) != 0)
            result = result_of_errno(errno);
    return cannot_write(bin, result);
}

static int configure(void *context)
{
    const Job *job = context;
    return configure_checkout(&job->recipe, job->variables, job->settings.configure_timeout,
                              invocation_text(job->invocation));
}

static ExitCode build(Job *job)
{
    const char *home = side_home();
    Error error = make_work_folder(&job->recipe);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    verdict_hold();
    /* The journal's lock must not be held for the hours that follow. */
    ExitCode code = (ExitCode)in_own_process(configure, job);
    if (code != EXIT_DONE)
        return code;
    verdict_note_parts();
    const char *wheel = build_wheel(&job->facts, &job->recipe, job->variables, job->choices.jobs,
                                    path_join(job->recipe.work, "build.log"));
    const char *kept = NULL;
    if (!wheel)
        return EXIT_INCOMPLETE;
    if ((error = built_wheel_keep(wheel, str_or(home, side_state_folder()), &kept)))
        return exit_with(
            EXIT_INCOMPLETE,
            str_format(TR("The wheel is %s, but no copy could be kept. %s"), wheel, error));
    print(TR("The wheel is kept in %s\n"), kept);
    if (!home)
        print_folded(0, TR("Windows could not be reached, so that is inside the distro. Copy it to "
                           "a Windows drive."));
    Findings findings = {0};
    code = offer_wheel(job->invocation, &job->facts, kept, &findings);
    if (code == EXIT_DONE && verdict_has_change())
        verdict_say_done();
    else if (verdict_has_change())
        verdict_say_change_stands();
    print_outcome(job, kept, findings);
    return code;
}

ExitCode command_build(const Invocation *invocation)
{
    if (is_for_another_distro(invocation))
        return pass_on(invocation_words(invocation));
    Job job = {.invocation = invocation, .options = invocation_run_options(invocation)};
    Error error = measure(&job);
    if (error)
        return exit_with(EXIT_REFUSED, error);
    plan(&job);
    if (job.options.json)
        console_reserve_for_json();
    bool only_checks = has_option(invocation, OPTION_CHECK);
    if (job.options.dry_run && !only_checks)
        return dry_run(&job);
    Status verdict = findings_verdict(job.findings);
    only_checks |= verdict == STATUS_FAIL;
    if (only_checks && job.options.json) {
        print_json(build_findings_to_json(invocation, &job.facts, job.findings));
    } else {
        print_ready_wheel(&job.facts);
        print_build_findings(invocation, &job.facts, job.findings);
    }
    if (verdict >= (has_option(invocation, OPTION_STRICT) ? STATUS_WARN : STATUS_FAIL))
        return EXIT_CHECK_FAILED;
    if (only_checks)
        return EXIT_DONE;
    print(TR("\nIn %s, build TensorFlow, which takes hours:\n"), side_name());
    print_styled(STYLE_CYAN, script_of(&job));
    print_folded(0, TR("Then keep the wheel, and offer to install it. wslcuda undo takes back what "
                       "./configure writes; Bazel's own files stay until bazel clean --expunge."));
    return runner_ask(&job.options, TR("Go ahead?")) ? build(&job) : EXIT_REFUSED;
}
