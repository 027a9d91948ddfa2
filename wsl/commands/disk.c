/* A distro's part in `disk`. It measures itself, so that this terminal's variables count. */
#include "shared/commands/disk.h"

#include "shared/base/unicode.h"
#include "shared/cli/cli.h"
#include "shared/compat/messages.h"
#include "shared/handshake/peer.h"
#include "shared/os/task.h"
#include "shared/side.h"
#include "wsl/disk/inner.h"
#include "wsl/link/windows.h"

static Error ask_windows(const char *distro, SpaceSurvey *survey)
{
    Error obstacle = side_windows_peer()->obstacle();
    if (obstacle)
        return obstacle;
    OsCommand command = windows_command(windows_link());
    strlist_extend(&command.argv, STRLIST("measure-space", side_name()));
    if (distro)
        strlist_extend(&command.argv, STRLIST("--distro", distro));
    Task task = task_run(&command);
    if (task_succeeded(&task))
        return space_read_answer(&space_survey_schema, task.state.output, survey);
    const char *said = last_error_line(unicode_decode_output(task.state.errors));
    return str_format(TR("wslcuda.exe gave no answer. %s"), str_or(task.start.text, said));
}

Error side_survey_space(const char *distro, SpaceSurvey *survey)
{
    bool in_wsl = side_windows_peer();
    if (distro && !in_wsl)
        return error_refused(
            TR("This is plain Linux, which has no distros to choose from. Leave out --distro."));
    const char *name = in_wsl ? side_name() : "";
    Error error = in_wsl ? ask_windows(distro, survey) : NULL;
    if (error)
        *survey = (SpaceSurvey){.without_windows = error};
    DistroSpace *own = NULL;
    FOR_EACH (DistroSpace, each, survey->distros)
        if (str_eq_nocase(each->name, name))
            own = each;
    if (!own) {
        own = LIST_ADD(survey->distros);
        own->name = name;
    }
    own->inner = measure_inner_space();
    if (own->is_wsl1)
        own->inner.used_bytes = 0;
    return NULL;
}

ExitCode command_measure_space(const Invocation *invocation)
{
    (void)invocation;
    InnerSpace inner = measure_inner_space();
    space_print_answer(&inner_space_schema, &inner);
    return EXIT_DONE;
}
