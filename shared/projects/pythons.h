/* The Pythons that a project may be given. */
#pragma once

#include "shared/plan/package_commands.h"

/* In the order of choice. */
StrList pythons_to_try(void);

/* The first of those that meets a specifier such as ">=3.10, <3.12", or NULL. A bare version stands
 * for itself. */
const char *python_meeting(const char *specifier);

/* Has the target's conda put that Python into the scratch folder, with these packages. The target
 * then stands for that environment. */
Error scratch_python(const char *version, StrList packages, PackageTarget *target);
