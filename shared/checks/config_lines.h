/* Reports the broken lines of either config file. */
#pragma once

#include "checks/subject.h"
#include "conf/problems.h"

/* Warns of each problem, up to a limit. Returns whether there was one. */
bool warn_of_lines(const Subject *subject, Finding *finding, const Conf *conf);

/* Warns of a .wslconfig that lies where WSL never looks. */
void warn_of_misplaced_config(Finding *finding, const FileFacts *file, const char *right_path);
