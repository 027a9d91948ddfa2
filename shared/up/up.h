/* `up`: every stage from a bare PC or a lost distro to a verified GPU.
 *
 * It keeps no record of how far it has got. Each run plans the stages that the facts call for, and
 * most stages are another command, which journals and measures its own change. */
#pragma once

#include "shared/commands/findings.h"
#include "shared/plan/distro_release.h"
#include "shared/recovery/profile.h"

typedef struct Up Up;
typedef struct Stage Stage;

typedef enum { STAGE_PLANNED, STAGE_DONE, STAGE_FAILED, STAGE_WAITS } StageState;

typedef ExitCode StageFunction(Up *up, Stage *stage);

struct Stage {
    const char *id; /* Part of the JSON. */
    const char *title;
    StrList commands;   /* As they are shown. */
    StageFunction *run; /* Says itself why it has failed. */
    bool is_essential;  /* Every later stage needs it. */
    bool only_measures;
    bool is_lasting; /* undo does not take it back. */
    StageState state;
    /* For `run`: */
    Invocation invocation;
    StrList packages;
};

/* One status of the distro in question. */
typedef struct {
    Facts facts;
    Findings findings;
    const DistroHalf *half;    /* NULL if the distro is not there. */
    const DistroFacts *distro; /* NULL unless it has answered. */
    Inventory inventory;
} Sight;

struct Up {
    const Invocation *invocation;
    RunOptions options;
    const Sight *sight;

    /* What is to be there in the end: one of these, or neither if the distro is set up already. */
    const Profile *profile;
    const char *profile_path;
    const Invocation *install;
    Wishes wishes; /* Of `install`. Empty for a project or the user's own archives. */

    const char *distro;
    bool is_new;             /* It is to be installed. Its name may wait for the release. */
    const char *release;     /* Of a new one, as wsl --install takes it. */
    const char *user;        /* NULL unless one is to be made. */
    const char *environment; /* That has the packages, once that is known. */
    EnvironmentKind environment_kind;

    LIST(Stage) stages;
    StrList notes;       /* Under the preview. */
    StrList last_words;  /* At the end. */
    bool awaits_reboot;  /* Set by the stage that waits. */
    bool is_interrupted; /* By Ctrl-C, which wsl.exe reports with the code of a refusal. */
    bool is_verified;    /* A stage has run verify's trials. */
    const Finding *stop; /* What keeps every stage from starting. */
};

/* target.c */

/* `distro` and `environment` may be NULL. It records no profile. */
Error up_look(const char *distro, const char *environment, bool local, const Sight **sight);

/* Fills in the sight, the distro, and the profile or the installation. */
Error up_choose_target(Up *up);

/* Of the sight's distro or of Windows. Returns NULL unless it is a warning or a failure. */
const Finding *up_problem(const Sight *sight, const char *id);

/* A name that Linux takes, from the Windows account's. */
const char *user_name_from(const char *account);

/* packages.c */

typedef struct {
    bool are_there;
    const char *title;       /* "PyTorch 2.9, for CUDA 13.0" */
    StrList tools;           /* apt's packages that they need and the distro lacks. */
    const char *environment; /* One that is there, to install into. May be NULL. */
    bool needs_newer_driver;
} PackageOutlook;

/* Judges what `install` has left to do, and chooses the release of a new distro if that is open.
 * The error says why there is no plan. */
Error up_judge_packages(Up *up, PackageOutlook *outlook);

/* After the stages: sets the environment, if the distro now has one for the goal. */
void up_find_environment(Up *up);

/* stages.c */

/* A stage that is one of wslcuda's own commands, in the distro if that is where it runs. */
Stage up_command_stage(const Up *up, const char *id, const char *title, Invocation invocation);

/* Adds the stages from the build tools to verify. */
void up_add_software_stages(Up *up, const PackageOutlook *outlook);

/* show.c */

void up_show_way(const Up *up);
void up_show_stage(const Up *up, const Stage *stage);
void up_show_end(const Up *up, ExitCode code);
json_t *up_to_json(const Up *up, Error error);

/* Each side provides these: win/up/ and wsl/commands/up.c. */

/* Adds the stages that lead to a distro with a user. It may set `stop`. */
Error side_add_machine_stages(Up *up);

/* Adds the stage that has apt install the packages, and for a profile gives wsl.conf its settings.
 */
void side_add_root_stage(Up *up, StrList packages);
