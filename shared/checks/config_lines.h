/* Reports the broken lines of either config file. */
#pragma once

#include "shared/checks/subject.h"
#include "shared/conf/mend.h"
#include "shared/conf/problems.h"

/* Warns of each problem, up to a limit. Returns whether there was one. `told` is a line whose
 * problem has the summary already, or NULL. */
bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf,
                   const ConfEntry *told);

/* Warns of a .wslconfig that lies where WSL never looks. */
void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path);

/* With the line that is its cause. */
const char *problem_text(const ConfProblem *problem);

/* For that PC's WSL. The check and the repair must agree on them. */
MendOptions mend_options(const HostFacts *host, bool may_guess);

/* The action that mends that file. */
Action mending_of(const Subject *subject, const Conf *conf);

/* Offers it only if it would change the file. */
void offer_mending(const Subject *subject, Finding *finding, const Conf *conf, Action mending);

/* Those of the lines in that state that are safe to set in .wslconfig. */
Actions config_settings(const Conf *conf, ConfEntryState state);

/* Shows the `config set` command for them. */
void advise_settings(Finding *finding, Actions settings);
