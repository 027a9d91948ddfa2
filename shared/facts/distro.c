#include "shared/facts/distro.h"

#include "shared/base/size.h"

long long swap_bytes(const DistroFacts *distro)
{
    long long bytes = 0;
    FOR_EACH (const SwapArea, area, distro->swap.active)
        bytes = size_min(bytes + size_max(area->bytes, 0), SCHEMA_NUMBER_LIMIT);
    return bytes;
}

bool swap_is_from_wsl(const SwapArea *area)
{
    if (area->is_file)
        return str_eq(area->path, "/swap/file");
    const char *disk = str_after(area->path, "/dev/sd");
    while (disk && char_is_letter(*disk))
        disk++;
    return disk && !*disk;
}

static const char *const platform_names[] = {
    [PLATFORM_UNKNOWN] = "unknown", [PLATFORM_LINUX] = "linux",     [PLATFORM_WSL1] = "wsl1",
    [PLATFORM_WSL2] = "wsl2",       [PLATFORM_WINDOWS] = "windows", NULL};
static const char *const engine_names[] = {[ENGINE_UNKNOWN] = "unknown",
                                           [ENGINE_NONE] = "none",
                                           [ENGINE_CLIENT_ONLY] = "client_only",
                                           [ENGINE_DOCKER] = "docker",
                                           [ENGINE_SNAP] = "snap",
                                           [ENGINE_DESKTOP] = "desktop",
                                           [ENGINE_PODMAN] = "podman",
                                           NULL};

/* clang-format off */
static const Schema gpu_facts_schema = SCHEMA(GpuFacts,
    SEEN_FIELD(GpuFacts, device),
    SEEN_FIELD(GpuFacts, pci_card),
    SEEN_FIELD(GpuFacts, wsl_folder),
    SEEN_FIELD(GpuFacts, libdxcore),
    SEEN_FIELD(GpuFacts, libcuda),
    SEEN_FIELD(GpuFacts, smi_on_system_path),
    RECORD_FIELD(GpuFacts, cuda, driver_answer_schema),
    RECORD_FIELD(GpuFacts, nvml, driver_answer_schema),
    RECORD_FIELD(GpuFacts, smi, driver_answer_schema),
    RECORD_FIELD(GpuFacts, smi_table, driver_answer_schema),
    RECORD_FIELD(GpuFacts, cuda_of_visible, driver_answer_schema));

static const Schema oom_kill_schema = SCHEMA(OomKill,
    TEXT_FIELD(OomKill, process),
    NUMBER_FIELD(OomKill, seconds_ago),
    BOOL_FIELD(OomKill, by_container_limit));

static const Schema memory_schema = SCHEMA(MemoryFacts,
    NUMBER_FIELD(MemoryFacts, total_bytes),
    SEEN_FIELD(MemoryFacts, use_read),
    NUMBER_FIELD(MemoryFacts, available_bytes),
    NUMBER_FIELD(MemoryFacts, free_swap_bytes),
    NUMBER_FIELD(MemoryFacts, oom_kill_count),
    SEEN_FIELD(MemoryFacts, oom_counted),
    RECORDS_FIELD(MemoryFacts, oom_kills, oom_kill_schema));

static const Schema swap_area_schema = SCHEMA(SwapArea,
    TEXT_FIELD(SwapArea, path),
    BOOL_FIELD(SwapArea, is_file),
    NUMBER_FIELD(SwapArea, bytes));

static const Schema swap_schema = SCHEMA(SwapFacts,
    SEEN_FIELD(SwapFacts, listed),
    RECORDS_FIELD(SwapFacts, active, swap_area_schema),
    RECORDS_FIELD(SwapFacts, idle_files, swap_area_schema),
    TEXTS_FIELD(SwapFacts, fstab_paths),
    TEXTS_FIELD(SwapFacts, boot_commands));

static const Schema carriage_return_schema = SCHEMA(CarriageReturn,
    TEXT_FIELD(CarriageReturn, variable),
    TEXT_FIELD(CarriageReturn, item),
    RECORD_FIELD(CarriageReturn, origin, origin_schema));

