/* Where each side keeps things, and how it gathers facts. win/side/ and wsl/side/ each provide
 * these. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/facts.h"

extern const bool side_is_windows;

/* Status */

typedef struct {
    bool local;              /* Do not start the other side. */
    const char *distro;      /* NULL for the usual choice. */
    const char *environment; /* A Python environment; NULL for the active one. */
    bool in_new_terminal;    /* Judge what a new terminal would see, and not this one. */
    bool of_windows;         /* Windows itself, as the only half. Only wslcuda.exe takes this. */
} StatusScope;

/* Probes this side while it asks the other. The only error is a distro that does not exist. */
Error side_gather_facts(const StatusScope *scope, Facts *facts);

/* Probes this side alone, to answer the other's request. Gives HostFacts or DistroFacts. */
const void *side_probe_for_answer(const char *environment, int timeout_seconds);

/* Places */

#define HOME_VARIABLE "WSLCUDA_HOME"

/* Returns the folder that both sides share, or NULL if there is none. */
const char *side_home(void);

/* Returns the folder of this side's own journal and lock, or NULL. */
const char *side_state_folder(void);

/* Returns this side's name for a path as Windows spells it, or NULL if it has none. */
const char *side_path_of_windows(const char *path);

/* "Windows", or the distro's name. */
const char *side_name(void);

/* .wslconfig */

/* Returns NULL if it cannot be found. Only Windows writes this file. */
const char *side_wslconfig_path(void);

/* Measures what this .wslconfig would meet, as far as this side can see. */
Machine side_probe_machine(const Conf *conf);

/* The same, but a distro also asks Windows for the PC's memory and free space. */
Machine side_measure_host(const Conf *conf);
