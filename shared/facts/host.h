/* What wslcuda.exe finds on Windows. */
#pragma once

#include "shared/facts/python.h"

typedef struct {
    const char *name; /* Empty if the free space could not be read. */
    long long free_bytes;
} Volume;

/* Below this a distro's file system is at risk, so wslcuda does not start it. */
#define NEARLY_FULL_BYTES (1LL << 30)

static inline bool volume_is_nearly_full(const Volume *volume)
{
    return !str_empty(volume->name) && volume->free_bytes < NEARLY_FULL_BYTES;
}

/* A distro as Windows has it on record. */
typedef struct {
    const char *name, *guid;
    bool is_default, is_wsl1;
    bool is_busy; /* Being installed or removed. */
    bool awaits_first_run;
    Seen starts_as_root;
    const char *disk_path;
    Seen disk_present;
    Volume volume;
    Seen running;
} Registration;

typedef LIST(Registration) Registrations;

/* Docker Desktop's distros and the like hold no work of the user's. */
bool registration_is_internal(const Registration *distro);

const Registration *registration_find(Registrations distros, const char *name);

/* Where one .wslconfig puts the swap disk. */
typedef struct {
    const char *path;   /* With .vhdx added as WSL adds it; empty without a swapFile. */
    const char *distro; /* The distro whose own disk this is. */
    Seen present, folder_present;
    bool in_use;
    const char *identity; /* Of the file, as Windows has it. */
    bool was_used;        /* WSL has been seen to swap to this very file. */
    Volume volume;
} SwapTarget;

/* Whether a file is there that may be somebody's. WSL holds its own open while it runs, and deletes
 * it when it stops cleanly. */
static inline bool swap_target_is_strange(const SwapTarget *swap)
{
    return swap->present == SEEN_YES && !swap->in_use && !swap->was_used;
}

/* What the values of one .wslconfig meet on this PC. */
typedef struct {
    long long memory_bytes, processors, windows_build;
    const char *wsl_version; /* "0" for the WSL built into Windows. */
    SwapTarget swap;
    StrList keys_naming_no_file;
} Machine;

typedef struct {
    const char *name;
    const char *provider;        /* Who made the driver. */
    const char *windows_version; /* "32.0.15.6094" */
    long long problem_code;      /* As in Device Manager. */
} Adapter;

typedef struct {
    Seen installed;
    bool is_inbox; /* The old WSL that is part of Windows. */
    const char *version;
    Seen platform_enabled, virtualisation;
    bool awaits_restart; /* wsl --install has turned on a feature that is not there yet. */
    bool reboot_pending; /* For any reason. */
    bool forbidden_by_policy;
    const char *system_disk_path;
    Seen system_disk_present;
    Seen distros_listed;
} WslInstall;

/* A toolkit for Windows itself. */
typedef struct {
    const char *root, *version;
    long long oldest_msvc, newest_msvc; /* As _MSC_VER, by the toolkit's own header. */
    const char *cudnn_header_version;
    bool has_runtime;      /* The DLL of cudart. */
    bool lacks_nvcc;       /* Only one of wslcuda's own can. */
    StrList lost_programs; /* And DLLs, by the record of one of those. Only for the one in use. */
} NativeToolkit;

typedef struct {
    const char *folder;
    long long msvc;      /* As _MSC_VER. */
    const char *toolset; /* Its folder. */
} VisualStudio;

/* CUDA on Windows itself, which WSL neither needs nor uses. */
typedef struct {
    bool searched;
    LIST(NativeToolkit) toolkits; /* The one in use comes first. */
    const char *cuda_path;
    const char *nvcc;             /* The one on PATH. */
    StrList runtime_dlls;         /* cudart64_*.dll, cudnn64_*.dll and zlibwapi.dll, on PATH. */
    StrList cudnn_dlls;           /* In the toolkits and in cuDNN's own folder. */
    LIST(VisualStudio) compilers; /* One for each toolset. */
    Seen avx, avx2;
    const char *python_root;
    Framework tensorflow;
    bool has_gpu_packages; /* That Python. */
    /* Only for --os windows: */
    const char *cudnn_version; /* Of the one on PATH, by its header. */
    bool cuda_path_is_gone;
    const char *new_cuda_path; /* As a new terminal would have it. */
} NativeFacts;

typedef struct {
    const char *taken_at;
    long long windows_build;
    bool elevated;
    Seen is_notebook;
    WslInstall wsl;
    Registrations distros;
    StrList stray_disks; /* That no distro uses. Sought only when a distro lacks its own. */
    Seen adapters_listed;
    LIST(Adapter) adapters; /* NVIDIA's only. */
    DriverAnswer nvml;
    Seen wsl_driver_files; /* In System32\lxss\lib. */
    FileFacts wslconfig;
    LIST(FileFacts) misnamed_configs;
    Machine machine;
    Volume install_volume; /* Where a new distro would go. */
    NativeFacts native;
    const char *docker_desktop_version;
} HostFacts;

/* Returns the driver's version as Windows has it, or "". */
const char *host_driver_version(const HostFacts *host);

extern const Schema host_facts_schema, volume_schema;

/* Turns Windows' "32.0.15.6094" into NVIDIA's "560.94". Returns "" for anything else. */
const char *driver_from_windows_version(const char *version);
