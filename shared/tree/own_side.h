/* What differs between the sides when a folder is changed. wsl/tree/ and win/tree/ provide these.
 */
#pragma once

#include "shared/os/os.h"
#include "shared/steps/step.h"
#include "shared/tree/record.h"
#include "shared/tree/staging.h"

/* Names a file below the folder that a program holds so that it can be neither moved nor deleted.
 * Only Windows has such files. */
Error side_refuse_files_in_use(const char *folder);

/* Makes a new folder with hard links to the other's files. */
Error side_copy_as_links(const char *folder, const char *copy);

/* Waits until what was unpacked there is on the disk. */
OsResult side_flush_folder(const char *folder);

/* Puts the tree in the folder's place in one step, and the folder in the tree's. Returns false if
 * the system cannot. */
bool side_exchange_folders(const char *tree, const char *folder, OsResult *result);

/* Gives the folder with the step's parts, as files of this process's own account. */
Error side_own_parts(const Step *step, const Staging *staging, const char **parts);

/* Adds to the part what the tree lacks after it, for nvcc to work. */
Error side_complete_layout(const Step *step, const char *tree, RecordedPart *part);
