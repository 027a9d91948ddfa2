/* The commands that install exact pins, each from one source and without what it depends on. */
#pragma once

#include "shared/plan/package_commands.h"

/* With neither an index nor links, it is the index that the tool takes by itself. */
typedef struct {
    const char *index;
    const char *links;
    bool is_private; /* No other index may hear of these names, whatever the tool is set to. */
    StrList ahead;   /* Private indexes. uv asks the others only for what these lack. */
    bool needs_no_network;
    bool builds_in_place; /* With the environment's own setuptools. */
    StrList trusted_hosts;
} PinSource;

StrList pip_pins_command(const PackageTarget *target, const PinSource *source, StrList pins);

/* The same, by a pip that runs from its wheel. For an environment that has none yet. */
StrList pip_from_wheel_command(const PackageTarget *target, const char *wheel,
                               const PinSource *source, StrList pins);

typedef enum { CONDA_CREATE, CONDA_ADD } CondaJob;

/* CONDA_ADD leaves what is installed as it is. A trial only tells whether the pins can be had. */
StrList conda_pins_command(const PackageTarget *target, CondaJob job, StrList pins,
                           StrList channels, bool is_trial);

/* `list` is a file of @EXPLICIT and the packages' paths, so no channel is asked. */
StrList conda_files_command(const PackageTarget *target, CondaJob job, const char *list);

/* Makes an environment without pip from this very Python, with uv if the target has one. */
StrList bare_venv_command(const PackageTarget *target, const char *python);
