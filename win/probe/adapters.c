#include "win/probe/probes.h"

#include "win/os/registry.h"

#include <cfgmgr32.h>
#include <setupapi.h>

#define CLASSES "SYSTEM\\CurrentControlSet\\Control\\Class\\"
#define DISPLAY_CLASS "{4d36e968-e325-11ce-bfc1-08002be10318}"
#define ACCELERATOR_CLASS "{f01a9d53-3ff6-48d2-9f97-c8a7004be10c}"

#define SETUP_API(name) ((__typeof__(&(name)))system_function("setupapi.dll", #name))

static Adapter adapter_from_driver_key(const char *key)
{
    return (Adapter){.name = registry_text(HKEY_LOCAL_MACHINE, key, "DriverDesc"),
                     .provider = registry_text(HKEY_LOCAL_MACHINE, key, "ProviderName"),
                     .windows_version = registry_text(HKEY_LOCAL_MACHINE, key, "DriverVersion")};
}

/* The items of a list come joined, and a missing property is empty. */
static const char *property(HDEVINFO devices, SP_DEVINFO_DATA *device, DWORD which)
{
    static __typeof__(&SetupDiGetDeviceRegistryPropertyW) get;
    if (!get)
        get = SETUP_API(SetupDiGetDeviceRegistryPropertyW);
    wchar_t value[2048] = {0};
    DWORD size = 0;
    if (!get || !get(devices, device, which, NULL, (BYTE *)value, sizeof value, &size))
        return "";
    return unicode_decode((Bytes){(const char *)value, size}, ENCODING_UTF16LE_BARE);
}

/* NVIDIA's audio and USB functions share the vendor. A card with no driver has no class yet, only
 * PCI's code for a display controller. */
static bool is_nvidia_gpu(HDEVINFO devices, SP_DEVINFO_DATA *device)
{
    const char *ids = str_lower(property(devices, device, SPDRP_HARDWAREID));
    const char *class = property(devices, device, SPDRP_CLASSGUID);
    return str_contains(ids, "ven_10de") &&
           (str_eq_nocase(class, DISPLAY_CLASS) || str_eq_nocase(class, ACCELERATOR_CLASS) ||
            str_contains(ids, "&cc_03"));
}

static long long problem_code(const SP_DEVINFO_DATA *device)
{
    __typeof__(&CM_Get_DevNode_Status) get_status = SETUP_API(CM_Get_DevNode_Status);
    ULONG status = 0;
    ULONG problem = 0;
    return get_status && get_status(&status, &problem, device->DevInst, 0) == CR_SUCCESS &&
                   (status & DN_HAS_PROBLEM)
               ? problem
               : 0;
}

static bool list_present_devices(HostFacts *host)
{
    __typeof__(&SetupDiGetClassDevsW) open = SETUP_API(SetupDiGetClassDevsW);
    __typeof__(&SetupDiEnumDeviceInfo) next = SETUP_API(SetupDiEnumDeviceInfo);
    __typeof__(&SetupDiDestroyDeviceInfoList) release = SETUP_API(SetupDiDestroyDeviceInfoList);
    if (!open || !next || !release)
        return false;
    HDEVINFO devices = open(NULL, L"PCI", NULL, DIGCF_ALLCLASSES | DIGCF_PRESENT);
    if (devices == INVALID_HANDLE_VALUE)
        return false;
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    DWORD count = 0;
    for (; next(devices, count, &device); count++) {
        if (!is_nvidia_gpu(devices, &device))
            continue;
        const char *driver = property(devices, &device, SPDRP_DRIVER);
        Adapter adapter =
            *driver ? adapter_from_driver_key(str_format(CLASSES "%s", driver)) : (Adapter){0};
        adapter.name = str_or(adapter.name, property(devices, &device, SPDRP_DEVICEDESC));
        adapter.problem_code = problem_code(&device);
        *LIST_ADD(host->adapters) = adapter;
    }
    release(devices);
    return count > 0;
}

/* Second best, because the keys of cards that were removed stay behind. */
static bool list_driver_keys(HostFacts *host)
{
    StrList names = {0};
    if (registry_subkeys(HKEY_LOCAL_MACHINE, CLASSES DISPLAY_CLASS, &names).code)
        return false;
    FOR_EACH (const char *, name, names) {
        Adapter adapter = adapter_from_driver_key(str_format(CLASSES DISPLAY_CLASS "\\%s", *name));
        if (str_contains(str_lower(str_or(adapter.provider, "")), "nvidia"))
            *LIST_ADD(host->adapters) = adapter;
    }
    return true;
}

void probe_adapters(HostFacts *host)
{
    host->adapters_listed =
        list_present_devices(host) || list_driver_keys(host) ? SEEN_YES : SEEN_UNKNOWN;
}
