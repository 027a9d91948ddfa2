/* A step is one change that can be described, applied and taken back. */
#pragma once

#include "shared/base/schema.h"
#include "shared/conf/parse.h"

typedef enum {
    STEP_UNKNOWN,   /* From a newer release. */
    STEP_WSLCONFIG, /* An edit of a .wslconfig, which must pass the gate. */
    STEP_WSL_CONF,
    STEP_SETTINGS,
    STEP_PASSED_ON, /* Stands for the change that the other side journals under the same id. On
                       Windows its path is the distro's name. */
    STEP_TEXT,      /* Any other text file. Its undo goes by lines. */
    STEP_LINK,      /* A symbolic link, whose content is its target. */
    STEP_COMMAND,
    STEP_TREE,        /* Files in a folder that wslcuda made. */
    STEP_ENVIRONMENT, /* A new Python environment. */
    STEP_PACKAGES,    /* What pip, uv or conda change in an environment that is there. */
    STEP_UNINSTALL,   /* Takes out all that wslcuda has put into a folder. */
    STEP_UNINSTALL_PART,
    STEP_VARIABLE, /* One of the user's on Windows: see variable.h. */
} StepKind;

typedef struct {
    bool exists;
    Bytes content;
} FileState;

typedef struct Step Step;

struct Step {
    StepKind kind;
    bool as_root;
    bool takes_back; /* For a folder: removes what the step of this id put there. */
    bool tidies;     /* Stands for side_tidy_step of this step, on its way to root. */
    const char *path;
    FileState before, after;
    StrList keys;        /* The settings that the step is about; for a tree, PART=VERSION. */
    StrList new_folders; /* Made for it, outermost first. */
    StrList description; /* Lines for the preview, where no diff tells. */
    StrList argv;        /* The command; for a file, one to run after each write. */
    StrList undo_argv;
    const char *lasting;  /* What undo cannot take back. */
    const char *id;       /* For a folder: marks its files in the folder's record. */
    const char *source;   /* For a tree: the folder with its parts. */
    CommandList commands; /* Not stored. What an environment's tools are to run. */
    /* Not stored. Does the slow work after consent, and before anything is journalled. */
    Error (*prepare)(Step *step);
    void *context;
};

typedef LIST(Step) Steps;

extern const Schema step_schema;

/* For steps that were read from a file, which an earlier release may have written. */
void steps_upgrade(Steps steps);

bool step_uninstalls(const Step *step);

/* Whether it is a tree, an environment, packages or an uninstall. */
bool step_is_on_folder(const Step *step);

/* uv's or pixi's. It is large, and of use only whole, so it is neither shown nor undone by lines.
 */
bool path_is_lock_file(const char *path);

Error file_state_read(const char *path, FileState *state);
bool file_state_eq(FileState a, FileState b);

/* Starts a step that changes nothing yet, from the file as it is now. */
Error step_begin(StepKind kind, const char *path, Step *step);

/* Returns the change set's step for that file, and begins one if there is none. Returns NULL on an
 * error. The address is good until the next step is added. */
Step *steps_edit(Steps *steps, StepKind kind, const char *path, Error *error);

/* Returns the folders above the path that do not exist, outermost first. */
StrList missing_folders_of(const char *path);

/* Reads content in the dialect of one of WSL's two files, as the kind says. */
Conf step_parse(StepKind kind, Bytes content);

/* Adds one setting to the step. A NULL literal removes the setting. */
Error step_put(Step *step, const char *key, const char *literal);

/* The same, for a value as it is typed. */
Error step_put_text(Step *step, const char *key, const char *text);

bool step_changes_something(const Step *step);

Error step_apply(const Step *step);

/* Returns the file that a write would replace, which is another one if the path is a link. */
const char *step_target(const Step *step);

/* Writes the file with this process's own rights, unless another program has changed it. */
Error step_write_file(const Step *step);

/* Removes the step's new folders again, as far as they are empty. */
void step_remove_new_folders(const Step *step);

Step step_reversed(const Step *step);

/* Makes the step that takes `done` back from the file as it is now. If the user has edited the file
 * since, only the settings or lines that are still the step's are restored. `kept` gets a sentence
 * for each thing that stays. `planned` are the steps that will run before this one. */
Error step_plan_undo(const Step *done, Steps planned, Step *undo, StrList *kept);
