/* Variables for new shells. They are in one file that wslcuda owns for the user, and one for each
 * environment. Each states its settings in a comment, from which it is written anew. */
#pragma once

#include "shared/facts/python.h"
#include "shared/steps/runner.h"
#include "wsl/probe/terminal.h"

/* Each setting is NAME=value. For PATH, LD_LIBRARY_PATH and XLA_FLAGS the value goes in front of
 * what is there; CUDA_HOME also puts its bin on PATH. `notes` gets a sentence for each start-up
 * file that has to stay as it is. */
Error shell_settings_for_user(Steps *steps, const char *shell, StrList settings, StrList *notes);
Error shell_settings_for_environment(Steps *steps, const Environment *environment,
                                     StrList settings);

/* These take out every setting that leads into the folder. */
Error shell_settings_remove_for_user(Steps *steps, const char *shell, const char *folder,
                                     StrList *notes);
Error shell_settings_remove_for_environment(Steps *steps, const Environment *environment,
                                            const char *folder);

/* After those steps: ask a real shell, and say why a setting does not hold, with the line that
 * wins.
 */
Error shell_settings_hold_for_user(StrList settings);
Error shell_settings_hold_for_environment(const Environment *environment, StrList settings);

/* One of the two as a plan's goal, whose miss takes the steps back. NULL stands for the user. */
Goal shell_settings_goal(const Environment *environment, StrList settings);

/* Those that the environment has now. */
StrList shell_settings_of_environment(const Environment *environment);

/* Begins or continues a step on a text file, with sudo if the user cannot write it. */
Step *steps_edit_text(Steps *steps, const char *path, Error *error);

/* For the files of the shell settings. */

/* What a folder is put on PATH for. Its own must be found first. */
#define PROGRAMS_PUT_ON_PATH STRLIST("nvcc", "ptxas", "wslcuda")

/* How a new terminal starts. Its time runs from this call. */
Login new_terminal_login(void);

/* The environment's owned file with this ending, "sh" or "fish". */
const char *shell_settings_file_of(const Environment *environment, const char *ending);

/* Merges the settings into those that the owned file states, and gives the comment that states all.
 */
Error shell_settings_merge(const Step *owned, StrList *settings, const char **heading);

/* The settings with each CUDA_HOME followed by its PATH. */
StrList shell_settings_expanded(StrList settings);

/* Adds the line at the end of the file, unless it has it. */
Error steps_add_line(Steps *steps, const char *path, const char *line);

void step_append_line(Step *step, const char *line);
