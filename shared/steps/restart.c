#include "shared/steps/restart.h"

#include "shared/conf/harm.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "shared/steps/own_side.h"

bool is_live_wslconfig(const char *path)
{
    const char *live = side_wslconfig_path();
    return live && (str_eq_nocase(path, live) || file_is_same(path, live));
}

/* What the next start of WSL would meet. */
typedef struct {
    const char *veto; /* It would destroy a distro, or fail. */
    const char *caution;
} Outlook;

static Outlook look_ahead(void)
{
    const char *path = side_wslconfig_path();
    Conf conf = conf_parse(CONF_WSLCONFIG, path ? probe_file(path).content : bytes_of(""));
    Machine machine = side_probe_machine(&conf);
    Harms harms = conf_harms(&conf, &machine);
    Outlook outlook = {0};
    FOR_EACH (const Harm, harm, harms)
        if (harm_is_worse(harm->level, HARM_GPU_OFF))
            outlook.veto = str_format(
                TR("Do not stop or start WSL yet. %s First run: wslcuda config unset %s"),
                harm->message, conf_key_short(harm->entry->key->name));
    /* It may be a leftover swap disk, and stopping alone formats nothing. */
    if (swap_target_is_strange(&machine.swap))
        outlook.caution =
            str_format(TR("At its next start WSL formats %s, which swapFile names. If that file "
                          "holds anything of yours, move it away first."),
                       machine.swap.path);
    return outlook;
}

Error restart_veto(void)
{
    return look_ahead().veto;
}

StrList restart_announce(bool imminent)
{
    StrList running = {0};
    Outlook outlook = look_ahead();
    if (outlook.veto) {
        if (!imminent)
            print_wrapped(0, outlook.veto);
        return running;
    }
    if (outlook.caution)
        print_wrapped(0, outlook.caution);
    if (!imminent && !side_wsl_control->may_have_distros())
        return running;
    const char *victims = TR("No distro is running now.");
    if (side_wsl_control->list_running(&running))
        victims = TR("That stops every running distro; which ones are running could not be read.");
    else if (running.count > 0)
        victims = str_format(TR("That stops everything in: %s."), str_join(running, ", "));
    if (imminent) {
        print_wrapped(0, str_format(TR("Stopping WSL. %s"), victims));
        return running;
    }
    print_wrapped(0, str_format(TR("WSL must restart for .wslconfig to apply. %s"), victims));
    print("%s\n", TR("When your work is saved, run this on either side:"));
    print_styled(STYLE_CYAN, "  wsl.exe --shutdown\n");
    return running;
}

ExitCode restart_now(void)
{
    Error error = restart_veto();
    if (!error)
        error = side_wsl_control->stop();
    if (error) {
        print_error(TR("WSL was not stopped. %s"), error);
        return EXIT_INCOMPLETE;
    }
    print("%s\n",
          TR("WSL has stopped. It starts with the new settings when you next open a distro."));
    return EXIT_DONE;
}
