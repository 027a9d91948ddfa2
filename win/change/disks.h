/* Steps that copy and import distros' disks. None changes or removes a disk that exists. */
#pragma once

#include "shared/actions/action.h"
#include "shared/facts/host.h"
#include "shared/steps/step.h"

/* Says that the drive under the path cannot take that much, or returns NULL. */
Error drive_lacks_room(const char *path, long long needed);

/* What the file takes on its drive, which for a sparse one is less than its size. */
long long file_size_on_drive(const char *path);

/* Where a distro that wslcuda imports has its disk, unless the user names a folder. */
const char *imported_distro_folder(const char *name);

/* `file` is a tar file, or with `is_disk` a .vhdx. */
Step import_step(const char *name, const char *folder, const char *file, bool is_disk);

Error plan_disk_import(const Action *action, Steps *steps);
Error plan_wsl_update(const HostFacts *host, Steps *steps);
