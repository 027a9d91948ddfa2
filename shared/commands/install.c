#include "shared/cli/cli.h"

#include "shared/commands/findings.h"
#include "shared/commands/install.h"
#include "shared/commands/install_wishes.h"
#include "shared/install/install.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/report/report.h"
#include "shared/steps/verdict.h"

static bool is_for_project(const Invocation *invocation)
{
    return has_option(invocation, OPTION_REQUIREMENT);
}

/* Gives an existing environment's root, or the folder for a new one. */
static const char *environment_meant(const char *typed, bool *exists)
{
    *exists = false;
    if (!typed)
        return NULL;
    const char *full = full_path_of_typed(typed);
    bool may_be_name = *typed != '~' && !str_contains(typed, "/") && !str_contains(typed, "\\");
    Environment environment = {0};
    *exists = !environment_named(may_be_name ? typed : full,
                                 environments_nearby(os_variables(), NULL), &environment);
    return *exists ? environment.root : full;
}

Error install_read_request(const Invocation *invocation, const char *typed_environment,
                           InstallRequest *request)
{
    *request = (InstallRequest){.is_dry_run = has_option(invocation, OPTION_DRY_RUN),
                                .for_system = has_option(invocation, OPTION_SYSTEM),
                                .is_minimal = has_option(invocation, OPTION_MINIMAL)};
    Error error = install_read_wishes(invocation, &request->wishes);
    bool exists = false;
    request->environment = environment_meant(typed_environment, &exists);
    if (has_option(invocation, OPTION_PREFIX))
        request->prefix = full_path_of_typed(option_value(invocation, OPTION_PREFIX));
    FOR_EACH (const char *, file, invocation->values[OPTION_FROM])
        strlist_add(&request->own_files, full_path_of_typed(*file));
    if (!error && side_is_under_sudo())
        error = error_refused(
            TR("Run it without sudo, so that the files are yours. With --system it asks for "
               "sudo when it needs it."));
    Facts *facts = mem_alloc(sizeof *facts);
    bool may_be_new =
        (wishes_name_a_framework(&request->wishes) || is_for_project(invocation)) && !exists;
    if (error ||
        (error = gather_facts(
             target_scope((StatusScope){.environment = may_be_new ? NULL : request->environment}),
             facts)))
        return error;
    request->facts = facts;
    request->distro = &facts->distros.items[0].facts;
    request->constraints = constraints_measured(facts_live_host(facts), request->distro);
    request->constraints.python = request->wishes.python;
    return error_refused(source_open(option_value(invocation, OPTION_MIRROR),
                                     has_option(invocation, OPTION_OFFLINE), &request->source));
}

ExitCode install_carry_out(InstallRun *run, Steps steps, Goal goal)
{
    RunOptions options = run->options;
    options.json = false;
    FOR_EACH (const Step, step, steps)
        *LIST_ADD(run->all_steps) = *step;
    ExitCode code = runner_run(
        &(ChangeSet){.command = invocation_text(run->invocation), .steps = steps, .goal = goal},
        &options);
    run->has_measured |= goal.measure && !options.dry_run && exit_code_is_verdict(code);
    return code;
}

static ExitCode install_cuda(InstallRun *run)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = install_read_request(run->invocation, run->environment, request);
    if (error)
        return exit_with(error);
    request->wishes.frameworks.count = request->wishes.packages.count = 0;
    /* In a dry run the framework's environment does not exist yet. */
    if (request->environment && !folder_exists(request->environment))
        request->environment = NULL;
    request->source.uses_no_network = request->is_dry_run;
    Steps steps = {0};
    error = install_toolkit(request, &steps);
    print_notes(request->notes);
    if (error)
        return exit_with(error);
    /* If a new terminal does not get it, the toolkit stays all the same. */
    Selection selection = selection_of(request);
    Goal goal = {side_measure_toolkit, request,
                 .takes_back = side_selection_goal(&selection).takes_back,
                 .spares = step_is_on_folder};
    ExitCode code = install_carry_out(run, steps, goal);
    if (!exit_code_is_verdict(code) || request->left_out.count == 0)
        return code;
    FOR_EACH (const char *, sentence, request->left_out)
        print_error("%s", *sentence);
    return EXIT_INCOMPLETE;
}

void record_target(const char *environment)
{
    if (!side_is_windows)
        record_profile(environment);
}

static void tell_how_to_start(const InstallRun *run, bool has_framework)
{
    if (run->how_to_start)
        print("%s\n", run->how_to_start);
    else if (has_framework)
        tell_how_to_activate(run->environment);
    else if (run->environment)
        print_wrapped(0, how_environment_gets_it());
    else if (!verdict_is_stage())
        print_wrapped(
            0,
            str_format(TR("Open a new terminal to use it. wslcuda verify%s tries it on the GPU."),
                       target_option()));
}

static Error refuse_for_windows(const Invocation *invocation, const Wishes *wishes)
{
    if (has_option(invocation, OPTION_SYSTEM))
        return TR("--system does not go with --os windows, where wslcuda installs for you alone. "
                  "--prefix names another folder.");
    return wishes->nccl.is_wanted
               ? TR("NCCL has no build for Windows itself. Use it in WSL (--os wsl).")
               : NULL;
}

ExitCode command_install(const Invocation *invocation)
{
    InstallRun run = {.invocation = invocation,
                      .options = invocation_run_options(invocation),
                      .environment = option_value(invocation, OPTION_ENV)};
    Wishes wishes = {0};
    Error error = install_read_wishes(invocation, &wishes);
    if (!error && side_is_windows)
        error = error_refused(refuse_for_windows(invocation, &wishes));
    if (error || (error = runner_begin(&run.options)))
        return exit_with(error);
    bool has_framework = wishes_name_a_framework(&wishes) || is_for_project(invocation);
    bool has_toolkit =
        !has_framework || wishes.cuda.is_wanted || wishes.cudnn.is_wanted || wishes.nccl.is_wanted;
    /* `fix` has the last word if it has called this. */
    bool has_last_word = !verdict_is_held();
    verdict_hold();
    ExitCode code = has_framework ? install_packages(&run) : EXIT_DONE;
    if (has_toolkit && (code == EXIT_DONE || (code == EXIT_CHECK_FAILED && run.has_measured))) {
        ExitCode of_toolkit = install_cuda(&run);
        code = exit_code_worse(code, of_toolkit);
    }
    if (run.has_measured)
        record_target(run.environment);
    if (has_last_word && verdict_has_change())
        (code == EXIT_DONE ? verdict_say_done : verdict_say_change_stands)();
    else if (has_last_word && code == EXIT_DONE && run.has_measured)
        print("%s\n", TR("No file needs to change."));
    if (code == EXIT_DONE && run.has_measured)
        tell_how_to_start(&run, has_framework);
    if (run.options.json && (code == EXIT_DONE || run.has_measured)) {
        json_t *outcome = runner_outcome(run.all_steps, &run.options, false, (StrList){0});
        json_put(outcome, "checks", findings_to_json(run.checks));
        print_json(outcome);
    }
    return code;
}
