/* Folders that wslcuda makes. The parts are unpacked apart, and merged into a new tree beside the
 * folder, which then takes its place in one rename. */
#pragma once

#include "shared/steps/step.h"
#include "shared/tree/record.h"

/* Parts with a layout of their own. They come first, and the others follow their lib64. */
#define RUNFILE_PART "runfile"
#define LINKS_PART "links"
#define SAVED_PART "saved"

/* Headers in the place of those that another part has brought. */
#define MENDED_PART "mended"

/* Makes an empty folder for a step's parts, and clears what an interrupted run has left. */
Error tree_make_parts_folder(const char *prefix, const char **folder);

void tree_discard_parts(const Step *step);

/* Moves the one top folder of an unpacked archive into place, unless it holds a special file or a
 * link that leaves it. */
Error tree_accept_part(const char *unpacked, const char *part);

/* For a link at that relative path. It goes by the names alone. */
bool link_stays_inside(const char *path, const char *target);

/* Returns the toolkit that a folder with a LINKS_PART links to, or NULL. */
const char *tree_link_target(const char *root);

/* For a STEP_TREE. */
Error tree_commit(const Step *step);
Error tree_take_back(const Step *step);
Error tree_plan_undo(Step *undo, StrList *kept);

/* The files that the step's undo would leave: those that the user has changed or added. */
StrList tree_remains(const Step *step, const Record *record);
const char *remains_text(const char *root, StrList paths);

/* The folder itself stays. */
Error remove_empty_folders(const char *folder);
