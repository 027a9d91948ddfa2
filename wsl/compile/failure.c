#include "wsl/compile/failure.h"

#include "shared/actions/more_memory.h"
#include "shared/actions/paste.h"
#include "shared/base/size.h"
#include "shared/os/console.h"

const KnownFailure *failure_in_line(const char *line)
{
    /* Bazel warns of each mirror that fails, and then takes the next. */
    if (str_starts(line, "WARNING"))
        return NULL;
    FOR_ROWS (KnownFailure, failure, known_failures)
        if (str_contains(line, failure->sign))
            return failure;
    return NULL;
}

void explain_lack_of_memory(const Facts *facts, const ChildEnd *end, const char *fewer_jobs)
{
    const DistroFacts *distro = &facts->distros.items[0].facts;
    PasteLines more = actions_lines(actions_for_more_memory(
        facts->host_contact.freshness == FACTS_ABSENT ? NULL : &facts->host, distro));
    print_error(end->oom_kills > 0 ? TR("The machine ran out of memory, and the kernel killed a "
                                        "process. It has %s, and %s of swap.")
                                   : TR("That is how a lack of memory looks, though the kernel has "
                                        "reported no kill. There is %s, and %s of swap."),
                size_text(distro->memory.total_bytes), size_text(swap_bytes(distro)));
    if (fewer_jobs)
        print_error(TR("Try again with fewer jobs: %s"), fewer_jobs);
    FOR_EACH (const PasteLine, line, more)
        print_error(TR("To give the VM more, from its next start: %s"), line->text);
}
