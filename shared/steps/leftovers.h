/* What a step leaves when it fails or is killed halfway, and how far it got. */
#pragma once

#include "shared/steps/step.h"

/* Whether it stands as the step leaves it. Of a command that cannot be known, so it is false. */
bool side_step_is_done(const Step *step);

/* Removes the step's working files, and its new folders if they were made in vain. What it left
 * half made returns to how the step found it. Uses sudo only if there is something to do. */
Error side_tidy_step(const Step *step);

/* These do the above for a file, with this process's own rights. */

bool step_is_on_file(const Step *step);
bool step_file_is_done(const Step *step);
bool step_file_has_leftovers(const Step *step);
Error step_tidy_file(const Step *step);

/* A file that is written in place can stop anywhere between its two contents. */
bool step_file_is_torn(const Step *step);

/* For a step of any kind. */
bool step_made_folders_in_vain(const Step *step);
Error step_tidy_folders(const Step *step);
