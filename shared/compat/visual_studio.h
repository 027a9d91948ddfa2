/* The Visual Studio that a toolkit's nvcc needs. wslcuda names it, and never installs it. */
#pragma once

#include <stdbool.h>

/* "Visual Studio 2022 (MSVC 19.40)", for a _MSC_VER. */
const char *visual_studio_text(long long msvc);

/* Of the newest Visual Studio whose every update that CUDA accepts: its name with the compilers,
 * and the command for PowerShell that installs its Build Tools. */
const char *visual_studio_wanted(const char *cuda);
const char *visual_studio_command(const char *cuda);

/* The toolsets that an nvcc accepts, as _MSC_VER. `newest` is 0 if that is not known. */
typedef struct {
    long long oldest, newest;
} MsvcRange;

/* What the toolkit's own header states, or else the table's row for that CUDA. */
MsvcRange msvc_range(const char *cuda, MsvcRange of_header);

/* An unknown range rules nothing out. */
bool msvc_range_allows(MsvcRange range, long long msvc);
