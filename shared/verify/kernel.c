/* Runs the kernel through the driver API, without its header. This runs only in the child. */
#include "shared/verify/verify.h"

#include "shared/base/exit_code.h"
#include "shared/compat/error_codes.h"
#include "shared/os/console.h"

/* The count is no multiple of the block, so that the kernel's bound is tried too. */
enum { OPTION_COUNT = 10000, BLOCK = 128, NAME_SIZE = 256 };

#define RATE 0.03F
#define VOLATILITY 0.25F
#define TOLERANCE 0.002F

typedef unsigned long long GpuAddress;

static void *driver;

static _Noreturn void give_up(const char *reason)
{
    print_error("%s", reason);
    os_exit_at_once(EXIT_CHECK_FAILED);
}

static OsFunction find(const char *name)
{
    OsFunction function = os_find_function(driver, name);
    if (!function)
        give_up(str_format(TR("the driver library lacks the function %s"), name));
    return function;
}

static void require(int code, const char *name)
{
    if (code == 0)
        return;
    print("wslcuda:code %d\n", code);
    give_up(str_format(TR("%s gives %s"), name, cuda_error_text(code)));
}

#define CALL(name, types, arguments) require(((int(*) types)find(name))arguments, name)

static void open_gpu(const char *library, int ordinal)
{
    print("wslcuda:stage start\n");
    OsResult loaded = os_load_library(library, &driver);
    if (loaded.code)
        give_up(str_contains(loaded.text, library) ? loaded.text
                                                   : str_format("%s: %s", library, loaded.text));
    int count = 0;
    int device = 0;
    char name[NAME_SIZE + 1] = {0};
    void *context = NULL;
    CALL("cuInit", (unsigned), (0));
    CALL("cuDeviceGetCount", (int *), (&count));
    print("\nwslcuda:count %d\n", count);
    CALL("cuDeviceGet", (int *, int), (&device, ordinal));
    CALL("cuDeviceGetName", (char *, int, int), (name, NAME_SIZE, device));
    print("wslcuda:device %s\nwslcuda:stage compile\n", name);
    CALL("cuDevicePrimaryCtxRetain", (void **, int), (&context, device));
    CALL("cuCtxSetCurrent", (void *), (context));
}

static void price_on_gpu(const char *ptx, const OptionTerms *options, OptionPrices *prices)
{
    void *module = NULL;
    void *kernel = NULL;
    CALL("cuModuleLoadData", (void **, const void *), (&module, ptx));
    CALL("cuModuleGetFunction", (void **, void *, const char *),
         (&kernel, module, "black_scholes"));
    print("wslcuda:stage run\n");

    size_t in_size = OPTION_COUNT * sizeof *options;
    size_t out_size = OPTION_COUNT * sizeof *prices;
    GpuAddress in = 0;
    GpuAddress out = 0;
    float rate = RATE;
    float volatility = VOLATILITY;
    unsigned count = OPTION_COUNT;
    void *arguments[] = {&in, &out, &rate, &volatility, &count};
    CALL("cuMemAlloc_v2", (GpuAddress *, size_t), (&in, in_size));
    CALL("cuMemAlloc_v2", (GpuAddress *, size_t), (&out, out_size));
    CALL("cuMemcpyHtoD_v2", (GpuAddress, const void *, size_t), (in, options, in_size));
    /* Fresh GPU memory could still hold the right prices of an earlier run. */
    CALL("cuMemcpyHtoD_v2", (GpuAddress, const void *, size_t), (out, prices, out_size));
    CALL("cuLaunchKernel",
         (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
          void **, void **),
         (kernel, (OPTION_COUNT + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, NULL, arguments, NULL));
    CALL("cuCtxSynchronize", (void), ());
    CALL("cuMemcpyDtoH_v2", (void *, GpuAddress, size_t), (prices, out, out_size));
}

/* False for a NaN too. */
static bool is_near(float a, float b)
{
    return a - b < TOLERANCE && b - a < TOLERANCE;
}

void kernel_run(const char *library, const char *ptx, int ordinal)
{
    OptionTerms *options = mem_alloc(OPTION_COUNT * sizeof *options);
    OptionPrices *prices = mem_alloc(OPTION_COUNT * sizeof *prices);
    for (int i = 0; i < OPTION_COUNT; i++)
        options[i] = (OptionTerms){.spot = 50.0F + (float)(i % 101),
                                   .strike = 60.0F + (float)(i % 83),
                                   .years = 0.25F + 0.125F * (float)(i % 37)};
    open_gpu(library, ordinal);
    price_on_gpu(ptx, options, prices);
    int wrong = 0;
    for (int i = 0; i < OPTION_COUNT; i++) {
        OptionPrices expected = black_scholes(options[i], RATE, VOLATILITY);
        wrong += !is_near(prices[i].call, expected.call) || !is_near(prices[i].put, expected.put);
    }
    print("wslcuda:results %d\nwslcuda:wrong %d\nwslcuda:stage done\n", OPTION_COUNT, wrong);
}
