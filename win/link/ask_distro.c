#include "win/link/ask_distro.h"

#include "shared/disk/compaction.h"
#include "shared/os/files.h"
#include "win/link/wsl_exe.h"

#define COMPANION "wslcuda"

static bool has_companion(void)
{
    return file_exists(path_join(os_program_folder(), COMPANION));
}

Error choose_main_distro(Registrations distros, const char *name, const Registration **chosen)
{
    StrList names = {0};
    FOR_EACH (const Registration, distro, distros) {
        strlist_add(&names, distro->name);
        if (!name && !registration_is_internal(distro) && (!*chosen || distro->is_default))
            *chosen = distro;
    }
    if (name && !(*chosen = registration_find(distros, name)))
        return error_refused(
            names.count > 0 ? str_format(TR("There is no distro named %s. This PC has: %s."), name,
                                         str_join(names, ", "))
                            : str_format(TR("There is no distro named %s, nor any other."), name));
    return NULL;
}

void learn_who_runs(HostFacts *host, Task *listing)
{
    StrList running = {0};
    if (wsl_finish_listing(listing, &running))
        return;
    FOR_EACH (Registration, distro, host->distros)
        distro->running = seen_if(strlist_has_nocase(running, distro->name));
}

StrList companion_ways(void)
{
    /* The loader serves a drive that is mounted without execute bits. Last comes a companion that
     * the user has installed in the distro. */
    return has_companion()
               ? STRLIST("./" COMPANION, "/lib64/ld-linux-x86-64.so.2 ./" COMPANION, COMPANION)
               : STRLIST(COMPANION);
}

StrList companion_arguments(const Registration *distro, const char *way)
{
    StrList arguments =
        STRLIST("--distribution", distro->name, "--cd", os_program_folder(), "--exec");
    strlist_extend(&arguments, str_split(way, " "));
    return arguments;
}

bool is_lack_of_execute_bit(Error failure)
{
    return str_contains(failure, "./" COMPANION) && str_contains(failure, "Permission denied");
}

Obstacle obstacle_in_facts(const HostFacts *host, const Registration *distro)
{
    if (!str_empty(host->machine.swap.distro))
        return OBSTACLE_SWAP_HAZARD;
    if (distro->is_busy)
        return OBSTACLE_DISTRO_BUSY;
    if (distro->running == SEEN_YES)
        return OBSTACLE_NONE;
    /* An unread .wslconfig could name any disk, and an existing swapFile could be anybody's. */
    const SwapTarget *swap = &host->machine.swap;
    bool vm_runs = swap->in_use;
    FOR_EACH (const Registration, other, host->distros)
        vm_runs |= other->running == SEEN_YES && !other->is_wsl1;
    if (!vm_runs && (host->wslconfig.present == SEEN_UNKNOWN || swap_target_is_strange(swap)))
        return OBSTACLE_SWAP_HAZARD;
    if (distro->disk_present == SEEN_NO)
        return OBSTACLE_DISK_MISSING;
    if (volume_is_nearly_full(&distro->volume))
        return OBSTACLE_DISK_FULL;
    return has_companion() ? OBSTACLE_NONE : OBSTACLE_NO_PROGRAM;
}

Obstacle obstacle_to_asking(const HostFacts *host, const Registration *distro)
{
    return compaction_is_running() ? OBSTACLE_DISTRO_BUSY : obstacle_in_facts(host, distro);
}

const char *path_for_distro(const char *path)
{
    return *path != '/' && *path != '~' && file_exists(path) ? os_absolute_path(path) : path;
}

static void try_next_way(DistroQuestion *question)
{
    StrList arguments = companion_arguments(question->distro, question->ways.items[0]);
    question->ways = strlist_from(question->ways.items + 1, question->ways.count - 1);

    Exchange *exchange = &question->exchange;
    OsCommand command;
    Error refusal = wsl_command(arguments, &command);
    if (refusal) {
        exchange->over = true;
        exchange->contact = (Contact){FACTS_ABSENT, OBSTACLE_NO_REPLY,
                                      str_format(TR("wsl.exe was not run: %s."), refusal)};
        return;
    }
    exchange_start(exchange, command);
}

DistroQuestion ask_distro(const Registration *distro, const char *home, const Settings *settings,
                          const char *environment)
{
    DistroQuestion question = {
        .distro = distro,
        .exchange = exchange_open(home, &distro_facts_schema, settings, environment)};
    question.ways = companion_ways();
    if (!has_companion())
        question.first_failure.obstacle = OBSTACLE_NO_PROGRAM;
    if (!question.exchange.over)
        try_next_way(&question);
    return question;
}

bool poll_distro(DistroQuestion *question)
{
    Exchange *exchange = &question->exchange;
    if (!exchange_poll(exchange))
        return false;
    if (exchange->contact.obstacle != OBSTACLE_NO_REPLY || exchange->started)
        return true;
    if (!question->first_failure.obstacle ||
        (is_lack_of_execute_bit(question->first_failure.message) && question->ways.count > 0))
        question->first_failure = exchange->contact;
    if (question->ways.count > 0) {
        try_next_way(question);
        return false;
    }
    exchange->contact = question->first_failure;
    return true;
}
