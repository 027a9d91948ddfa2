#include "wsl/probe/probes.h"

#include "shared/base/size.h"
#include "shared/conf/parse.h"
#include "shared/os/files.h"
#include "wsl/os/mounts.h"

enum { SWAP_WAIT_MS = 2000, SWAP_RETRY_MS = 100 };

/* The kernel itself takes only 32 areas. */
enum { MOST_AREAS = 1000, MOST_SCRIPTS = 200 };

SwapAreas swap_areas_parse(const char *table)
{
    SwapAreas areas = {0};
    StrList lines = str_split(table, "\n");
    FOR_EACH (const char *, line, lines) {
        StrList fields = str_split(*line, " \t");
        long long kibibytes = 0;
        if (areas.count < MOST_AREAS && fields.count >= 3 &&
            str_to_number(fields.items[2], &kibibytes) && kibibytes < TIB)
            *LIST_ADD(areas) = (SwapArea){mount_field_text(fields.items[0]),
                                          str_eq(fields.items[1], "file"), kibibytes * KIB};
    }
    return areas;
}

/* Returns whether WSL's own swap is among them. */
static bool list_active(SwapFacts *swap)
{
    const char *table = file_text("/proc/swaps");
    swap->active = swap_areas_parse(table);
    /* A line that made no area was garbled, and the list would be a false one. */
    bool is_whole =
        str_starts(table, "Filename") && str_split(table, "\n").count == swap->active.count + 1;
    swap->listed = is_whole ? SEEN_YES : SEEN_UNKNOWN;
    FOR_EACH (const SwapArea, area, swap->active)
        if (swap_is_from_wsl(area))
            return true;
    return false;
}

static StrList fstab_swap_paths(void)
{
    StrList paths = {0};
    StrList lines = str_split(file_text("/etc/fstab"), "\r\n");
    FOR_EACH (const char *, line, lines) {
        StrList fields = str_split(*line, " \t");
        if (paths.count < MOST_AREAS && fields.count >= 3 && fields.items[0][0] != '#' &&
            str_eq(fields.items[2], "swap"))
            strlist_add(&paths, mount_field_text(fields.items[0]));
    }
    return paths;
}

static void add_swapon_lines(const char *text, StrList *commands)
{
    StrList lines = str_split(text, "\r\n");
    FOR_EACH (const char *, line, lines) {
        const char *command = str_trim(*line);
        if (*command != '#' && str_contains(command, "swapon"))
            strlist_add(commands, command);
    }
}

/* Looks at the command, and into the scripts that it names. */
static void add_boot_command(const char *command, StrList *commands)
{
    enum { LARGEST_SCRIPT = 64 * KIB };
    add_swapon_lines(command, commands);
    StrList words = str_split(command, " \t;&|\"'=");
    StrList scripts = {0};
    FOR_EACH (const char *, word, words)
        if (**word == '/' && scripts.count < MOST_SCRIPTS)
            strlist_add_once(&scripts, *word);
    FOR_EACH (const char *, word, scripts) {
        OsFileInfo info;
        Bytes script;
        if (!os_file_info(*word, &info).code && info.size > 0 && info.size < LARGEST_SCRIPT &&
            !file_read(*word, LARGEST_SCRIPT, &script).code && !bytes_have_zero(script))
            add_swapon_lines(script.data, commands);
    }
}

static void add_enabled_services(StrList *commands)
{
    static const char units[] = "/etc/systemd/system";
    StrList targets = folder_names(units);
    FOR_EACH (const char *, target, targets) {
        const char *folder = path_join(units, *target);
        StrList services = str_ends(*target, ".wants") ? folder_names(folder) : (StrList){0};
        FOR_EACH (const char *, service, services) {
            StrList lines = str_split(
                str_ends(*service, ".service") ? file_text(path_join(folder, *service)) : NULL,
                "\n");
            FOR_EACH (const char *, line, lines)
                if (str_starts(*line, "ExecStart"))
                    add_boot_command(*line, commands);
        }
    }
    if (file_is_executable("/etc/rc.local"))
        add_boot_command("/etc/rc.local", commands);
}

static StrList boot_commands(const FileFacts *wsl_conf)
{
    StrList commands = {0};
    Conf conf = conf_parse(CONF_WSL_CONF, wsl_conf->content);
    const ConfEntry *command = conf_setting(&conf, "boot.command");
    if (command)
        add_boot_command(command->value.text, &commands);
    if (conf_flag(&conf, "boot.systemd", false))
        add_enabled_services(&commands);
    return commands;
}

static void list_idle_files(SwapFacts *swap)
{
    StrList places = STRLIST("/swapfile", "/swap/swapfile", "/swap.img", "/var/swapfile");
    FOR_EACH (const char *, path, swap->fstab_paths)
        strlist_add_once(&places, *path);
    FOR_EACH (const char *, path, places) {
        bool is_active = false;
        FOR_EACH (const SwapArea, area, swap->active)
            is_active |= str_eq(area->path, *path);
        OsFileInfo info;
        if (!is_active && !os_file_info(*path, &info).code && !info.is_folder && info.size > 0)
            *LIST_ADD(swap->idle_files) = (SwapArea){*path, true, info.size};
    }
}

SwapFacts probe_swap(const DistroFacts *facts)
{
    SwapFacts swap = {0};
    bool may_be_late = facts->platform == PLATFORM_WSL2 && facts->uptime_seconds > 0 &&
                       facts->uptime_seconds < SWAP_GRACE_SECONDS;
    long long deadline = os_monotonic_ms() + (may_be_late ? SWAP_WAIT_MS : 0);
    while (!list_active(&swap) && os_monotonic_ms() < deadline)
        os_idle(SWAP_RETRY_MS);
    if (facts->platform != PLATFORM_WSL2)
        return swap;
    swap.fstab_paths = fstab_swap_paths();
    list_idle_files(&swap);
    bool has_hand_made = swap.idle_files.count > 0;
    FOR_EACH (const SwapArea, area, swap.active)
        has_hand_made |= !swap_is_from_wsl(area);
    if (has_hand_made)
        swap.boot_commands = boot_commands(&facts->wsl_conf);
    return swap;
}
