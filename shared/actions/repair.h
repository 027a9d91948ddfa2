/* What would mend a finding. A check names it; the side that it belongs to turns it into steps. */
#pragma once

#include "shared/facts/libraries.h"
#include "shared/plan/package_commands.h"

typedef enum {
    /* Windows' */
    REPAIR_MEND_WSLCONFIG, /* with a `name`, also out of an encoding that WSL should read */
    REPAIR_SET_WSLCONFIG,  /* name, value; a NULL value removes the key */
    REPAIR_RUN_WSL,        /* words for wsl.exe, after a backup of the distro in `name` */
    REPAIR_UPDATE_WSL,     /* after a copy of every distro's disk, since WSL cannot start */
    REPAIR_IMPORT_DISK, /* the disk `value` as the distro `name`; a word is the default to replace
                         */
    REPAIR_RESTART,
    /* A distro's */
    REPAIR_MEND_WSL_CONF,       /* words are keys that move to .wslconfig */
    REPAIR_SET_WSL_CONF,        /* name, value */
    REPAIR_SET_FOR_USER,        /* name, value of a variable; a list gets the value in front */
    REPAIR_SET_FOR_ENVIRONMENT, /* the same, while the Python environment is active */
    REPAIR_UNLIST,              /* takes `value` off the variable `name`, in the origin's line */
    REPAIR_REPLACE_LINE, /* the origin's line becomes `value`, or with NULL a comment; then words
                            run */
    REPAIR_ADD_LINE,     /* the file `name` gets the line `value`; then words run */
    REPAIR_LINK,         /* the path `name` leads to `value` */
    REPAIR_RUN, /* words as root; `name` is a file that they rewrite, `value` what is lasting */
    REPAIR_PACKAGES,      /* the recipe; `name` is the framework whose build it settles, if any */
    REPAIR_REMOVE_DRIVER, /* words are packages */
    REPAIR_INSTALL,       /* words for `wslcuda install`, and `value` for its --env */
} RepairKind;

typedef struct {
    RepairKind kind;
    bool must_be_named; /* A bare `fix` leaves it out. */
    bool was_named;     /* Set by `fix`. Some repairs then go further. */
    const char *name, *value;
    Origin origin;
    StrList words, undo_words;
    const Recipe *recipe;
} Repair;

typedef LIST(Repair) Repairs;

static inline bool repair_runs_wsl(const Repair *repair)
{
    return repair->kind >= REPAIR_RUN_WSL && repair->kind <= REPAIR_IMPORT_DISK;
}

static inline bool repair_stops_wsl(const Repair *repair)
{
    return repair->kind == REPAIR_RUN_WSL || repair->kind == REPAIR_UPDATE_WSL ||
           repair->kind == REPAIR_RESTART;
}

static inline bool repair_is_for_windows(const Repair *repair)
{
    return repair->kind <= REPAIR_RESTART;
}
