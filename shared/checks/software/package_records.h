/* The rules of python.packages that rest on records, build files and descriptors. */
#pragma once

#include "shared/checks/software/software.h"

/* Runs them all, and rates each package that one of them faults. */
void judge_package_records(const Subject *subject, Finding *finding);

/* For the files of these rules. */
void judge_twins(const Subject *subject, Finding *finding, const Twins *twins);
