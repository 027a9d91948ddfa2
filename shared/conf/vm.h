/* The memory and swap that a .wslconfig gives the VM, and what would suit a PC. */
#pragma once

#include "shared/conf/parse.h"

typedef struct {
    long long memory, swap; /* After WSL's defaults and clamping. */
    bool memory_is_set, swap_is_set;
} VmSizes;

/* With an unknown (0) host memory, a size that depends on it is 0. */
VmSizes vm_sizes(const Conf *conf, long long host_memory);

long long vm_default_swap(long long memory);

typedef enum { USE_EVERYDAY, USE_TRAINING, USE_BUILD } Workload;

typedef struct {
    long long memory, swap;
    const char *memory_reason, *swap_reason;
} VmAdvice;

/* `free_disk` is the free space where the swap disk goes. */
VmAdvice vm_recommend(Workload workload, long long host_memory, long long free_disk);
