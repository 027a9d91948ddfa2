/* How each side starts a trial. win/verify/ and wsl/verify/ each provide these. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/os/os.h"

/* The driver's library, as a CUDA program of the user's would get it. */
const char *side_driver_library(void);

/* Returns a new, empty folder that the trials may write to, or NULL. */
const char *side_make_trial_folder(void);

/* Runs the words as the user would, in the environment that these facts are of. */
OsCommand side_trial_command(const DistroFacts *distro, StrList argv);

typedef struct {
    StrList words;       /* They start nvcc with its host compiler. None if it has none. */
    const char *program; /* The name for what it makes. */
} NvccCall;

NvccCall side_nvcc_call(const DistroFacts *distro, const Toolkit *toolkit);
