#include "win/probe/probes.h"

#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "win/os/registry.h"

#include <string.h>

void probe_wsl_side(HostFacts *host)
{
    host->taken_at = time_stamp();
    host->wsl = probe_wsl_install();
    host->wsl.distros_listed = probe_distros(&host->distros);
    probe_wslconfig(host);
}

static bool is_elevated(void)
{
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    TOKEN_ELEVATION elevation = {0};
    DWORD size = 0;
    GetTokenInformation(token, TokenElevation, &elevation, sizeof elevation, &size);
    CloseHandle(token);
    return elevation.TokenIsElevated;
}

/* By SMBIOS's type of chassis. NVIDIA lists some cards under one name for both. */
static Seen probe_notebook(void)
{
    enum { TABLES_START = 8, HEADER_SIZE = 4, CHASSIS = 3, TYPE_OFFSET = 5, LOCK_BIT = 0x80 };
    static const unsigned char notebooks[] = {8, 9, 10, 11, 12, 14, 18, 21, 31, 32};
    const DWORD smbios = 0x52534D42; /* "RSMB" */
    UINT size = GetSystemFirmwareTable(smbios, 0, NULL, 0);
    unsigned char *data = mem_alloc(size + 1);
    if (size == 0 || GetSystemFirmwareTable(smbios, 0, data, size) != size)
        return SEEN_UNKNOWN;
    for (size_t at = TABLES_START; at + TYPE_OFFSET < size && data[at + 1] >= HEADER_SIZE;
         at += 2) {
        if (data[at] == CHASSIS)
            return seen_if(memchr(notebooks, data[at + TYPE_OFFSET] & ~LOCK_BIT, sizeof notebooks));
        /* Its texts follow it, and end in two zeros. */
        for (at += data[at + 1]; at < size && (data[at] || data[at + 1]);)
            at++;
    }
    return SEEN_UNKNOWN;
}

long long probe_windows_build(void)
{
    /* The version functions answer by the program's manifest; the registry does not. */
    long long build = 0;
    if (str_to_number(registry_text(HKEY_LOCAL_MACHINE,
                                    "SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion",
                                    "CurrentBuildNumber"),
                      &build) &&
        build < SCHEMA_NUMBER_LIMIT)
        return build;
    return 0;
}

void probe_pc(HostFacts *host)
{
    host->windows_build = probe_windows_build();
    host->elevated = is_elevated();
    host->is_notebook = probe_notebook();
    probe_adapters(host);
}

void probe_system(HostFacts *host, const char *environment)
{
    probe_pc(host);
    host->wsl_driver_files = probe_presence(system_path("lxss\\lib\\libcuda.so.1"));
    host->install_volume = probe_volume(str_or(os_variable("LOCALAPPDATA"), ""));
    host->stray_disks = probe_stray_disks(host->distros);
    host->native = probe_native(environment);
    host->docker_desktop_version =
        registry_text(HKEY_LOCAL_MACHINE,
                      "SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\Docker Desktop",
                      "DisplayVersion");
}

DriverProbe nvml_probe_start(int timeout_seconds)
{
    const char *library = system_path("nvml.dll");
    const char *older = path_join(str_or(os_variable("ProgramW6432"), "C:\\Program Files"),
                                  "NVIDIA Corporation\\NVSMI\\nvml.dll");
    if (!file_exists(library) && file_exists(older))
        library = older;
    return driver_probe_start("nvml", library, (StrList){0}, timeout_seconds);
}
