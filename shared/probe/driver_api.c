/* Calls libcuda and NVML without their headers. This runs only in the child process. */
#include "shared/probe/driver.h"

#include "shared/base/version.h"
#include "shared/compat/error_codes.h"

enum { TEXT_SIZE = 256 };
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

/* Looks for a function under its newer name, then its older one. */
#define FIND(library, name, ...) ((int (*)(__VA_ARGS__))find(library, name))

static OsFunction find(void *library, const char *name)
{
    OsFunction newer = os_find_function(library, str_format("%s_v2", name));
    return newer ? newer : os_find_function(library, name);
}

static void *load(DriverAnswer *answer)
{
    void *library = NULL;
    OsResult result = os_load_library(answer->path, &library);
    if (result.code) {
        answer->outcome = result.code == OS_NOT_FOUND ? RUN_MISSING : RUN_UNUSABLE;
        answer->message = result.text;
    }
    return library;
}

static DriverAnswer lacking(DriverAnswer answer, const char *function)
{
    answer.outcome = RUN_UNUSABLE;
    answer.message = str_format(TR("it lacks the function %s"), function);
    return answer;
}

static DriverAnswer refused(DriverAnswer answer, int code, const char *message)
{
    answer.outcome = RUN_REFUSED;
    answer.code = code;
    answer.message = message;
    return answer;
}

static const char *cuda_version(int (*get_version)(int *))
{
    int number = 0;
    return get_version && get_version(&number) == 0 && number > 0 ? version_from_cuda_number(number)
                                                                  : "";
}

static long long plausible_bytes(unsigned long long bytes)
{
    return bytes < SCHEMA_NUMBER_LIMIT ? (long long)bytes : 0;
}

static Gpu cuda_gpu(void *library, int ordinal)
{
    int (*get_device)(int *, int) = FIND(library, "cuDeviceGet", int *, int);
    int (*get_name)(char *, int, int) = FIND(library, "cuDeviceGetName", char *, int, int);
    int (*get_memory)(size_t *, int) = FIND(library, "cuDeviceTotalMem", size_t *, int);
    int (*get_attribute)(int *, int, int) = FIND(library, "cuDeviceGetAttribute", int *, int, int);
    char *name = mem_alloc(TEXT_SIZE + 1);
    Gpu gpu = {.name = name};
    int device = 0;
    if (!get_device || get_device(&device, ordinal) != 0)
        return gpu;
    if (get_name)
        get_name(name, TEXT_SIZE, device);
    size_t memory = 0;
    if (get_memory && get_memory(&memory, device) == 0)
        gpu.memory_bytes = plausible_bytes(memory);
    int major = 0;
    int minor = 0;
    if (get_attribute && get_attribute(&major, CAPABILITY_MAJOR, device) == 0 &&
        get_attribute(&minor, CAPABILITY_MINOR, device) == 0 && major > 0)
        gpu.capability = str_format("%d.%d", major, minor);
    return gpu;
}

DriverAnswer driver_ask_cuda(const char *path)
{
    DriverAnswer answer = {.path = path, .outcome = RUN_WORKED};
    void *library = load(&answer);
    if (!library)
        return answer;
    int (*initialise)(unsigned) = FIND(library, "cuInit", unsigned);
    int (*get_count)(int *) = FIND(library, "cuDeviceGetCount", int *);
    if (!initialise)
        return lacking(answer, "cuInit");
    int code = initialise(0);
    if (code != CUDA_STUB_LIBRARY)
        answer.cuda_version = cuda_version(FIND(library, "cuDriverGetVersion", int *));
    if (code == 0 && !get_count)
        return lacking(answer, "cuDeviceGetCount");
    int count = 0;
    if (code == 0)
        code = get_count(&count);
    if (code != 0)
        return refused(answer, code, cuda_error_text(code));
    if (count <= 0)
        return refused(answer, 0, TR("it counts no GPU"));
    for (int i = 0; i < count && i < DRIVER_MOST_GPUS; i++)
        *LIST_ADD(answer.gpus) = cuda_gpu(library, i);
    return answer;
}

static Gpu nvml_gpu(void *library, unsigned index)
{
    static const DriverModel models[] = {MODEL_WDDM, MODEL_TCC, MODEL_MCDM};
    int (*get_device)(unsigned, void **) =
        FIND(library, "nvmlDeviceGetHandleByIndex", unsigned, void **);
    int (*get_name)(void *, char *, unsigned) =
        FIND(library, "nvmlDeviceGetName", void *, char *, unsigned);
    int (*get_capability)(void *, int *, int *) =
        FIND(library, "nvmlDeviceGetCudaComputeCapability", void *, int *, int *);
    int (*get_model)(void *, int *, int *) =
        FIND(library, "nvmlDeviceGetDriverModel", void *, int *, int *);
    /* The _v2 of this one fills a different struct. */
    int (*get_memory)(void *, unsigned long long *) =
        (int (*)(void *, unsigned long long *))os_find_function(library, "nvmlDeviceGetMemoryInfo");
    char *name = mem_alloc(TEXT_SIZE + 1);
    Gpu gpu = {.name = name};
    void *device = NULL;
    if (!get_device || get_device(index, &device) != 0)
        return gpu;
    if (get_name)
        get_name(device, name, TEXT_SIZE);
    unsigned long long total_free_used[3] = {0};
    if (get_memory && get_memory(device, total_free_used) == 0)
        gpu.memory_bytes = plausible_bytes(total_free_used[0]);
    int major = 0;
    int minor = 0;
    if (get_capability && get_capability(device, &major, &minor) == 0 && major > 0)
        gpu.capability = str_format("%d.%d", major, minor);
    int current = 0;
    int pending = 0;
    if (get_model && get_model(device, &current, &pending) == 0 &&
        (unsigned)current < COUNT_OF(models))
        gpu.model = models[current];
    return gpu;
}

DriverAnswer driver_ask_nvml(const char *path)
{
    DriverAnswer answer = {.path = path, .outcome = RUN_WORKED};
    void *library = load(&answer);
    if (!library)
        return answer;
    int (*initialise)(void) = FIND(library, "nvmlInit", void);
    int (*get_count)(unsigned *) = FIND(library, "nvmlDeviceGetCount", unsigned *);
    int (*get_version)(char *, unsigned) =
        FIND(library, "nvmlSystemGetDriverVersion", char *, unsigned);
    if (!initialise)
        return lacking(answer, "nvmlInit");
    int code = initialise();
    if (code == 0 && !get_count)
        return lacking(answer, "nvmlDeviceGetCount");
    unsigned count = 0;
    if (code == 0)
        code = get_count(&count);
    if (code != 0)
        return refused(answer, code, nvml_error_text(code));
    char *version = mem_alloc(TEXT_SIZE + 1);
    if (get_version && get_version(version, TEXT_SIZE) == 0 && version_is_valid(version))
        answer.driver_version = version;
    answer.cuda_version = cuda_version(FIND(library, "nvmlSystemGetCudaDriverVersion", int *));
    if (count == 0)
        return refused(answer, 0, TR("it counts no GPU"));
    for (unsigned i = 0; i < count && i < DRIVER_MOST_GPUS; i++)
        *LIST_ADD(answer.gpus) = nvml_gpu(library, i);
    return answer;
}
