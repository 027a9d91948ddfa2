/* What differs between the sides in `install -r`. wsl/projects/ and win/projects/ provide these. */
#pragma once

#include "shared/os/os.h"
#include "shared/projects/project.h"

Error side_enter_folder(const char *folder);

/* Whether an environment would be many times slower there than in the home. */
bool side_folder_is_slow(const char *folder);

/* Has the command write its output into the file. Returns false if this side cannot. */
bool side_redirect_output(OsCommand *command, const char *file);

/* For a project of uv's, pixi's or conda's. */
Error side_plan_managed_project(Project *project);
