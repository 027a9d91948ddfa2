/* The Visual Studio that a toolkit's nvcc needs. wslcuda names it, and never installs it. */
#pragma once

/* "Visual Studio 2022 (MSVC 19.40)", for a _MSC_VER. */
const char *visual_studio_text(long long msvc);

/* Of the newest Visual Studio whose every update that CUDA accepts: its name with the compilers,
 * and the command for PowerShell that installs its Build Tools. */
const char *visual_studio_wanted(const char *cuda);
const char *visual_studio_command(const char *cuda);
