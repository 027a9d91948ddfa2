/* The command line. One table of commands and one of options serve the parser and the help. */
#pragma once

#include "shared/base/exit_code.h"
#include "shared/os/console.h"
#include "shared/steps/runner.h"

typedef enum {
    OPTION_LOCAL,
    OPTION_DISTRO,
    OPTION_RELEASE,
    OPTION_USER,
    OPTION_ENV,
    OPTION_REQUIREMENT,
    OPTION_SOURCE,
    OPTION_CUDA,
    OPTION_CHECK,
    OPTION_CD,
    OPTION_DRIVER,
    OPTION_CAPABILITY,
    OPTION_PYTHON,
    OPTION_OS,
    OPTION_PREFIX,
    OPTION_SYSTEM,
    OPTION_MINIMAL,
    OPTION_MIRROR,
    OPTION_FROM,
    OPTION_OFFLINE,
    OPTION_VERBOSE,
    OPTION_STRICT,
    OPTION_REPLAY,
    OPTION_FOR,
    OPTION_WRITE,
    OPTION_FILE,
    OPTION_WITH_FILES,
    OPTION_DISMISS,
    OPTION_IMAGE,
    OPTION_LOCATION,
    OPTION_LIST,
    OPTION_SKIP,
    OPTION_RESTART,
    OPTION_ALLOW,
    OPTION_DRY_RUN,
    OPTION_YES,
    OPTION_JSON,
    OPTION_FORMAT,
    OPTION_LANG,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} OptionId;

typedef unsigned long long OptionSet;

#define OPTION_BIT(id) (1ULL << (id))
#define WITH(option) OPTION_BIT(OPTION_##option)

/* Every command takes these. */
#define COMMON_OPTIONS (WITH(LANG) | WITH(HELP))

typedef struct {
    const char *name;
    const char *short_name;
    const char *value; /* The placeholder of its value; NULL for a switch. */
    const char *help;
    bool is_path; /* Windows makes it absolute before it passes the command on. */
} Option;

typedef struct Command Command;

typedef struct {
    const Command *command;
    StrList operands;
    StrList values[OPTION_COUNT]; /* One item each time that the option was given. */
} Invocation;

typedef ExitCode CommandFunction(const Invocation *invocation);

/* Which side carries a command out. route.h takes it there. */
typedef enum {
    WHERE_ASKED,           /* The side that was asked. The command itself may hand a part on. */
    WHERE_EITHER_SIDE,     /* The same, but a distro leaves another --distro to Windows. */
    WHERE_DISTRO,          /* The distro that --distro names, else this one or the default one. */
    WHERE_DISTRO_CHANGES,  /* The same, and Windows journals that it has passed a change on. */
    WHERE_DISTRO_DIRECTLY, /* The same as WHERE_DISTRO, but not from one distro to another. */
    WHERE_WINDOWS,         /* A distro only says what to type in PowerShell. */
    WHERE_COMPANION,       /* Only the companion calls it, and Windows refuses it. */
} Where;

struct Command {
    const char *name; /* One word or two. */
    Where where;
    CommandFunction *run; /* NULL if only one side has it: see side_commands. */
    const char *operands; /* As the help shows them. */
    size_t least_operands, most_operands;
    OptionSet options;
    const char *summary; /* NULL for a command that only wslcuda itself calls. */
    const char *details;
};

extern const Option all_options[OPTION_COUNT];
extern const Command all_commands[]; /* Ends with a zeroed one. */

typedef struct {
    const char *name;
    CommandFunction *run;
} SideCommand;

/* The functions that only this side's program has. Ends with a zeroed one. */
extern const SideCommand side_commands[];

/* `words` are the arguments without the program's name. */
ExitCode cli_main(StrList words);

/* With --help or --version the command may be NULL. */
Error cli_parse(StrList words, Invocation *invocation);

bool has_option(const Invocation *invocation, OptionId option);

/* Returns the last value given, or NULL. */
const char *option_value(const Invocation *invocation, OptionId option);

/* Whether it has --os windows, so that Windows itself is the target. */
bool targets_windows(const Invocation *invocation);

/* Returns words that parse to the same invocation. */
StrList invocation_words(const Invocation *invocation);

/* The command as the journal shows it, without a mirror's password. */
const char *invocation_text(const Invocation *invocation);

const Command *command_named(const char *name);

RunOptions invocation_run_options(const Invocation *invocation);

/* Translated, and with the names that a command for NAME[=VERSION] takes. */
const char *command_details(const Command *command);

/* NULL gives the overview. */
void print_help(const Command *command);

CommandFunction command_up, command_status, command_report, command_explain, command_driver,
    command_config_show, command_config_set, command_config_unset, command_config_recommend,
    command_undo, command_plan, command_fix, command_fix_here, command_save_list, command_restore,
    command_disk, command_disk_compact, command_measure_space, command_stop_wsl, command_answer,
    command_ask_driver, command_verify, command_install, command_uninstall, command_list,
    command_use, command_cache_list, command_cache_clean, command_run_kernel;

/* Only the companion carries these out. */
CommandFunction command_inspect, command_cache_move, command_cache_transfer, command_apply_step,
    command_save, command_restore_here, command_restore_system, command_is_on_path, command_build,
    command_run, command_setup, command_from_windows;

/* Only wslcuda.exe carries these out. */
CommandFunction command_backup, command_restore_image, command_compact_on_windows,
    command_compact_now, command_take_digest, command_unpack_zip;
