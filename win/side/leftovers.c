/* Windows' part in steps/leftovers.h. Its steps are files and commands. */
#include "shared/steps/leftovers.h"

bool side_step_is_done(const Step *step)
{
    return step_file_is_done(step);
}

Error side_tidy_step(const Step *step)
{
    return step_file_has_leftovers(step) ? step_tidy_file(step) : NULL;
}
