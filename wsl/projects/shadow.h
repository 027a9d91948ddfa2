/* A stand-in for a project's folder, in which uv or pixi may change the manifest and the lock file.
 * All else is linked, so that relative paths lead where they do in the project. */
#pragma once

#include "shared/projects/project_file.h"
#include "shared/steps/step.h"

typedef struct {
    Step manifest, lock; /* From the project's files as they were first read. */
    const char *manifest_copy, *lock_copy;
} Shadow;

Error shadow_open(const ProjectFile *file, const char *lock_name, Shadow *shadow);

/* Takes back what a tool did there, and adds the text to the manifest's end. */
Error shadow_reset(const Shadow *shadow, const char *addition);

/* Adds the steps that make the same changes in the project. */
Error shadow_add_steps(const Shadow *shadow, Steps *steps);
