/* Finds the Windows side from inside a distro. */
#pragma once

#include "shared/facts/facts.h"
#include "shared/os/os.h"

typedef struct {
    Contact contact;     /* Its obstacle is OBSTACLE_NONE if wslcuda.exe can be started. */
    const char *program; /* wslcuda.exe */
    const char *folder;  /* One that Windows can open. */
    const char *home;    /* NULL if neither WSLCUDA_HOME nor Windows tells it. */
} WindowsLink;

/* May ask cmd.exe, on the first call. */
const WindowsLink *windows_link(void);

/* Starts wslcuda.exe; the arguments are still to be added. */
OsCommand windows_command(const WindowsLink *link);

/* Starts nothing: gives WSLCUDA_HOME, or the home of the one account that has cached facts, or
 * NULL. The latter may be another account's, so it is for reading only. */
const char *windows_home_by_search(void);

/* Returns "" if WSL does not tell it. */
const char *distro_name(void);
