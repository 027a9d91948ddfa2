#include "shared/cli/cli.h"

#include <stdint.h>

const Option all_options[OPTION_COUNT] = {
    [OPTION_LOCAL] = {"--local", NULL, NULL,
                      TR_LATER("Look at this side only, and do not start the other"), false},
    [OPTION_DISTRO] = {"--distro", "-d", "NAME", TR_LATER("Work on this distro alone"), false},
    [OPTION_RELEASE] = {"--release", NULL, "NAME",
                        TR_LATER("Install this release, such as Ubuntu-22.04"), false},
    [OPTION_USER] = {"--user", NULL, "NAME", TR_LATER("Give a new distro's user this name"), false},
    [OPTION_ENV] = {"--env", NULL, "DIR",
                    TR_LATER("Use this Python environment in place of the active one"), true},
    [OPTION_REQUIREMENT] =
        {"--requirement", "-r", "FILE",
         TR_LATER("Install a project's requirements.txt, pyproject.toml or environment.yml"), true},
    [OPTION_SOURCE] = {"--source", NULL, "DIR",
                       TR_LATER("The checkout; the default is the current folder"), true},
    [OPTION_CUDA] = {"--cuda", NULL, "X.Y", TR_LATER("Use this CUDA"), false},
    [OPTION_CHECK] = {"--check", NULL, NULL, TR_LATER("Name every obstacle, and build nothing"),
                      false},
    [OPTION_CD] = {"--cd", NULL, "DIR", TR_LATER("Run it in this folder"), true},
    [OPTION_DRIVER] = {"--driver", NULL, "VERSION",
                       TR_LATER("Plan for this driver, such as 560.94"), false},
    [OPTION_CAPABILITY] = {"--capability", NULL, "C",
                           TR_LATER("Take this compute capability, such as 8.6"), false},
    [OPTION_PYTHON] = {"--python", NULL, "VERSION", TR_LATER("Keep to this Python, such as 3.11"),
                       false},
    [OPTION_OS] = {"--os", NULL, "SYSTEM", TR_LATER("linux, wsl, or windows for Windows itself"),
                   false},
    [OPTION_PREFIX] = {"--prefix", NULL, "DIR",
                       TR_LATER("Put the toolkit here, in place of cuda-X.Y in your own folders"),
                       true},
    [OPTION_SYSTEM] = {"--system", NULL, NULL, TR_LATER("Put it in /usr/local/cuda-X.Y, with sudo"),
                       false},
    [OPTION_MINIMAL] = {"--minimal", NULL, NULL,
                        TR_LATER("Take the compiler and the runtime alone"), false},
    [OPTION_MIRROR] = {"--mirror", NULL, "URL",
                       TR_LATER("Download from this mirror; cn for mainland China"), false},
    [OPTION_FROM] = {"--from", NULL, "FILE",
                     TR_LATER("Use this runfile, or this archive of cuDNN or NCCL"), true},
    [OPTION_OFFLINE] = {"--offline", NULL, NULL, TR_LATER("Use only what is cached or saved"),
                        false},
    [OPTION_VERBOSE] = {"--verbose", "-v", NULL, TR_LATER("Show every check with its details"),
                        false},
    [OPTION_STRICT] = {"--strict", NULL, NULL, TR_LATER("Exit with 1 on a warning too"), false},
    [OPTION_REPLAY] = {"--replay", NULL, "FILE",
                       TR_LATER("Judge the facts in a saved status --json"), false},
    [OPTION_FOR] = {"--for", NULL, "USE", TR_LATER("everyday, training (the default) or build"),
                    false},
    [OPTION_WRITE] = {"--write", NULL, NULL, TR_LATER("Write the recommended values"), false},
    [OPTION_FILE] = {"--file", NULL, "PATH",
                     TR_LATER("Use this file, on this side; one named wsl.conf is read as such"),
                     false},
    [OPTION_WITH_FILES] = {"--with-files", NULL, NULL,
                           TR_LATER("Keep every toolkit and package too, for restore --offline"),
                           false},
    [OPTION_DISMISS] = {"--dismiss", NULL, NULL,
                        TR_LATER("End the warning of a lost distro, and restore nothing"), false},
    [OPTION_IMAGE] = {"--image", NULL, "FILE", TR_LATER("Import this backup as a new distro"),
                      true},
    [OPTION_LOCATION] = {"--location", NULL, "DIR",
                         TR_LATER("With --image, put the new distro's disk in this folder"), true},
    [OPTION_LIST] = {"--list", NULL, NULL, TR_LATER("Show what is on record, and change nothing"),
                     false},
    [OPTION_SKIP] = {"--skip", NULL, NULL,
                     TR_LATER(
                         "Leave the last change in place, so that undo reaches the one before"),
                     false},
    [OPTION_RESTART] =
        {"--restart", NULL, NULL,
         TR_LATER("Consent to stop WSL, with all that runs in it, where the change needs that"),
         false},
    [OPTION_ALLOW] = {"--allow", NULL, "KEY",
                      TR_LATER("Consent to a risky setting that would take effect"), false},
    [OPTION_DRY_RUN] = {"--dry-run", NULL, NULL, TR_LATER("Show the steps, and change nothing"),
                        false},
    [OPTION_YES] = {"--yes", "-y", NULL, TR_LATER("Do not ask"), false},
    [OPTION_JSON] = {"--json", NULL, NULL, TR_LATER("Print JSON"), false},
    [OPTION_FORMAT] = {"--format", NULL, "FORM", TR_LATER("markdown (the default), html or json"),
                       false},
    [OPTION_LANG] = {"--lang", NULL, "LANGUAGE",
                     TR_LATER("en or zh; the default is the system's language"), false},
    [OPTION_HELP] = {"--help", "-h", NULL, TR_LATER("Show help"), false},
    [OPTION_VERSION] = {"--version", "-V", NULL, TR_LATER("Show the version"), false},
};

