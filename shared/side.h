/* What differs between the two programs above the operating system: win/ and wsl/ each provide
 * these. Everything else is shared, so the two cannot disagree. */
#pragma once

#include "base/exit_code.h"
#include "conf/parse.h"
#include "facts/facts.h"
#include "steps/repair.h"
#include "steps/step.h"

extern const bool side_is_windows;

/* Status */

typedef struct {
    bool local;              /* Do not start the other side. */
    const char *distro;      /* NULL for the usual choice. */
    const char *environment; /* A Python environment; NULL for the active one. */
    bool in_new_terminal;    /* Judge what a new terminal would see, and not this one. */
    bool records;            /* Keep each distro's profile. */
} StatusScope;

/* Probes this side while it asks the other. The only error is a distro that does not exist. */
Error side_gather_facts(const StatusScope *scope, Facts *facts);

/* Probes this side alone, to answer the other's request. Gives HostFacts or DistroFacts. */
const void *side_probe_for_answer(const char *environment, int timeout_seconds);

/* Places */

/* Returns the folder that both sides share, or NULL if there is none. */
const char *side_home(void);

/* Returns the folder of this side's own journal and lock, or NULL. */
const char *side_state_folder(void);

/* "Windows", or the distro's name. */
const char *side_name(void);

/* .wslconfig */

/* Returns NULL if it cannot be found. Only Windows writes this file. */
const char *side_wslconfig_path(void);

/* Measures what this .wslconfig would meet, as far as this side can see. */
Machine side_probe_machine(const Conf *conf);

/* The same, but a distro also asks Windows for the PC's memory and free space. */
Machine side_measure_host(const Conf *conf);

/* What only one side can do */

typedef struct {
    Error (*list_running)(StrList *names);
    /* Stops every distro. Only for the last step of a command, and only with --restart. */
    Error (*stop)(void);
} WslControl;

/* NULL on Linux: only wslcuda.exe runs wsl.exe. */
extern const WslControl *const side_wsl_control;

typedef struct {
    /* Says why wslcuda.exe cannot be started now, or returns NULL. */
    Error (*obstacle)(void);
    /* Returns the path as Windows spells it, or NULL if it is on no Windows drive. */
    const char *(*translate_path)(const char *path);
    /* Runs wslcuda.exe with these words on this terminal. It journals its change under `change_id`,
     * or for `undo` takes back that change; NULL for none. */
    ExitCode (*run)(StrList words, const char *change_id);
} WindowsPeer;

/* NULL except inside a distro, whose commands on .wslconfig belong to Windows. */
const WindowsPeer *side_windows_peer(void);

typedef struct {
    /* Gives the named distro's own name, or the default one's for NULL. */
    Error (*choose)(const char *wanted, const char **name);
    /* Returns a path that was typed here in the form that a distro reads. */
    const char *(*translate_path)(const char *path);
    /* As in WindowsPeer. */
    ExitCode (*run)(const char *distro, StrList words, const char *change_id);
} DistroPeer;

/* NULL on Linux. */
extern const DistroPeer *const side_distro_peer;

/* Steps and repairs */

/* Applies a step that needs more than os.h: root, a link, a command or a whole folder. */
Error side_apply_step(const Step *step);

/* Completes the undo of a step on a folder, from what is there now. `kept` gets a sentence for
 * each thing that stays. */
Error side_plan_folder_undo(Step *undo, StrList *kept);

/* Adds the steps for those of the repairs that belong to this side. What cannot be done is printed,
 * and left out. */
Error side_plan_repairs(const Facts *facts, Repairs repairs, StrList allowed, Steps *steps);

#define CHANGE_ID_VARIABLE "WSLCUDA_CHANGE_ID"
#define HOME_VARIABLE "WSLCUDA_HOME"
