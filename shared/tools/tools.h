/* Finds and runs this side's own programs. Each side's os/tool_places.c knows where they lie. */
#pragma once

#include "shared/base/str.h"

/* Where wslcuda puts uv, pixi or micromamba if there is none. */
const char *own_tool_folder(const char *name);
const char *own_tool_program(const char *name);
bool is_own_tool(const char *program);

/* Finds a program on PATH, where its installer or wslcuda puts it, or in the system's folders. As
 * root, only there. */
const char *find_tool(const char *name);

const char *conda_in_usual_place(void);

/* The files that each reads for every environment. A later one wins. */
StrList usual_settings_of_pip(void);
StrList usual_settings_of_uv(void);

/* conda, mamba or micromamba; NULL if there is none. */
const char *find_conda_program(void);

/* Such as "conda activate ROOT". Where there is no conda yet, micromamba is the one to come. */
StrList conda_activation(const char *root);

/* Runs it on this terminal, with its output on standard error. "wslcuda" is this very program,
 * so that a journal's command outlives a move of it. */
Error run_tool(StrList argv, StrList environment);
