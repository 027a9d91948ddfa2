/* The small parts: apt, wsl.conf, the companion and the shell. */
#include "wsl/recovery/parts.h"

#include "shared/handshake/cache.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/recovery/addresses.h"
#include "shared/side.h"
#include "shared/tools/tools.h"
#include "shared/tree/record.h"
#include "wsl/change/apt.h"
#include "wsl/change/companion.h"
#include "wsl/change/shell_settings.h"
#include "wsl/os/linux.h"
#include "wsl/probe/dpkg.h"

#include <pwd.h>

static bool apt_has_installed(const char *name)
{
    return file_exists(str_format("/var/lib/dpkg/info/%s.list", name)) ||
           file_exists(str_format("/var/lib/dpkg/info/%s:amd64.list", name));
}

Error restore_build_tools(Restoring *job, const void *item, Steps *steps)
{
    const Inventory *inventory = item;
    StrList lacking = {0};
    FOR_EACH (const char *, name, inventory->apt) {
        if (is_driver_package(*name) || str_contains(*name, "nvidia") || str_starts(*name, "cuda"))
            strlist_add_once(&job->left_out,
                             str_format(TR("%s. It could bring a Linux driver."), *name));
        else if (!apt_has_installed(*name))
            strlist_add_once(&lacking, *name);
    }
    if (lacking.count > 0 && (job->request.source.is_offline || !find_tool("apt-get")))
        return str_format(TR("%s would need apt and a network. Run this again with both, or "
                             "install them yourself."),
                          str_join(lacking, " "));
    if (lacking.count > 0)
        add_apt_install(lacking, steps);
    return NULL;
}

static bool may_set(Restoring *job, const char *key, const char *value)
{
    const char *reason = NULL;
    if (str_eq(key, "user.default") && !getpwnam(value))
        return false;
    if (str_eq(key, "boot.command") &&
        !has_consent(job, key,
                     str_format(TR("The profile runs this as root at each start: %s"), value)))
        reason = TR("It needs a consent of its own: add --allow boot.command.");
    if (reason)
        strlist_add_once(&job->left_out,
                         str_format("%s=%s. %s", key, text_to_share(value), reason));
    return !reason;
}

static void name_withheld(Restoring *job, const Conf *now)
{
    StrList lines = str_lines(job->profile->wsl_conf);
    FOR_EACH (const char *, line, lines) {
        const ConfKey *key =
            conf_key_find(CONF_WSL_CONF, str_or(str_after(*line, PROFILE_WITHHELD), ""));
        if (key && !conf_first_occurrence(now, key->name))
            strlist_add_once(&job->left_out,
                             str_format(TR("%s of wsl.conf. The profile does not hold it, since it "
                                           "may be secret. Write it into /etc/wsl.conf again; the "
                                           "old distro's last facts in %s may still have it."),
                                        key->name,
                                        path_parent(cache_host_path(str_or(side_home(), "")))));
    }
}

Error restore_wsl_conf(Restoring *job, const void *item, Steps *steps)
{
    const Profile *profile = item;
    Conf saved = conf_parse(CONF_WSL_CONF, bytes_of(str_or(profile->wsl_conf, "")));
    const DistroHalf *half = job->facts->distros.items;
    const Registration *registration = registration_find(job->facts->host.distros, half->name);
    Error error = NULL;
    Step *step = half->facts.platform == PLATFORM_LINUX
                     ? NULL
                     : steps_edit(steps, STEP_WSL_CONF, WSL_CONF, &error);
    if (!step)
        return error;
    step->as_root = os_needs_root(WSL_CONF);
    step->description = STRLIST(TR("WSL reads this file when the distro next starts."));
    Conf now = conf_parse(CONF_WSL_CONF, step->before.content);
    name_withheld(job, &now);
    FOR_EACH (const ConfEntry, entry, saved.entries)
        if (!error && entry->state == ENTRY_TAKEN && entry->key &&
            !conf_first_occurrence(&now, entry->key->name) &&
            may_set(job, entry->key->name, entry->value.text))
            error = step_put(step, entry->key->name, conf_value_literal(&entry->value));
    const char *user = profile->inventory.user;
    if (!error && registration && registration->starts_as_root == SEEN_YES && user &&
        !str_eq(user, "root") && getpwnam(user) && !conf_first_occurrence(&now, "user.default"))
        error = step_put(step, "user.default", conf_value_literal(&(ConfValue){.text = user}));
    return error;
}

Error restore_companion(Restoring *job, const void *item, Steps *steps)
{
    (void)item;
    if (!companion_is_found(&job->facts->distros.items[0].facts.shell) && !companion_is_installed())
        companion_plan(steps);
    return NULL;
}

/* In a preview the folders do not exist yet. A toolkit that the user has chosen meanwhile stays. */
Error restore_shell(Restoring *job, const void *item, Steps *steps)
{
    const Inventory *inventory = item;
    const ShellFacts *shell = &job->facts->distros.items[0].facts.shell;
    bool is_preview = job->request.is_dry_run;
    StrList settings = {0};
    if (!companion_is_found(shell) && (is_preview || companion_is_installed()))
        strlist_add(&settings, companion_path_setting());
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits) {
        const char *folder = restored_toolkit_folder(job, toolkit);
        if (toolkit->is_active && str_empty(shell->cuda_home) &&
            (record_exists(folder) || (is_preview && !file_exists(folder))))
            strlist_add(&settings, str_format("CUDA_HOME=%s", folder));
    }
    if (settings.count == 0)
        return NULL;
    job->goal = shell_settings_goal(NULL, settings);
    return shell_settings_for_user(steps, shell->shell, settings, &job->notes);
}
