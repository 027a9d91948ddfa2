/* Asks the driver in a child process with a deadline, since its libraries can crash or hang. */
#pragma once

#include "shared/facts/common.h"
#include "shared/os/task.h"

enum { DRIVER_MOST_GPUS = 64 };

typedef struct {
    Task task;
    const char *path;
    int timeout_seconds;
    bool is_missing;
} DriverProbe;

/* `api` is "cuda" or "nvml". `environment` is as in OsCommand. */
DriverProbe driver_probe_start(const char *api, const char *library, StrList environment,
                               int timeout_seconds);
DriverAnswer driver_probe_finish(DriverProbe *probe);

/* With `query`, asks for the list of GPUs; without, runs nvidia-smi as a user would. */
DriverProbe smi_probe_start(const char *program, bool query, StrList environment,
                            int timeout_seconds);
DriverAnswer smi_probe_finish(DriverProbe *probe, bool query);

/* Reads the output of the query into the answer. Returns whether it lists a GPU. */
bool smi_read_gpus(const char *output, DriverAnswer *answer);

/* The child's own work: loads the library into this process and asks it. */
DriverAnswer driver_ask_cuda(const char *path);
DriverAnswer driver_ask_nvml(const char *path);

/* Stands before the child's answer, since a driver may print as well. */
#define DRIVER_ANSWER_MARK "\nwslcuda-driver-answer\n"
