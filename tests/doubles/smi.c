/* Stands in for nvidia-smi. */
#include "tests/doubles/gpu_state.h"

static int print_field(const char *field, int gpu)
{
    if (strcmp(field, "name") == 0)
        return printf("%s", state.gpus[gpu].name);
    if (strcmp(field, "driver_version") == 0)
        return printf("%s", state.driver);
    return strcmp(field, "memory.total") == 0 ? printf("%d", GPU_MEBIBYTES) : 0;
}

static int answer_query(const char *fields)
{
    for (int gpu = 0; gpu < state.count; gpu++) {
        char copy[256];
        snprintf(copy, sizeof copy, "%s", fields);
        for (const char *field = strtok(copy, ","); field;) {
            if (print_field(field, gpu) == 0) {
                printf("Field \"%s\" is not a valid field to query.\n", field);
                return 2;
            }
            field = strtok(NULL, ",");
            fputs(field ? ", " : "\n", stdout);
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    static const char query[] = "--query-gpu=";
    load_state();
    if (has_fault("blocked")) {
        puts("Failed to initialize NVML: GPU access blocked by the operating system");
        return 255;
    }
    if (argc > 1 && strncmp(argv[1], query, strlen(query)) == 0)
        return answer_query(argv[1] + strlen(query));
    printf("| NVIDIA-SMI 580.95.02   Driver Version: %s |\n", state.driver);
    fflush(stdout);
    if (has_fault("table-crash"))
        __builtin_trap();
    return 0;
}
