/* `disk compact`. When WSL stops, it ends each Windows console program that a distro has started.
 * So all from the stop on is done by a second wslcuda.exe, which this one only waits for. It is not
 * journalled: there is nothing to take back. */
#include "shared/cli/cli.h"

#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/disk/compaction.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "win/disk/compact.h"
#include "win/disk/survey.h"
#include "win/link/ask_distro.h"
#include "win/link/wsl_exe.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

#include <limits.h>

typedef struct {
    RunOptions options;
    bool is_for_distro; /* A distro has passed the command on. */
    DistroSpace space;
    bool trims;
    StrList running;
} CompactJob;

static bool is_inside_wsl(const char *path)
{
    return str_starts(str_lower(path), "\\\\wsl$\\") ||
           str_starts(str_lower(path), "\\\\wsl.localhost\\");
}

static Error obstacle_to_outliving_wsl(const CompactJob *job)
{
    if (!side_home())
        return TR("Set WSLCUDA_HOME or LOCALAPPDATA.");
    if (is_inside_wsl(os_program_folder()) || is_inside_wsl(side_home()))
        return TR("wslcuda.exe or its home lies inside a distro, and would go when WSL stops. Keep "
                  "both on a Windows drive.");
    if (job->is_for_distro && children_end_with_job())
        return str_format(TR("What this terminal starts ends when WSL stops. Run this in "
                             "PowerShell: wslcuda disk compact --distro %s --restart"),
                          quote_powershell(job->space.name));
    return compaction_is_running() ? TR("A compaction is running already.") : NULL;
}

/* A distro that shows signs of damage is left as it is: WSL's compaction repairs without asking. */
static Error obstacle_inside(const DistroHalf *half)
{
    Obstacle obstacle = half->contact.obstacle;
    if (half_is_being_copied(half))
        return str_format(TR("%s is being exported or converted, and a stop of WSL would end that "
                             "half-way. Run this again when it has finished."),
                          half->name);
    if (obstacle == OBSTACLE_WSL_ERROR || obstacle == OBSTACLE_START_TIMEOUT)
        return str_format(TR("%s does not start (%s), so its disk is left as it is. See wslcuda "
                             "status."),
                          half->name, half->contact.message);
    if (half_is_live_wsl2(half) && half->facts.root_is_read_only)
        return str_format(TR("The file system of %s is read-only, as after a disk error, so its "
                             "disk is left as it is. See wslcuda status."),
                          half->name);
    return NULL;
}

static Error ask_the_distro(CompactJob *job)
{
    Facts facts;
    Error error = side_gather_facts(&(StatusScope){.distro = job->space.name}, &facts);
    if (error)
        return error;
    FOR_EACH (const Registration, distro, facts.host.distros)
        if (distro->running == SEEN_YES)
            strlist_add(&job->running, distro->name);
    const DistroHalf *half = &facts.distros.items[0];
    if (half->contact.freshness == FACTS_LIVE)
        job->space.inner.used_bytes = half->facts.root_used_bytes;
    job->trims = half->contact.obstacle != OBSTACLE_DISK_FULL;
    return obstacle_inside(half);
}

static Error examine(const char *wanted, CompactJob *job)
{
    HostFacts host = {0};
    const Registration *distro = NULL;
    probe_wsl_side(&host);
    Error error = choose_main_distro(host.distros, wanted, &distro);
    if (error || !distro)
        return error ? error : error_refused(TR("This PC has no distro."));
    job->space = space_from_outside(distro);
    if ((error = error_refused(obstacle_to_compacting(&job->space))) ||
        (error = obstacle_to_outliving_wsl(job)) || (error = obstacle_to_restarting(&host, distro)))
        return error;
    return ask_the_distro(job);
}

static Step step_of(StrList argv, const char *description)
{
    return (Step){.kind = STEP_COMMAND, .argv = argv, .description = STRLIST(description)};
}

static Steps plan_steps(const CompactJob *job)
{
    const char *name = job->space.name;
    Steps steps = {0};
    if (job->trims)
        *LIST_ADD(steps) =
            step_of(trim_arguments(name), str_format(TR("Trim the free space in %s."), name));
    *LIST_ADD(steps) = step_of(STRLIST("--shutdown"),
                               job->running.count > 0
                                   ? str_format(TR("Stop WSL, and with it every program in: %s."),
                                                str_join(job->running, ", "))
                                   : TR("Stop WSL, and with it every program in any distro."));
    *LIST_ADD(steps) =
        step_of(STRLIST("--manage", name, "--compact"),
                str_format(TR("Compact %s, which can take minutes. A WSL that does this itself "
                              "also checks and repairs the file system; with an older one, Windows "
                              "does it. Then start %s again."),
                           job->space.file.path, name));
    return steps;
}

