/* The simulated GPUs, as tests/sim writes them: one line of settings, then one line a GPU. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define GPU_STATE_FILE "C:\\pc\\gpu.txt"
#define SLEEP_FOR_EVER() Sleep(INFINITE)
#define SLEEP_A_SECOND() Sleep(1000)
#else
#include <unistd.h>
#define GPU_STATE_FILE "/run/pc/gpu.txt"
#define SLEEP_FOR_EVER() pause()
#define SLEEP_A_SECOND() sleep(1)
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

static int next_number(void)
{
    return (int)strtol(strtok(NULL, " ."), NULL, 10);
}

/* The faults "crash", "slow" and "hang" happen here. */
static void load_state(void)
{
    char line[256];
    FILE *file = fopen(GPU_STATE_FILE, "r");
    if (!file || !fgets(line, sizeof line, file))
        abort();
    snprintf(state.driver, sizeof state.driver, "%s", strtok(line, " "));
    state.cuda = next_number();
    snprintf(state.fault, sizeof state.fault, "%s", strtok(NULL, "\n"));
    for (state.count = 0; state.count < MOST_GPUS && fgets(line, sizeof line, file);
         state.count++) {
        state.gpus[state.count].major = (int)strtol(strtok(line, "."), NULL, 10);
        state.gpus[state.count].minor = next_number();
        state.gpus[state.count].model = next_number();
        snprintf(state.gpus[state.count].name, sizeof state.gpus[0].name, "%s", strtok(NULL, "\n"));
    }
    fclose(file);
    if (has_fault("crash"))
        __builtin_trap();
    if (has_fault("slow"))
        SLEEP_A_SECOND();
    if (has_fault("hang"))
        SLEEP_FOR_EVER();
}
