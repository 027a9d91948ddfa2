/* Gives the tool that a job needs: the machine's own, or one that wslcuda gets without root. Each
 * function returns the program's path. If it is not there yet, the steps that get it are added to
 * `first`, unless they are in it, and the path is where it will be. */
#pragma once

#include "shared/download/source.h"
#include "shared/steps/step.h"

/* conda, mamba or micromamba. */
const char *need_conda(const Source *source, Steps *first);

const char *need_micromamba(const Source *source, Steps *first);

/* "uv" or "pixi". */
const char *need_tool(const char *name, const Source *source, Steps *first);
