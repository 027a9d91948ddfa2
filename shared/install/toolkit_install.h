/* One install of a toolkit or its add-ons, from the choice of its archives to its step. */
#pragma once

#include "shared/install/install.h"
#include "shared/install/own_file.h"
#include "shared/tree/record.h"

typedef struct {
    InstallRequest *request;
    LIST(OwnFile) own_files;
    const Toolkit *base; /* An installed toolkit that is only added to. */
    const char *cuda, *prefix;
    Record record;
    Archives archives;
    StrList lines;
    bool lacks_manifest; /* In a dry run. */
    bool brings_compiler;
} ToolkitInstall;

/* Goes on without "cudnn" or "nccl", and notes why. */
void leave_out_add_on(InstallRequest *request, const char *name, Error cause);

/* Adds the step that fills or mends the folder, unless there is nothing to do. */
Error add_toolkit_step(ToolkitInstall *install, Steps *steps);
