#include "shared/compat/visual_studio.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"
#include "shared/data/compilers.h"

const char *visual_studio_text(long long msvc)
{
    const VisualStudioName *name = visual_studios;
    while (name[1].source && name[1].msvc <= msvc)
        name++;
    return str_format("Visual Studio %s (MSVC %lld.%02lld)", name->year, msvc / 100, msvc % 100);
}

/* Where the table has no limit for an old CUDA, the oldest that can still be had is the likeliest.
 */
static const VisualStudioName *visual_studio_for(const char *cuda)
{
    long long newest = 0;
    /* A later CUDA accepts what the last known one does. */
    FOR_ROWS (CudaRelease, earlier, cuda_releases)
        if (earlier->newest_msvc > newest && version_compare(earlier->cuda, cuda) <= 0)
            newest = earlier->newest_msvc;
    const VisualStudioName *chosen = NULL;
    FOR_ROWS (VisualStudioName, row, visual_studios)
        if (row->winget_id && (!chosen || row->last_msvc <= newest))
            chosen = row;
    return chosen;
}

const char *visual_studio_wanted(const char *cuda)
{
    const VisualStudioName *row = visual_studio_for(cuda);
    return str_format(TR("Visual Studio %s (MSVC %d.%02d to %d.%02d)"), row->year, row->msvc / 100,
                      row->msvc % 100, row->last_msvc / 100, row->last_msvc % 100);
}

const char *visual_studio_command(const char *cuda)
{
    return str_format("winget install --exact --id %s --override '--passive --wait --add "
                      "Microsoft.VisualStudio.Workload.VCTools --includeRecommended'",
                      visual_studio_for(cuda)->winget_id);
}

MsvcRange msvc_range(const char *cuda, MsvcRange of_header)
{
    const CudaRelease *release = cuda_release(cuda);
    if (of_header.newest == 0 && release)
        return (MsvcRange){release->oldest_msvc, release->newest_msvc};
    return of_header;
}

bool msvc_range_allows(MsvcRange range, long long msvc)
{
    return range.newest == 0 || (msvc >= range.oldest && msvc <= range.newest);
}
