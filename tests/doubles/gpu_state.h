/* The simulated GPUs, as tests/sim writes them: one line of settings, then one line a GPU. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define GPU_STATE_FILE "C:\\pc\\gpu.txt"
#define SLEEP_FOR_EVER() Sleep(INFINITE)
#else
#include <unistd.h>
#define GPU_STATE_FILE "/run/pc/gpu.txt"
#define SLEEP_FOR_EVER() pause()
#endif

enum { MOST_GPUS = 8, GPU_MEBIBYTES = 12282 };

static struct {
    char driver[32], fault[32];
    int cuda, count;
    struct {
        int major, minor, model;
        char name[96];
    } gpus[MOST_GPUS];
} state;

static int has_fault(const char *fault)
{
    return strcmp(state.fault, fault) == 0;
}

/* The faults "crash" and "hang" happen here. */
static void load_state(void)
{
    FILE *file = fopen(GPU_STATE_FILE, "r");
    if (!file || fscanf(file, "%31s %d %31s", state.driver, &state.cuda, state.fault) != 3)
        abort();
    for (state.count = 0; state.count < MOST_GPUS; state.count++)
        if (fscanf(file, "%d.%d %d %95[^\r\n]", &state.gpus[state.count].major,
                   &state.gpus[state.count].minor, &state.gpus[state.count].model,
                   state.gpus[state.count].name) != 4)
            break;
    fclose(file);
    if (has_fault("crash"))
        __builtin_trap();
    if (has_fault("hang"))
        SLEEP_FOR_EVER();
}
