/* What to compile CUDA code with and for: pure functions of the facts. */
#pragma once

#include "shared/facts/facts.h"
#include "shared/plan/plan.h"

/* Below the home: where the advice puts compilers and other tools, and where they are sought. */
#define OWN_BUILD_TOOLS ".local/build-tools"

typedef struct {
    int sm;
    bool is_ptx_only; /* The toolkit is too old for the GPU, so the driver must compile it. */
} Target;

typedef LIST(Target) Targets;

/* The nearest that this CUDA can make for each capability. A GPU that it has dropped gets none. */
Targets targets_for(const char *cuda, StrList capabilities);

/* "8.6" for each GPU that the driver lists, once. */
StrList measured_capabilities(const HostFacts *host, const DistroFacts *distro);

/* The first compiler that the toolkit accepts, or NULL. `newest_gcc` may be empty: the table's. */
const Compiler *gcc_for(Compilers compilers, const char *cuda, const char *newest_gcc);

/* At least 1, and at most one for each processor. */
long long jobs_for(Capacity capacity, long long bytes_per_job, long long kept_bytes);

/* Of several toolkits of that version, the one in use. Returns NULL if none has an nvcc. */
const Toolkit *toolkit_of_version(const ToolkitFacts *toolkits, const char *version);

/* Returns the installation with that root, or NULL. */
const AddOn *add_on_at(const AddOns *all, const char *root);
