/* The Pythons of this side, and how it unpacks a tool. Each side's install/tools.c has these. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

/* Returns a Python of this version that can make a venv with pip, or NULL. */
const char *python_for_venvs(const char *version);

/* The folder with the wheel from which that Python's venvs get pip. */
const char *pip_wheel_folder(const char *python);

/* Where the Python of a new environment will be. */
const char *python_of_new(const char *root, bool is_of_conda);

/* Adds the programs and licences in a conda package's tar file to the tool's folder. */
Error tool_unpack(const char *name, Bytes tar, const char *folder);
