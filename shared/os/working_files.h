/* The files that lie beside a file while it is written, and stay there if the writer is killed. */
#pragma once

#include "shared/os/os.h"

/* Returns a new name for the next content. */
const char *temporary_beside(const char *path);

/* Whether temporary_beside could have given it. A user's notes.tmp is none. */
bool is_temporary_name(const char *name);

/* Returns those that exist. */
StrList temporaries_beside(const char *path);

/* In one of wslcuda's own folders, removes the temporary files and folders that are a day older
 * than this fresh file. Younger ones may be another run's. */
void remove_old_temporaries_near(const char *fresh);

/* Whether the other file is that old. Both times are the file system's, so no two clocks meet. */
bool is_a_day_older(const char *other, const char *fresh);

/* Keeps every other wslcuda from the file for the moment between reading and writing it. Unlike a
 * lock, a claim binds the other side and other accounts too. One that stands for ten seconds counts
 * as a killed writer's. Returns false where the folder takes none. */
bool claim_file(const char *path);

const char *claim_on(const char *path);
