/* Plans `install -r`. The project's own tool reads its files and resolves them; wslcuda adds the
 * builds for this GPU. */
#pragma once

#include "shared/install/install.h"
#include "shared/projects/project_file.h"
#include "shared/projects/suit.h"

typedef struct {
    InstallRequest *request;
    ProjectFile file;
    StrList more_files; /* Further files of requirements. */
    const char *root;
    const PythonFacts *installed; /* NULL for a new environment. */
    Suit suit;
    VersionPlan from_source; /* The packages to compile, and what with. */
    Choices kept;            /* Frameworks that are there. They join the plan when it is whole. */
    bool is_complete;        /* That environment has all that the project needs. */
    Steps first;             /* They get a tool. Outside a dry run nothing else is planned then. */
    Steps steps;
    const char *how_to_start; /* Where that is not by activation. */
} Project;

/* `files` are absolute. It moves to the project's folder, where the steps must run too. */
Error project_plan(InstallRequest *request, StrList files, Project *project);

bool project_uses_gpu(const Project *project);

/* Call when the steps have run, or will not. */
void project_end(void);

/* Prints an error of project_plan, whose later lines are a tool's, and returns its code. */
ExitCode project_exit_with(Error error);

/* The rest is for the planners of each kind. */

/* Sets the root, and `installed` if that is an environment. --env comes before `usual`. */
Error project_choose_environment(Project *project, const char *usual);

/* Whether a tool may be asked now: it is there, and this is no dry run. */
bool project_may_ask(const Project *project);

/* Tells the user what the wait is for. */
void project_announce_question(const Project *project, const char *tool);

/* Puts a sentence before the tool's complaint. NULL for no error. */
Error project_tool_error(const Project *project, const char *tool, Error complaint);

/* Then nothing may be added to its requirements. */
bool project_has_hashes(const Project *project);

/* Fills in the suit. Of the suitor it takes only `resolve`, `context` and `compiles`. */
Error project_suit(Project *project, Suitor suitor, const char *python, const Resolution *wanted);

/* Those for the environment's activation. */
StrList project_settings(const Project *project, const Environment *environment);

/* Adds the steps that run the commands in the environment that is there. */
Error project_add_filling(Project *project, CommandList commands);

Error project_plan_with_pip(Project *project);
