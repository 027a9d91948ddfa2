/* The rules on binaries. They judge a framework, any other package and a single file alike. */
#pragma once

#include "shared/checks/software/software.h"

typedef struct {
    const Subject *subject;
    Finding *finding;
    const char *name;
    LoadedCode code;
    const GpuPackage *framework;   /* At most one of these two is set; */
    const ScannedPackage *package; /* for a file, neither. */
    /* What the rules have found: */
    Status worst;
    const char *doubt; /* A sentence on why it could not be judged in full, or NULL. */
} Judging;

/* As flag, and it keeps the worst. */
bool flag_code(Judging *judging, Status status, const char *summary);

/* Its libraries, their symbols, and files that cannot be read. */
void judge_loading(Judging *judging);

/* The part of that which is about plug-ins. */
void note_idle_files(const Judging *judging);

void judge_cuda_major(Judging *judging);

/* Returns whether its own files tell that it has, or lacks, kernels for this machine's GPUs. */
bool judge_kernels(Judging *judging);

/* All three. */
void judge_code(Judging *judging);
