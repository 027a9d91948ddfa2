/* Asks one distro for its facts, through the companion. */
#pragma once

#include "handshake/exchange.h"

typedef struct {
    const Registration *distro;
    Exchange exchange;
    StrList ways; /* The commands still to try, each as words separated by spaces. */
    Contact first_failure;
} DistroQuestion;

/* Says what forbids starting this distro, given what is known so far of who is running. */
Obstacle obstacle_to_asking(const HostFacts *host, const Registration *distro);

DistroQuestion ask_distro(const Registration *distro, const char *home, const Settings *settings);

/* Never waits. Returns whether the question is over; its exchange then has the contact. */
bool poll_distro(DistroQuestion *question);
