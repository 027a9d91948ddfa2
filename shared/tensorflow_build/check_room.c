/* Memory and disk. What a build takes is known only as a rule of thumb, so little room is a
 * warning. */
#include "shared/checks/checks.h"

#include "shared/actions/more_memory.h"
#include "shared/base/quote.h"
#include "shared/base/size.h"
#include "shared/checks/config_lines.h"
#include "shared/conf/vm.h"
#include "shared/tensorflow_build/obstacle.h"

#define ENOUGH_MEMORY_AND_SWAP (15 * GIB)
#define DISK_FOR_A_BUILD (30 * GIB)
#define DISK_FOR_A_RERUN (10 * GIB)

void check_build_memory(const Subject *subject, Finding *finding)
{
    const DistroFacts *distro = subject->distro;
    Capacity capacity = distro->build.capacity;
    long long swap = swap_bytes(distro);
    Actions settings =
        actions_for_more_memory(subject->host_is_live ? subject->host : NULL, distro);
    if (capacity.memory_bytes == 0) {
        skip(finding, "%s", TR("The size of the memory could not be read."));
        return;
    }
    if (capacity.memory_bytes + swap >= ENOUGH_MEMORY_AND_SWAP) {
        pass(finding, TR("%s of memory and %s of swap. Jobs: %lld, of %lld processors."),
             size_text(capacity.memory_bytes), size_text(swap), choices_of(subject).jobs,
             capacity.processors);
        return;
    }
    warn(finding,
         TR("With %s of memory and %s of swap, the compiler may be killed hours into the build."),
         size_text(capacity.memory_bytes), size_text(swap));
    if (settings.count == 0) {
        advise(finding, "%s", TR("Add swap, or memory, until both together are 16 GB."));
        return;
    }
    advise(finding, "%s", TR("Give the VM more memory and swap, then restart WSL."));
    advise_settings(finding, settings);
    propose_restart(subject, finding);
}

static void judge_checkout(const Checkout *checkout, Finding *finding)
{
    if (checkout->is_read_only)
        obstacle(finding, STATUS_FAIL, TR("You cannot write to %s, as ./configure must."),
                 checkout->folder);
    if (checkout->has_crlf)
        obstacle(finding, STATUS_FAIL, "%s",
                 TR("The checkout has Windows' line ends, with which its scripts do not run."));
    if (checkout->is_on_windows_drive)
        obstacle(finding, STATUS_WARN, "%s",
                 TR("The checkout is on a Windows drive, where a build is many times slower."));
    if (!is_problem(finding->status))
        return;
    advise(
        finding, "%s",
        TR("Clone it into your Linux home, and build there. Only what is committed comes along."));
    advise_command(finding, IN_DISTRO, "git clone --config core.autocrlf=false %s %s",
                   quote_posix(checkout->folder), folder_for_new_checkout(checkout));
}

const char *folder_for_new_checkout(const Checkout *checkout)
{
    return checkout->is_read_only || checkout->has_crlf || checkout->is_on_windows_drive
               ? str_format("~/tensorflow-%s", checkout->version)
               : NULL;
}

static bool judge_volume(Finding *finding, const Volume *volume, const char *place,
                         long long needed)
{
    if (str_empty(volume->name) || volume->free_bytes >= needed)
        return false;
    obstacle(finding, volume_is_nearly_full(volume) ? STATUS_FAIL : STATUS_WARN,
             TR("%s has %s free, and the build may take %s."), place, size_text(volume->free_bytes),
             size_text(needed));
    return true;
}

void check_build_disk(const Subject *subject, Finding *finding)
{
    const BuildFacts *build = &subject->distro->build;
    const Registration *distro = subject->host_is_live ? subject->registration : NULL;
    long long needed = build->checkout.was_built ? DISK_FOR_A_RERUN : DISK_FOR_A_BUILD;
    judge_checkout(&build->checkout, finding);
    if (judge_volume(finding, &build->output_volume, build->output_folder, needed))
        advise(finding, "%s",
               TR("Free some space, or set TEST_TMPDIR to a folder on a larger disk, which Bazel "
                  "then uses."));
    if (distro && judge_volume(finding, &distro->volume, distro->volume.name, needed))
        advise(finding, TR("Free some space on %s, where the distro's disk grows."),
               distro->volume.name);
    if (is_problem(finding->status))
        return;
    if (str_empty(build->output_volume.name))
        skip(finding, TR("The free space in %s could not be read."), build->output_folder);
    else
        pass(finding, TR("%s has %s free."), build->output_folder,
             size_text(build->output_volume.free_bytes));
}
