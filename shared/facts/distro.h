/* What the companion finds in a distro, or on plain Linux. */
#pragma once

#include "shared/facts/build.h"
#include "shared/facts/inventory.h"
#include "shared/facts/python.h"
#include "shared/facts/toolkits.h"
#include "shared/facts/trials.h"

#define WSL_LIB "/usr/lib/wsl/lib"

typedef enum {
    PLATFORM_UNKNOWN,
    PLATFORM_LINUX,
    PLATFORM_WSL1,
    PLATFORM_WSL2,
    PLATFORM_WINDOWS, /* For --os windows: Windows itself stands in a distro's place. */
} Platform;

typedef struct {
    Seen device;     /* /dev/dxg, or /dev/nvidiactl on plain Linux. */
    Seen pci_card;   /* Plain Linux only. */
    Seen wsl_folder; /* WSL_LIB, with anything in it. */
    Seen libdxcore, libcuda;
    Seen smi_on_system_path;
    DriverAnswer cuda, nvml, smi;
    DriverAnswer smi_table;       /* A bare nvidia-smi, which can crash although a query works. */
    DriverAnswer cuda_of_visible; /* Tried with the user's CUDA_VISIBLE_DEVICES if `cuda` fails. */
} GpuFacts;

typedef struct {
    const char *process;
    long long seconds_ago;
    bool by_container_limit;
} OomKill;

typedef struct {
    long long total_bytes;
    Seen use_read; /* The next two. */
    long long available_bytes, free_swap_bytes;
    long long oom_kill_count; /* Since the VM started. */
    Seen oom_counted;
    LIST(OomKill) oom_kills; /* From the kernel log, where that can be read. */
    bool limit_is_wsls;      /* Not stored: what the log has said of the kill that comes next. */
} MemoryFacts;

typedef struct {
    const char *path;
    bool is_file;
    long long bytes;
} SwapArea;

typedef LIST(SwapArea) SwapAreas;

/* WSL attaches its swap as a whole disk; early releases used one fixed file. */
bool swap_is_from_wsl(const SwapArea *area);

typedef struct {
    Seen listed;
    SwapAreas active;
    SwapAreas idle_files; /* In the places that guides name, and not in use. */
    StrList fstab_paths;
    StrList boot_commands; /* Commands that run swapon at each start. */
} SwapFacts;

/* A CUDA folder in a variable, spoilt by the line end of a file that was saved on Windows. */
typedef struct {
    const char *variable, *item;
    Origin origin;
} CarriageReturn;

/* What the user's terminal sees. */
typedef struct {
    bool known;
    const char *error; /* Why it is not known, or only up to a program that cannot be asked. */
    const char *shell;
    const char *path, *cuda_home, *cuda_path, *ld_library_path, *conda_prefix;
    bool limits_devices;
    const char *cuda_visible_devices;
    LIST(CarriageReturn) carriage_returns;
    /* Never stored, since an environment holds secrets: */
    StrList variables;
    const char *folder; /* Where the user stands; NULL if that is not known. */
} ShellFacts;

typedef enum {
    ENGINE_UNKNOWN,
    ENGINE_NONE,
    ENGINE_CLIENT_ONLY, /* The engine runs somewhere else. */
    ENGINE_DOCKER,
    ENGINE_SNAP,
    ENGINE_DESKTOP,
    ENGINE_PODMAN,
} ContainerEngine;

typedef struct {
    ContainerEngine engine;
    bool is_rootless;
    bool has_toolkit;
    const char *toolkit_version;
    Origin no_cgroups;     /* The line that sets no-cgroups = true. */
    const char *cdi_file;  /* It describes the GPU for containers. */
    const char *cdi_lacks; /* A driver folder that it names, and that is gone. */
} DockerFacts;

/* A GPU environment that is not active, and what a terminal would see that activates it. */
typedef struct {
    bool is_of_folder; /* The current one. Else it is on record. */
    ShellFacts shell;
    ToolkitFacts toolkits;
    PythonFacts python;
} OtherEnvironment;

typedef struct {
    bool searched; /* Not with --env. */
    LIST(OtherEnvironment) probed;
    StrList sound;    /* Those on record that can use the GPU with no toolkit. Their facts go. */
    StrList left_out; /* For the time that they would take, or since CUDA does not start. */
} OtherEnvironments;

typedef struct {
    const char *owner;
    const char *folder;       /* With links resolved. */
    const char *variable;     /* The one that names it; empty if a link leads there. */
    const char *usual_folder; /* As its owner opens it. */
} ModelCache;

/* What lies on a Windows drive. */
typedef struct {
    bool searched;
    StrList environments; /* Of the active one and the others that were probed. */
    LIST(ModelCache) caches;
} LocationFacts;

typedef struct {
    const char *taken_at;
    Platform platform;
    const char *os_name, *kernel;
    long long uptime_seconds;
    bool root_is_read_only;
    long long root_used_bytes; /* What the files on its disk take. */
    FileFacts wsl_conf;
    Seen default_user_exists;  /* The one that wsl.conf names. */
    const char *first_user;    /* The account with uid 1000. */
    FileFacts stray_wslconfig; /* A .wslconfig in the Linux home. */
    GpuFacts gpu;
    MemoryFacts memory;
    SwapFacts swap;
    ShellFacts shell;
    ToolkitFacts toolkits;
    LoaderFacts loader;
    PythonFacts python;
    OtherEnvironments environments;
    LocationFacts location;
    DockerFacts docker;
    Trials trials;
    BuildFacts build;
    Inventory inventory;        /* For the profile alone, and dropped before a report. */
    bool has_unfinished_change; /* Measured only for Windows. */
} DistroFacts;

/* All the swap that is in use. */
long long swap_bytes(const DistroFacts *distro);

/* WSL attaches swap in the background, so until this uptime it may just be late. */
enum { SWAP_GRACE_SECONDS = 30 };

extern const Schema distro_facts_schema;
