/* Only a distro knows its own tools. */
#include "shared/commands/rehearsal.h"

bool side_rehearse_install(const Facts *facts, const Wishes *wishes, const Constraints *constraints,
                           const char *environment, Rehearsal *rehearsal)
{
    (void)facts, (void)wishes, (void)constraints, (void)environment, (void)rehearsal;
    return false;
}
