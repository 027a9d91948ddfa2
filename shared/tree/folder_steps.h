/* What applies, takes back and tidies each kind of step on a folder. */
#pragma once

#include "shared/steps/step.h"

typedef struct {
    Error (*make)(const Step *step);
    Error (*plan_undo)(Step *undo, StrList *kept);
    Error (*take_back)(const Step *step);
    bool (*is_done)(const Step *step);
    bool (*has_leftovers)(const Step *step);
    Error (*tidy)(const Step *step);
} FolderKind;

/* They belong to a higher layer. */
extern const FolderKind environment_kind, packages_kind;

/* For a step of which step_is_on_folder holds. */
const FolderKind *folder_kind_of(const Step *step);
Error folder_step_apply(const Step *step);
