#include "shared/cli/cli.h"

#include "shared/commands/findings.h"
#include "shared/commands/install_wishes.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"
#include "shared/report/report.h"
#include "shared/steps/verdict.h"
#include "wsl/install/goals.h"
#include "wsl/install/install.h"
#include "wsl/os/linux.h"
#include "wsl/packages/environment.h"
#include "wsl/projects/project.h"

static bool is_for_project(const Invocation *invocation)
{
    return has_option(invocation, OPTION_REQUIREMENT);
}

/* Gives an existing environment's root, or the folder for a new one. */
static const char *environment_meant(const char *typed, bool *exists)
{
    Environment environment = {0};
    *exists = typed && !environment_named(linux_path_of_typed(typed),
                                          environments_nearby(os_variables(), NULL), &environment);
    if (*exists)
        return environment.root;
    return typed ? full_path_of_typed(typed) : NULL;
}

static Error read_request(const Invocation *invocation, const char *typed_environment,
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
    if (!error && sudo_user())
        error = error_refused(
            TR("Run it without sudo, so that the files are yours. With --system it asks for "
               "sudo when it needs it."));
    Facts *facts = mem_alloc(sizeof *facts);
    bool may_be_new =
        (wishes_name_a_framework(&request->wishes) || is_for_project(invocation)) && !exists;
    if (error ||
        (error = gather_facts(
             &(StatusScope){.environment = may_be_new ? NULL : request->environment}, facts)))
        return error;
    request->facts = facts;
    request->distro = &facts->distros.items[0].facts;
    request->constraints = constraints_measured(facts_live_host(facts), request->distro);
    request->constraints.python = request->wishes.python;
    return error_refused(source_open(option_value(invocation, OPTION_MIRROR),
                                     has_option(invocation, OPTION_OFFLINE), &request->source));
}

typedef struct {
    const Invocation *invocation;
    RunOptions options;
    Steps all_steps;
    const char *environment;
    Findings checks;          /* Those that closed the framework's part. */
    const char *how_to_start; /* Where that is not by activation. */
    bool has_measured;        /* A part has got as far as its goal. */
} Run;

static ExitCode carry_out(Run *run, Steps steps, Goal goal)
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

static ExitCode fill_environment(Run *run, Steps steps, Error (*measure)(void *),
                                 FrameworkGoal *goal)
{
    ExitCode code = carry_out(run, steps, (Goal){.measure = measure, .context = goal});
    if (!run->has_measured)
        return code;
    run->checks = goal->checks;
    run->environment = goal->root;
    /* With --env this may have finished a build that was killed, whose mark must then go. */
    Error error = environment_commit(&(Step){.path = goal->root});
    return error ? exit_with(error) : code;
}

static ExitCode install_environment(Run *run)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = read_request(run->invocation, run->environment, request);
    if (error)
        return exit_with(error);
    Steps steps = {0};
    EnvironmentOutcome outcome = {0};
    error = install_frameworks(request, &steps, &outcome);
    print_notes(request->notes);
    if (error)
        return exit_with(error);
    if (outcome.is_there) {
        run->environment = outcome.root;
        return install_environment(run);
    }
    FrameworkGoal goal = {.root = outcome.root, .plan = &outcome.plan};
    return fill_environment(run, steps, framework_goal_measure, &goal);
}

static Error environment_goal_measure(void *context)
{
    const FrameworkGoal *goal = context;
    return environment_at(goal->root).root
               ? NULL
               : str_format(TR("%s did not become an environment."), goal->root);
}

static ExitCode install_project(Run *run, StrList files, bool may_get_tool)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = read_request(run->invocation, run->environment, request);
    if (error)
        return exit_with(error);
    Project project;
    if ((error = project_plan(request, files, &project)))
        return project_exit_with(error);
    print_notes(request->notes);
    if (project.first.count > 0 && !request->is_dry_run) {
        if (!may_get_tool)
            return exit_with(TR("The tool that was installed cannot be found."));
        ExitCode code = carry_out(run, project.first, (Goal){0});
        /* The plan has moved to the project's folder. */
        run->environment = request->environment;
        return code == EXIT_DONE ? install_project(run, files, false) : code;
    }
    FOR_EACH (const Step, step, project.steps)
        *LIST_ADD(project.first) = *step;
    run->how_to_start = project.how_to_start;
    FrameworkGoal goal = {.root = project.root, .plan = &project.suit.plan};
    return fill_environment(
        run, project.first,
        project_uses_gpu(&project) ? framework_goal_measure : environment_goal_measure, &goal);
}

static ExitCode install_packages(Run *run)
{
    if (!is_for_project(run->invocation))
        return install_environment(run);
    StrList files = {0};
    FOR_EACH (const char *, file, run->invocation->values[OPTION_REQUIREMENT])
        strlist_add(&files, full_path_of_typed(*file));
    ExitCode code = install_project(run, files, true);
    if (!run->options.dry_run)
        project_end();
    return code;
}

static ExitCode install_cuda(Run *run)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = read_request(run->invocation, run->environment, request);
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
    /* If a new terminal does not get it, the edits of shell files go and the toolkit stays. */
    Goal goal = {toolkit_goal_measure, request, .takes_back = true, .spares = step_is_on_folder};
    ExitCode code = carry_out(run, steps, goal);
    if (!exit_code_is_verdict(code) || request->left_out.count == 0)
        return code;
    FOR_EACH (const char *, sentence, request->left_out)
        print_error("%s", *sentence);
    return EXIT_INCOMPLETE;
}

static void tell_how_to_start(const Run *run, bool has_framework)
{
    if (run->how_to_start)
        print("%s\n", run->how_to_start);
    else if (has_framework)
        tell_how_to_activate(run->environment);
    else if (run->environment)
        print_wrapped(0, TR("Activate the environment again to use it."));
    else if (!verdict_is_stage())
        print_wrapped(0, TR("Open a new terminal to use it. wslcuda verify tries it on the GPU."));
}

ExitCode command_install(const Invocation *invocation)
{
    Run run = {.invocation = invocation,
               .options = invocation_run_options(invocation),
               .environment = option_value(invocation, OPTION_ENV)};
    Wishes wishes = {0};
    Error error = install_read_wishes(invocation, &wishes);
    if (error)
        return exit_with(error);
    if ((error = runner_begin(&run.options)))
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
        record_profile(run.environment);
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
