/* A step is one change that can be described, applied and taken back. */
#pragma once

#include "base/schema.h"
#include "conf/parse.h"

typedef enum {
    STEP_UNKNOWN,   /* From a newer release. */
    STEP_WSLCONFIG, /* An edit of a .wslconfig, which must pass the gate. */
    STEP_WSL_CONF,
    STEP_SETTINGS,
    STEP_PASSED_ON, /* Stands for the change that Windows journals under the same id. */
} StepKind;

typedef struct {
    bool exists;
    Bytes content;
} FileState;

typedef struct {
    StepKind kind;
    const char *path;
    FileState before, after;
    StrList keys; /* The settings that the step is about. */
} Step;

typedef LIST(Step) Steps;

extern const Schema step_schema;

Error file_state_read(const char *path, FileState *state);
bool file_state_eq(FileState a, FileState b);

/* Starts a step that changes nothing yet, from the file as it is now. */
Error step_begin(StepKind kind, const char *path, Step *step);

/* Reads content in the dialect of one of WSL's two files, as the kind says. */
Conf step_parse(StepKind kind, Bytes content);

/* Adds one setting to the step. A NULL literal removes the setting. */
Error step_put(Step *step, const char *key, const char *literal);

bool step_changes_something(const Step *step);

/* Writes the file, unless it is no longer as the step found it. */
Error step_apply(const Step *step);

Step step_reversed(const Step *step);

/* Makes the step that takes `done` back from the file as it is now. If the user has edited the file
 * since, only the settings that still have the step's values are restored; `kept` names the rest.
 */
Error step_plan_undo(const Step *done, Step *undo, StrList *kept);
