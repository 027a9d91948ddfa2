/* What differs between the sides when an environment is changed. shared/packages/ and win/packages/
 * provide these. */
#pragma once

#include "shared/facts/python.h"
#include "shared/steps/step.h"

/* Refuses an environment that is not this user's to change. */
Error side_refuse_environment(const char *root);

/* The folders of a venv into which packages put files. */
StrList side_venv_folders(void);

/* Gives the file a second name, or else a copy with the same time. */
Error side_keep_file(const char *file, const char *second);

/* Adds the steps by which the environment's programs get each NAME=value. */
Error side_plan_environment_settings(Steps *steps, const Environment *environment,
                                     StrList settings);

/* NAME=value, where that command of pip, uv or conda would fail on this side without. */
StrList side_variables_for(StrList command);
