/* Where Python keeps things on this side, for the files of this folder. Each side's python/ has
 * all but the first two. */
#pragma once

#include "shared/python/environment.h"

/* Reads a line "key = value" of the environment's pyvenv.cfg. */
const char *venv_setting(const char *root, const char *key);

Environment system_python_at(const char *root);

/* Gives "3.12", or "" if no file tells. */
const char *python_version_by_files(const Environment *environment);

/* The Python that a folder of PATH offers, or NULL. */
const char *python_in_folder(const char *folder);

/* The root of the environment or installation whose program that is, without following a link.
 * NULL for a program that only offers to install one. */
const char *root_of_python(const char *python);

/* Where a Python that is no venv imports from, with pip's folder for the user. */
StrList sites_of_installation(const char *root, const char *version);
const char *site_of_user(const char *base, const char *version, StrList variables);

/* Those that are there, relative to the root and with forward slashes. */
StrList relative_sites(const char *root);

/* The folders of environments that only this side has. */
StrList further_collections(void);

/* Sets what the environment's own scripts do. See activation_apply. */
StrList activation_by_scripts(const Environment *environment, StrList variables, bool *unclear);
