/* Stands in for libcuda and NVML, on both sides. It runs kernels, with ptx.c. */
#include "tests/doubles/gpu_state.h"
#include "tests/doubles/ptx.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
#define API(declaration)                                                                           \
    EXPORTED int declaration;                                                                      \
    EXPORTED int declaration

#define GPU_BYTES ((unsigned long long)GPU_MEBIBYTES << 20)

static int copy_text(char *to, size_t size, const char *from)
{
    snprintf(to, size, "%s", from);
    return 0;
}

static int index_of(const void *handle)
{
    return (int)((const char *)handle - (const char *)state.gpus) / (int)sizeof state.gpus[0];
}

API(cuInit(unsigned flags))
{
    load_state();
    if (has_fault("chatty"))
        fputs("a driver's own debug output {", stdout);
    fflush(stdout);
    if (has_fault("too-many") && !getenv("CUDA_VISIBLE_DEVICES"))
        return 2;
    return has_fault("blocked") || flags != 0 ? 100 : 0;
}

API(cuDriverGetVersion(int *version))
{
    *version = state.cuda;
    return 0;
}

API(cuDeviceGetCount(int *count))
{
    *count = has_fault("too-many") ? state.count - 1 : state.count;
    return 0;
}

API(cuDeviceGet(int *device, int ordinal))
{
    *device = ordinal;
    return ordinal < state.count ? 0 : 101;
}

API(cuDeviceGetName(char *name, int size, int device))
{
    return copy_text(name, (size_t)size, state.gpus[device].name);
}

API(cuDeviceTotalMem_v2(size_t *bytes, int device))
{
    *bytes = GPU_BYTES;
    return device < state.count ? 0 : 101;
}

API(cuDeviceGetAttribute(int *value, int attribute, int device))
{
    *value = attribute == 75 ? state.gpus[device].major : state.gpus[device].minor;
    return attribute == 75 || attribute == 76 ? 0 : 1;
}

static int current_device = -1;

API(cuDevicePrimaryCtxRetain(void **context, int device))
{
    *context = &state.gpus[device];
    return 0;
}

API(cuCtxSetCurrent(void *context))
{
    current_device = index_of(context);
    return 0;
}

API(cuModuleLoadData(void **module, const void *image))
{
    if (current_device < 0)
        return 201;
    *module = &state;
    return has_fault("no-jit") ? 221 : ptx_load(image);
}

API(cuModuleGetFunction(const void **function, void *module, const char *name))
{
    *function = ptx_find(name);
    return module && *function ? 0 : 500;
}

API(cuMemAlloc_v2(unsigned long long *address, size_t size))
{
    *address = ptx_allocate(size);
    return *address ? 0 : 2;
}

API(cuMemcpyHtoD_v2(unsigned long long to, const void *from, size_t size))
{
    void *memory = ptx_memory(to, size);
    return memory && memcpy(memory, from, size) ? 0 : 1;
}

API(cuMemcpyDtoH_v2(void *to, unsigned long long from, size_t size))
{
    const void *memory = ptx_memory(from, size);
    if (!memory)
        return 1;
    memcpy(to, memory, size);
    if (has_fault("last-gpu-miscomputes") && current_device == state.count - 1)
        ((float *)to)[size / sizeof(float) / 2] += 1;
    return 0;
}

static int launch_error;

API(cuLaunchKernel(const void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra))
{
    if (grid_y * grid_z * block_y * block_z != 1 || shared_bytes != 0 || stream || extra)
        return 1;
    launch_error = ptx_launch(function, grid_x, block_x, arguments);
    return 0;
}

API(cuCtxSynchronize(void))
{
    if (has_fault("kernel-hangs"))
        SLEEP_FOR_EVER();
    return launch_error;
}

API(nvmlInit_v2(void))
{
    load_state();
    return has_fault("blocked") ? 17 : 0;
}

API(nvmlSystemGetDriverVersion(char *version, unsigned size))
{
    return copy_text(version, size, state.driver);
}

API(nvmlSystemGetCudaDriverVersion_v2(int *version))
{
    return cuDriverGetVersion(version);
}

API(nvmlDeviceGetCount_v2(unsigned *count))
{
    *count = (unsigned)state.count;
    return 0;
}

API(nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device))
{
    *device = &state.gpus[index];
    return 0;
}

API(nvmlDeviceGetName(void *device, char *name, unsigned size))
{
    return copy_text(name, size, state.gpus[index_of(device)].name);
}

API(nvmlDeviceGetMemoryInfo(void *device, unsigned long long *total_free_used))
{
    total_free_used[0] = total_free_used[1] = GPU_BYTES;
    total_free_used[2] = 0;
    return device ? 0 : 2;
}

API(nvmlDeviceGetCudaComputeCapability(void *device, int *major, int *minor))
{
    *major = state.gpus[index_of(device)].major;
    *minor = state.gpus[index_of(device)].minor;
    return 0;
}

API(nvmlDeviceGetDriverModel(void *device, int *current, int *pending))
{
    *current = *pending = state.gpus[index_of(device)].model;
    return 0;
}
