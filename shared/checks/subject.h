/* What a check is given to judge, and the questions that several checks ask of it. */
#pragma once

#include "shared/checks/finding.h"
#include "shared/conf/parse.h"

typedef struct {
    const Facts *facts;
    const HostFacts *host; /* NULL without Windows' facts. */
    bool host_is_live;
    bool wslconfig_is_known; /* It was read, or is known to be absent. */
    Conf wslconfig;
    const Findings *earlier;
    /* For a distro's checks only: */
    const DistroHalf *half;
    const DistroFacts *distro;        /* NULL without that distro's facts. */
    const Registration *registration; /* May be NULL. */
    Conf wsl_conf;
} Subject;

/* That earlier check's finding for the host or for this distro, or NULL. */
const Finding *earlier_finding(const Subject *subject, const char *id);

bool has_failed(const Subject *subject, const char *id);

/* Whether a distro just now started CUDA, or just now failed to. */
bool cuda_works_somewhere(const Subject *subject);
bool cuda_fails_everywhere(const Subject *subject);

/* For a check that found the two halves at odds: skips it if one of them is cached. */
bool skip_if_mismatch_is_stale(const Subject *subject, Finding *finding, const char *measured);

void skip_because_of(Finding *finding, const char *id);

/* Whether .wslconfig was saved after that distro's VM started. Compares two durations, never two
 * clocks. */
bool config_is_newer_than_vm(const HostFacts *host, const DistroFacts *distro);

/* Whether swapFile names an existing file that WSL has not taken yet, and so would format. */
bool swap_target_is_foreign_file(const Subject *subject);

/* Ask before each action that starts or stops the VM. If that could format a disk, this replaces
 * all advice so far with a warning. */
bool may_use_wsl(const Subject *subject, Finding *finding);

/* Shows such a command of wsl.exe, if that is safe. */
void advise_wsl(const Subject *subject, Finding *finding, const char *arguments);

/* Advises `up` for a distro that is gone, and names its release. */
void advise_on_lost_distro(Finding *finding, const LostProfile *lost);

/* Proposes the shutdown, and says what it would stop. */
void propose_restart(const Subject *subject, Finding *finding);

/* The distro's name as one word of a command. */
const char *distro_word(const Subject *subject);

/* Returns "RTX 4070 (12 GB)", for all of them. */
const char *gpus_text(const DriverAnswer *answer);

/* Returns a sentence on why `name` gave no answer. */
const char *failure_text(const char *name, const DriverAnswer *answer);

/* Returns the driver's version as Linux sees it, or "". */
const char *distro_driver_version(const DistroFacts *distro);
