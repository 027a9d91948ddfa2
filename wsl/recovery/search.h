/* Where an inventory looks for environments, and whether one that it misses is really gone. */
#pragma once

#include "shared/facts/distro.h"

/* Remembers the active environment and those of the current folder's project, for this and every
 * later inventory. */
void note_environments_at_hand(const DistroFacts *distro);

/* Makes this process's inventories search the home and its like folder by folder, and trust no
 * cache. It can take seconds. */
void search_thoroughly(void);
bool searches_thoroughly(void);

/* Whole paths, sorted. Some may be no environments, or none any more. */
StrList environment_candidates(const PythonFacts *python, StrList variables, StrList on_record);

/* As environment_at, but it also takes lib/python3.X beside the system's Python or in ~/.local. One
 * that `python` has is not read again. */
Environment environment_or_site_at(const char *folder, const PythonFacts *python,
                                   const char **site);

/* The commands that would install again what pipx, uv and pixi keep as programs. */
StrList tool_commands(void);

/* Returns where the other drive that holds the path is mounted, or NULL on the distro's own. */
const char *drive_of(const char *path);

/* For a folder that holds nothing of interest. Whether that is so, and not only the look of a
 * closed folder, a fault or an absent drive. `drives` are those on which anything was ever
 * recorded. */
bool is_seen_to_be_gone(const char *folder, StrList drives);
