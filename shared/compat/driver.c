#include "shared/compat/driver.h"

#include "shared/base/str.h"
#include "shared/base/version.h"
#include "shared/data/drivers.h"

/* The next branch may start this many numbers after the newest. */
enum { BRANCH_SPAN = 5 };

static const DriverBranch *branch_of(const char *driver)
{
    long long number = version_part(driver, 0);
    const DriverBranch *found = NULL;
    FOR_ROWS (DriverBranch, row, driver_branches)
        if (row->branch <= number)
            found = row;
    return found && (found[1].source || number < found->branch + BRANCH_SPAN) ? found : NULL;
}

const char *driver_highest_cuda(const char *driver)
{
    const DriverBranch *branch = branch_of(driver);
    return branch ? branch->cuda : "";
}

bool driver_highest_cuda_is_unconfirmed(const char *driver)
{
    const DriverBranch *branch = branch_of(driver);
    return branch && branch->unconfirmed.cuda;
}

const char *driver_minimum_for(const char *cuda, bool windows)
{
    FOR_ROWS (DriverMinimum, row, driver_minimums)
        if (version_is_of(cuda, row->cuda))
            return windows ? row->on_windows : row->on_linux;
    return "";
}

const char *driver_branch_for(const char *cuda)
{
    FOR_ROWS (DriverBranch, row, driver_branches)
        if (version_is_of(cuda, row->cuda))
            return str_format("%d", row->branch);
    return "";
}

ToolkitFit toolkit_fit(const char *toolkit, const char *driver_cuda)
{
    if (version_compare(version_major_minor(toolkit), driver_cuda) <= 0)
        return FIT_FULL;
    if (version_agrees(toolkit, driver_cuda, 1) &&
        version_compare(toolkit, FIRST_CUDA_WITH_MINOR_COMPATIBILITY) >= 0)
        return FIT_NEWER_MINOR;
    return FIT_TOO_NEW;
}

const LastBranch *driver_last_branch(int sm)
{
    FOR_ROWS (LastBranch, last, last_branches)
        if (sm >= last->lowest_sm && sm <= last->highest_sm)
            return last;
    return NULL;
}
