/* Judges what `verify` ran. */
#include "shared/checks/checks.h"

#include "shared/checks/software/trials.h"
#include "shared/compat/messages.h"

enum { SIGNAL_OF_KILL = 9, SIGNAL_OF_BAD_INSTRUCTION = 4 };

/* Windows ends a program with such a code, where Linux has a signal. */
#define FIRST_EXCEPTION 0xC0000000LL
#define EXCEPTION_OF_BAD_INSTRUCTION 0xC000001DLL

static const char *stage_text(const char *stage)
{
    if (str_eq(stage, "import"))
        return TR("while it was imported");
    if (str_eq(stage, "compile"))
        return TR("while compiling");
    return str_eq(stage, "run") ? TR("while running") : TR("while starting");
}

static const char *failure_of(const char *name, const Trial *trial)
{
    const KnownError *known = known_error_in(trial->output);
    const char *stage = stage_text(trial->stage);
    if (trial->outcome == RUN_WORKED)
        return trial->results > 1
                   ? str_format(TR("%s gave %lld wrong results of %lld."), name,
                                trial->wrong_results, trial->results)
                   : str_format(TR("%s ran, but its step did not lower the loss."), name);
    if (trial->outcome == RUN_HUNG)
        return str_format(TR("%s did not finish in %lld s, and was stopped %s."), name, trial->code,
                          stage);
    if (known)
        return str_format(TR("%s failed %s. %s"), name, stage, TR(known->cause));
    if (trial->outcome == RUN_CRASHED && trial->code >= FIRST_EXCEPTION)
        return str_format(TR("%s crashed %s (exception %s)."), name, stage,
                          str_format("0x%llX", trial->code));
    if (trial->outcome == RUN_CRASHED)
        return str_format(TR("%s crashed %s (signal %lld)."), name, stage, trial->code);
    return str_format(TR("%s failed %s: %.300s"), name, stage,
                      str_or(last_error_line(trial->output), TR("it said nothing.")));
}

/* The status has often named the cause already, and with the exact command. */
static bool borrow_cause(const Subject *subject, Finding *finding, StrList ids)
{
    const Finding *cause = NULL;
    FOR_EACH (const Finding, earlier, *subject->earlier)
        if (strlist_has(ids, earlier->id) && is_problem(earlier->status) &&
            (!cause || status_is_worse(earlier->status, cause->status)))
            cause = earlier;
    if (!cause)
        return false;
    finding->advice = str_format(TR("%s finds: %s %s"), cause->id, cause->summary, cause->advice);
    FOR_EACH (const Action, action, cause->advised)
        advise_action(finding, *action);
    return true;
}

static void advise_on_failure(const Subject *subject, Finding *finding, const Trial *trial,
                              StrList causes)
{
    const KnownError *known = known_error_in(trial->output);
    if (known)
        note(finding, TR("It said: %.300s"), last_error_line(trial->output));
    if (trial->outcome == RUN_WORKED) {
        advise(finding, "%s",
               TR("Undo any overclocking and reinstall the driver. If it stays wrong, suspect the "
                  "card."));
    } else if (borrow_cause(subject, finding, causes)) {
        return;
    } else if (trial->outcome == RUN_HUNG) {
        advise(finding, "%s",
               TR("A first run can take minutes if the driver must compile kernels. To allow more "
                  "time:"));
        advise_wslcuda(finding, ON_EITHER_SIDE, "config set wslcuda.verifyTimeout=%lld",
                       trial->code < 600 ? 4 * trial->code : trial->code);
    } else if (known) {
        advise(finding, "%s", TR(known->advice));
    } else if (trial->outcome == RUN_CRASHED && trial->code == SIGNAL_OF_KILL) {
        advise(finding, "%s",
               TR("It was killed, most likely for lack of memory. See wslcuda config recommend."));
    } else if (trial->outcome == RUN_CRASHED && (trial->code == SIGNAL_OF_BAD_INSTRUCTION ||
                                                 trial->code == EXCEPTION_OF_BAD_INSTRUCTION)) {
        advise(
            finding, "%s",
            TR("It uses instructions, such as AVX, that this processor lacks. Use another build."));
    } else {
        advise(finding,
               TR("wslcuda does not know this error. The end of the output is in the facts of "
                  "wslcuda verify%s --json."),
               subject->distro->platform == PLATFORM_WINDOWS ? " --os windows" : "");
    }
}

