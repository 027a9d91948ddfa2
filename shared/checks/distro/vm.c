#include "shared/checks/distro/vm.h"

#include "shared/conf/mend.h"

VmSizes configured_sizes(const Subject *subject)
{
    return subject->wslconfig_is_known
               ? vm_sizes(&subject->wslconfig, subject->host->machine.memory_bytes)
               : (VmSizes){0};
}

void explain_unapplied_config(const Subject *subject, Finding *finding)
{
    const Conf *conf = &subject->wslconfig;
    finding->awaits_restart = config_is_newer_than_vm(subject->host, subject->distro);
    if (finding->awaits_restart)
        note(finding, "%s", TR(".wslconfig was changed after WSL started."));
    else if (conf->encoding != ENCODING_PLAIN)
        note(finding,
             TR(".wslconfig is saved as %s. If a restart does not help, save it as UTF-8 without a "
                "BOM."),
             encoding_name(conf->encoding));
    else if (subject->host->wslconfig.present == SEEN_YES)
        note(finding, "%s",
             TR(".wslconfig is older than WSL's start, so the cause is unknown. If a restart does "
                "not help, "
                "attach the output of wslcuda status --json to a bug report."));
    if (!finding->awaits_restart && conf->encoding != ENCODING_PLAIN &&
        conf_would_mend(CONF_WSLCONFIG, conf->bytes, (MendOptions){.for_old_wsl = true}))
        offer(finding, (Action){.kind = ACTION_MEND_WSLCONFIG,
                                .wslconfig = {subject->host->wslconfig.path, .needs_utf8 = true}});
    advise(finding, "%s", TR("WSL reads .wslconfig only when it starts, so restart it."));
    propose_restart(subject, finding);
}
