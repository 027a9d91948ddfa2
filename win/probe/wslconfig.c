#include "win/probe/probes.h"

#include "shared/handshake/used_swap.h"
#include "shared/os/files.h"
#include "shared/probe/config_paths.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "win/os/win32.h"

static bool looks_meant_as_wslconfig(const char *name)
{
    StrList stems = STRLIST("wslconfig", "wslconf", "wsl.config", "wsl.conf", "wsl-config",
                            "wsl_config", "wsl2config");
    StrList endings = STRLIST("", ".txt", ".txt.txt", ".ini", ".conf", ".cfg");
    const char *bare = str_trim(str_lower(name + (*name == '.')));
    FOR_EACH (const char *, stem, stems)
        if (str_starts(bare, *stem) && strlist_has(endings, str_after(bare, *stem)))
            return true;
    return false;
}

static void find_misnamed(const char *profile, HostFacts *host)
{
    /* A missing backslash puts the file beside the profile. */
    StrList paths = STRLIST(str_format("%s.wslconfig", profile));
    StrList names = folder_names(profile);
    FOR_EACH (const char *, name, names)
        if (looks_meant_as_wslconfig(*name))
            strlist_add(&paths, path_join(profile, *name));
    FOR_EACH (const char *, path, paths) {
        FileFacts file = probe_file(*path);
        if (file.present == SEEN_YES)
            *LIST_ADD(host->misnamed_configs) = file;
    }
}

static const char *same_path(const char *path)
{
    return path;
}

Machine probe_machine(const Conf *conf, Registrations distros)
{
    Machine machine = {.processors = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)};
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if (GlobalMemoryStatusEx(&memory))
        machine.memory_bytes = (long long)memory.ullTotalPhys;
    probe_config_paths(conf, distros, same_path, &machine);
    WslInstall wsl = probe_wsl_install();
    machine.wsl_version = wsl.is_inbox ? "0" : wsl.version;
    machine.windows_build = probe_windows_build();
    if (machine.swap.present == SEEN_YES && str_empty(machine.swap.distro)) {
        machine.swap.identity = swap_file_identity(machine.swap.path);
        machine.swap.was_used = used_swap_is(side_home(), machine.swap.identity);
    }
    wchar_t temporary[MAX_PATH + 2] = {0};
    if (str_empty(machine.swap.path) && GetTempPathW(MAX_PATH + 1, temporary))
        machine.swap.volume = probe_volume(from_wide(temporary));
    return machine;
}

void probe_wslconfig(HostFacts *host)
{
    const char *path = side_wslconfig_path();
    host->wslconfig =
        path ? probe_file(path)
             : (FileFacts){.path = ".wslconfig",
                           .error = TR("Windows did not tell where your profile folder is")};
    if (path && host->wslconfig.present == SEEN_NO)
        find_misnamed(path_parent(path), host);
    Conf conf = conf_parse(CONF_WSLCONFIG, host->wslconfig.content);
    host->machine = probe_machine(&conf, host->distros);
}
