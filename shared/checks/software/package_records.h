/* The rules of python.packages that rest on records, build files and descriptors. */
#pragma once

#include "shared/checks/software/software.h"

/* Rates each package that one of them faults. */
void judge_package_records(const Subject *subject, Finding *finding);

/* Comes after the rules on binaries, since a package that cannot load never reads a setting. */
void judge_package_settings(const Subject *subject, Finding *finding);

/* For the files of these rules. */
void judge_twins(const Subject *subject, Finding *finding, const Twins *twins);
