#include "shared/packages/own_side.h"

#include "shared/os/files.h"
#include "shared/packages/pth_steps.h"
#include "shared/python/environment.h"
#include "win/os/win32.h"

/* The first write tells, before any package is touched. */
Error side_refuse_environment(const char *root)
{
    (void)root;
    return NULL;
}

StrList side_venv_folders(void)
{
    return STRLIST("Include", "Lib", "Library", "Scripts", "bin", "etc", "share");
}

Error side_keep_file(const char *file, const char *second)
{
    return cannot_write(second, link_or_copy(file, second));
}

Error side_plan_environment_settings(Steps *steps, const Environment *environment, StrList settings)
{
    return pth_add_settings(steps, environment_site(environment), settings);
}
