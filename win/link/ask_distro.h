/* Asks one distro for its facts, through the companion. */
#pragma once

#include "shared/handshake/exchange.h"

typedef struct {
    const Registration *distro;
    Exchange exchange;
    StrList ways; /* The commands still to try, each as words separated by spaces. */
    Contact first_failure;
} DistroQuestion;

/* The named distro, else the default one; NULL if there is none. A wrong name is an error. */
Error choose_main_distro(Registrations distros, const char *name, const Registration **chosen);

/* Waits for wsl_start_listing's task, and marks each distro. */
void learn_who_runs(HostFacts *host, Task *listing);

/* The commands that may start the companion, best first, and wsl.exe's arguments for one. */
StrList companion_ways(void);
StrList companion_arguments(const Registration *distro, const char *way);

/* Whether a way's failure says only that the drive has no execute bits, and hides the real cause.
 */
bool is_lack_of_execute_bit(Error failure);

/* Says what forbids starting this distro, given what is known so far of who is running. */
Obstacle obstacle_to_asking(const HostFacts *host, const Registration *distro);

/* The same but for a compaction, which the process that makes it must not see. */
Obstacle obstacle_in_facts(const HostFacts *host, const Registration *distro);

DistroQuestion ask_distro(const Registration *distro, const char *home, const Settings *settings,
                          const char *environment);

/* A relative path that exists here becomes absolute. Any other is left for the distro to read. */
const char *path_for_distro(const char *path);

/* Never waits. Returns whether the question is over; its exchange then has the contact. */
bool poll_distro(DistroQuestion *question);