bool judge_trial(const Subject *subject, Finding *finding, const char *name, const Trial *trial,
                 StrList causes, Status status)
{
    if (trial->outcome == RUN_WORKED && trial->wrong_results == 0)
        return true;
    if (trial->outcome == RUN_NOT_STARTED)
        fail(finding, TR("%s could not be started: %s."), name, trial->output);
    else if (!flag(finding, status, failure_of(name, trial)))
        return false;
    advise_on_failure(subject, finding, trial, causes);
    return false;
}

void check_verify_kernel(const Subject *subject, Finding *finding)
{
    StrList causes = STRLIST("host.windows", "host.driver", "distro.wsl2", "gpu.device", "gpu.cuda",
                             "gpu.version", "gpu.shadowing");
    StrList working = {0};
    long long results = 0;
    FOR_EACH (const Trial, trial, subject->distro->trials.kernels) {
        const char *name = str_empty(trial->device)
                               ? TR("The kernel")
                               : str_format(TR("The kernel on %s"), trial->device);
        if (judge_trial(subject, finding, name, trial, causes, STATUS_FAIL)) {
            strlist_add(&working, trial->device);
            results = trial->results;
        }
    }
    if (working.count > 0)
        pass(finding, TR("%s priced %lld options as the CPU does."), str_join(working, ", "),
             results);
}

static bool skip_if_kernel_failed(const Subject *subject, Finding *finding, const Trial *trial)
{
    if (trial->outcome == RUN_WORKED || !has_failed(subject, "verify.kernel"))
        return false;
    skip_because_of(finding, "verify.kernel");
    return true;
}

void check_verify_nvcc(const Subject *subject, Finding *finding)
{
    const Trial *trial = &subject->distro->trials.nvcc;
    const Toolkit *used = toolkit_in_use(&subject->distro->toolkits);
    StrList causes = str_eq(trial->stage, "compile") ? STRLIST("toolkit.compiler", "toolkit.gpu")
                                                     : STRLIST("toolkit.driver", "toolkit.gpu");
    if (!used || used->is_dependency)
        skip(finding, "%s", TR("There is no toolkit."));
    else if (subject->distro->platform == PLATFORM_WINDOWS &&
             subject->distro->toolkits.compiler.present != SEEN_YES)
        skip(finding,
             TR("There is no Visual Studio whose cl.exe %s accepts: see host.toolkit in wslcuda "
                "status --os windows."),
             toolkit_text(used));
    else if (!skip_if_kernel_failed(subject, finding, trial) && trial->outcome != RUN_NOT_TRIED &&
             judge_trial(subject, finding, TR("The program for nvcc"), trial, causes, STATUS_FAIL))
        pass(finding, TR("A program compiled with %s ran on %s."), toolkit_text(used),
             trial->device);
}

void check_verify_framework(const Subject *subject, Finding *finding)
{
    const GpuPackage *descriptor = descriptor_of_check(finding->id);
    const Trial *trial = framework_trial(&subject->distro->trials, descriptor);
    const PythonFacts *python = &subject->distro->python;
    const char *name = framework_text(subject, descriptor);
    StrList causes = STRLIST(str_format("python.%s", descriptor->name), "gpu.shadowing");
    if (python_framework(python, descriptor)->installed != SEEN_YES) {
        FOR_EACH (const Finding, earlier, *subject->earlier)
            if (str_eq(earlier->id, causes.items[0]))
                skip(finding, "%s", earlier->summary);
        return;
    }
    if (skip_if_kernel_failed(subject, finding, trial))
        return;
    if (!descriptor->trial_note) {
        skip(finding, TR("%s was not tried: wslcuda has no training step for it."), name);
    } else if (trial->outcome == RUN_NOT_TRIED) {
        skip(finding, TR("%s was not tried: that takes a working Python 3.5 or later."), name);
    } else if (judge_trial(subject, finding, name, trial, causes, STATUS_FAIL)) {
        pass(finding, TR("%s trained one step on %s, in %.1f s."), name, trial->device,
             (double)trial->milliseconds / 1000);
        if (!str_empty(trial->pinned_error) &&
            warn(finding, TR("%s trains on %s, but cannot pin memory: %.200s"), name, trial->device,
                 trial->pinned_error))
            advise(finding, "%s",
                   subject->distro->platform == PLATFORM_WINDOWS
                       ? TR("Use pin_memory=False, at some cost in speed.")
                       : TR("WSL limits pinned memory; nothing is broken. Use pin_memory=False, at "
                            "some "
                            "cost in speed."));
    }
    StrList noise = known_noise_in(trial->output);
    if (noise.count > 0 && finding->status == STATUS_OK)
        pass(finding, TR("%s Its start-up messages are harmless."), finding->summary);
    if (noise.count > 0)
        note(finding, TR("Messages with these words are harmless: %s."), str_join(noise, "; "));
}
