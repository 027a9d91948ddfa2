#include "shared/tree/folder_steps.h"

#include "shared/os/read_errors.h"
#include "shared/tree/leftovers.h"
#include "shared/tree/tree.h"
#include "shared/tree/uninstall.h"

static const FolderKind tree_kind = {tree_commit,  tree_plan_undo,     tree_take_back,
                                     tree_is_done, tree_has_leftovers, tree_tidy};

static const FolderKind uninstall_kind = {uninstall_commit,        uninstall_plan_undo,
                                          uninstall_take_back,     uninstall_is_done,
                                          uninstall_has_leftovers, uninstall_tidy};

static const FolderKind uninstall_part_kind = {uninstall_part_commit, uninstall_plan_undo,
                                               tree_take_back,        tree_is_done,
                                               tree_has_leftovers,    tree_tidy};

const FolderKind *folder_kind_of(const Step *step)
{
    static const FolderKind *const kinds[] = {[STEP_TREE] = &tree_kind,
                                              [STEP_ENVIRONMENT] = &environment_kind,
                                              [STEP_PACKAGES] = &packages_kind,
                                              [STEP_UNINSTALL] = &uninstall_kind,
                                              [STEP_UNINSTALL_PART] = &uninstall_part_kind};
    return kinds[step->kind];
}

Error folder_step_apply(const Step *step)
{
    const FolderKind *kind = folder_kind_of(step);
    if (!step->takes_back)
        return kind->make(step);
    /* An undo passes over what is gone, and a failed look can make it seem so. */
    size_t read_errors_before = read_error_count();
    Error error = kind->take_back(step);
    return error ? error : read_error_since(read_errors_before);
}
