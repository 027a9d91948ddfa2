/* What one run of pip, uv or conda has changed in an environment. The files that it replaced are
 * kept, so an undo needs no network and brings back even a build that no index has. */
#pragma once

#include "shared/python/installed.h"
#include "shared/tree/record.h"

typedef struct {
    const char *name;
    const char *old_version, *new_version; /* Empty where there is none. */
    RecordedFiles added;
    RecordedFiles replaced; /* They lie in the change's set_aside_folder. */
} ChangedPackage;

typedef struct {
    LIST(ChangedPackage) packages; /* One without a name has the files of no package. */
    StrList records;               /* Those of all packages afterwards, to tell later ones. */
} PackageChange;

const char *package_change_path(const char *root, const char *id);
Error package_change_read(const char *root, const char *id, PackageChange *change);
Error package_change_write(const char *root, const char *id, const PackageChange *change);

#define SNAPSHOT_DRAFT OWN_FOLDER "/snapshot"

/* Names a file of a package that a running program holds, as only Windows lets it. */
Error snapshot_refuse_files_in_use(const char *root);

/* Before the tool runs: gives each file that it could replace a second name. That takes no space,
 * and the tools never write into a file that is there. */
Error snapshot_take(const char *root, const char *id);

/* After it: tells what differs. If `is_late`, the run was killed and the user may have installed
 * more since, so only what took an earlier package's place from an index counts as the run's. */
Error snapshot_compare(const char *root, const char *id, bool is_late, PackageChange *change);

/* Drops the second names that the change does not need. */
Error snapshot_trim(const char *root, const char *id, const PackageChange *change);

/* How much of a change can go back, in the environment as it is now. */
typedef struct {
    const char *root;
    const char *aside; /* NULL if nothing was replaced. */
    const PackageChange *change;
    Installed now;
    StrList staying;     /* The user has changed these since, or a later package needs them. */
    bool has_lost_files; /* What was replaced is no longer kept. */
} PackageUndo;

PackageUndo package_undo_plan(const char *root, const char *aside, const PackageChange *change);

void package_undo_tell_what_stays(const PackageUndo *undo, StrList *kept);

/* A line for each package that goes or returns. */
StrList package_undo_describe(const PackageUndo *undo);

/* If it is stopped halfway, a new plan finishes it. */
Error package_undo_apply(const PackageUndo *undo);
