#include "shared/plan/bundled.h"

#include "shared/base/version.h"

static const char *folder_among(Choices choices, const char *cuda, const char *cudnn)
{
    FOR_EACH (const Choice, choice, choices)
        if (choice->descriptor->bundles_on_windows && version_agrees(choice->cuda, cuda, 1) &&
            (!cudnn || !choice->cudnn || version_agrees(choice->cudnn, cudnn, 1)))
            return choice->descriptor->bundles_on_windows;
    return NULL;
}

const char *bundled_dll_folder(const VersionPlan *plan, const Constraints *constraints,
                               const char *cuda, const char *cudnn)
{
    if (constraints->system != TARGET_WINDOWS)
        return NULL;
    return str_or(folder_among(plan->frameworks, cuda, cudnn),
                  folder_among(plan->beside, cuda, cudnn));
}
