/* Gives `plan` the commands of the very steps that `install` would take. */
#include "shared/commands/rehearsal.h"

#include "shared/base/quote.h"
#include "shared/install/builder.h"
#include "shared/install/install.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/python/environment.h"
#include "shared/tools/tools.h"

static bool names_toolkit(const Wishes *wishes)
{
    return wishes->cuda.is_wanted || wishes->cudnn.is_wanted || wishes->nccl.is_wanted;
}

static const char *line_here(StrList words)
{
    return line_to_paste(side_is_windows ? TARGET_WINDOWS : TARGET_LINUX, words);
}

/* wslcuda fetches and unpacks NVIDIA's archives itself, so this is the command. */
static const char *toolkit_command(const Wishes *wishes, const VersionPlan *plan, const char *root)
{
    StrList words = STRLIST("wslcuda", "install", str_format("cuda=%s", plan->cuda));
    if (wishes->cudnn.is_wanted)
        strlist_add(&words, plan->cudnn ? str_format("cudnn=%s", plan->cudnn) : "cudnn");
    if (wishes->nccl.is_wanted)
        strlist_add(&words, wishes->nccl.version ? str_format("nccl=%s", plan->nccl) : "nccl");
    if (root)
        strlist_extend(&words, STRLIST("--env", root));
    return str_format("%s%s", line_here(words), target_option());
}

static const char *activation_command(const char *root, bool is_of_conda)
{
    if (is_of_conda)
        return line_here(conda_activation(root));
    return side_is_windows ? line_here(STRLIST(path_join(root, "Scripts/Activate.ps1")))
                           : str_format(". %s/bin/activate", quote_posix(root));
}

static const char *verify_command(void)
{
    return str_format("wslcuda verify%s", target_option());
}

static bool add_step_commands(const EnvironmentOutcome *outcome, Steps steps, Rehearsal *rehearsal)
{
    bool is_of_conda = environment_at(outcome->root).kind == ENV_CONDA;
    FOR_EACH (const Step, step, steps) {
        if (step->kind == STEP_TREE && str_eq(step->path, outcome->plan.toolkit_root))
            strlist_add(&rehearsal->commands,
                        str_format("wslcuda install cuda=%s", outcome->plan.toolkit));
        else if (step->kind == STEP_TREE)
            strlist_add(&rehearsal->notes,
                        str_format(TR("No tool here can make this environment, so an install first "
                                      "puts %s into %s. The commands need it."),
                                   path_name(step->path), step->path));
        FOR_EACH (const StrList, words, step->commands) {
            strlist_add(&rehearsal->commands, url_without_password(line_here(*words)));
            is_of_conda |= strlist_has(*words, "--prefix") && strlist_has(*words, outcome->root);
        }
    }
    return is_of_conda;
}

static void describe(const InstallRequest *request, const EnvironmentOutcome *outcome, Steps steps,
                     bool needs_option, Rehearsal *rehearsal)
{
    const char *root = target_quoted(outcome->root);
    *rehearsal = (Rehearsal){.plan = outcome->plan, .constraints = request->constraints};
    bool is_of_conda = add_step_commands(outcome, steps, rehearsal);
    if (names_toolkit(&request->wishes))
        strlist_add(&rehearsal->commands,
                    toolkit_command(&request->wishes, &outcome->plan, outcome->root));
    strlist_add(&rehearsal->commands, activation_command(outcome->root, is_of_conda));
    strlist_extend(&rehearsal->commands,
                   settings_to_paste(request->constraints.system, outcome->settings));
    strlist_add(&rehearsal->commands, verify_command());
    FOR_EACH (const char *, note, request->notes)
        if (str_contains(*note, "sudo "))
            strlist_add(&rehearsal->notes, *note);
    strlist_add(&rehearsal->notes,
                str_format(needs_option
                               ? TR("wslcuda install%s runs these commands if you add --env %s.")
                               : TR("wslcuda install%s runs these commands, for %s."),
                           target_option(), root));
    if (outcome->settings.count > 0)
        strlist_add(
            &rehearsal->notes,
            side_is_windows
                ? TR("In place of the variables it writes a .pth file into the environment.")
                : TR("It also writes the variables into the environment's activation."));
}

static bool rehearse(InstallRequest request, bool needs_option, Rehearsal *rehearsal)
{
    Steps steps = {0};
    EnvironmentOutcome outcome = {0};
    if (install_frameworks(&request, &steps, &outcome) || outcome.is_there)
        return false;
    describe(&request, &outcome, steps, needs_option, rehearsal);
    return true;
}

static bool rehearse_toolkit(InstallRequest request, Rehearsal *rehearsal)
{
    Wishes wishes = request.wishes;
    Steps steps = {0};
    VersionPlan plan;
    if (plan_solve(&wishes, &request.constraints, &plan) || install_toolkit(&request, &steps))
        return false;
    *rehearsal =
        (Rehearsal){.plan = plan,
                    .constraints = request.constraints,
                    .commands = STRLIST(toolkit_command(&wishes, &plan, request.environment),
                                        verify_command())};
    return true;
}

bool rehearse_install(const Facts *facts, const Wishes *wishes, const Constraints *constraints,
                      const char *environment, Rehearsal *rehearsal)
{
    const DistroFacts *distro = &facts->distros.items[0].facts;
    InstallRequest request = {.facts = facts,
                              .distro = distro,
                              .wishes = *wishes,
                              .constraints = *constraints,
                              .is_dry_run = true};
    if (source_open(NULL, false, &request.source))
        return false;
    request.source.uses_no_network = true;
    if (environment) {
        bool is_new = str_contains(path_with_slashes(environment), "/") &&
                      folder_names(full_path_of_typed(environment)).count == 0;
        request.environment =
            is_new ? full_path_of_typed(environment) : distro->python.environment.root;
    }
    if (!wishes_name_a_framework(wishes))
        return rehearse_toolkit(request, rehearsal);
    if (rehearse(request, false, rehearsal))
        return true;
    /* The active environment does not suit the wishes, or the usual folder is taken. */
    VersionPlan plan;
    if (environment || plan_solve(wishes, constraints, &plan))
        return false;
    request.environment = usual_folder_for(plan_name(wishes, &plan, true));
    return !file_is_same(request.environment, distro->python.environment.root) &&
           rehearse(request, true, rehearsal);
}
