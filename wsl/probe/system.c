#include "wsl/probe/probes.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/conf/parse.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/probe/file.h"
#include "wsl/os/linux.h"
#include "wsl/os/mounts.h"
#include "wsl/os/space.h"

#include <errno.h>
#include <pwd.h>
#include <unistd.h>

enum { FIRST_USER_ID = 1000 };

static const char *kernel_release(void)
{
    return str_trim(str_or(file_text("/proc/sys/kernel/osrelease"), ""));
}

Platform probe_platform(void)
{
    /* A container on WSL2 shows WSL's kernel but has none of its plumbing. A custom kernel can have
     * any name, so /run/WSL counts too. The capital M is how WSL itself tells WSL1. */
    const char *kernel = kernel_release();
    bool has_wsl_sockets = folder_exists("/run/WSL");
    if (!has_wsl_sockets && (file_exists("/.dockerenv") || file_exists("/run/.containerenv")))
        return PLATFORM_LINUX;
    if (str_contains(kernel, "Microsoft"))
        return PLATFORM_WSL1;
    return has_wsl_sockets || str_contains(kernel, "microsoft") ? PLATFORM_WSL2 : PLATFORM_LINUX;
}

static const char *os_name(void)
{
    StrList lines = str_split(file_text("/etc/os-release"), "\n");
    FOR_EACH (const char *, line, lines)
        if (str_starts(*line, "PRETTY_NAME="))
            return str_trim(str_replace(str_after(*line, "PRETTY_NAME="), "\"", ""));
    return "";
}

static void probe_accounts(DistroFacts *facts)
{
    const struct passwd *first = getpwuid(FIRST_USER_ID);
    facts->first_user = first ? str_format("%s", first->pw_name) : "";
    Conf conf = conf_parse(CONF_WSL_CONF, facts->wsl_conf.content);
    const ConfEntry *user = conf_setting(&conf, "user.default");
    if (!user)
        return;
    errno = 0;
    if (getpwnam(user->value.text))
        facts->default_user_exists = SEEN_YES;
    else if (errno == 0 || errno == ENOENT)
        facts->default_user_exists = SEEN_NO;
}

void probe_system(DistroFacts *facts)
{
    facts->kernel = kernel_release();
    facts->os_name = os_name();
    const char *uptime = file_text("/proc/uptime");
    if (version_is_valid(uptime))
        facts->uptime_seconds = size_min(size_max(version_part(uptime, 0), 1), SCHEMA_NUMBER_LIMIT);
    if (facts->platform == PLATFORM_LINUX)
        return;
    Mounts mounts = mounts_now();
    FOR_EACH (const Mount, mount, mounts)
        if (str_eq(mount->point, "/"))
            facts->root_is_read_only = mount->read_only;
    if (facts->platform == PLATFORM_WSL2)
        facts->root_used_bytes = root_used_bytes();
    facts->wsl_conf = probe_file(WSL_CONF);
    probe_accounts(facts);
    if (*user_home())
        facts->stray_wslconfig = probe_file(path_join(user_home(), ".wslconfig"));
}
