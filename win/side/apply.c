/* Applies Windows' steps, and tidies up after them. */
#include "shared/steps/own_side.h"

#include "shared/steps/leftovers.h"
#include "shared/steps/variable.h"
#include "shared/tree/folder_steps.h"
#include "shared/tree/leftovers.h"
#include "win/link/wsl_exe.h"

Error side_apply_step(const Step *step)
{
    if (step_is_on_folder(step))
        return folder_step_apply(step);
    if (step->kind != STEP_COMMAND)
        return TR("This step is one of a distro's.");
    return wsl_run(step->argv, &(bool){false});
}

Error side_plan_folder_undo(Step *undo, StrList *kept)
{
    return folder_kind_of(undo)->plan_undo(undo, kept);
}

bool side_step_is_done(const Step *step)
{
    if (step->kind == STEP_VARIABLE)
        return variable_is_done(step);
    return step_is_on_folder(step) ? folder_kind_of(step)->is_done(step) : step_file_is_done(step);
}

Error side_tidy_step(const Step *step)
{
    if (!step_is_on_folder(step))
        return step_file_has_leftovers(step) ? step_tidy_file(step) : NULL;
    Error error = step->kind == STEP_TREE ? tree_tidy_parts(step) : NULL;
    const FolderKind *kind = folder_kind_of(step);
    return str_or(kind->has_leftovers(step) ? kind->tidy(step) : NULL, error);
}
