/* A healthy PC's facts to break in one way each, and what the checks then say. */
#pragma once

#include "shared/checks/checks.h"

typedef struct {
    Facts facts;
    HostFacts *host;
    DistroHalf *half;
    DistroFacts *distro;
} Sample;

/* 32 GB of memory, an RTX 4070 on 581.57, Ubuntu with CUDA 12.6, memory=8GB and swap=2GB. */
Sample *healthy_pc(void);

/* As status --os windows sees it: that GPU, CUDA 12.6, and PyTorch and llama-cpp-python in a venv.
 */
Sample *healthy_windows(void);

void sample_wslconfig(Sample *pc, const char *lines);
void sample_break_gpu(Sample *pc);

/* The facts of that framework, to be changed. */
Framework *sample_framework(PythonFacts *python, const char *name);

/* Returns the warnings and failures, as in "host.disk:warn gpu.cuda:fail". */
const char *alarms_of(const Sample *pc);

/* Returns the check's status, then all its texts. */
const char *finding_of(const Sample *pc, const char *id);
