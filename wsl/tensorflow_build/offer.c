#include "wsl/tensorflow_build/offer.h"

#include "shared/base/quote.h"
#include "shared/commands/findings.h"
#include "shared/commands/install.h"
#include "shared/compile/choices.h"
#include "shared/install/builder.h"
#include "shared/install/framework_goal.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/steps/preview.h"
#include "wsl/change/shell_settings.h"
#include "wsl/compile/machine.h"

#include <unistd.h>

/* A wheel that was built against an installed toolkit brings no libraries. */
static StrList toolkit_settings(const DistroFacts *distro)
{
    const BuildToolkit *toolkit = &distro->build.toolkit;
    const AddOn *add_ons[] = {add_on_at(&distro->toolkits.cudnn, toolkit->cudnn_root),
                              add_on_at(&distro->toolkits.nccl, toolkit->nccl_root)};
    StrList folders = toolkit_library_folders(toolkit->root);
    for (size_t i = 0; i < COUNT_OF(add_ons); i++)
        if (add_ons[i] && !str_empty(add_ons[i]->library) && !str_eq(add_ons[i]->root, "/usr"))
            strlist_add_once(&folders, path_parent(add_ons[i]->library));
    FOR_EACH (const char *, folder, folders)
        *folder = str_format("LD_LIBRARY_PATH=%s", *folder);
    if (folders.count > 0)
        strlist_add(&folders, str_format("XLA_FLAGS=--xla_gpu_cuda_data_dir=%s", toolkit->root));
    return folders;
}

static Error plan_installation(const DistroFacts *distro, const char *wheel, Steps *steps)
{
    const Environment *environment = &distro->python.environment;
    bool is_hermetic = distro->build.checkout.is_hermetic;
    Recipe recipe =
        recipe_of_requirements(STRLIST(str_format("%s%s", wheel, is_hermetic ? "[and-cuda]" : "")));
    /* pip keeps an installed TensorFlow of the same version, whoever built it. */
    if (python_framework(&distro->python, descriptor_named("tensorflow"))->installed == SEEN_YES)
        *LIST_ADD(recipe.pip_installs) = (PipInstall){
            .requirements = STRLIST(wheel), .skips_dependencies = true, .reinstalls = true};
    Error error = builder_plan_filling(&distro->python, &recipe, steps);
    if (error)
        return error;
    StrList settings = is_hermetic ? (StrList){0} : toolkit_settings(distro);
    return settings.count > 0 && environment_takes_settings(environment)
               ? shell_settings_for_environment(steps, environment, settings)
               : NULL;
}

ExitCode offer_wheel(const Invocation *invocation, const Facts *facts, const char *wheel,
                     Findings *findings)
{
    const DistroFacts *distro = &facts->distros.items[0].facts;
    const Environment *environment = &distro->python.environment;
    RunOptions options = {.consented = has_option(invocation, OPTION_YES)};
    VersionPlan wanted = {0};
    LIST_ADD(wanted.frameworks)->descriptor = descriptor_named("tensorflow");
    FrameworkGoal goal = {.root = environment->root, .plan = &wanted};
    ChangeSet change_set = {.command = str_format("build: pip install %s", path_name(wheel)),
                            .goal = {.measure = framework_goal_measure, .context = &goal}};
    /* In the source tree, Python would import the source in place of the wheel. */
    if (chdir("/") != 0)
        return exit_with(str_format(TR("There is no folder %s."), "/"));
    record_profile(NULL);
    if (environment->kind == ENV_SYSTEM) {
        print_wrapped(0, str_format(TR("wslcuda does not run pip on the system's own Python. In an "
                                       "environment, run: pip install %s"),
                                    quote_posix(wheel)));
        return EXIT_DONE;
    }
    Error error = plan_installation(distro, wheel, &change_set.steps);
    if (error)
        return exit_with(error);
    /* The question may wait all night, so no lock is held meanwhile. */
    FOR_EACH (const Step, step, change_set.steps)
        if (!options.consented && step_changes_something(step))
            step_preview(step);
    if (!options.consented && !(console_can_ask() && console_confirm(TR("Install the wheel?"))))
        return EXIT_DONE;
    options.consented = true;
    if ((error = runner_begin(&options)))
        return exit_with(error);
    ExitCode code = runner_run(&change_set, &options);
    *findings = goal.checks;
    if (exit_code_is_verdict(code))
        record_profile(environment->root);
    if (code != EXIT_DONE)
        return code;
    tell_how_to_activate(environment->root);
    print_wrapped(0, TR("Start Python outside the checkout, where it would import the source."));
    return EXIT_DONE;
}
