/* Judges the values of a .wslconfig against the PC. The status and the gate both ask here. */
#pragma once

#include "shared/conf/parse.h"
#include "shared/facts/host.h"

typedef enum {
    HARM_REMARK,  /* Legal and perhaps meant, but worth a word. */
    HARM_MISTAKE, /* WSL starts, but not as meant. */
    HARM_GPU_OFF, /* Does what it says, which is to take the GPU away. */
    HARM_NO_START,
    HARM_DATA_LOSS,
} HarmLevel;

typedef struct {
    const ConfEntry *entry;
    HarmLevel level;
    const char *message;
} Harm;

typedef LIST(Harm) Harms;

/* `machine` must have been probed for this very file. */
Harms conf_harms(const Conf *conf, const Machine *machine);

bool harm_is_worse(HarmLevel level, HarmLevel than);

/* Harms of one level keep their order. */
Harms harms_worst_first(Harms harms);
