#include "shared/facts/host.h"

#include "shared/base/version.h"

bool registration_is_internal(const Registration *distro)
{
    const char *name = str_lower(distro->name);
    return str_starts(name, "docker-desktop") || str_starts(name, "rancher-desktop") ||
           str_starts(name, "podman-machine");
}

const Registration *registration_find(Registrations distros, const char *name)
{
    FOR_EACH (const Registration, distro, distros)
        if (str_eq_nocase(distro->name, name))
            return distro;
    return NULL;
}

const char *driver_from_windows_version(const char *version)
{
    long long last = version_part(version, 3);
    if (str_split(version, ".").count != 4 || version_part(version, 2) == 0 || last > 9999)
        return "";
    long long number = version_part(version, 2) % 10 * 10000 + last;
    return str_format("%lld.%02lld", number / 100, number % 100);
}

const char *host_driver_version(const HostFacts *host)
{
    if (!str_empty(host->nvml.driver_version))
        return host->nvml.driver_version;
    FOR_EACH (const Adapter, adapter, host->adapters)
        if (str_contains(str_lower(adapter->provider), "nvidia") &&
            *driver_from_windows_version(adapter->windows_version))
            return driver_from_windows_version(adapter->windows_version);
    return "";
}

/* clang-format off */
const Schema volume_schema = SCHEMA(Volume,
    TEXT_FIELD(Volume, name),
    NUMBER_FIELD(Volume, free_bytes));

static const Schema registration_schema = SCHEMA(Registration,
    TEXT_FIELD(Registration, name),
    TEXT_FIELD(Registration, guid),
    BOOL_FIELD(Registration, is_default),
    BOOL_FIELD(Registration, is_wsl1),
    BOOL_FIELD(Registration, is_busy),
    BOOL_FIELD(Registration, awaits_first_run),
    SEEN_FIELD(Registration, starts_as_root),
    TEXT_FIELD(Registration, disk_path),
    SEEN_FIELD(Registration, disk_present),
    RECORD_FIELD(Registration, volume, volume_schema),
    SEEN_FIELD(Registration, running));

static const Schema swap_target_schema = SCHEMA(SwapTarget,
    TEXT_FIELD(SwapTarget, path),
    TEXT_FIELD(SwapTarget, distro),
    SEEN_FIELD(SwapTarget, present),
    SEEN_FIELD(SwapTarget, folder_present),
    BOOL_FIELD(SwapTarget, in_use),
    TEXT_FIELD(SwapTarget, identity),
    BOOL_FIELD(SwapTarget, was_used),
    RECORD_FIELD(SwapTarget, volume, volume_schema));

static const Schema machine_schema = SCHEMA(Machine,
    NUMBER_FIELD(Machine, memory_bytes),
    NUMBER_FIELD(Machine, processors),
    NUMBER_FIELD(Machine, windows_build),
    TEXT_FIELD(Machine, wsl_version),
    RECORD_FIELD(Machine, swap, swap_target_schema),
    TEXTS_FIELD(Machine, keys_naming_no_file));

static const Schema adapter_schema = SCHEMA(Adapter,
    TEXT_FIELD(Adapter, name),
    TEXT_FIELD(Adapter, provider),
    TEXT_FIELD(Adapter, windows_version),
    NUMBER_FIELD(Adapter, problem_code));

static const Schema wsl_install_schema = SCHEMA(WslInstall,
    SEEN_FIELD(WslInstall, installed),
    BOOL_FIELD(WslInstall, is_inbox),
    TEXT_FIELD(WslInstall, version),
    SEEN_FIELD(WslInstall, platform_enabled),
    SEEN_FIELD(WslInstall, virtualisation),
    BOOL_FIELD(WslInstall, awaits_restart),
    BOOL_FIELD(WslInstall, reboot_pending),
    BOOL_FIELD(WslInstall, forbidden_by_policy),
    TEXT_FIELD(WslInstall, system_disk_path),
    SEEN_FIELD(WslInstall, system_disk_present),
    SEEN_FIELD(WslInstall, distros_listed));

static const Schema native_toolkit_schema = SCHEMA(NativeToolkit,
    TEXT_FIELD(NativeToolkit, root),
    TEXT_FIELD(NativeToolkit, version),
    NUMBER_FIELD(NativeToolkit, oldest_msvc),
    NUMBER_FIELD(NativeToolkit, newest_msvc),
    TEXT_FIELD(NativeToolkit, cudnn_header_version),
    BOOL_FIELD(NativeToolkit, has_runtime),
    BOOL_FIELD(NativeToolkit, lacks_nvcc),
    TEXTS_FIELD(NativeToolkit, lost_programs));

static const Schema visual_studio_schema = SCHEMA(VisualStudio,
    TEXT_FIELD(VisualStudio, folder),
    NUMBER_FIELD(VisualStudio, msvc),
    TEXT_FIELD(VisualStudio, toolset));

static const Schema native_schema = SCHEMA(NativeFacts,
    BOOL_FIELD(NativeFacts, searched),
    RECORDS_FIELD(NativeFacts, toolkits, native_toolkit_schema),
    TEXT_FIELD(NativeFacts, cuda_path),
    TEXT_FIELD(NativeFacts, nvcc),
    TEXTS_FIELD(NativeFacts, runtime_dlls),
    TEXTS_FIELD(NativeFacts, cudnn_dlls),
    RECORDS_FIELD(NativeFacts, compilers, visual_studio_schema),
    SEEN_FIELD(NativeFacts, avx),
    SEEN_FIELD(NativeFacts, avx2),
    TEXT_FIELD(NativeFacts, python_root),
    RECORD_FIELD(NativeFacts, tensorflow, framework_schema),
    BOOL_FIELD(NativeFacts, has_gpu_packages),
    TEXT_FIELD(NativeFacts, cudnn_version),
    BOOL_FIELD(NativeFacts, cuda_path_is_gone),
    TEXT_FIELD(NativeFacts, new_cuda_path));

const Schema host_facts_schema = SCHEMA(HostFacts,
    TEXT_FIELD(HostFacts, taken_at),
    NUMBER_FIELD(HostFacts, windows_build),
    BOOL_FIELD(HostFacts, elevated),
    SEEN_FIELD(HostFacts, is_notebook),
    RECORD_FIELD(HostFacts, wsl, wsl_install_schema),
    RECORDS_FIELD(HostFacts, distros, registration_schema),
    TEXTS_FIELD(HostFacts, stray_disks),
    SEEN_FIELD(HostFacts, adapters_listed),
    RECORDS_FIELD(HostFacts, adapters, adapter_schema),
    RECORD_FIELD(HostFacts, nvml, driver_answer_schema),
    SEEN_FIELD(HostFacts, wsl_driver_files),
    RECORD_FIELD(HostFacts, wslconfig, file_facts_schema),
    RECORDS_FIELD(HostFacts, misnamed_configs, file_facts_schema),
    RECORD_FIELD(HostFacts, machine, machine_schema),
    RECORD_FIELD(HostFacts, install_volume, volume_schema),
    RECORD_FIELD(HostFacts, native, native_schema),
    TEXT_FIELD(HostFacts, docker_desktop_version));
/* clang-format on */
