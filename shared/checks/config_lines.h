/* Reports the broken lines of either config file. */
#pragma once

#include "shared/checks/subject.h"
#include "shared/conf/mend.h"
#include "shared/conf/problems.h"

/* Warns of each problem, up to a limit. Returns whether there was one. */
bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf);

/* Warns of a .wslconfig that lies where WSL never looks. */
void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path);

/* With the line that is its cause. */
const char *problem_text(const ConfProblem *problem);

/* For that PC's WSL. The check and the repair must agree on them. */
MendOptions mend_options(const HostFacts *host, bool may_guess);

/* Offers it only if it would change the file. `keys` are lines that a named fix is to disable. */
void offer_mending(const Subject *subject, Finding *finding, const Conf *conf, StrList keys);

/* Those of the lines in that state that are safe to set in .wslconfig. */
Repairs config_settings(const Conf *conf, ConfEntryState state);

/* Returns a `config set` command for them, or NULL. */
const char *config_set_command(Repairs settings);
