/* Finds Python environments, and works out what they import from. Runs no Python. */
#pragma once

#include "shared/facts/python.h"

typedef LIST(Environment) Environments;

/* The folders lie below an environment's root. */
typedef struct {
    const char *python; /* The interpreter's file name. */
    const char *programs, *conda_programs, *conda_libraries;
    const char *home_variable, *conda_of_machine;
} PythonLayout;

extern const PythonLayout python_layout;

/* Gives a zeroed one if the folder is no venv, uv, conda or pyenv environment. */
Environment environment_at(const char *root);

/* The one whose Python a terminal with these variables starts. Zeroed if there is none. */
Environment environment_active(StrList variables, const char *search_path, const char *folder);

/* Takes an environment's folder, its Python, a project with a .venv, or a known one's name. */
Error environment_named(const char *name, Environments known, Environment *environment);

/* Those in the usual places, and in `folder`, which may be NULL. */
Environments environments_nearby(StrList variables, const char *folder);

/* The roots of the plain Pythons that Windows has on record. None in Linux. */
StrList python_installations(void);

/* Returns NULL if the interpreter is gone. */
const char *environment_python(const Environment *environment);

/* The prefix of the Python installation that it is made from, which may be its own root. */
const char *environment_base(const Environment *environment);

/* The folder into which pip installs. */
const char *environment_site(const Environment *environment);

/* All folders that it imports from, in order. */
StrList environment_sites(const Environment *environment, StrList variables);

/* The scripts that its activation reads. */
StrList activation_files(const Environment *environment);

/* Returns the variables as they would be after leaving the `active` environment for this one. A
 * value that only a command would tell is left as it was, and sets *unclear. */
StrList activation_apply(const Environment *environment, const Environment *active,
                         StrList variables, bool *unclear);
