/* The shell set-up: one file that wslcuda owns for the user, and one for each environment. Each
 * states its settings in a comment, from which it is written anew. */
#pragma once

#include "facts/python.h"
#include "probe/terminal.h"
#include "steps/runner.h"

/* Each setting is NAME=value. For PATH, LD_LIBRARY_PATH and XLA_FLAGS the value goes in front of
 * what is there; CUDA_HOME also puts its bin on PATH. */
Error setup_for_user(Steps *steps, const char *shell, StrList settings);
Error setup_for_environment(Steps *steps, const Environment *environment, StrList settings);

/* After those steps: ask a real shell, and say why a setting does not hold, with the line that
 * wins.
 */
Error setup_holds_for_user(StrList settings);
Error setup_holds_for_environment(const Environment *environment, StrList settings);

/* One of the two as a plan's goal, whose miss takes the steps back. NULL stands for the user. */
Goal setup_goal(const Environment *environment, StrList settings);

/* Those that the environment has now. */
StrList setup_of_environment(const Environment *environment);

/* Whether it has an activation that could load such a file. */
bool environment_takes_setup(const Environment *environment);

/* Begins or continues a step on a text file, with sudo if the user cannot write it. */
Step *steps_edit_text(Steps *steps, const char *path, Error *error);

/* For the files of the set-up. */

/* What a folder is put on PATH for. Its own must be found first. */
#define SETUP_PROGRAMS STRLIST("nvcc", "ptxas", "wslcuda")

/* How a new terminal starts. Its time runs from this call. */
Login setup_login(void);

/* The environment's owned file with this ending, "sh" or "fish". */
const char *setup_file_of(const Environment *environment, const char *ending);

/* Merges the settings into those that the owned file states, and gives the comment that states all.
 */
Error setup_merge(const Step *owned, StrList *settings, const char **heading);

/* The settings with each CUDA_HOME followed by its PATH. */
StrList setup_expanded(StrList settings);

/* The character between the items of a list variable, or NULL for any other. */
const char *setup_separator(const char *name);

/* Adds the line at the end of the file, unless it has it. */
Error setup_add_line(Steps *steps, const char *path, const char *line);

void step_append_line(Step *step, const char *line);