static void preview(const CompactJob *job, Steps steps)
{
    const DistroSpace *space = &job->space;
    const char *size = size_text(space->file.bytes);
    if (space_to_gain(space) < 0)
        print_wrapped(0, str_format(TR("The disk of %s takes %s."), space->name, size));
    else
        print_wrapped(0, str_format(TR("The disk of %s takes %s, and %s is used. At most %s can "
                                       "come back."),
                                    space->name, size, size_text(space->inner.used_bytes),
                                    size_text(space_to_gain(space))));
    FOR_EACH (const Step, step, steps) {
        static const char bullet[] = "  - ";
        print("%s", bullet);
        print_wrapped(sizeof bullet - 1, step->description.items[0]);
    }
    print_wrapped(0, TR("No file is deleted. But the disk is rewritten in place, and undo cannot "
                        "take that back, so make a backup first, in PowerShell and on "
                        "a drive that has room:"));
    print_styled(STYLE_CYAN,
                 str_format("  wslcuda backup --distro %s %s\n", quote_powershell(space->name),
                            quote_powershell(str_format("%s.tar", space->name))));
    if (job->is_for_distro)
        print_wrapped(0, TR("This terminal ends with WSL, and the work goes on in Windows. Open no "
                            "distro until a message tells the result. wslcuda disk shows it too."));
}

static Error trim(const char *name)
{
    enum { TRIM_TIMEOUT_MS = 600000 };
    print_error(TR("Trimming %s..."), name);
    Task task = wsl_start(trim_arguments(name), TRIM_TIMEOUT_MS);
    return wsl_finish(&task);
}

static Compaction compact_in_other_process(const DistroSpace *space)
{
    OsCommand command = {.argv = os_self_command(), .folder = os_program_folder()};
    strlist_extend(&command.argv, STRLIST("compact-now", "--restart", space->name));
    /* It may be relative to this folder. */
    command.environment = STRLIST(str_format(HOME_VARIABLE "=%s", side_home()));
    Task task = {.deadline = LLONG_MAX};
    task.start = start_independent(&command, &task.process);
    task_finish(&task);
    Compaction compaction;
    if (task.process && !space_read_answer(&compaction_schema, task.state.output, &compaction))
        return compaction;
    compaction = (Compaction){.distro = space->name, .before_bytes = space->file.bytes};
    if (!task.process) {
        compaction.is_over = true;
        compaction.error =
            str_format(TR("%s cannot be started: %s."), command.argv.items[0], task.start.text);
    }
    return compaction;
}

static Compaction carry_out(const CompactJob *job)
{
    Error error = job->trims ? trim(job->space.name) : NULL;
    /* WSL mounts the disk with discard, so most free blocks are known without a trim. */
    if (error)
        print_error(TR("Going on without the trim, so less may come back. %s"), error);
    print_error("%s", TR("Stopping WSL and compacting. Ctrl-C ends only the wait for it."));
    Compaction compaction = compact_in_other_process(&job->space);
    if (compaction_exit_code(&compaction) == EXIT_DONE)
        print_wrapped(0, compaction_text(&compaction));
    else
        print_error("%s", compaction_text(&compaction));
    return compaction;
}

static void print_outcome(const CompactJob *job, Steps steps, const Compaction *compaction)
{
    json_t *outcome = runner_outcome(steps, &job->options, false, job->running);
    json_put(outcome, "changed", json_boolean(compaction && compaction->after_bytes > 0));
    json_put(outcome, "compaction", compaction ? compaction_to_json(compaction) : json_null());
    print_json(outcome);
}

static ExitCode refuse_to_stop(void)
{
    return exit_with(error_refused(TR("Nothing was stopped or changed. When your work in WSL is "
                                      "saved, run this again with --restart.")));
}

ExitCode command_compact_on_windows(const Invocation *invocation)
{
    CompactJob job = {.options = invocation_run_options(invocation),
                      .is_for_distro = str_eq(invocation->command->name, "compact-for-distro")};
    const RunOptions *options = &job.options;
    if (options->json)
        console_reserve_for_json();
    Error error = examine(option_value(invocation, OPTION_DISTRO), &job);
    if (error)
        return exit_with(error);
    Steps steps = plan_steps(&job);
    preview(&job, steps);
    if (options->dry_run) {
        if (options->json)
            print_outcome(&job, steps, NULL);
        return EXIT_DONE;
    }
    if (!options->restart)
        return refuse_to_stop();
    if (!runner_ask(options, TR("Stop WSL and go ahead?")))
        return EXIT_REFUSED;
    Compaction compaction = carry_out(&job);
    if (options->json)
        print_outcome(&job, steps, &compaction);
    return compaction_exit_code(&compaction);
}

static void show_in_window(const char *text)
{
    __typeof__(&MessageBoxW) show = (__typeof__(show))system_function("user32.dll", "MessageBoxW");
    if (show)
        show(NULL, to_wide(text), L"wslcuda disk compact", MB_OK | MB_SETFOREGROUND);
}

ExitCode command_compact_now(const Invocation *invocation)
{
    if (!has_option(invocation, OPTION_RESTART))
        return refuse_to_stop();
    if (!side_home())
        return exit_with(TR("Set WSLCUDA_HOME or LOCALAPPDATA."));
    Compaction compaction = compact_distro(invocation->operands.items[0]);
    space_print_answer(&compaction_schema, &compaction);
    if (console_lost_output())
        show_in_window(compaction_text(&compaction));
    return compaction_exit_code(&compaction);
}
