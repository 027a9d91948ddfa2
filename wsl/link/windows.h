/* Finds the Windows side from inside a distro. */
#pragma once

#include "shared/facts/facts.h"

typedef struct {
    Contact contact;     /* Its obstacle is OBSTACLE_NONE if wslcuda.exe can be started. */
    const char *program; /* wslcuda.exe */
    const char *folder;  /* To start it in: Windows fails a start from one that it cannot open. */
    const char *home;    /* NULL if neither WSLCUDA_HOME nor Windows tells it. */
} WindowsLink;

/* Asks cmd.exe on the first call. */
const WindowsLink *windows_link(void);

/* Starts nothing: gives WSLCUDA_HOME, or the home of the one account that has cached facts, or
 * NULL. The latter may be another account's, so it is for reading only. */
const char *windows_home_by_search(void);

/* Returns "" if WSL does not tell it. */
const char *distro_name(void);
