#include "compile/failure.h"

#include "base/size.h"
#include "checks/build/obstacle.h"
#include "os/console.h"

static const char no_download[] =
    TR_LATER("Bazel could not download a dependency. Behind a proxy, set https_proxy. What it has "
             "fetched is kept, so another try often gets further.");
static const char no_module[] =
    TR_LATER("A Python package is missing. Install the one that the line names, with pip.");

static const KnownFailure failures[] = {
    {"Killed signal terminated program", NULL},
    {"internal compiler error: Killed", NULL},
    {"died due to signal 9", NULL},
    {"failed: (Killed)", NULL},
    {"unable to execute command: Killed", NULL},
    {"terminated with signal 9", NULL},
    {"Server terminated abruptly", NULL},
    {"virtual memory exhausted", NULL},
    {"out of memory allocating", NULL},
    {"java.lang.OutOfMemoryError", NULL},
    {"No space left on device", TR_LATER("The disk is full. Free some space.")},
    {"Error downloading", no_download},
    {"UnknownHostException", no_download},
    {"could not download Bazel", no_download},
    {"ModuleNotFoundError", no_module},
    {"ImportError: No module named", no_module},
    {"Python.h: No such file", TR_LATER("Python's headers are missing. Install python3-dev.")},
    {"unsupported GNU version",
     TR_LATER("nvcc does not accept this gcc. Name an older one in GCC_HOST_COMPILER_PATH.")},
    {"Unsupported gpu architecture", TR_LATER("This CUDA does not know the GPU. Name an older one "
                                              "of its generation with --capability.")},
    {"'cc1plus'", TR_LATER("This gcc lacks its C++ part. Install the g++ of the same version.")},
    {"undeclared inclusion(s)",
     TR_LATER("The compiler has changed since Bazel first saw it. Run bazel clean --expunge in the "
              "checkout, which starts the build afresh.")},
    {"Unrecognized option", TR_LATER("This Bazel does not know that option.")},
};

const KnownFailure *failure_in_line(const char *line)
{
    /* Bazel warns of each mirror that fails, and then takes the next. */
    if (str_starts(line, "WARNING"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if (str_contains(line, failures[i].sign))
            return &failures[i];
    return NULL;
}

void explain_lack_of_memory(const Facts *facts, const ChildEnd *end, const char *fewer_jobs)
{
    const DistroFacts *distro = &facts->distros.items[0].facts;
    const char *command = more_memory_command(
        facts->host_contact.freshness == FACTS_ABSENT ? NULL : &facts->host, distro);
    print_error(end->oom_kills > 0 ? TR("The machine ran out of memory, and the kernel killed a "
                                        "process. It has %s, and %s of swap.")
                                   : TR("That is how a lack of memory looks, though the kernel has "
                                        "reported no kill. There is %s, and %s of swap."),
                size_text(distro->memory.total_bytes), size_text(swap_bytes(distro)));
    if (fewer_jobs)
        print_error(TR("Try again with fewer jobs: %s"), fewer_jobs);
    if (command)
        print_error(TR("To give the VM more, from its next start: %s"), command);
}
