/* One thing to do about a finding. The commands to paste, the side, the need for consent or a
 * restart, and the steps of `fix` all come from it. */
#pragma once

#include "shared/base/list_variables.h"
#include "shared/facts/libraries.h"
#include "shared/plan/package_commands.h"

typedef enum { ON_WINDOWS, IN_DISTRO, ON_EITHER_SIDE } Place;

/* Each names the member of an Action that describes it. */
typedef enum {
    ACTION_MEND_WSLCONFIG, /* wslconfig */
    ACTION_SET_WSLCONFIG,  /* setting */
    ACTION_RESTART_WSL,
    ACTION_CONVERT_TO_WSL2,     /* distro, which is exported first */
    ACTION_UPDATE_WSL,          /* distro, which is exported first */
    ACTION_REPAIR_WSL,          /* An update after a copy of every disk, since WSL cannot start. */
    ACTION_IMPORT_DISK,         /* import */
    ACTION_MEND_WSL_CONF,       /* wsl_conf */
    ACTION_SET_WSL_CONF,        /* setting */
    ACTION_SELECT_TOOLKIT,      /* toolkit */
    ACTION_MEND_CUDA_HEADER,    /* toolkit, which is the one in use */
    ACTION_SET_FOR_USER,        /* variable */
    ACTION_SET_FOR_ENVIRONMENT, /* variable, while the Python environment is active */
    ACTION_UNLIST,              /* unlist */
    ACTION_MEND_LINE_ENDS,      /* origin, whose whole file loses its carriage returns */
    ACTION_REPLACE_LINE,        /* replacement */
    ACTION_ADD_LINE,            /* addition */
    ACTION_LINK,                /* link */
    ACTION_RUN_AS_ROOT,         /* root_commands */
    ACTION_APT_INSTALL,         /* apt_package */
    ACTION_REMOVE_DRIVER,       /* driver_packages */
    ACTION_CHANGE_PACKAGES,     /* packages */
    ACTION_INSTALL,             /* install */
    ACTION_MAKE_ENVIRONMENT,    /* making */
    ACTION_RUN_FIX,             /* fix */
    ACTION_RUN_WSLCUDA,         /* command, which holds only the arguments */
    ACTION_RUN_COMMAND,         /* command */
} ActionKind;

typedef enum { DAMAGE_LINES, DAMAGE_BOM, DAMAGE_UTF16, DAMAGE_LINE_ENDS } FileDamage;

typedef struct {
    StrList argv;
    const char *rewrites; /* A file to keep a copy of, or NULL. */
    const char *lasting;  /* What undo cannot take back, or NULL. */
} RootCommand;

typedef struct {
    ActionKind kind;
    bool is_a_choice;    /* What it changes may be meant as it is, or there are several ways. */
    bool is_for_windows; /* What is for a distro is for Windows itself, and only to paste. */
    bool was_named;      /* Set by `fix`. Mending then also guesses. */
    union {
        struct {
            const char *path;
            bool needs_utf8; /* Also out of an encoding that WSL should read. */
        } wslconfig;
        struct {
            FileDamage damage;
            StrList leaving; /* Keys that a named fix disables, since they are .wslconfig's. */
        } wsl_conf;
        struct {
            const char *key;
            const char *value; /* As it is typed. NULL removes the key. */
        } setting;
        const char *distro;
        struct {
            const char *name, *disk;
            const char *old_default; /* The default distro that it succeeds, or NULL. */
        } import;
        struct {
            const char *root;
            const char *version; /* NULL unless it tells this toolkit from all others. */
        } toolkit;
        struct {
            const char *name;
            const char *value; /* A list gets it in front. */
        } variable;
        struct {
            const char *variable, *item;
            Origin origin;
        } unlist;
        Origin origin;
        struct {
            Origin origin;
            const char *line; /* NULL makes the line a comment. */
            StrList then;     /* A command for root, or none. */
        } replacement;
        struct {
            const char *file, *line;
            StrList then;
        } addition;
        struct {
            const char *path, *target;
        } link;
        LIST(RootCommand) root_commands;
        const char *apt_package; /* Or several, separated by spaces. */
        StrList driver_packages;
        struct {
            const PackageTarget *target;
            const Recipe *recipe;
            bool settles_build; /* Of the framework that the finding is about. */
        } packages;
        struct {
            StrList wishes;
            StrList files;           /* For --from. They may be patterns, so only to paste. */
            const char *environment; /* NULL leaves it to `install`. */
        } install;
        CommandList making;
        struct {
            const char *check;
            bool restarts;
            const char *environment; /* NULL for the active one. */
        } fix;
        struct {
            Place place;
            const char *text;
        } command;
    };
} Action;

typedef LIST(Action) Actions;

Action action_set_wslconfig(const char *key, const char *value);
Action action_set_for_user(const char *name, const char *value);
Action action_set_for_environment(const char *name, const char *value);
Action action_install(const char *wish, const char *environment);

typedef enum { BY_USER, BY_WINDOWS, BY_DISTRO } Performer;

typedef struct {
    Performer performer; /* Which program's `fix` can do it, if any. */
    bool must_be_named;  /* A bare `fix` leaves it out. */
    bool runs_wsl;       /* So `fix` does it only if it was started on Windows. */
    bool stops_wsl;      /* So `fix` does it only with --restart. */
    bool needs_restart;  /* It takes effect when WSL next starts. */
    bool edits_shell;
} ActionTraits;

ActionTraits action_traits(const Action *action);

/* Returns the NAME=value that it gives the user's shell or an environment, or NULL. */
const char *action_shell_setting(const Action *action);

/* Whether one of them has the same effect. */
bool actions_have(Actions actions, const Action *action);
