#include "win/probe/probes.h"

#include "shared/data/milestones.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/recovery/disks.h"
#include "win/os/registry.h"

#include <cpuid.h>

#define LXSS "Software\\Microsoft\\Windows\\CurrentVersion\\Lxss"
#define SERVICES "SYSTEM\\CurrentControlSet\\Services\\"

enum { FLAG_WSL2 = 8, DEFAULT_FLAGS = 7, STATE_INSTALLING = 3, STATE_UNINSTALLING = 4 };

static Seen virtualisation(void)
{
    /* Once a hypervisor runs, it hides the firmware's switch. */
    enum { HYPERVISOR_BIT = 31 };
    unsigned registers[4] = {0};
    __get_cpuid(1, &registers[0], &registers[1], &registers[2], &registers[3]);
    return seen_if(registers[2] >> HYPERVISOR_BIT ||
                   IsProcessorFeaturePresent(PF_VIRT_FIRMWARE_ENABLED));
}

/* As WSL itself tells it. Hyper-V alone brings the first two services, and networking then fails.
 */
static Seen platform_enabled(long long build)
{
    StrList services = STRLIST("vmcompute", "HNS");
    if (build >= FIRST_WINDOWS_BUILD_WITH_VFPEXT)
        strlist_add(&services, "vfpext");
    Seen all = SEEN_YES;
    FOR_EACH (const char *, service, services) {
        Seen one = registry_has_key(HKEY_LOCAL_MACHINE, str_format(SERVICES "%s", *service));
        if (one != SEEN_YES && all != SEEN_NO)
            all = one;
    }
    return all;
}

WslInstall probe_wsl_install(void)
{
    /* System32\wsl.exe proves nothing: without WSL it is an installer. */
    Seen packaged = registry_has_key(HKEY_LOCAL_MACHINE, SERVICES "WSLService");
    Seen inbox = registry_has_key(HKEY_LOCAL_MACHINE, SERVICES "LxssManager");
    long long build = probe_windows_build();
    WslInstall wsl = {
        .version = registry_text(HKEY_LOCAL_MACHINE, LXSS "\\MSI", "Version"),
        .platform_enabled = platform_enabled(build),
        .virtualisation = virtualisation(),
        .reboot_pending = registry_has_key(HKEY_LOCAL_MACHINE,
                                           "SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Component"
                                           " Based Servicing\\RebootPending") == SEEN_YES,
        .forbidden_by_policy =
            registry_number(HKEY_LOCAL_MACHINE, "Software\\Policies\\WSL", "AllowWSL", 1) == 0};
    if (wsl.version || packaged == SEEN_YES || inbox == SEEN_YES)
        wsl.installed = SEEN_YES;
    else if (packaged == SEEN_NO && inbox == SEEN_NO)
        wsl.installed = SEEN_NO;
    bool lacks_feature = wsl.platform_enabled == SEEN_NO ||
                         (build > 0 && build < FIRST_WINDOWS_11_BUILD && inbox == SEEN_NO);
    /* The key is volatile, so a restart removes it. */
    wsl.awaits_restart =
        lacks_feature && registry_has_key(HKEY_CURRENT_USER, LXSS "\\InstallStatus") == SEEN_YES;
    wsl.is_inbox = inbox == SEEN_YES && packaged != SEEN_YES && !wsl.version;
    const char *folder = registry_text(HKEY_LOCAL_MACHINE, LXSS "\\MSI", "InstallLocation");
    if (!str_empty(folder)) {
        wsl.system_disk_path = path_join(folder, "system.vhd");
        wsl.system_disk_present = probe_presence(wsl.system_disk_path);
    }
    return wsl;
}

static void probe_disk(const char *key, Registration *distro)
{
    const char *folder = registry_text(HKEY_CURRENT_USER, key, "BasePath");
    if (str_empty(folder))
        return;
    const char *unprefixed = str_after(folder, "\\\\?\\");
    if (unprefixed && path_is_windows_absolute(unprefixed))
        folder = unprefixed;
    const char *disk = str_or(registry_text(HKEY_CURRENT_USER, key, "VhdFileName"), "ext4.vhdx");
    distro->disk_path = path_join(folder, distro->is_wsl1 ? "rootfs" : disk);
    /* WSL1's files are of no concern here: that it is WSL1 is the finding. */
    distro->disk_present = distro->is_wsl1 ? SEEN_UNKNOWN : probe_presence(distro->disk_path);
    distro->volume = probe_volume(folder);
}

Seen probe_distros(Registrations *distros)
{
    StrList guids = {0};
    OsCode code = registry_subkeys(HKEY_CURRENT_USER, LXSS, &guids).code;
    const char *default_guid = registry_text(HKEY_CURRENT_USER, LXSS, "DefaultDistribution");
    FOR_EACH (const char *, guid, guids) {
        const char *key = str_format(LXSS "\\%s", *guid);
        const char *name = registry_text(HKEY_CURRENT_USER, key, "DistributionName");
        if (**guid != '{' || str_empty(name))
            continue;
        long long state = registry_number(HKEY_CURRENT_USER, key, "State", 0);
        Registration *distro = LIST_ADD(*distros);
        *distro = (Registration){
            .name = name,
            .guid = *guid,
            .is_default = str_eq_nocase(*guid, default_guid),
            /* The value named Version is the file system's format, not WSL's. */
            .is_wsl1 =
                !(registry_number(HKEY_CURRENT_USER, key, "Flags", DEFAULT_FLAGS) & FLAG_WSL2),
            .is_busy = state == STATE_INSTALLING || state == STATE_UNINSTALLING,
            .awaits_first_run = registry_number(HKEY_CURRENT_USER, key, "RunOOBE", 0) == 1,
            .starts_as_root =
                seen_if(registry_number(HKEY_CURRENT_USER, key, "DefaultUid", 0) == 0)};
        probe_disk(key, distro);
    }
    return code == OS_OK || code == OS_NOT_FOUND ? SEEN_YES : SEEN_UNKNOWN;
}

StrList search_stray_disks(Registrations distros)
{
    StrList roots = {0};
    for (int letter = 'A'; letter <= 'Z'; letter++) {
        const char *root = str_format("%c:\\", letter);
        if (GetDriveTypeW(to_wide(root)) == DRIVE_FIXED)
            strlist_add(&roots, root);
    }
    return find_stray_disks(distros, roots);
}

StrList probe_stray_disks(Registrations distros)
{
    FOR_EACH (const Registration, distro, distros)
        if (distro->disk_present == SEEN_NO && !distro->is_busy &&
            !registration_is_internal(distro))
            return search_stray_disks(distros);
    return (StrList){0};
}
