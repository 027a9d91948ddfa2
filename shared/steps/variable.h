/* A STEP_VARIABLE changes one of the variables that Windows keeps for the user. Its path is the
 * registry's, and its content the text as it is stored, with any %NAME% in it. */
#pragma once

#include "shared/steps/step.h"

#define PATH_VARIABLE "Path"

/* As steps_edit. */
Step *steps_edit_variable(Steps *steps, const char *name, Error *error);

/* Splits at each semicolon. Empty entries stay, so that joining gives the same text. */
StrList path_entries(FileState path);
FileState path_of_entries(StrList entries);

/* Makes the change from one Path to another in a third, whose other entries stay as they are. */
FileState path_changed_alike(FileState from, FileState to, FileState now);

/* Refuses what could not be applied. */
Error variable_check(const Step *step);

/* The lines of the preview. */
StrList variable_changes(const Step *step);

/* Refuses if another program has changed it. */
Error variable_apply(const Step *step);
bool variable_is_done(const Step *step);

/* As step_plan_undo. */
Error variable_plan_undo(const Step *done, Step *undo, StrList *kept);