#define CHANGES (WITH(RESTART) | WITH(ALLOW) | WITH(DRY_RUN) | WITH(YES) | WITH(JSON))
#define CHANGES_DISTRO (WITH(DISTRO) | WITH(DRY_RUN) | WITH(YES) | WITH(JSON))

#define INSTALLS                                                                                   \
    (WITH(ENV) | WITH(REQUIREMENT) | WITH(PYTHON) | WITH(PREFIX) | WITH(SYSTEM) | WITH(MINIMAL) |  \
     WITH(MIRROR) | WITH(FROM) | WITH(OFFLINE) | CHANGES_DISTRO)

#define RESTORES                                                                                   \
    (WITH(DISTRO) | WITH(MIRROR) | WITH(OFFLINE) | WITH(ALLOW) | WITH(DRY_RUN) | WITH(YES))

/* The first is the default. */
const Command all_commands[] = {
    {"status", WHERE_EITHER_SIDE, command_status, "", 0, 0,
     WITH(LOCAL) | WITH(DISTRO) | WITH(OS) | WITH(ENV) | WITH(VERBOSE) | WITH(STRICT) |
         WITH(REPLAY) | WITH(JSON),
     TR_LATER("Can Linux use the GPU, and if not, what is the next step? (the default)"),
     TR_LATER("Checks Windows and WSL together, from either side. From Windows it asks the default "
              "distro and every other running one. With --os windows it checks CUDA on Windows "
              "itself. It uses no network and changes no setting.")},
    {"up", WHERE_EITHER_SIDE, command_up, "NAME[=VERSION]...", 0, SIZE_MAX,
     WITH(RELEASE) | WITH(USER) | WITH(ALLOW) | INSTALLS,
     TR_LATER("Go from a bare PC or a lost distro to a working GPU"),
     TR_LATER("Shows the whole way, asks once, and does each stage that is missing: .wslconfig, "
              "WSL, a distro, its user, the build tools, the packages and verify. With no name it "
              "restores a lost distro, or else installs torch. After a restart or a failure the "
              "same command goes on.")},
    {"verify", WHERE_DISTRO, command_verify, "", 0, 0,
     WITH(DISTRO) | WITH(OS) | WITH(ENV) | WITH(VERBOSE) | WITH(STRICT) | WITH(JSON),
     TR_LATER("Prove it with real work on the GPU"),
     TR_LATER(
         "Runs a kernel on each GPU and compares it with the CPU, compiles and runs a program with "
         "nvcc, and takes one training step in each framework. Each part has a deadline.")},
    {"plan", WHERE_ASKED, command_plan, "NAME[=VERSION]...", 1, SIZE_MAX,
     WITH(ENV) | WITH(DRIVER) | WITH(CAPABILITY) | WITH(PYTHON) | WITH(OS) | WITH(JSON),
     TR_LATER("Find versions that work together, as in: plan tensorflow=2.10"),
     TR_LATER(
         "It plans for this machine's "
         "driver and GPU unless options stand in for them, uses no network and changes nothing.")},
    {"fix", WHERE_EITHER_SIDE, command_fix, "[CHECK...]", 0, SIZE_MAX,
     WITH(DISTRO) | WITH(ENV) | CHANGES, TR_LATER("Repair what the status finds"),
     TR_LATER(
         "Shows the changes, asks, makes them and checks again. Without a name it makes only the "
         "safe repairs, and lists those that must be named. WSL is stopped only with --restart.")},
    {"install", WHERE_DISTRO_CHANGES, command_install, "NAME[=VERSION]...", 0, SIZE_MAX,
     WITH(OS) | INSTALLS, TR_LATER("Install a framework such as torch; or cuda, cudnn and nccl"),
     TR_LATER(
         "A framework goes into a Python environment, which is made if need be. CUDA, cuDNN and "
         "NCCL go into one folder in your home, without root. With --os windows they go on Windows "
         "itself, without an administrator. No driver is ever installed.")},
    {"list", WHERE_DISTRO, command_list, "", 0, 0, WITH(DISTRO) | WITH(OS) | WITH(JSON),
     TR_LATER("Show the toolkits, add-ons and GPU environments"),
     TR_LATER("It says which are in use, and which wslcuda has installed.")},
    {"uninstall", WHERE_DISTRO_CHANGES, command_uninstall, "PART[=VERSION]...", 1, SIZE_MAX,
     WITH(OS) | CHANGES_DISTRO, TR_LATER("Remove a cuda, cudnn or nccl that wslcuda installed"),
     TR_LATER(
         "Its shell settings go with it, and files that you changed or added stay. A toolkit's "
         "folder may stand for the version. The files are kept for undo until you delete them.")},
    {"use", WHERE_DISTRO_CHANGES, command_use, "cuda=X.Y", 1, 1,
     WITH(OS) | WITH(ENV) | CHANGES_DISTRO, TR_LATER("Choose the toolkit for new terminals"),
     TR_LATER("Sets CUDA_HOME and PATH for you, or with --env for that environment alone. With "
              "--os windows it sets CUDA_PATH and Path.")},
    {"run", WHERE_DISTRO_DIRECTLY, NULL, "-- COMMAND...", 1, SIZE_MAX,
     WITH(DISTRO) | WITH(ENV) | WITH(CUDA) | WITH(CD) | WITH(DRY_RUN),
     TR_LATER("Run a build or a program, set up for CUDA"),
     TR_LATER("For that command alone it sets the toolkit that matches the framework, its "
              "libraries, a compiler that nvcc accepts, this GPU's architectures, and job counts "
              "that fit the memory. Your own settings stay.")},
    {"build", WHERE_DISTRO_CHANGES, NULL, "tensorflow [-- ARGS]", 1, SIZE_MAX,
     WITH(SOURCE) | WITH(CUDA) | WITH(CHECK) | WITH(CAPABILITY) | WITH(ENV) | WITH(VERBOSE) |
         WITH(STRICT) | CHANGES_DISTRO,
     TR_LATER("Build TensorFlow from source"),
     TR_LATER("Checks for obstacles, configures without questions, builds with jobs that fit the "
              "memory, and keeps the wheel where a reinstall cannot take it. ARGS go to Bazel. "
              "--dry-run prints a script.")},
    {"save", WHERE_DISTRO, command_save_list, "", 0, 0,
     WITH(ENV) | WITH(WITH_FILES) | WITH(LIST) | CHANGES_DISTRO,
     TR_LATER("Record the set-up, and copy what cannot be downloaded again"),
     TR_LATER("Every status keeps the profile too, but only this copies self-built wheels and old "
              "toolkits to the Windows drive.")},
    {"restore", WHERE_EITHER_SIDE, command_restore, "[PROFILE]", 0, 1,
     RESTORES | WITH(DISMISS) | WITH(IMAGE) | WITH(LOCATION) | WITH(JSON),
     TR_LATER("Bring the set-up back after a reinstall"),
     TR_LATER("PROFILE is a file, its folder or a distro's name; the default is that of the lost "
              "distro. It adds what is missing, replaces nothing, names what is left, and can be "
              "run again.")},
    {"backup", WHERE_WINDOWS, NULL, "FILE", 1, 1, CHANGES_DISTRO,
     TR_LATER("Export a whole distro, from Windows"),
     TR_LATER(
         "Stops the distro, after asking. An earlier backup of it is replaced only by one that has "
         "been checked, and any other backup there is kept under a new name.")},
    {"cache list", WHERE_DISTRO, command_cache_list, "", 0, 0, WITH(DISTRO) | WITH(OS) | WITH(JSON),
     TR_LATER("Show the downloads that are kept"),
     TR_LATER("In WSL they are on the Windows drive, so that they outlive the distro.")},
    {"cache clean", WHERE_DISTRO_CHANGES, command_cache_clean, "", 0, 0, WITH(OS) | CHANGES_DISTRO,
     TR_LATER("Delete them"),
     TR_LATER("Nothing that is installed needs them, but install --offline does.")},
    {"cache move", WHERE_DISTRO_CHANGES, NULL, "DIR", 1, 1, CHANGES_DISTRO,
     TR_LATER("Keep them in another folder"),
     TR_LATER("Moves what is there, and sets wslcuda.cache.")},
    {"disk", WHERE_EITHER_SIDE, command_disk, "", 0, 0, WITH(DISTRO) | WITH(JSON),
     TR_LATER("Show what each distro's disk takes, and what could come back"),
     TR_LATER("It also lists the large caches, each with the command that clears it, and changes "
              "nothing.")},
    {"disk compact", WHERE_ASKED, command_disk_compact, "", 0, 0, CHANGES_DISTRO | WITH(RESTART),
     TR_LATER("Give a distro's free space back to Windows"),
     TR_LATER(
         "Stops WSL, which takes --restart, compacts the disk, starts the distro and says what "
         "came back. It deletes no file. Make a backup first.")},
    {"report", WHERE_EITHER_SIDE, command_report, "", 0, 0,
     WITH(FORMAT) | WITH(LOCAL) | WITH(DISTRO) | WITH(OS) | WITH(ENV) | WITH(REPLAY) | WITH(JSON),
     TR_LATER("Print a status that is fit to share"),
     TR_LATER("Markdown to paste into an issue, one HTML page, or JSON that status --replay "
              "replays. User names, host names, serial ids and credentials are removed.")},
    {"driver", WHERE_ASKED, command_driver, "", 0, 0, WITH(JSON),
     TR_LATER("Look up the newest Windows driver for this card"),
     TR_LATER("Asks NVIDIA, compares the answer with the installed driver, and gives the link. It "
              "installs nothing.")},
    {"setup", WHERE_DISTRO_CHANGES, NULL, "", 0, 0, CHANGES_DISTRO,
     TR_LATER("Put wslcuda on a distro's PATH"),
     TR_LATER("The command there starts the companion beside wslcuda.exe, so it stays current "
              "after each upgrade. It needs no root.")},
    {"inspect", WHERE_DISTRO, command_inspect, "FILE", 1, 1,
     WITH(DISTRO) | WITH(ENV) | WITH(OS) | WITH(JSON),
     TR_LATER("Does this program or library run on the GPU here?"),
     TR_LATER("Shows which CUDA libraries it needs and gets, and which GPUs it has code for. It "
              "reads the file, and does not run it. A bare name may be a program on PATH.")},
    {"explain", WHERE_ASKED, command_explain, "[CHECK | TEXT | FILE | -]", 0, SIZE_MAX,
     WITH(LOCAL) | WITH(DISTRO) | WITH(ENV) | WITH(REPLAY) | WITH(JSON),
     TR_LATER("Find the cause of an error or a log, or say what a check looks at"),
     TR_LATER("It finds the telling line, and gives its cause on this machine and the command that "
              "mends it. - reads standard input. With no word it lists the checks.")},
    {"config show", WHERE_ASKED, command_config_show, "", 0, 0,
     WITH(FILE) | WITH(RESTART) | WITH(JSON), TR_LATER("Show .wslconfig as WSL reads it"),
     TR_LATER("Lists the settings that WSL takes from the file, and every line that it drops or "
              "misreads.")},
    {"config set", WHERE_ASKED, command_config_set, "KEY=VALUE...", 1, SIZE_MAX,
     WITH(FILE) | CHANGES, TR_LATER("Change settings, as in: config set memory=12GB swap=16GB"),
     TR_LATER("A bare key means wsl2.KEY; wslcuda.KEY is a setting of this tool. Sizes may be "
              "typed as 10gb, 4.5G or 12GiB. Only the values change in the file, and if one is "
              "refused, none is written.")},
    {"config unset", WHERE_ASKED, command_config_unset, "KEY...", 1, SIZE_MAX, WITH(FILE) | CHANGES,
     TR_LATER("Remove settings, so that the defaults apply"),
     TR_LATER("Removes every line for the key. Comments stay.")},
    {"config recommend", WHERE_ASKED, command_config_recommend, "", 0, 0,
     WITH(FOR) | WITH(WRITE) | WITH(FILE) | CHANGES,
     TR_LATER("Work out memory and swap for this PC"),
     TR_LATER("Sizes them from the PC's memory and free disk space, and says why.")},
    {"undo", WHERE_EITHER_SIDE, command_undo, "", 0, 0,
     WITH(DISTRO) | WITH(LIST) | WITH(SKIP) | CHANGES, TR_LATER("Take back the last change"),
     TR_LATER("Restores files byte for byte, keeps what you have changed since, and says first "
              "what cannot be taken back. Each side takes back what was asked for there.")},
    {"answer", WHERE_ASKED, command_answer, "NONCE", 1, SIZE_MAX, 0, NULL, NULL},
    {"from-windows", WHERE_COMPANION, NULL, "WORD...", 1, SIZE_MAX, 0, NULL, NULL},
    {"run-kernel", WHERE_ASKED, command_run_kernel, "ORDINAL", 1, 1, 0, NULL, NULL},
    {"fix-here", WHERE_ASKED, command_fix_here, "[CHECK...]", 0, SIZE_MAX,
     WITH(DISTRO) | WITH(ENV) | CHANGES, NULL, NULL},
    {"restore-here", WHERE_DISTRO_CHANGES, NULL, "PROFILE [NONCE]", 1, 2, RESTORES, NULL, NULL},
    {"restore-system", WHERE_COMPANION, NULL, "PROFILE", 1, 1, RESTORES, NULL, NULL},
    {"is-on-path", WHERE_DISTRO, NULL, "", 0, 0, WITH(DISTRO), NULL, NULL},
    {"measure-space", WHERE_ASKED, command_measure_space, "[CALLER]", 0, 1, WITH(DISTRO), NULL,
     NULL},
    {"compact-for-distro", WHERE_WINDOWS, NULL, "", 0, 0, CHANGES_DISTRO | WITH(RESTART), NULL,
     NULL},
    {"compact-now", WHERE_WINDOWS, NULL, "DISTRO", 1, 1, WITH(RESTART), NULL, NULL},
    {"take-digest", WHERE_WINDOWS, NULL, "FILE", 1, 1, 0, NULL, NULL},
    {"unpack-zip", WHERE_WINDOWS, NULL, "FILE FOLDER", 2, 2, 0, NULL, NULL},
    {"stop-wsl", WHERE_ASKED, command_stop_wsl, "", 0, 0, 0, NULL, NULL},
    {"copy-downloads", WHERE_COMPANION, NULL, "FROM TO", 2, 2, 0, NULL, NULL},
    {"drop-copied-downloads", WHERE_COMPANION, NULL, "FROM TO [FOLDER]", 2, 3, 0, NULL, NULL},
    {"apply-step", WHERE_COMPANION, NULL, "FILE", 1, 1, 0, NULL, NULL},
    {"ask-driver", WHERE_ASKED, command_ask_driver, "API LIBRARY", 2, 2, 0, NULL, NULL},
    {0},
};
