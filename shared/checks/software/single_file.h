/* The verdict of `inspect`. */
#pragma once

#include "shared/checks/subject.h"

/* Judges one program or library against the machine that the facts of that distro describe. */
Finding judge_file(const Facts *facts, const DistroHalf *half, const char *path,
                   const LoadedCode *code);
