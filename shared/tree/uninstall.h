/* Takes what wslcuda has installed out of a folder, and keeps it for undo. What the user has
 * changed or added stays where it is. */
#pragma once

#include "shared/steps/step.h"
#include "shared/tree/record.h"

/* The step for every part. Their files go to a hidden folder beside this one. */
Step uninstall_step(const char *root, const Record *record);

/* The step for one part. Its files are set aside as replaced ones are, so tree.h takes it back. */
Step uninstall_part_step(const char *root, const RecordedPart *part);

/* Where either step keeps the files. */
const char *uninstall_kept_folder(const Step *step);

/* The files below the root that are not as wslcuda put them there. */
StrList files_of_user(const char *root, const Record *record);

/* For both kinds. */
Error uninstall_plan_undo(Step *undo, StrList *kept);

/* For a STEP_UNINSTALL. */
Error uninstall_commit(const Step *step);
Error uninstall_take_back(const Step *step);
bool uninstall_is_done(const Step *step);
bool uninstall_has_leftovers(const Step *step);
Error uninstall_tidy(const Step *step);

/* For a STEP_UNINSTALL_PART. */
Error uninstall_part_commit(const Step *step);
