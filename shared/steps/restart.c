#include "steps/restart.h"

#include "conf/harm.h"
#include "os/console.h"
#include "probe/file.h"
#include "side.h"

/* Returns why the next start of WSL would do damage or fail, or NULL. */
static const char *restart_hazard(void)
{
    const char *path = side_wslconfig_path();
    if (!path)
        return NULL;
    Conf conf = conf_parse(CONF_WSLCONFIG, probe_file(path).content);
    Machine machine = side_probe_machine(&conf);
    Harms harms = conf_harms(&conf, &machine);
    FOR_EACH (const Harm, harm, harms)
        if (harm->level >= HARM_NO_START)
            return str_format(
                TR("Do not stop or start WSL yet. %s First run: wslcuda config unset %s"),
                harm->message, conf_key_short(harm->entry->key->name));
    if (machine.swap.present == SEEN_YES && !machine.swap.in_use)
        return str_format(
            TR("Do not stop or start WSL yet. It would format %s, which swapFile names. First move "
               "that file away, or delete it if it is an old swap disk."),
            machine.swap.path);
    return NULL;
}

StrList restart_announce(bool imminent)
{
    StrList running = {0};
    const char *hazard = restart_hazard();
    if (hazard) {
        if (!imminent)
            print_folded(0, hazard);
        return running;
    }
    const char *victims = TR("No distro is running now.");
    if (side_wsl_control->list_running(&running))
        victims = TR("That stops every running distro; which ones are running could not be read.");
    else if (running.count > 0)
        victims = str_format(TR("That stops everything in: %s."), str_join(running, ", "));
    if (imminent) {
        print_folded(0, str_format(TR("Stopping WSL. %s"), victims));
        return running;
    }
    print_folded(0, str_format(TR("WSL must restart for .wslconfig to apply. %s"), victims));
    print("%s\n", TR("When your work is saved, run this on either side:"));
    print_styled(STYLE_CYAN, "  wsl.exe --shutdown\n");
    return running;
}

ExitCode restart_now(void)
{
    Error error = restart_hazard();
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
