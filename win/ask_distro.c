#include "ask_distro.h"

#include "os/files.h"
#include "wsl_exe.h"

#define COMPANION "wslcuda"

static bool has_companion(void)
{
    return file_exists(path_join(os_program_folder(), COMPANION));
}

Obstacle obstacle_to_asking(const HostFacts *host, const Registration *distro)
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
    if (!vm_runs && (host->wslconfig.present == SEEN_UNKNOWN || swap->present == SEEN_YES))
        return OBSTACLE_SWAP_HAZARD;
    if (distro->disk_present == SEEN_NO)
        return OBSTACLE_DISK_MISSING;
    if (volume_is_nearly_full(&distro->volume))
        return OBSTACLE_DISK_FULL;
    return has_companion() ? OBSTACLE_NONE : OBSTACLE_NO_PROGRAM;
}

static void try_next_way(DistroQuestion *question)
{
    StrList arguments =
        STRLIST("--distribution", question->distro->name, "--cd", os_program_folder(), "--exec");
    strlist_extend(&arguments, str_split(question->ways.items[0], " "));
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

DistroQuestion ask_distro(const Registration *distro, const char *home, const Settings *settings)
{
    DistroQuestion question = {.distro = distro,
                               .exchange = exchange_open(home, &distro_facts_schema, settings)};
    /* The loader serves a drive that is mounted without execute bits. Last comes a companion that
     * the user has installed in the distro. */
    if (has_companion())
        question.ways = STRLIST("./" COMPANION, "/lib64/ld-linux-x86-64.so.2 ./" COMPANION);
    else
        question.first_failure.obstacle = OBSTACLE_NO_PROGRAM;
    strlist_add(&question.ways, COMPANION);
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
    if (!question->first_failure.obstacle)
        question->first_failure = exchange->contact;
    if (question->ways.count > 0) {
        try_next_way(question);
        return false;
    }
    exchange->contact = question->first_failure;
    return true;
}
