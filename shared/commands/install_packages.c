/* The part of `install` for frameworks, other packages and projects. */
#include "shared/commands/install.h"

#include "shared/install/framework_goal.h"
#include "shared/os/home.h"
#include "shared/packages/environment.h"
#include "shared/projects/project.h"
#include "shared/python/environment.h"

static ExitCode fill_environment(InstallRun *run, Steps steps, Error (*measure)(void *),
                                 FrameworkGoal *goal)
{
    ExitCode code = install_carry_out(run, steps, (Goal){.measure = measure, .context = goal});
    if (!run->has_measured)
        return code;
    run->checks = goal->checks;
    run->environment = goal->root;
    /* With --env this may have finished a build that was killed, whose mark must then go. */
    Error error = environment_commit(&(Step){.path = goal->root});
    return error ? exit_with(error) : code;
}

static ExitCode install_environment(InstallRun *run)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = install_read_request(run->invocation, run->environment, request);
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

static ExitCode install_project(InstallRun *run, StrList files, bool may_get_tool)
{
    InstallRequest *request = mem_alloc(sizeof *request);
    Error error = install_read_request(run->invocation, run->environment, request);
    if (error)
        return exit_with(error);
    Project project;
    if ((error = project_plan(request, files, &project)))
        return project_exit_with(error);
    print_notes(request->notes);
    if (project.first.count > 0 && !request->is_dry_run) {
        if (!may_get_tool)
            return exit_with(TR("The tool that was installed cannot be found."));
        ExitCode code = install_carry_out(run, project.first, (Goal){0});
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

ExitCode install_packages(InstallRun *run)
{
    if (!has_option(run->invocation, OPTION_REQUIREMENT))
        return install_environment(run);
    StrList files = {0};
    FOR_EACH (const char *, file, run->invocation->values[OPTION_REQUIREMENT])
        strlist_add(&files, full_path_of_typed(*file));
    ExitCode code = install_project(run, files, true);
    if (!run->options.dry_run)
        project_end();
    return code;
}
