/* What steps need that only one side can do. win/side/ and wsl/side/ each provide these. */
#pragma once

#include "shared/actions/action.h"
#include "shared/facts/facts.h"
#include "shared/steps/step.h"

/* Applies a step that needs more than os.h: root, a link, a command or a whole folder. */
Error side_apply_step(const Step *step);

/* Completes the undo of a step on a folder, from what is there now. `kept` gets a sentence for
 * each thing that stays. */
Error side_plan_folder_undo(Step *undo, StrList *kept);

/* Adds the steps for those of the repairs that belong to this side. `notes` gets a sentence for
 * each thing that is left out. */
Error side_plan_repairs(const Facts *facts, Actions repairs, StrList allowed, Steps *steps,
                        StrList *notes);

typedef struct {
    bool (*may_have_distros)(void);
    Error (*list_running)(StrList *names);
    /* Stops every distro. Only for the last step of a command, and only with --restart. */
    Error (*stop)(void);
} WslControl;

/* NULL on Linux: only wslcuda.exe runs wsl.exe. */
extern const WslControl *const side_wsl_control;

typedef struct {
    Error (*read)(const char *name, FileState *value);
    /* Refuses a value that Windows has no room for. */
    Error (*check)(const char *name, FileState value);
    /* New terminals then have it. */
    Error (*write)(const char *name, FileState value);
} UserVariables;

/* NULL on Linux, where they are lines in files. */
extern const UserVariables *const side_user_variables;
