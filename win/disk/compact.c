#include "win/disk/compact.h"

#include "shared/base/unicode.h"
#include "shared/checks/checks.h"
#include "shared/disk/compaction.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/steps/own_side.h"
#include "shared/steps/restart.h"
#include "win/disk/survey.h"
#include "win/disk/virtual_disk.h"
#include "win/link/ask_distro.h"
#include "win/link/wsl_exe.h"
#include "win/probe/probes.h"

static long long start_timeout_ms(void)
{
    return settings_load(side_home()).start_timeout * 1000LL;
}

/* What forbids a start once nothing runs, whatever runs now. */
static Obstacle obstacle_to_cold_start(const HostFacts *host, const Registration *distro)
{
    HostFacts stopped = *host;
    Registration cold = *distro;
    stopped.distros = (Registrations){0};
    cold.running = SEEN_NO;
    Obstacle obstacle = obstacle_in_facts(&stopped, &cold);
    return obstacle == OBSTACLE_NO_PROGRAM ? OBSTACLE_NONE : obstacle;
}

Error obstacle_to_restarting(const HostFacts *host, const Registration *distro)
{
    Error veto = restart_veto();
    if (veto)
        return veto;
    if (obstacle_to_cold_start(host, distro) == OBSTACLE_SWAP_HAZARD)
        return TR("At its next start WSL could format a file of yours as swap. See host.wslconfig "
                  "in wslcuda status.");
    if (distro->is_busy)
        return str_format(TR("%s is being installed or removed."), distro->name);
    Task listing = wsl_start(STRLIST("--list", "--all", "--verbose"), start_timeout_ms());
    Error error = wsl_finish(&listing);
    return error ? error : work_of_wsl(unicode_decode_output(listing.state.output));
}

static StrList as_root_in(const char *distro, StrList command)
{
    StrList arguments = STRLIST("--distribution", distro, "--user", "root", "--cd", "/", "--exec");
    strlist_extend(&arguments, command);
    return arguments;
}

StrList trim_arguments(const char *distro)
{
    return as_root_in(distro, STRLIST("/sbin/fstrim", "/"));
}

/* The VM lets go of a disk a moment after wsl --shutdown has returned. */
static Error await_release(const char *disk)
{
    enum { PAUSE_MS = 100 };
    long long deadline = os_monotonic_ms() + settings_load(side_home()).probe_timeout * 1000LL;
    while (os_file_in_use(disk)) {
        if (os_monotonic_ms() > deadline)
            return str_format(TR("%s is still in use. Docker Desktop and editors start WSL again "
                                 "by themselves: close them, and any backup program."),
                              disk);
        os_idle(PAUSE_MS);
    }
    return NULL;
}

/* WSL itself is asked whether it has the option: one that lacks it quotes it, or shows its help. */
static Error shrink(const HostFacts *host, const Registration *distro)
{
    if (host->wsl.is_inbox)
        return compact_virtual_disk(distro->disk_path);
    OsCommand command;
    Error refusal = wsl_command(STRLIST("--manage", distro->name, "--compact"), &command);
    if (refusal)
        return str_format(TR("wsl.exe was not run: %s."), refusal);
    Task task = task_run(&command);
    Error error = wsl_finish(&task);
    const char *said = str_format("%s%s", unicode_decode_output(task.state.output),
                                  unicode_decode_output(task.state.errors));
    bool lacks_option = str_contains(said, "Wsl/E_INVALIDARG") || str_contains(said, "--manage");
    return error && lacks_option ? compact_virtual_disk(distro->disk_path) : error;
}

static const Registration *look_afresh(const char *name, HostFacts *host)
{
    *host = (HostFacts){0};
    probe_wsl_side(host);
    return registration_find(host->distros, name);
}

static Error gone(const char *name)
{
    return str_format(TR("WSL no longer lists %s."), name);
}

static Error compact_stopped(Compaction *compaction)
{
    HostFacts host;
    const Registration *distro = look_afresh(compaction->distro, &host);
    if (!distro)
        return gone(compaction->distro);
    /* WSL's own compaction starts the VM. */
    Contact contact = {.obstacle = obstacle_to_cold_start(&host, distro)};
    if (contact.obstacle == OBSTACLE_SWAP_HAZARD)
        return obstacle_text(&contact, false);
    Error error = await_release(distro->disk_path);
    if (error)
        return error;
    long long before = measure_disk_file(distro->disk_path).bytes;
    compaction->before_bytes = before > 0 ? before : compaction->before_bytes;
    error = shrink(&host, distro);
    compaction->after_bytes = measure_disk_file(distro->disk_path).bytes;
    if (!error && compaction->after_bytes == 0)
        return str_format(TR("%s cannot be measured."), distro->disk_path);
    return error;
}

static void start_again(Compaction *compaction)
{
    HostFacts host;
    const Registration *distro = look_afresh(compaction->distro, &host);
    Contact contact = {.obstacle = distro ? obstacle_to_cold_start(&host, distro) : OBSTACLE_NONE};
    if (!distro || contact.obstacle) {
        compaction->not_started =
            distro ? obstacle_text(&contact, false) : gone(compaction->distro);
        return;
    }
    Task start =
        wsl_start(as_root_in(distro->name, STRLIST("/bin/sh", "-c", "exit")), start_timeout_ms());
    compaction->start_error = wsl_finish(&start);
}

/* All is looked at once more, since the question to the user may have stood for long. */
static Error stop_wsl(Compaction *compaction)
{
    HostFacts host;
    const Registration *distro = look_afresh(compaction->distro, &host);
    if (!distro)
        return gone(compaction->distro);
    Error error = obstacle_to_restarting(&host, distro);
    compaction->before_bytes = measure_disk_file(distro->disk_path).bytes;
    /* A drive without room for the record is the one that most needs the compaction. */
    (void)compaction_store(side_home(), compaction);
    return error ? error : side_wsl_control->stop();
}

static Error take_lock(void)
{
    const char *lock = compaction_lock(side_home());
    Error error = cannot_make(side_home(), folder_make_all(side_home()));
    return error ? error : cannot_write(lock, os_try_lock(lock));
}

Compaction compact_distro(const char *name)
{
    Compaction compaction = {.distro = name, .began_at = time_stamp()};
    Error error = take_lock();
    bool has_lock = !error;
    if (has_lock && !(error = stop_wsl(&compaction))) {
        compaction.error = compact_stopped(&compaction);
        start_again(&compaction);
    } else {
        compaction.error = str_format(TR("WSL was not stopped. %s"), error);
    }
    compaction.is_over = true;
    if (has_lock)
        (void)compaction_store(side_home(), &compaction);
    os_unlock();
    return compaction;
}
