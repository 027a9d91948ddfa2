/* What differs between the sides for a toolkit. wsl/install/ and win/install/ provide these. */
#pragma once

#include "shared/install/toolkit_install.h"
#include "shared/steps/runner.h"

bool side_is_under_sudo(void);

/* The folder that the install goes into without --prefix. */
const char *side_usual_prefix(const ToolkitInstall *install);

/* Says why the toolkit would not work there. */
Error side_refuse_prefix(const char *prefix);

/* For own_file_identify. `name` is in lower case, and `start` has the file's first bytes. */
Error side_identify_file(const char *name, const char *start, const char *fallback, OwnFile *file);

/* A Goal's measure, which takes the InstallRequest: the toolkit has what was asked for, and a new
 * terminal gets it. */
Error side_measure_toolkit(void *context);

/* `notes` gets a sentence for each thing that has to stay as it is. */
Error side_plan_selection(const Selection *selection, Steps *steps, StrList *notes);
Goal side_selection_goal(const Selection *selection);

/* Takes out every setting of wslcuda's that leads into the folder, the environments' too. */
Error side_plan_deselection(const DistroFacts *distro, const char *root, Steps *steps,
                            StrList *notes);

/* Runfiles, NCCL's wheels, links to another's toolkit, glibc's headers and the distro's disk. */
typedef struct {
    Error (*resolve_nccl)(Source *source, const Order *order, const char **label, Archives *found);
    Error (*unpack_wheel)(const char *wheel, const char *part);
    /* The preview's line on headers that are mended, or NULL. */
    const char *(*mending_line)(const ToolkitInstall *install);
    /* Each for the parts that no archive is unpacked for. */
    void (*plan_parts)(const ToolkitInstall *install, Step *step);
    Error (*make_parts)(const ToolkitInstall *install, const Step *step);
    Error (*mend)(Step *step, const char *glibc);
    /* As describe_space, for the drive under the distro's disk. */
    Error (*describe_drive)(const Facts *facts, long long needed, Step *step);
} LinuxExtras;

/* NULL on Windows. */
extern const LinuxExtras *const side_linux_extras;