static const Schema shell_schema = SCHEMA(ShellFacts,
    BOOL_FIELD(ShellFacts, known),
    TEXT_FIELD(ShellFacts, error),
    TEXT_FIELD(ShellFacts, shell),
    TEXT_FIELD(ShellFacts, path),
    TEXT_FIELD(ShellFacts, cuda_home),
    TEXT_FIELD(ShellFacts, cuda_path),
    TEXT_FIELD(ShellFacts, ld_library_path),
    TEXT_FIELD(ShellFacts, conda_prefix),
    BOOL_FIELD(ShellFacts, limits_devices),
    TEXT_FIELD(ShellFacts, cuda_visible_devices),
    RECORDS_FIELD(ShellFacts, carriage_returns, carriage_return_schema));

static const Schema docker_schema = SCHEMA(DockerFacts,
    ENUM_FIELD(DockerFacts, engine, engine_names),
    BOOL_FIELD(DockerFacts, is_rootless),
    BOOL_FIELD(DockerFacts, has_toolkit),
    TEXT_FIELD(DockerFacts, toolkit_version),
    RECORD_FIELD(DockerFacts, no_cgroups, origin_schema),
    TEXT_FIELD(DockerFacts, cdi_file),
    TEXT_FIELD(DockerFacts, cdi_lacks));

static const Schema other_environment_schema = SCHEMA(OtherEnvironment,
    BOOL_FIELD(OtherEnvironment, is_of_folder),
    RECORD_FIELD(OtherEnvironment, shell, shell_schema),
    RECORD_FIELD(OtherEnvironment, toolkits, toolkits_schema),
    RECORD_FIELD(OtherEnvironment, python, python_schema));

static const Schema other_environments_schema = SCHEMA(OtherEnvironments,
    BOOL_FIELD(OtherEnvironments, searched),
    RECORDS_FIELD(OtherEnvironments, probed, other_environment_schema),
    TEXTS_FIELD(OtherEnvironments, sound),
    TEXTS_FIELD(OtherEnvironments, left_out));

static const Schema model_cache_schema = SCHEMA(ModelCache,
    TEXT_FIELD(ModelCache, owner),
    TEXT_FIELD(ModelCache, folder),
    TEXT_FIELD(ModelCache, variable),
    TEXT_FIELD(ModelCache, usual_folder));

static const Schema location_schema = SCHEMA(LocationFacts,
    BOOL_FIELD(LocationFacts, searched),
    TEXTS_FIELD(LocationFacts, environments),
    RECORDS_FIELD(LocationFacts, caches, model_cache_schema));

const Schema distro_facts_schema = SCHEMA(DistroFacts,
    TEXT_FIELD(DistroFacts, taken_at),
    ENUM_FIELD(DistroFacts, platform, platform_names),
    TEXT_FIELD(DistroFacts, os_name),
    TEXT_FIELD(DistroFacts, kernel),
    NUMBER_FIELD(DistroFacts, uptime_seconds),
    BOOL_FIELD(DistroFacts, root_is_read_only),
    NUMBER_FIELD(DistroFacts, root_used_bytes),
    RECORD_FIELD(DistroFacts, wsl_conf, file_facts_schema),
    SEEN_FIELD(DistroFacts, default_user_exists),
    TEXT_FIELD(DistroFacts, first_user),
    BOOL_FIELD(DistroFacts, has_unfinished_change),
    RECORD_FIELD(DistroFacts, stray_wslconfig, file_facts_schema),
    RECORD_FIELD(DistroFacts, gpu, gpu_facts_schema),
    RECORD_FIELD(DistroFacts, memory, memory_schema),
    RECORD_FIELD(DistroFacts, swap, swap_schema),
    RECORD_FIELD(DistroFacts, shell, shell_schema),
    RECORD_FIELD(DistroFacts, toolkits, toolkits_schema),
    RECORD_FIELD(DistroFacts, loader, loader_schema),
    RECORD_FIELD(DistroFacts, python, python_schema),
    RECORD_FIELD(DistroFacts, environments, other_environments_schema),
    RECORD_FIELD(DistroFacts, location, location_schema),
    RECORD_FIELD(DistroFacts, docker, docker_schema),
    RECORD_FIELD(DistroFacts, trials, trials_schema),
    RECORD_FIELD(DistroFacts, build, build_facts_schema),
    RECORD_FIELD_STORED_AS(DistroFacts, inventory, "setup", inventory_schema));
/* clang-format on */
