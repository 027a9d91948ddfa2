/* The outcome of a compaction. It is kept in the home, since whoever asked for it from a distro
 * ends with WSL. */
#pragma once

#include "shared/disk/space.h"

Error compaction_store(const char *home, const Compaction *compaction);

/* Gives one without a distro if there is no usable record. */
Compaction compaction_load(const char *home);

/* Held while one runs. */
const char *compaction_lock(const char *home);
bool compaction_is_running(void);

long long compaction_gain(const Compaction *compaction);

/* For one that no longer runs: what became of it, in sentences, and the exit code for that. */
const char *compaction_text(const Compaction *compaction);
ExitCode compaction_exit_code(const Compaction *compaction);

json_t *compaction_to_json(const Compaction *compaction);

/* Reads `wsl --list --all --verbose`, and names the work that a stop of WSL would cut off. */
Error work_of_wsl(const char *listing);
